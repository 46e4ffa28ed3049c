// Where a snake is between two ticks.
/** @import {SnakeState as Snake, State} from "../common/protocol.js" */
/** @import {Cell} from "./types.js" */
import { nextCell, sameCell } from "./deltas.js";

/**
 * Return the points of a snake's spine, head first. Across a wrapping edge, they run on past the
 * board. A snake that did not get here by one step is not animated.
 * @param {Snake} snake
 * @param {Snake | undefined} before The same snake a tick ago.
 * @param {State} board
 * @param {number} progress How much of the step is done, from 0 to 1.
 * @returns {Cell[]}
 */
export function spine(snake, before, board, progress) {
  if (!before || !hasStepped(before, snake, board)) return unwrapped(snake.body, board);

  // These run from the new head to the old tail. The two ends slide, and the rest stand still.
  const points = unwrapped([snake.body[0], ...before.body], board);
  const last = points.length - 1;
  const head = between(points[1], points[0], progress);
  const grew = snake.body.length > before.body.length;
  const tailStayed = grew && sameCell(tailOf(snake), tailOf(before));
  if (!tailStayed) points[last] = between(points[last], points[last - 1], progress);
  points[0] = head;
  return points;
}

/**
 * Tell whether a snake got from `before` to where it is by one ordinary step.
 * @param {Snake} before
 * @param {Snake} snake
 * @param {State} board
 */
export function hasStepped(before, snake, board) {
  const ahead = nextCell(before.body[0], snake.dir, board);
  const growth = snake.body.length - before.body.length;
  return sameCell(snake.body[0], ahead) && (growth === 0 || growth === 1);
}

/** @param {Snake} snake */
function tailOf({ body }) {
  return body[body.length - 1];
}

/**
 * Return these cells as an unbroken line, which leaves the board where the snake wraps.
 * @param {Cell[]} cells
 * @param {State} board
 */
function unwrapped(cells, { width, height }) {
  const points = [cells[0]];
  for (const [x, y] of cells.slice(1)) {
    const [lastX, lastY] = points[points.length - 1];
    points.push([nearestCopy(x, lastX, width), nearestCopy(y, lastY, height)]);
  }
  return points;
}

/**
 * Shift a coordinate by whole boards, to bring it as close as it can be to another.
 * @param {number} value
 * @param {number} near
 * @param {number} boardSize
 */
function nearestCopy(value, near, boardSize) {
  if (Math.abs(value - near) <= 1) return value;
  return value + boardSize * Math.round((near - value) / boardSize);
}

/**
 * @param {Cell} from
 * @param {Cell} to
 * @param {number} progress
 * @returns {Cell}
 */
function between(from, to, progress) {
  return [from[0] + (to[0] - from[0]) * progress, from[1] + (to[1] - from[1]) * progress];
}
