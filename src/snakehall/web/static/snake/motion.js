// Where a snake is between two ticks.
/** @import {SnakeState as Snake, State} from "../common/protocol.js" */
/** @import {Cell} from "../common/types.js" */
import { modulo, STEPS, sameCell } from "./deltas.js";

/**
 * The snake's spine, head first. Across a wrapping edge it runs on past the board.
 * @param {Snake} snake
 * @param {Snake | undefined} before
 * @param {State} board
 * @param {number} progress from 0, just as it was before, to 1
 * @returns {Cell[]}
 */
export function spine(snake, before, board, progress) {
  if (!before || !hasStepped(before, snake, board)) return unwrapped(snake.body, board);
  const points = unwrapped([snake.body[0], ...before.body], board);
  const last = points.length - 1;
  const head = between(points[1], points[0], progress);
  if (
    !sameCell(snake.body[snake.body.length - 1], before.body[last - 1]) ||
    snake.body.length === before.body.length
  ) {
    points[last] = between(points[last], points[last - 1], progress);
  }
  return [head, ...points.slice(1)];
}

/** @param {Snake} before @param {Snake} snake @param {State} board */
export function hasStepped(before, snake, board) {
  const [[x, y], [dx, dy]] = [before.body[0], STEPS[snake.dir]];
  const growth = snake.body.length - before.body.length;
  const ahead = sameCell(snake.body[0], [
    modulo(x + dx, board.width),
    modulo(y + dy, board.height),
  ]);
  return ahead && (growth === 0 || growth === 1);
}

/** @param {Cell[]} cells @param {State} board */
function unwrapped(cells, { width, height }) {
  const points = [cells[0]];
  for (const [x, y] of cells.slice(1)) {
    const [nearX, nearY] = points[points.length - 1];
    points.push([nearest(x, nearX, width), nearest(y, nearY, height)]);
  }
  return points;
}

/** @param {number} value @param {number} near @param {number} size */
function nearest(value, near, size) {
  return Math.abs(value - near) <= 1 ? value : value + size * Math.round((near - value) / size);
}

/** @param {Cell} from @param {Cell} to @param {number} progress @returns {Cell} */
function between(from, to, progress) {
  return [from[0] + (to[0] - from[0]) * progress, from[1] + (to[1] - from[1]) * progress];
}
