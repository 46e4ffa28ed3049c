// A pupil's edits that the server does not have yet. They wait in the browser under her name, and
// are shown only to someone who signs in under it. Each tab writes a draft of its own.
/** @import {Pupil} from "./brains-api.js" */
import { local } from "../common/storage.js";

const PREFIX = "snakehall.code.waiting.";

/**
 * @typedef {object} Work
 * @property {string} code
 * @property {string} locker Which owner of the name it belongs to, or "" before her first save.
 * @property {string[]} replaced Code that is to be kept as earlier versions, the oldest first.
 * @property {number} base The server's version that the edits started from, or 0 for none.
 * @property {string} baseSavedAt When that was saved. A name's next owner has a version 1 too.
 * @property {number[]} unanswered The fingerprint of each code that was sent with no answer.
 */

/** @typedef {Work & {key: string, room: string, name: string, at: string}} Draft */

export function newDraftKey() {
  return PREFIX + crypto.getRandomValues(new Uint32Array(2)).join("-");
}

/**
 * Keep a draft, and return whether it will outlast the page.
 * @param {string} key
 * @param {Pupil} pupil
 * @param {Work} work
 */
export function keepDraft(key, { room, name }, work) {
  const at = new Date().toISOString();
  return local.setItem(key, JSON.stringify({ ...work, room, name, at }));
}

/** @param {string} key */
export function dropDraft(key) {
  local.removeItem(key);
}

/**
 * Return a pupil's drafts, the newest first.
 * @param {Pupil} pupil
 * @returns {Draft[]}
 */
export function draftsOf({ room, name }) {
  return local
    .keys()
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => ({ ...JSON.parse(local.getItem(key) ?? "{}"), key }))
    .filter((draft) => draft.room === room && draft.name === name)
    .sort((one, other) => other.at.localeCompare(one.at));
}

/**
 * Have a pupil's drafts follow her to a new name.
 * @param {Pupil} pupil
 * @param {string} name
 */
export function renameDrafts(pupil, name) {
  for (const { key, ...draft } of draftsOf(pupil)) {
    local.setItem(key, JSON.stringify({ ...draft, name }));
  }
}

/**
 * Return a number by which to know this code again. On plain HTTP a page has no digests, so
 * this is the FNV-1a hash.
 * @param {string} code
 */
export function fingerprint(code) {
  let hash = 0x811c9dc5;
  for (const byte of new TextEncoder().encode(code)) {
    hash = Math.imul(hash ^ byte, 0x01000193);
  }
  return hash;
}
