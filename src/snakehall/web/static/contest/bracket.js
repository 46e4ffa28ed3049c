// The final's bracket. With many entrants it has two wings, and drops the rounds that are done.
/** @import {Duel, Final} from "../common/types.js" */
import { element, fill } from "../common/dom.js";

const ONE_WING = 4; // duels

/** The duel that is being played, or is next, and its round. @param {Final} final */
export function presentDuel({ rounds }) {
  const round =
    rounds.find((duels) => duels.some(({ winner }) => !winner)) ?? rounds[rounds.length - 1];
  return { round, duel: round.find(({ winner }) => !winner) ?? round[0] };
}

/** @param {Duel[]} round */
export function roundName({ length }) {
  return (
    { 1: "The final", 2: "Semi-finals", 4: "Quarter-finals" }[length] ?? `The last ${2 * length}`
  );
}

/** @param {HTMLElement} parent @param {Final} final */
export function showBracket(parent, final) {
  const present = presentDuel(final);
  const rounds = final.rounds.filter(
    ({ length }) => length <= Math.max(present.round.length, ONE_WING),
  );
  const wings = rounds.slice(0, -1);
  const columns =
    rounds[0].length <= ONE_WING
      ? rounds
      : [
          ...wings.map((duels) => duels.slice(0, duels.length / 2)),
          ...rounds.slice(-1),
          ...wings.map((duels) => duels.slice(duels.length / 2)).reverse(),
        ];
  parent.style.setProperty("--duels", String(Math.max(columns[0].length, 3)));
  fill(parent, final, () =>
    columns.map((duels) => {
      const known = columns === rounds || duels.some(({ names }) => names.some(Boolean));
      const boxes = duels.map((duel) =>
        box(duel, duel === present.duel && !final.champion && columns === rounds),
      );
      return element("div", { className: known ? "round" : "round unknown" }, ...boxes);
    }),
  );
}

/** @param {Duel} duel @param {boolean} present */
function box({ names, wins, winner }, present) {
  const sides = names.map((name, side) =>
    element(
      "p",
      { className: winner ? (name === winner ? "winner" : "loser") : "" },
      element("bdi", {}, name ?? (winner ? "bye" : "")),
      element("b", {}, names.every(Boolean) ? String(wins[side]) : ""),
    ),
  );
  return element("div", { className: present ? "duel present" : "duel" }, ...sides);
}
