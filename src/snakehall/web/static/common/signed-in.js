// Who is signed in, with a secret that opens her code. Every page loads this, and keeps its rules.
//
// The tab remembers her for as long as it shows one of our pages, and only her own computer for
// longer. Signing out in one tab signs her out in all.
/** @import {Member} from "./members.js" */
import { local, session } from "./storage.js";

const PUPIL_KEY = "snakehall.pupil";
const SIGNED_OUT_KEY = "snakehall.signed-out";
const LAPSED_KEY = "snakehall.lapsed";
// A browser can bring a closed tab back with its sessionStorage, and that is a later visit.
const LONGEST_ABSENCE_MS = 60_000;

/**
 * A member, and the contest whose code she last had open, or "".
 * @typedef {Member & {room: string}} Pupil
 */

/**
 * @typedef {object} Remembered
 * @property {Pupil} pupil
 * @property {boolean} ownComputer
 * @property {string | null} lastSignOut The mark of this browser's last sign-out before she came.
 * @property {number} seenAt When she last had one of our pages open.
 */

/** @type {(() => void)[]} */
const listeners = [];
let lastSignOutSeen = local.getItem(SIGNED_OUT_KEY);

/** Return who is signed in in this tab, if anyone. */
export function signedIn() {
  return inTab()?.pupil ?? null;
}

export function isOwnComputer() {
  return inTab()?.ownComputer ?? false;
}

/** Tell whether this tab has signed her out by itself, because it had been closed. */
export function hasLapsed() {
  return session.getItem(LAPSED_KEY) !== null;
}

/**
 * @param {Pupil} pupil
 * @param {boolean} ownComputer
 */
export function remember(pupil, ownComputer = isOwnComputer()) {
  const lastSignOut = local.getItem(SIGNED_OUT_KEY);
  const json = JSON.stringify({ pupil, ownComputer, lastSignOut, seenAt: Date.now() });
  session.setItem(PUPIL_KEY, json);
  session.removeItem(LAPSED_KEY);
  if (ownComputer) {
    local.setItem(PUPIL_KEY, json);
  } else {
    local.removeItem(PUPIL_KEY);
  }
}

/** Sign out in every tab of this browser. */
export function signOut() {
  local.removeItem(PUPIL_KEY);
  local.setItem(SIGNED_OUT_KEY, String(Date.now()));
  followSignOut();
}

/** @param {() => void} listener Is told when anyone is signed out, in any tab. */
export function onSignOut(listener) {
  listeners.push(listener);
}

/** @returns {Remembered | null} */
function inTab() {
  return JSON.parse(session.getItem(PUPIL_KEY) ?? "null");
}

function forgetInThisTab() {
  session.removeItem(PUPIL_KEY);
  for (const listener of listeners) listener();
}

function followSignOut() {
  const lastSignOut = local.getItem(SIGNED_OUT_KEY);
  const remembered = inTab();
  const isNews = (remembered ? remembered.lastSignOut : lastSignOutSeen) !== lastSignOut;
  lastSignOutSeen = lastSignOut;
  if (isNews) forgetInThisTab();
}

/** Work out who is still signed in, as a page opens or is brought back. */
function arrive() {
  followSignOut();
  const remembered = inTab();
  /** @type {Remembered | null} */
  const owner = JSON.parse(local.getItem(PUPIL_KEY) ?? "null");
  if (remembered && Date.now() - remembered.seenAt < LONGEST_ABSENCE_MS) return;
  if (remembered && !(remembered.ownComputer && owner)) {
    if (!owner) session.setItem(LAPSED_KEY, "yes");
    forgetInThisTab();
  }
  if (owner) remember(owner.pupil, true);
}

function notePresence() {
  const remembered = inTab();
  if (remembered) session.setItem(PUPIL_KEY, JSON.stringify({ ...remembered, seenAt: Date.now() }));
}

arrive();
addEventListener("pageshow", ({ persisted }) => persisted && arrive());
addEventListener("storage", followSignOut);
addEventListener("focus", followSignOut);
addEventListener("pagehide", notePresence);
document.addEventListener("visibilitychange", () => document.hidden && notePresence());
