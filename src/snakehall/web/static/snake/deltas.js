// Working out the next state from a delta, as docs/protocols/native.md describes.
/** @import {Delta, Heading, SnakeState as Snake, State} from "../common/protocol.js" */
/** @import {Cell} from "./types.js" */

/**
 * The step of each heading: up, right, down and left.
 * @type {Cell[]}
 */
const STEPS = [
  [0, -1],
  [1, 0],
  [0, 1],
  [-1, 0],
];
// A delta has a letter for each snake's move. A capital means that the snake also grew.
const MOVES = "urdl";
const GROWING_MOVES = "URDL";

/**
 * Return the state that follows from a delta. The old state is left as it was.
 * @param {State} state
 * @param {Delta} delta
 * @returns {State}
 */
export function applyDelta(state, delta) {
  return {
    ...state,
    tick: delta.tick,
    foods: foodsAfter(state, delta),
    snakes: snakesAfter(state, delta),
    status: delta.status ?? state.status,
    hazards: delta.hazards ?? state.hazards,
  };
}

/**
 * @param {State} state
 * @param {Delta} delta
 */
function foodsAfter(state, delta) {
  const gone = delta.foods_gone ?? [];
  const kept = state.foods.filter((food) => !gone.some((cell) => sameCell(food, cell)));
  return [...kept, ...(delta.foods_new ?? [])];
}

/**
 * @param {State} state
 * @param {Delta} delta
 */
function snakesAfter(state, delta) {
  /** @type {Map<number, Snake>} */
  const snakes = new Map();
  for (const [index, snake] of state.snakes.entries()) {
    snakes.set(snake.id, moved(snake, delta.moves[index], state));
  }
  for (const change of delta.changes ?? []) {
    const snake = snakes.get(change.id);
    if (snake) Object.assign(snake, change);
  }
  for (const id of delta.gone ?? []) {
    snakes.delete(id);
  }
  for (const snake of delta.snakes ?? []) {
    snakes.set(snake.id, snake);
  }
  return [...snakes.values()].sort((one, other) => one.id - other.id);
}

/**
 * Return a copy of a snake after its move. Any other letter than a move's leaves it where it is.
 * @param {Snake} snake
 * @param {string} move
 * @param {State} board
 * @returns {Snake}
 */
function moved(snake, move, board) {
  const index = MOVES.indexOf(move.toLowerCase());
  if (index < 0) return { ...snake };
  const dir = /** @type {Heading} */ (index);
  const head = nextCell(snake.body[0], dir, board);
  const rest = GROWING_MOVES.includes(move) ? snake.body : snake.body.slice(0, -1);
  return { ...snake, dir, body: [head, ...rest] };
}

/**
 * Return the cell one step from this one, wrapping at the board's edges.
 * @param {Cell} cell
 * @param {Heading} heading
 * @param {State} board
 * @returns {Cell}
 */
export function nextCell([x, y], heading, board) {
  const [dx, dy] = STEPS[heading];
  return [modulo(x + dx, board.width), modulo(y + dy, board.height)];
}

/**
 * @param {Cell} one
 * @param {Cell} other
 */
export function sameCell(one, other) {
  return one[0] === other[0] && one[1] === other[1];
}

/**
 * Return the remainder. Unlike that of `%`, it is never negative.
 * @param {number} value
 * @param {number} size
 */
function modulo(value, size) {
  return ((value % size) + size) % size;
}
