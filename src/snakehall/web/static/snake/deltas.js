/** @import {Delta, SnakeState as Snake, State} from "../common/protocol.js" */
/** @import {Cell} from "../common/types.js" */

/** Up, right, down, left. @type {Cell[]} */
export const STEPS = [
  [0, -1],
  [1, 0],
  [0, 1],
  [-1, 0],
];

/** @param {number} value @param {number} size */
export function modulo(value, size) {
  return ((value % size) + size) % size;
}

/** @param {Cell} one @param {Cell} other */
export function sameCell(one, other) {
  return one[0] === other[0] && one[1] === other[1];
}

/** @param {State} state @param {Delta} delta @returns {State} */
export function applyDelta(state, delta) {
  const snakes = new Map(
    state.snakes.map((snake, n) => [snake.id, moved(snake, delta.moves[n], state)]),
  );
  for (const change of delta.changes ?? []) Object.assign(snakes.get(change.id) ?? {}, change);
  for (const id of delta.gone ?? []) snakes.delete(id);
  for (const snake of delta.snakes ?? []) snakes.set(snake.id, snake);
  const kept = state.foods.filter(
    (food) => !delta.foods_gone?.some((gone) => sameCell(food, gone)),
  );
  return {
    ...state,
    tick: delta.tick,
    foods: [...kept, ...(delta.foods_new ?? [])],
    snakes: [...snakes.values()].sort((a, b) => a.id - b.id),
    status: delta.status ?? state.status,
  };
}

/** @param {Snake} snake @param {string} move @param {State} board @returns {Snake} */
function moved(snake, move, board) {
  const dir = /** @type {Snake["dir"]} */ ("urdl".indexOf(move.toLowerCase()));
  if (dir < 0) return { ...snake };
  const [[x, y], [dx, dy]] = [snake.body[0], STEPS[dir]];
  const behind = "URDL".includes(move) ? snake.body : snake.body.slice(0, -1);
  return {
    ...snake,
    dir,
    body: [[modulo(x + dx, board.width), modulo(y + dy, board.height)], ...behind],
  };
}
