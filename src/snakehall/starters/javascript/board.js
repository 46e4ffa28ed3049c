// What `move` is given, and some questions that it can ask about the board.

/** @typedef {"up" | "right" | "down" | "left"} Direction */
/** @typedef {{x: number, y: number}} Cell (0, 0) is top left, and y grows downwards. */

/**
 * @typedef {object} Snake
 * @property {string} name
 * @property {Cell[]} body Head first.
 * @property {Cell} head
 * @property {Direction} direction
 * @property {number} [health] Ticks until it starves, or undefined in a room with no hunger.
 */

/**
 * @typedef {object} Game
 * @property {number} tick It is 0 at the start of each game.
 * @property {number} width
 * @property {number} height
 * @property {boolean} wraps Whether an edge leads to the opposite one. If not, it kills.
 * @property {boolean} bodiesCollide Whether running into a snake kills.
 * @property {boolean} canReverse Whether the server lets a snake turn straight back.
 * @property {Cell[]} foods There may be none.
 * @property {Cell[]} hazards The cells that take extra health, if the room has any.
 * @property {Snake} me
 * @property {Snake[]} others Only the living.
 */

/** @type {Direction[]} */
export const DIRECTIONS = ["up", "right", "down", "left"];
const STEPS = { up: [0, -1], right: [1, 0], down: [0, 1], left: [-1, 0] };
const OPPOSITE = { up: "down", right: "left", down: "up", left: "right" };

/**
 * Returns the next cell in a direction. It is off the board if a wall is there.
 * @param {Game} game @param {Cell} cell @param {Direction} direction
 */
export function step(game, cell, direction) {
  const [across, down] = STEPS[direction];
  const x = cell.x + across;
  const y = cell.y + down;
  if (!game.wraps) return { x, y };
  return { x: (x + game.width) % game.width, y: (y + game.height) % game.height };
}

/**
 * Counts the moves from one cell to another, if no snake is in the way.
 * @param {Game} game @param {Cell} start @param {Cell} end
 */
export function distance(game, start, end) {
  const across = Math.abs(start.x - end.x);
  const down = Math.abs(start.y - end.y);
  if (!game.wraps) return across + down;
  return Math.min(across, game.width - across) + Math.min(down, game.height - down);
}

/**
 * Returns the directions that lead into no wall and no body. There may be none.
 * @param {Game} game
 */
export function safeMoves(game) {
  const { me } = game;
  const blocked = blockedCells(game);
  const isCoiled = me.body.every((cell) => key(cell) === key(me.head));
  const mayReverse = isCoiled && game.canReverse;
  return DIRECTIONS.filter((direction) => {
    if (direction === OPPOSITE[me.direction] && !mayReverse) return false;
    const cell = step(game, me.head, direction);
    return isOnBoard(game, cell) && !blocked.has(key(cell));
  });
}

/**
 * Tells whether a rival that is at least as long as you could move to this cell too.
 * @param {Game} game @param {Cell} cell
 */
export function isContested(game, cell) {
  if (!game.bodiesCollide) return false;
  const rivals = game.others.filter((snake) => snake.body.length >= game.me.body.length);
  return rivals.some((rival) => distance(game, rival.head, cell) === 1);
}

/**
 * Tells whether this cell leads to fewer free cells than your snake is long.
 * @param {Game} game @param {Cell} cell
 */
export function isCramped(game, cell) {
  const blocked = blockedCells(game);
  const reached = new Set([key(cell)]);
  const waiting = [cell];
  while (waiting.length > 0 && reached.size < game.me.body.length) {
    const here = waiting.pop();
    for (const direction of DIRECTIONS) {
      const near = step(game, here, direction);
      if (isOnBoard(game, near) && !blocked.has(key(near)) && !reached.has(key(near))) {
        reached.add(key(near));
        waiting.push(near);
      }
    }
  }
  return reached.size < game.me.body.length;
}

/** @param {Game} game @param {Cell} cell */
export function isOnBoard(game, { x, y }) {
  return x >= 0 && x < game.width && y >= 0 && y < game.height;
}

/**
 * Returns the keys of the cells that bodies will still cover after this tick.
 * A snake leaves its last cell. A tail that will stay put is in its body twice.
 * @param {Game} game
 */
export function blockedCells(game) {
  if (!game.bodiesCollide) return new Set();
  const cells = [game.me, ...game.others].flatMap((snake) => snake.body.slice(0, -1));
  return new Set(cells.map(key));
}

/**
 * Returns a cell as text. Compare cells by their keys, since `===` finds no two objects equal.
 * @param {Cell} cell
 */
export function key({ x, y }) {
  return `${x},${y}`;
}
