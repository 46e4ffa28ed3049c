// What the HTTP API says about a contest.
/** @import {Death, Status} from "../common/protocol.js" */
/** @import {Room} from "../common/types.js" */
import { fetchJson, fetchRooms } from "../common/server.js";

/** An entrant has no rank until it has played this many games. */
export const GAMES_TO_BE_RANKED = 5;

/**
 * Whether the server plays the brains that are handed in.
 * @typedef {"on" | "preparing" | "off"} Hosting
 */

/**
 * @typedef {object} Progress
 * @property {"ladder" | "final" | "champion"} stage
 * @property {boolean} entries_open
 * @property {Hosting} hosting
 * @property {boolean} has_class_list
 * @property {string | null} deadline
 * @property {boolean} ladder_is_final
 */

/** @typedef {Status & Progress} ContestStatus */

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
 * @property {boolean} sitting_out
 * @property {boolean} protected
 * @property {boolean} hosted
 * @property {boolean} settled
 * @property {number} sure_rating The rating less its uncertainty, by which the ladder is sorted.
 */

/**
 * @typedef {object} ForTheHost
 * @property {string} address
 * @property {boolean} eligible
 * @property {string | null} extension
 * @property {string} error
 * @property {string} output
 */

/** @typedef {LadderRow & ForTheHost} HostsRow */

/**
 * @typedef {object} Duel
 * @property {(string | null)[]} names A side is null until it is known, or if it is a bye.
 * @property {number[]} wins
 * @property {string | null} winner
 * @property {number[]} given The games that went to a side after three draws.
 * @property {boolean} forfeit
 */

/**
 * @typedef {object} Final
 * @property {Duel[][]} rounds
 * @property {string | null} champion
 * @property {number} best_of
 * @property {boolean} paused
 * @property {{name: string, seconds: number | null}[]} waiting
 */

/**
 * @typedef {object} Contest
 * @property {LadderRow[]} ladder
 * @property {Final | null} final
 * @property {string | null} deadline
 * @property {boolean} ladder_is_final
 */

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
 * @property {string} [played_as] Its name in a replay that an earlier release stored.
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
 * Tell whether a room is a contest whose server plays the brains that are handed in.
 * @param {Room | undefined} room
 */
export function takesEntries(room) {
  if (room?.kind !== "contest") return false;
  return /** @type {ContestStatus | null} */ (room.status)?.hosting !== "off";
}

/** @param {string} name A contest's. */
export async function hasClassList(name) {
  const rooms = await fetchRooms().catch(() => []);
  const room = rooms.find((each) => each.name === name);
  return Boolean(/** @type {ContestStatus | undefined} */ (room?.status)?.has_class_list);
}

/**
 * Return a time as its reader would write it, in her own time zone.
 * @param {string} time
 */
export function inOwnTime(time) {
  return new Date(time).toLocaleString([], { dateStyle: "full", timeStyle: "short" });
}

/**
 * Say when the deadline is, or that the ladder is final. With no deadline, return "".
 * @param {{deadline: string | null, ladder_is_final: boolean}} contest
 */
export function deadlineText({ deadline, ladder_is_final }) {
  if (ladder_is_final) return "The deadline has passed, and the ladder is final.";
  return deadline ? `Deadline: ${inOwnTime(deadline)}` : "";
}

/**
 * Return a rating with its uncertainty, such as "31.8 ± 2.2".
 * @param {LadderRow} row
 */
export function ratingText({ rating, uncertainty }) {
  return `${rating.toFixed(1)} ± ${uncertainty.toFixed(1)}`;
}

/**
 * Return what sets an entrant apart from one that is playing under a name of its own.
 * @param {LadderRow} row
 */
export function remarksOn(row) {
  if (row.bot) return ["house bot"];
  const remarks = [];
  if (row.hosted) remarks.push(row.settled ? "settled" : "entry");
  if (!row.hosted && !row.connected) remarks.push("away");
  if (row.sitting_out) remarks.push("sits out");
  if (!row.protected) remarks.push("unprotected");
  return remarks;
}
