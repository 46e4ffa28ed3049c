// Many tic-tac-toe matches at once, for those who watch.
/** @import {MatchState as Match} from "../common/protocol.js" */
import { byId, element, fill } from "../common/dom.js";
import { paint } from "./board.js";

// Smaller than this, a match could not be followed, so the wall takes turns to show them.
const MOST_AT_ONCE = 12;
const SMALLEST_PX = 130;
const PAGE_MS = 6000;
const HEIGHT_PER_WIDTH = 1.15;

export class MatchWall {
  /** @type {Match[]} */
  #matches = [];
  #turns = 0;

  constructor() {
    addEventListener("resize", () => this.show(this.#matches));
    setInterval(() => {
      this.#turns++;
      this.show(this.#matches);
    }, PAGE_MS);
  }

  /** @param {Match[]} matches */
  show(matches) {
    this.#matches = matches;
    const wall = byId("matches");
    let count = Math.max(Math.min(matches.length, MOST_AT_ONCE), 1);
    while (count > 1 && largestTile(wall, count) < SMALLEST_PX) count--;
    const first = (this.#turns % (Math.ceil(matches.length / count) || 1)) * count;
    const shown = matches.slice(first, first + count);
    wall.style.setProperty("--tile", `${Math.floor(largestTile(wall, count))}px`);
    fill(wall, shown, () => shown.map(tile));
  }
}

/** @param {HTMLElement} wall @param {number} count */
function largestTile({ clientWidth, clientHeight }, count) {
  const widths = Array.from({ length: count }, (_, n) =>
    Math.min(clientWidth / (n + 1), clientHeight / Math.ceil(count / (n + 1)) / HEIGHT_PER_WIDTH),
  );
  return Math.max(...widths) - 1;
}

/** @param {Match} match */
function tile(match) {
  const cells = Array.from({ length: 9 }, () => element("div", { className: "cell", role: "img" }));
  const grid = element("div", { className: "grid" }, ...cells);
  paint(grid, match);
  const names = [element("span", {}, `✕ ${match.x}`), element("span", {}, `◯ ${match.o}`)];
  return element(
    "div",
    { className: "match" },
    element("p", { className: "versus" }, ...names),
    grid,
  );
}
