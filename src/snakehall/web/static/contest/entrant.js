// One entrant's record: its rank, what it dies of, and its last games.
/** @import {Death} from "../common/protocol.js" */
/** @import {LadderRow} from "../common/types.js" */
/** @typedef {{id: string, rank: number, snakes: number, cause: Death["cause"] | null, tick: number, turns: number, late_moves: number}} GameNote */
/** @typedef {LadderRow & {late_moves: number, deaths: Record<Death["cause"], number>, recent: GameNote[], final: keyof typeof IN_THE_FINAL | null}} Entrant */

import { element, fill, keyedList, tableRow } from "../common/dom.js";
import { address } from "../common/server.js";
import { deathWords } from "../snake/deaths.js";

const IN_THE_FINAL = {
  champion: "It is the champion! ",
  in: "It is in the final, and plays when its turn comes: keep it running. ",
  out: "It has been knocked out of the final. ",
  "left out": "The ladder has stopped for a final, which it is not in. ",
};

export class EntrantView {
  #summary = element("div");
  #parent;
  #showGames;
  #name = "";

  /** @param {HTMLElement} parent */
  constructor(parent) {
    const [games, titles] = [element("tbody"), ["Place", "How it ended", "Turns", "Late moves"]];
    const head = element(
      "thead",
      {},
      element("tr", {}, ...titles.map((t) => element("th", {}, t))),
    );
    parent.append(this.#summary, element("table", {}, head, games));
    this.#parent = parent;
    this.#showGames = keyedList(
      games,
      (/** @type {GameNote} */ game) => `${this.#name} ${game.id}`,
      (game) => ({ node: gameRow(game, this.#name) }),
    );
  }

  /** Returns its standing, in a line. @param {string} room @param {string | null} name */
  async refresh(room, name) {
    const query = new URLSearchParams({ name: name ?? "" });
    const response = name ? await fetch(address(`/api/rooms/${room}/entrant?${query}`)) : null;
    if (!response?.ok) {
      this.#parent.hidden = true;
      return "";
    }
    /** @type {Entrant} */
    const entrant = await response.json();
    [this.#name, this.#parent.hidden] = [entrant.name, false];
    fill(this.#summary, entrant, () => summary(entrant));
    this.#showGames(entrant.recent);
    return `${standing(entrant)} It has won ${entrant.wins} of ${entrant.games} games.`;
  }
}

/** @param {Entrant} entrant */
function standing({ rank, rating, uncertainty, final }) {
  const news = final ? IN_THE_FINAL[final] : "";
  if (!rank) return `${news}Unranked until it has played ten games.`;
  return `${news}Rank ${rank}, rated ${rating.toFixed(1)} ± ${uncertainty.toFixed(1)}.`;
}

/** @param {Entrant} entrant */
function summary(entrant) {
  const { name, games, wins, connected, late_moves, deaths } = entrant;
  const causes = Object.entries(deaths)
    .sort(([, a], [, b]) => b - a)
    .map(
      ([cause, count]) => `${deathWords(/** @type {Death["cause"]} */ (cause), "its")} ${count}×`,
    );
  return [
    element("h2", { className: "wrap" }, element("bdi", {}, name), connected ? "" : " (away)"),
    element(
      "p",
      {},
      `${standing(entrant)} It has won ${wins} of ${games} games, with ${late_moves} late moves.`,
    ),
    element("p", { hidden: !causes.length }, `It ${causes.join(", ")}.`),
  ];
}

/** @param {GameNote} game @param {string} follow */
function gameRow({ id, rank, snakes, cause, tick, turns, late_moves }, follow) {
  const href = address(`/replay/${id}?${new URLSearchParams({ tick: String(tick), follow })}`);
  return tableRow(
    rank === 1 && cause ? "a draw" : `${rank} of ${snakes}`,
    element("a", { href, target: "_blank" }, `▶ ${cause ? deathWords(cause, "its") : "survived"}`),
    String(turns),
    String(late_moves),
  );
}
