// Many tic-tac-toe matches at once, for those who watch. A match that is too small cannot be
// followed, so if there are many, the wall shows them a page at a time.
/** @import {MatchState as Match} from "../common/protocol.js" */
import { byId, element, fill } from "../common/dom.js";
import { CELL_COUNT, paint } from "./board.js";

const MOST_TILES = 12;
const SMALLEST_TILE_PX = 130;
const TILE_HEIGHT_PER_WIDTH = 1.15;
const PAGE_MS = 6000;

export class MatchWall {
  /** @type {Match[]} */
  #matches = [];
  #pagesTurned = 0;

  constructor() {
    addEventListener("resize", () => this.#draw());
    setInterval(() => {
      this.#pagesTurned += 1;
      this.#draw();
    }, PAGE_MS);
  }

  /** @param {Match[]} matches */
  show(matches) {
    this.#matches = matches;
    this.#draw();
  }

  #draw() {
    const wall = byId("matches");
    const perPage = tilesThatFit(wall, this.#matches.length);
    const pageCount = Math.max(Math.ceil(this.#matches.length / perPage), 1);
    const first = (this.#pagesTurned % pageCount) * perPage;
    const shown = this.#matches.slice(first, first + perPage);
    wall.style.setProperty("--tile", `${Math.floor(tileWidth(wall, perPage))}px`);
    fill(wall, shown, () => shown.map(tile));
  }
}

/**
 * Return how many tiles to show at once, which is at least one.
 * @param {HTMLElement} wall
 * @param {number} wanted
 */
function tilesThatFit(wall, wanted) {
  let count = Math.max(Math.min(wanted, MOST_TILES), 1);
  while (count > 1 && tileWidth(wall, count) < SMALLEST_TILE_PX) {
    count -= 1;
  }
  return count;
}

/**
 * Return the greatest width, in pixels, at which this many tiles fit on the wall.
 * @param {HTMLElement} wall
 * @param {number} count
 */
function tileWidth({ clientWidth, clientHeight }, count) {
  let widest = 0;
  for (let columns = 1; columns <= count; columns++) {
    const rows = Math.ceil(count / columns);
    const width = Math.min(clientWidth / columns, clientHeight / rows / TILE_HEIGHT_PER_WIDTH);
    widest = Math.max(widest, width);
  }
  // A pixel to spare keeps rounding from pushing a tile onto the next row.
  return widest - 1;
}

/** @param {Match} match */
function tile(match) {
  const grid = element("div", { className: "grid" });
  for (let index = 0; index < CELL_COUNT; index++) {
    grid.append(element("div", { className: "cell", role: "img" }));
  }
  paint(grid, match);
  const versus = element(
    "p",
    { className: "versus" },
    element("span", {}, `✕ ${match.x}`),
    element("span", {}, `◯ ${match.o}`),
  );
  return element("div", { className: "match" }, versus, grid);
}
