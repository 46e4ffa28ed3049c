// What a recorded game is called.
import { nameTag } from "./dom.js";

/**
 * Return the parts of a heading such as "Semi-final, game 2: ana v bo".
 * @param {string} stage
 * @param {string[]} opponents
 */
export function gameTitle(stage, opponents) {
  const names = opponents.flatMap((name, index) => [index === 0 ? ": " : " v ", nameTag(name)]);
  return [stage, ...names];
}
