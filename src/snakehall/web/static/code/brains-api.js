// Asking the server about a pupil's code.
import { address } from "../common/server.js";

export const MOST_CODE_BYTES = 200_000;
const PATIENCE_MS = 8000;
// A request that outlives its page may have a body of 64 KiB at most.
const MOST_KEEPALIVE_BYTES = 60_000;
const NO_ANSWER = "The server is not answering.";
// No answer, too many requests, and a server that is away or cannot commit.
const PASSING_STATUSES = [0, 408, 429, 500, 502, 503, 504];

/** @typedef {{room: string, name: string, secret: string}} Pupil */
/** @typedef {{version: number, saved_at: string, code: string}} Version */

/**
 * The server's answer. Its `status` is 0 if none came, and says which other fields are there.
 * @typedef {Version & {status: number, error: string, name: string, locker: string, secret: string, earlier: Version[]}} Answer
 */

/** Ask for a secret that is easy to write down. */
export function fetchSecret() {
  return ask("/api/secret", { cache: "no-store" });
}

/** @param {Pupil} pupil */
export function openCode({ room, name, secret }) {
  return post(room, "open", { name, secret });
}

/**
 * @param {Pupil} pupil
 * @param {string} code
 * @param {number} [base] The version that was edited. Without it, the newest is kept as it is, as
 *   an earlier version.
 */
export function saveCode({ room, name, secret }, code, base) {
  return post(room, "save", { name, secret, code, base });
}

/**
 * Tell whether the name and secret were right, even if nothing is saved under them yet.
 * @param {Answer} answer An answer to `openCode`.
 */
export function hasOpened({ status, name }) {
  return status === 200 || (status === 404 && Boolean(name));
}

/**
 * Tell whether the same request may work later.
 * @param {Answer} answer
 */
export function mayPass({ status }) {
  return PASSING_STATUSES.includes(status);
}

/**
 * @param {string} room
 * @param {"open" | "save"} action
 * @param {object} fields
 */
function post(room, action, fields) {
  const body = JSON.stringify(fields);
  return ask(`/api/rooms/${room}/brains/${action}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body,
    keepalive: new Blob([body]).size <= MOST_KEEPALIVE_BYTES,
  });
}

/**
 * @param {string} path
 * @param {RequestInit} options
 * @returns {Promise<Answer>}
 */
async function ask(path, options) {
  try {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const response = await fetch(address(path), { ...options, signal });
    // A proxy refuses a body that is too big with a page of its own.
    if (response.status === 413 && !response.headers.get("Content-Type")?.includes("json")) {
      return /** @type {Answer} */ ({ status: 413, error: "Your code is too big." });
    }
    return { ...(await response.json()), status: response.status };
  } catch {
    return /** @type {Answer} */ ({ status: 0, error: NO_ANSWER });
  }
}
