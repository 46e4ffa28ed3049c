// Who is signed in. The tab remembers her across a reload, and only her own computer for longer.
/** @import {Pupil} from "./brains-api.js" */
import { local, session } from "../common/storage.js";

const PUPIL_KEY = "snakehall.pupil";
const SIGNED_OUT_KEY = "snakehall.signed-out";
// A browser can bring a closed tab back with its sessionStorage, and that is a later visit.
const LONGEST_ABSENCE_MS = 60_000;

/**
 * @typedef {object} Remembered
 * @property {Pupil} pupil
 * @property {boolean} ownComputer
 * @property {string | null} lastSignOut The mark of this browser's last sign-out before she came.
 * @property {number} seenAt When she last had the page open.
 */

/**
 * @param {Pupil} pupil
 * @param {boolean} ownComputer
 */
export function remember(pupil, ownComputer) {
  const lastSignOut = local.getItem(SIGNED_OUT_KEY);
  const json = JSON.stringify({ pupil, ownComputer, lastSignOut, seenAt: Date.now() });
  session.setItem(PUPIL_KEY, json);
  if (ownComputer) {
    local.setItem(PUPIL_KEY, json);
  } else {
    local.removeItem(PUPIL_KEY);
  }
}

/** Return who is still signed in as the page opens, if anyone. */
export function recall() {
  const inTab = readTab();
  const isRecent = inTab && Date.now() - inTab.seenAt < LONGEST_ABSENCE_MS;
  if (isRecent && !hasSignedOut()) return inTab;

  session.removeItem(PUPIL_KEY);
  /** @type {Remembered | null} */
  const owner = JSON.parse(local.getItem(PUPIL_KEY) ?? "null");
  if (owner) remember(owner.pupil, true);
  return owner;
}

/** Note that she has had the page open until now. */
export function notePresence() {
  const inTab = readTab();
  if (inTab) session.setItem(PUPIL_KEY, JSON.stringify({ ...inTab, seenAt: Date.now() }));
}

/** Sign out in every tab of this browser. */
export function forgetEverywhere() {
  local.removeItem(PUPIL_KEY);
  local.setItem(SIGNED_OUT_KEY, String(Date.now()));
}

export function forgetInThisTab() {
  session.removeItem(PUPIL_KEY);
}

/** Tell whether any tab has signed out since this one signed in. */
export function hasSignedOut() {
  const inTab = readTab();
  return inTab !== null && inTab.lastSignOut !== local.getItem(SIGNED_OUT_KEY);
}

/** @returns {Remembered | null} */
function readTab() {
  return JSON.parse(session.getItem(PUPIL_KEY) ?? "null");
}
