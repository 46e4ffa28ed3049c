// What the HTTP API says about a contest.
/** @import {Death, Status} from "../common/protocol.js" */
import { fetchJson } from "../common/server.js";

/** An entrant has no rank until it has played this many games. */
export const GAMES_TO_BE_RANKED = 5;

/**
 * @typedef {Status & {stage: "ladder" | "final" | "champion", entries_open: boolean}} ContestStatus
 */

/**
 * @typedef {object} LadderRow
 * @property {number | null} rank
 * @property {string} name
 * @property {number} rating
 * @property {number} uncertainty
 * @property {number} games
 * @property {number} wins
 * @property {boolean} connected
 * @property {boolean} bot
 */

/**
 * @typedef {object} Duel
 * @property {(string | null)[]} names A side is null until it is known, or if it is a bye.
 * @property {number[]} wins
 * @property {string | null} winner
 */

/** @typedef {{rounds: Duel[][], champion: string | null, best_of: number}} Final */
/** @typedef {{ladder: LadderRow[], final: Final | null}} Contest */

/**
 * How one game went for an entrant.
 * @typedef {object} GameNote
 * @property {string} id
 * @property {number} rank
 * @property {number} snakes
 * @property {Death["cause"] | null} cause
 * @property {number} tick
 * @property {number} turns
 * @property {number} late_moves
 */

/**
 * @typedef {object} Career
 * @property {number} late_moves
 * @property {Record<Death["cause"], number>} deaths
 * @property {GameNote[]} recent
 * @property {"champion" | "in" | "out" | "left out" | null} final
 */

/** @typedef {LadderRow & Career} Entrant */

/**
 * @param {string} room
 * @returns {Promise<Contest>}
 */
export function fetchContest(room) {
  return fetchJson(`/api/rooms/${room}/contest`);
}

/**
 * Return a rating with its uncertainty, such as "31.8 ± 2.2".
 * @param {LadderRow} row
 */
export function ratingText({ rating, uncertainty }) {
  return `${rating.toFixed(1)} ± ${uncertainty.toFixed(1)}`;
}
