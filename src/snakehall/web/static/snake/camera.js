// Which part of the board is on the screen. Positions are in cells, unless named as pixels.
//
// The whole board is shown if it fits. If a player's cells would be too small, the view scrolls and
// keeps their head in the middle. A board that both wraps and scrolls repeats without end, so that
// the camera never jumps; a thing is then drawn once for each copy of the board that is in view.
/** @import {State} from "../common/protocol.js" */
/** @import {Cell, Pixel} from "./types.js" */

const MARGIN_PX = 10;
const NUMBERED_MARGIN_PX = 24;
const LARGEST_CELL_PX = 96;
// A player gets a camera that follows them, rather than cells smaller than this.
const SMALLEST_CELL_PX = 13;
const FOLLOWING_CELL_PX = 22;
// A hidden canvas has no size, and a cell's size must still be fit to divide by.
const TINY_CELL_PX = 0.1;

/** One direction of the view. */
class Axis {
  /**
   * @param {object} view
   * @param {number} view.cells The board's size in this direction.
   * @param {number} view.pixels The canvas's size in this direction.
   * @param {number} view.cellPx
   * @param {number} view.focus The cell to keep in the middle, if the view scrolls.
   * @param {boolean} view.wraps
   */
  constructor({ cells, pixels, cellPx, focus, wraps }) {
    const span = pixels / cellPx;
    const margin = MARGIN_PX / cellPx;
    this.cells = cells;
    this.scrolls = cells > span;

    /** The position at the canvas's first pixel. */
    this.start = this.scrolls ? focus + 0.5 - span / 2 : (cells - span) / 2;
    if (this.scrolls && !wraps) {
      this.start = Math.max(-margin, Math.min(this.start, cells + margin - span));
    }

    const endless = this.scrolls && wraps;
    /** Where the visible floor begins. */
    this.low = endless ? this.start : Math.max(this.start, 0);
    /** Where the visible floor ends. */
    this.high = endless ? this.start + span : Math.min(this.start + span, cells);
  }

  /**
   * Return each shift, by a whole number of boards, that brings some of these cells into view.
   * @param {number} firstCell
   * @param {number} lastCell
   */
  shifts(firstCell, lastCell) {
    const shifts = [];
    const boardsToFirst = Math.floor((this.low - lastCell - 1) / this.cells) + 1;
    let shift = boardsToFirst * this.cells;
    while (firstCell + shift < this.high) {
      shifts.push(shift);
      shift += this.cells;
    }
    return shifts;
  }

  /** Return the shift of each copy of the board that is in view. */
  boardShifts() {
    return this.shifts(0, this.cells - 1);
  }
}

export class Camera {
  /**
   * @param {State} board
   * @param {object} view
   * @param {number} view.widthPx
   * @param {number} view.heightPx
   * @param {Cell | null} view.focus The cell to follow. Without one, the whole board is shown.
   * @param {boolean} view.wraps
   * @param {boolean} [view.isNumbered] Whether to leave room for numbers around the board.
   */
  constructor(board, { widthPx, heightPx, focus, wraps, isNumbered }) {
    const marginPx = isNumbered ? NUMBERED_MARGIN_PX : MARGIN_PX;
    const fittingPx = Math.min(
      (widthPx - 2 * marginPx) / board.width,
      (heightPx - 2 * marginPx) / board.height,
      LARGEST_CELL_PX,
    );
    const zoomsIn = focus !== null && fittingPx < SMALLEST_CELL_PX;
    const cellPx = zoomsIn ? FOLLOWING_CELL_PX : Math.max(fittingPx, TINY_CELL_PX);
    const [focusX, focusY] = focus ?? [0, 0];
    this.cellPx = cellPx;
    this.widthPx = widthPx;
    this.heightPx = heightPx;
    this.wraps = wraps;
    this.x = new Axis({ cells: board.width, pixels: widthPx, cellPx, focus: focusX, wraps });
    this.y = new Axis({ cells: board.height, pixels: heightPx, cellPx, focus: focusY, wraps });
    this.follows = this.x.scrolls || this.y.scrolls;
  }

  /**
   * Return each shift that brings some of these cells into view.
   * @param {Cell[]} cells
   */
  copies(cells) {
    const xs = cells.map(([x]) => x);
    const ys = cells.map(([, y]) => y);
    const shiftsAcross = this.x.shifts(Math.min(...xs), Math.max(...xs));
    const shiftsDown = this.y.shifts(Math.min(...ys), Math.max(...ys));
    /** @type {Cell[]} */
    const shifts = [];
    for (const across of shiftsAcross) {
      for (const down of shiftsDown) {
        shifts.push([across, down]);
      }
    }
    return shifts;
  }

  /**
   * Return where the middle of a cell is on the canvas.
   * @param {number} x
   * @param {number} y
   * @returns {Pixel}
   */
  toPixels(x, y) {
    return [(x + 0.5 - this.x.start) * this.cellPx, (y + 0.5 - this.y.start) * this.cellPx];
  }
}
