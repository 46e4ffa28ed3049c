import { play } from "./connection.js";

// Indexed by direction: 0 up, 1 right, 2 down, 3 left.
const DX = [0, 1, 0, -1];
const DY = [-1, 0, 1, 0];

/**
 * Called once a tick. Edit this: it heads for the oldest food, and looks out for nothing.
 * @param {{foods: number[][], snakes: object[], width: number, height: number}} state
 * @param {{body: number[][], dir: number}} me
 */
function move(state, me) {
  const [x, y] = me.body[0];
  const [foodX, foodY] = state.foods[0] ?? [x, y];
  const distance = (way) => Math.abs(x + DX[way] - foodX) + Math.abs(y + DY[way] - foodY);
  const ways = [0, 1, 2, 3].filter((way) => way !== (me.dir + 2) % 4);
  return ways.sort((a, b) => distance(a) - distance(b))[0];
}

play(move, "{{ADDRESS}}", "{{NAME}}");
