// Drawing a tic-tac-toe board.
/** @import {MatchState as Match} from "../common/protocol.js" */

/** @type {Record<string, string>} */
const SHAPES = { x: "M28 28 72 72M72 28 28 72", o: "M50 25a25 25 0 1 0 .01 0", ".": "" };

/** @param {string} path in a 100 by 100 box @param {string} className */
function drawing(path, className = "") {
  const [svg, shape] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  svg.setAttribute("viewBox", "0 0 100 100");
  svg.setAttribute("class", className);
  svg.setAttribute("aria-hidden", "true");
  shape.setAttribute("d", path);
  svg.append(shape);
  return svg;
}

/** @param {HTMLElement} grid whose first nine children are its cells @param {Pick<Match, "board" | "line">} match */
export function paint(grid, { board, line }) {
  [...board].forEach((mark, n) => {
    const cell = /** @type {HTMLElement} */ (grid.children[n]);
    cell.dataset.mark = mark;
    cell.ariaLabel = `Cell ${n + 1}: ${mark === "." ? "empty" : mark}`;
    cell.classList.toggle("winning", Boolean(line?.includes(n)));
    cell.replaceChildren(drawing(SHAPES[mark]));
  });
  grid.querySelector(".strike")?.remove();
  const middle = (/** @type {number} */ n) => `${16 + (n % 3) * 34} ${16 + Math.floor(n / 3) * 34}`;
  if (line) grid.append(drawing(`M${middle(line[0])} ${middle(line[2])}`, "strike"));
}
