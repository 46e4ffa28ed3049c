// Drawing a tic-tac-toe board. Each drawing is an SVG path in a box of 100 by 100.
/** @import {MatchState as Match} from "../common/protocol.js" */

export const SIDE = 3;
export const CELL_COUNT = SIDE * SIDE;
export const EMPTY = ".";

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
/** @type {Record<string, string>} */
const SHAPES = { x: "M28 28 72 72M72 28 28 72", o: "M50 25a25 25 0 1 0 .01 0", [EMPTY]: "" };
// The winning line's box covers the whole grid. These place the cells' middles in it.
const FIRST_MIDDLE = 16;
const BETWEEN_MIDDLES = 34;

/**
 * Draw a match's marks, and strike through its winning line.
 * @param {HTMLElement} grid Its first nine children are its cells.
 * @param {Pick<Match, "board" | "line">} match
 */
export function paint(grid, { board, line }) {
  for (const [index, mark] of [...board].entries()) {
    const cell = /** @type {HTMLElement} */ (grid.children[index]);
    cell.dataset.mark = mark;
    cell.ariaLabel = `Cell ${index + 1}: ${mark === EMPTY ? "empty" : mark}`;
    cell.classList.toggle("winning", Boolean(line?.includes(index)));
    cell.replaceChildren(drawing(SHAPES[mark]));
  }
  grid.querySelector(".strike")?.remove();
  if (line) {
    const [first, , last] = line;
    grid.append(drawing(`M${middleOf(first)} ${middleOf(last)}`, "strike"));
  }
}

/** @param {number} cell */
function middleOf(cell) {
  const x = FIRST_MIDDLE + (cell % SIDE) * BETWEEN_MIDDLES;
  const y = FIRST_MIDDLE + Math.floor(cell / SIDE) * BETWEEN_MIDDLES;
  return `${x} ${y}`;
}

/**
 * @param {string} path
 * @param {string} className
 */
function drawing(path, className = "") {
  const shape = document.createElementNS(SVG_NAMESPACE, "path");
  shape.setAttribute("d", path);
  const svg = document.createElementNS(SVG_NAMESPACE, "svg");
  svg.setAttribute("viewBox", "0 0 100 100");
  svg.setAttribute("class", className);
  svg.setAttribute("aria-hidden", "true");
  svg.append(shape);
  return svg;
}
