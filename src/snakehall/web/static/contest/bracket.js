// The final's bracket.
//
// A small bracket is a column for each round. A large one has two wings, which meet at the last
// duel in the middle, and it drops the rounds that are done.
/** @import {Duel, Final} from "./api.js" */
import { element, fill, nameTag } from "../common/dom.js";

const MOST_DUELS_WITHOUT_WINGS = 4;
// The boxes are sized for a column of at least this many, so that a lone duel is not huge.
const FEWEST_DUELS_FOR_SIZE = 3;

/**
 * The names of the last rounds, by how many duels they have.
 * @type {Record<number, string>}
 */
const ROUND_NAMES = { 1: "The final", 2: "Semi-finals", 4: "Quarter-finals" };

/**
 * Return the duel that is being played, or is next, and its round. At the end, it is the last one.
 * @param {Final} final
 */
export function presentDuel({ rounds }) {
  for (const round of rounds) {
    const duel = round.find(({ winner }) => !winner);
    if (duel) return { round, duel };
  }
  const round = rounds[rounds.length - 1];
  return { round, duel: round[0] };
}

/** @param {Duel[]} round */
export function roundName(round) {
  return ROUND_NAMES[round.length] ?? `The last ${2 * round.length}`;
}

/**
 * @param {HTMLElement} parent
 * @param {Final} final
 */
export function showBracket(parent, final) {
  const present = presentDuel(final);
  const mostDuels = Math.max(present.round.length, MOST_DUELS_WITHOUT_WINGS);
  const rounds = final.rounds.filter((round) => round.length <= mostDuels);
  const hasWings = rounds[0].length > MOST_DUELS_WITHOUT_WINGS;
  const columns = hasWings ? inTwoWings(rounds) : rounds;
  // While there are wings, many duels are played at once, so none is picked out.
  const pickedOut = hasWings || final.champion ? null : present.duel;

  /** @param {Duel[]} duels */
  function column(duels) {
    const hasNames = duels.some((duel) => duel.names.some(Boolean));
    const className = hasWings && !hasNames ? "round unknown" : "round";
    const boxes = duels.map((duel) => duelBox(duel, duel === pickedOut));
    return element("div", { className }, ...boxes);
  }

  parent.style.setProperty("--duels", String(Math.max(columns[0].length, FEWEST_DUELS_FOR_SIZE)));
  fill(parent, final, () => columns.map(column));
}

/**
 * Return the columns from left to right: half of each round, the last round, and the other halves.
 * @param {Duel[][]} rounds
 */
function inTwoWings(rounds) {
  const earlier = rounds.slice(0, -1);
  const last = rounds[rounds.length - 1];
  const left = earlier.map((duels) => duels.slice(0, duels.length / 2));
  const right = earlier.map((duels) => duels.slice(duels.length / 2));
  return [...left, last, ...right.reverse()];
}

/**
 * @param {Duel} duel
 * @param {boolean} isPresent
 */
function duelBox(duel, isPresent) {
  const className = isPresent ? "duel present" : "duel";
  return element("div", { className }, sideLine(duel, 0), sideLine(duel, 1));
}

/**
 * @param {Duel} duel
 * @param {number} side
 */
function sideLine(duel, side) {
  const { names, winner } = duel;
  const name = names[side];
  const nobody = winner ? "bye" : "";
  const hasForfeited = duel.forfeit && name !== winner;
  let score = "";
  if (hasForfeited) score = "forfeit";
  else if (names.every(Boolean)) score = scoreOf(duel, side);
  const line = element("p", {}, nameTag(name ?? nobody), element("b", {}, score));
  if (winner) line.className = name === winner ? "winner" : "loser";
  return line;
}

/**
 * Return one side's games, such as "2" or "1 + 1 given".
 * @param {Duel} duel
 * @param {number} side
 */
export function scoreOf({ wins, given }, side) {
  return given[side] ? `${wins[side]} + ${given[side]} given` : String(wins[side]);
}
