// The names and secrets that this browser keeps. Each seat has a secret of its own, so one
// person's link opens nobody else's seat.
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
  const secret = keptSecret(room, name) ?? newSecret();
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
 * Return the secret that this browser has for a seat, or null.
 * @param {string} room
 * @param {string} name
 */
export function keptSecret(room, name) {
  const isHandedOver = local.getItem(handedOverKeyOf(room, name)) !== null;
  return ownSecret(room, name) ?? (isHandedOver ? null : local.getItem(SHARED_SECRET_KEY));
}

/**
 * Stop giving out a seat's secret, since its owner has it now.
 * @param {string} room
 * @param {string} name
 */
export function handOverSecret(room, name) {
  forgetSecret(room, name);
  // The shared secret cannot be removed, since other seats may need it.
  if (local.getItem(SHARED_SECRET_KEY) !== null) local.setItem(handedOverKeyOf(room, name), "yes");
}

/**
 * @param {string} room
 * @param {string} name
 */
export function forgetSecret(room, name) {
  local.removeItem(keyOf(room, name));
  local.removeItem(spareKeyOf(room, name));
}

/**
 * Return the secret that is kept for this seat alone, or null if there is none.
 * @param {string} room
 * @param {string} name
 */
export function ownSecret(room, name) {
  return local.getItem(keyOf(room, name));
}

/**
 * Keep a secret that came in a link. If the seat has one here already, only the server can tell
 * which is right, so the link's is kept as a spare.
 * @param {string} room
 * @param {string} name
 * @param {string} secret
 */
export function receiveSecret(room, name, secret) {
  const own = ownSecret(room, name);
  if (own === null) {
    keepSecret(room, name, secret);
  } else if (own !== secret) {
    local.setItem(spareKeyOf(room, name), secret);
  }
}

/**
 * Return every secret that may open a seat. The first is the seat's own, which is made if need be.
 * The shared one comes last, so that no new seat gets a secret that opens someone else's.
 * @param {string} room
 * @param {string} name
 */
export function secretsToTry(room, name) {
  const own = ownSecret(room, name) ?? newSecret();
  keepSecret(room, name, own);
  const others = [local.getItem(spareKeyOf(room, name)), local.getItem(SHARED_SECRET_KEY)];
  return [own, ...others.filter((secret) => secret !== null)];
}

function newSecret() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/**
 * @param {string} room
 * @param {string} name
 */
function keyOf(room, name) {
  return `snakehall.secret.${room}.${name.normalize()}`;
}

/**
 * @param {string} room
 * @param {string} name
 */
function spareKeyOf(room, name) {
  return `snakehall.spare-secret.${room}.${name.normalize()}`;
}

/**
 * @param {string} room
 * @param {string} name
 */
function handedOverKeyOf(room, name) {
  return `snakehall.handed-over.${room}.${name.normalize()}`;
}
