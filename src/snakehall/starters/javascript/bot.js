import { distance, isContested, isCramped, safeMoves, step } from "./board.js";
import { play } from "./connection.js";

/**
 * Returns "up", "right", "down" or "left". This is called once a tick.
 *
 * Edit this. So far it keeps out of trouble, and heads for the nearest food. It pays no heed to
 * `game.hazards`. board.js says what is in `game`.
 * @param {import("./board.js").Game} game
 * @returns {import("./board.js").Direction}
 */
function move(game) {
  let best = game.me.direction;
  let lowestCost = Infinity;
  for (const direction of safeMoves(game)) {
    const cell = step(game, game.me.head, direction);
    const toFoods = game.foods.map((food) => distance(game, cell, food));
    let cost = toFoods.length > 0 ? Math.min(...toFoods) : 0;
    if (isContested(game, cell)) cost += 10_000;
    if (isCramped(game, cell)) cost += 20_000;
    if (cost < lowestCost) {
      best = direction;
      lowestCost = cost;
    }
  }
  return best;
}

play(move, "{{ADDRESS}}", "{{NAME}}");
