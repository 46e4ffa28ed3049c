// Asking the server about a pupil's code for one contest.
/** @import {Answer} from "../common/members.js" */
/** @import {State} from "../common/protocol.js" */
/** @import {Pupil} from "../common/signed-in.js" */
/** @import {Hosting} from "../contest/api.js" */
import { post } from "../common/members.js";
import { address } from "../common/server.js";

export const MOST_CODE_BYTES = 200_000;
// The server may have its sandbox to prepare, and other brains to try.
const ENTERING_PATIENCE_MS = 600_000;

/** @typedef {{version: number, saved_at: string, code: string}} Version */
/** @typedef {Answer & Version & {locker: string, earlier: Version[], copied_from?: string}} Code */
/** @typedef {{entered_at: string, code: string, error: string, line: number | null, output: string}} Entry */

/**
 * @typedef {object} AboutEntry
 * @property {Entry | null} entry
 * @property {Hosting} hosting
 * @property {string | null} deadline Her own, with any extension.
 * @property {boolean} is_too_late
 * @property {boolean} has_feedback
 * @property {number | null} [line] Where a brain that was refused went wrong.
 */

/** @typedef {Answer & AboutEntry} OwnEntry */

/**
 * How a check has ended, with its last trial, which opens at the state that is `shown`.
 * @typedef {{passed: boolean, why: string, states: State[], shown: number, seed: number}} Verdict
 * @typedef {Answer & Verdict & {checked: boolean, line: number | null, output: string}} Judgement
 */

/**
 * @param {Pupil} pupil
 * @returns {Promise<Code>}
 */
export function openCode(pupil) {
  return post(`/api/rooms/${pupil.room}/brains/open`, pupil);
}

/**
 * @param {Pupil} pupil
 * @param {string} code
 * @param {number} base The version that was edited, or 0 for none.
 * @param {boolean} [keepsBase] Whether that version must stay, however small the change is.
 * @returns {Promise<Code>}
 */
export function saveCode(pupil, code, base, keepsBase = false) {
  return post(`/api/rooms/${pupil.room}/brains/save`, pupil, { code, base, keep_base: keepsBase });
}

/**
 * @param {Pupil} pupil
 * @param {string} code
 * @returns {Promise<OwnEntry>}
 */
export function enterCode(pupil, code) {
  return post(`/api/rooms/${pupil.room}/brains/enter`, pupil, { code }, ENTERING_PATIENCE_MS);
}

/**
 * @param {Pupil} pupil
 * @param {"entry" | "withdraw"} action
 * @returns {Promise<OwnEntry>}
 */
export function askAboutEntry(pupil, action) {
  return post(`/api/rooms/${pupil.room}/brains/${action}`, pupil);
}

/**
 * @param {Pupil} pupil
 * @param {string} challenge
 * @param {string} code It has passed in the page.
 * @returns {Promise<Judgement>}
 */
export function submitPass(pupil, challenge, code) {
  const path = `/api/rooms/${pupil.room}/challenges/${challenge}`;
  return post(path, pupil, { code, passed: true }, ENTERING_PATIENCE_MS);
}

/**
 * @param {Pupil} pupil
 * @returns {Promise<Answer & {challenges: string[], unchecked: string[]}>}
 */
export function fetchPasses(pupil) {
  return post(`/api/rooms/${pupil.room}/brains/passes`, pupil);
}

/**
 * Tell her teacher's class view of her latest error, or of a challenge that she has just failed.
 * @param {Pupil} pupil
 * @param {string} error
 * @param {string} challenge
 */
export function noteTrouble(pupil, error, challenge) {
  return post(`/api/rooms/${pupil.room}/brains/trouble`, pupil, { error, challenge });
}

/**
 * Return the page that her teacher has handed back, or null if it cannot be had now.
 * @param {Pupil} pupil
 */
export async function fetchFeedback({ room, name, secret, ticket }) {
  const request = { method: "POST", body: JSON.stringify({ name, secret, ticket }) };
  try {
    const response = await fetch(address(`/api/rooms/${room}/brains/feedback`), request);
    return response.ok ? await response.text() : null;
  } catch {
    return null;
  }
}

/**
 * Tell whether the name and secret were right, even if nothing is saved under them yet.
 * @param {Code} answer An answer to `openCode`.
 */
export function hasOpened({ status, name }) {
  return status === 200 || (status === 404 && Boolean(name));
}
