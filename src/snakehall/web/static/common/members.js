// Asking the server about a member.
import { address } from "./server.js";

const PATIENCE_MS = 8000;
// A request that outlives its page may have a body of 64 KiB at most.
const MOST_KEEPALIVE_BYTES = 60_000;
const NO_ANSWER = "The server is not answering.";
// No answer, too many requests, and a server that is away or cannot commit.
const PASSING_STATUSES = [0, 408, 429, 500, 502, 503, 504];
const THREE_WORDS = /^([a-z]+)[\s-]+([a-z]+)[\s-]+([a-z]+)[\s-]*(\d\d)$/;

/**
 * One person on the server. Her `id` and `ticket` are missing until it has heard of her. She has an
 * `oldRoom` if a page of an earlier release made her secret, for a seat there.
 * @typedef {{name: string, secret: string, id?: string, ticket?: string, oldRoom?: string}} Member
 */

/**
 * The server's answer. Its `status` is 0 if none came, and says which other fields are there.
 * @typedef {{status: number, error: string, member: string, name: string}} Answer
 * @typedef {Answer & {secret: string, ticket: string, rooms: string[], rooms_with_code: string[]}} Profile
 */

/**
 * Ask for a secret that is easy to write down.
 * @returns {Promise<Profile>}
 */
export function fetchSecret() {
  return ask("/api/secret", { cache: "no-store" });
}

/**
 * Ask whom a name and a secret find. With no secret, a 403 says that somebody has the name.
 * @param {Member} member
 * @param {[room: string, secret: string][]} [seats] Old seats of this name, which join her.
 * @returns {Promise<Profile>}
 */
export function signIn(member, seats = []) {
  return post("/api/members/sign-in", member, { seats });
}

/**
 * @param {Member} member
 * @param {string} name
 * @returns {Promise<Profile>}
 */
export function rename(member, name) {
  return post("/api/members/rename", member, { new_name: name });
}

/**
 * Return the member whom an answer describes.
 * @param {Profile} profile
 * @param {string} secret
 * @returns {Member}
 */
export function memberIn({ member, name, ticket }, secret) {
  return { id: member, name, secret, ticket };
}

/**
 * Tell whether the same request may work later.
 * @param {Answer} answer
 */
export function mayPass({ status }) {
  return PASSING_STATUSES.includes(status);
}

/**
 * Return what a typed secret may mean, the likeliest first. In three words and a number, capitals
 * and spaces do not count. A bot may have been given a secret of that look, so it is tried as typed
 * too.
 * @param {string} typed
 */
export function readings(typed) {
  const parts = THREE_WORDS.exec(typed.trim().toLowerCase());
  const tidy = parts ? parts.slice(1).join("-") : typed.trim();
  return [...new Set([tidy, typed])];
}

/**
 * Send a request in a member's name.
 * @param {string} path
 * @param {Member} member
 * @param {object} [fields]
 * @param {number} [patienceMs]
 */
export function post(path, { name, secret, ticket }, fields = {}, patienceMs = PATIENCE_MS) {
  const body = JSON.stringify({ name, secret, ticket, ...fields });
  const options = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body,
    keepalive: new Blob([body]).size <= MOST_KEEPALIVE_BYTES,
  };
  return ask(path, options, patienceMs);
}

/**
 * @param {string} path
 * @param {RequestInit} options
 * @param {number} [patienceMs]
 * @returns {Promise<any>}
 */
async function ask(path, options, patienceMs = PATIENCE_MS) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), patienceMs);
  try {
    const response = await fetch(address(path), { ...options, signal: patience.signal });
    // A proxy refuses a body that is too big with a page of its own.
    if (response.status === 413 && !response.headers.get("Content-Type")?.includes("json")) {
      return { status: 413, error: "Your code is too big." };
    }
    return { ...(await response.json()), status: response.status };
  } catch {
    return { status: 0, error: NO_ANSWER };
  } finally {
    clearTimeout(timer);
  }
}
