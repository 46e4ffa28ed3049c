// The names and secrets that this browser keeps. Each seat has a secret of its own, so a link to
// one seat opens no other.
import { local } from "./storage.js";

const LAST_NAME_KEY = "snakehall.name";
// The first release kept one secret for every seat, under this key.
const SHARED_SECRET_KEY = "snakehall.secret";

/**
 * What it takes to claim a seat.
 * @typedef {{name: string, secret: string}} Claim
 */

/** Return the name that was last played under in this browser, or "" if there is none. */
export function lastName() {
  return local.getItem(LAST_NAME_KEY) ?? "";
}

/** @param {string} name */
export function keepLastName(name) {
  local.setItem(LAST_NAME_KEY, name);
}

/**
 * Return the secret of a seat. If there is none yet, make one and keep it.
 * @param {string} room
 * @param {string} name
 */
export function secretOf(room, name) {
  const kept = local.getItem(keyOf(room, name)) ?? local.getItem(SHARED_SECRET_KEY);
  const secret = kept ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  keepSecret(room, name, secret);
  return secret;
}

/**
 * @param {string} room
 * @param {string} name
 * @param {string} secret
 */
export function keepSecret(room, name, secret) {
  local.setItem(keyOf(room, name), secret);
}

/**
 * @param {string} room
 * @param {string} name
 */
export function forgetSecret(room, name) {
  local.removeItem(keyOf(room, name));
}

/**
 * Return the fragment of a link that carries a seat. Browsers send a fragment to no server.
 * @param {string} room
 * @param {string} name
 */
export function seatFragment(room, name) {
  return new URLSearchParams({ name, secret: secretOf(room, name) }).toString();
}

/**
 * Return the seat that this page's address carries, if any, and wipe it from the address bar.
 * @returns {Claim | null}
 */
export function takeLinkedSeat() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const name = fragment.get("name");
  const secret = fragment.get("secret");
  history.replaceState(null, "", location.pathname);
  return name && secret ? { name, secret } : null;
}

/**
 * @param {string} room
 * @param {string} name
 */
function keyOf(room, name) {
  return `snakehall.secret.${room}.${name.normalize()}`;
}
