// Which part of the board is on the screen. Positions are in cells, unless named as pixels.
/** @import {State} from "../common/protocol.js" */
/** @import {Cell} from "../common/types.js" */

const MARGIN_PX = 10;
const LARGEST_CELL_PX = 96;
// A player gets a camera rather than cells smaller than this.
const SMALLEST_CELL_PX = 13;
const FOLLOWING_CELL_PX = 22;

/** One direction of the view. */
class Axis {
  /** @param {number} cells @param {number} pixels @param {number} cellPx @param {number} focus @param {boolean} wraps */
  constructor(cells, pixels, cellPx, focus, wraps) {
    const span = pixels / cellPx;
    const margin = MARGIN_PX / cellPx;
    this.cells = cells;
    this.scrolls = cells > span;
    this.start = this.scrolls ? focus + 0.5 - span / 2 : (cells - span) / 2;
    if (this.scrolls && !wraps)
      this.start = Math.max(-margin, Math.min(this.start, cells + margin - span));
    // A wrapping board that scrolls repeats without end, so that the camera never jumps.
    const endless = this.scrolls && wraps;
    this.low = endless ? this.start : Math.max(this.start, 0);
    this.high = endless ? this.start + span : Math.min(this.start + span, cells);
  }

  /** The shifts, in whole boards, at which something from `low` to `high` shows. @param {number} low @param {number} high */
  shifts(low, high) {
    const found = [];
    const first = Math.floor((this.low - high - 1) / this.cells) + 1;
    for (let n = first; low + n * this.cells < this.high; n++) found.push(n * this.cells);
    return found;
  }
}

export class Camera {
  /** @param {State} board @param {number} widthPx @param {number} heightPx @param {Cell | null} focus @param {boolean} wraps */
  constructor(board, widthPx, heightPx, focus, wraps) {
    const fit = Math.min(
      (widthPx - 2 * MARGIN_PX) / board.width,
      (heightPx - 2 * MARGIN_PX) / board.height,
      LARGEST_CELL_PX,
    );
    this.cellPx = focus && fit < SMALLEST_CELL_PX ? FOLLOWING_CELL_PX : Math.max(fit, 0.1);
    this.sizePx = [widthPx, heightPx];
    this.x = new Axis(board.width, widthPx, this.cellPx, focus?.[0] ?? 0, wraps);
    this.y = new Axis(board.height, heightPx, this.cellPx, focus?.[1] ?? 0, wraps);
    this.follows = this.x.scrolls || this.y.scrolls;
  }

  /** Every shift at which some of these points show. @param {Cell[]} points @returns {Cell[]} */
  copies(points) {
    const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
    const downs = this.y.shifts(Math.min(...ys), Math.max(...ys));
    return this.x
      .shifts(Math.min(...xs), Math.max(...xs))
      .flatMap((across) => downs.map((down) => /** @type {Cell} */ ([across, down])));
  }

  /** The middle of a cell. @param {number} x @param {number} y @returns {Cell} */
  toPixels(x, y) {
    return [(x + 0.5 - this.x.start) * this.cellPx, (y + 0.5 - this.y.start) * this.cellPx];
  }
}
