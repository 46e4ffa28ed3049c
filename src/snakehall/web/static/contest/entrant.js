// One entrant's record: its rank, what it dies of, and its last games.
/** @import {Death} from "../common/protocol.js" */
/** @import {Entrant, GameNote} from "./api.js" */
import { element, fill, keyedList, nameTag, tableRow } from "../common/dom.js";
import { address } from "../common/server.js";
import { deathWords } from "../snake/deaths.js";
import { GAMES_TO_BE_RANKED, ratingText } from "./api.js";

const COLUMNS = ["Place", "How it ended", "Turns", "Late moves"];
const NEWS_OF_THE_FINAL = {
  champion: "It is the champion!",
  in: "It is in the final, and plays when its turn comes.",
  out: "It has been knocked out of the final.",
  "left out": "The ladder has stopped for a final, which it is not in.",
};
const SITTING_OUT =
  "It sent no move in its last game, so it sits out, and its rating waits, until it answers again.";
const BROKEN = "It went wrong in five games in a row, so it sits out until it is replaced.";
const UNPROTECTED = "This name has no secret, so anyone can play under it while its owner is away.";

// The server keeps a listed replay for ten minutes, so the list must not stand still for so long.
const MOST_STILL_MS = 5 * 60_000;

export class EntrantView {
  #shownAt = 0;
  #summary = element("div");
  #name = "";
  #parent;
  #showGames;

  /** @param {HTMLElement} parent */
  constructor(parent) {
    const titles = COLUMNS.map((title) => element("th", {}, title));
    const head = element("thead", {}, element("tr", {}, ...titles));
    const games = element("tbody");
    parent.append(this.#summary, element("table", {}, head, games));
    this.#parent = parent;
    this.#showGames = keyedList(
      games,
      (/** @type {GameNote} */ game) => `${this.#name} ${game.id}`,
      (game) => ({ node: gameRow(game, this.#name) }),
    );
  }

  /**
   * Show an entrant, and return it. If there is no such entrant, hide the view.
   * @param {string} room
   * @param {string | null} name
   */
  async refresh(room, name) {
    const entrant = name ? await fetchEntrant(room, name) : null;
    this.#parent.hidden = !entrant;
    if (!entrant) return null;
    if (entrant.name !== this.#name || !this.#mustStandStill()) this.#show(entrant, room);
    return entrant;
  }

  /**
   * @param {Entrant} entrant
   * @param {string} room
   */
  #show(entrant, room) {
    this.#name = entrant.name;
    this.#shownAt = performance.now();
    fill(this.#summary, [entrant, room], () => summary(entrant, room));
    this.#showGames(entrant.recent);
  }

  /** A link must not slip from under the pointer. */
  #mustStandStill() {
    const isPointedAt = this.#parent.querySelector("tbody:hover") !== null;
    return isPointedAt && performance.now() - this.#shownAt < MOST_STILL_MS;
  }
}

/**
 * @param {string} room
 * @param {string} name
 * @returns {Promise<Entrant | null>}
 */
async function fetchEntrant(room, name) {
  const query = new URLSearchParams({ name });
  const response = await fetch(address(`/api/rooms/${room}/entrant?${query}`));
  return response.ok ? response.json() : null;
}

/** @param {Entrant} entrant */
export function standing(entrant) {
  const { rank, games, hosted, settled, sitting_out, final } = entrant;
  const sentences = [];
  if (sitting_out) sentences.push(hosted ? BROKEN : SITTING_OUT);
  if (final) sentences.push(NEWS_OF_THE_FINAL[final]);
  if (final === "in" && !hosted) sentences.push("Keep it running.");
  if (rank) sentences.push(`Rank ${rank}, rated ${ratingText(entrant)}.`);
  if (rank && settled) sentences.push("This rating has settled.");
  if (!rank && games < GAMES_TO_BE_RANKED) {
    sentences.push(`Unranked until it has played ${GAMES_TO_BE_RANKED} games.`);
  } else if (!rank && !sitting_out) {
    sentences.push("It has been withdrawn, so it has no rank.");
  }
  return sentences.join(" ");
}

/**
 * @param {Entrant} entrant
 * @param {string} room
 */
function summary(entrant, room) {
  const { name, games, wins, connected, hosted, late_moves } = entrant;
  const record = `In the room ${room}, it has won ${wins} of ${games} games, with ${late_moves} late moves.`;
  const causes = causesOfDeath(entrant);
  return [
    element("h2", { className: "wrap" }, nameTag(name), connected || hosted ? "" : " (away)"),
    element("p", {}, `${standing(entrant)} ${record}`),
    element("p", { hidden: causes.length === 0 }, `It ${causes.join(", ")}.`),
    element("p", { className: "muted", hidden: entrant.protected }, UNPROTECTED),
  ];
}

/**
 * Return phrases such as "hit the wall 3×", the commonest first.
 * @param {Entrant} entrant
 */
function causesOfDeath({ deaths }) {
  const causes = /** @type {Death["cause"][]} */ (Object.keys(deaths));
  causes.sort((one, other) => deaths[other] - deaths[one]);
  return causes.map((cause) => `${deathWords(cause, "its")} ${deaths[cause]}×`);
}

/**
 * @param {GameNote} game
 * @param {string} name The entrant, whom the linked replay follows.
 */
function gameRow({ id, rank, snakes, cause, tick, turns, late_moves, played_as }, name) {
  // Whoever dies and still comes first has died together with the last of the others.
  const isDraw = rank === 1 && cause !== null;
  const place = isDraw ? "a draw" : `${rank} of ${snakes}`;
  const ending = cause ? deathWords(cause, "its") : "survived";
  const query = new URLSearchParams({ tick: String(tick), follow: played_as ?? name });
  const href = address(`/replay/${id}?${query}`);
  const replay = element("a", { href, target: "_blank" }, `▶ ${ending}`);
  return tableRow(place, replay, String(turns), String(late_moves));
}
