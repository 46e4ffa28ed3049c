// A pupil's edits that the server does not have yet. They wait in the browser, and are shown only to
// her. Each tab writes a draft of its own.
/** @import {Code} from "./brains-api.js" */
import { local } from "../common/storage.js";

const PREFIX = "snakehall.code.waiting.";

/**
 * @typedef {object} Work
 * @property {string} code
 * @property {string[]} replaced Code that is to be kept as earlier versions, the oldest first.
 * @property {number} base The server's version that the edits started from, or 0 for none.
 * @property {boolean} keepsBase Whether that version is to stay, however small the next change is.
 * @property {number[]} unanswered The fingerprint of each code that was sent with no answer.
 */

/**
 * Whose a draft is. Earlier releases wrote her `name`, and no `member`.
 * @typedef {{room: string, locker: string, member?: string, name?: string}} Owner
 */

/** @typedef {Work & Owner & {key: string, at: string}} Draft */

export function newDraftKey() {
  return PREFIX + crypto.getRandomValues(new Uint32Array(2)).join("-");
}

/**
 * Keep a draft, and return whether it will outlast the page.
 * @param {string} key
 * @param {Owner} owner
 * @param {Work} work
 */
export function keepDraft(key, owner, work) {
  return local.setItem(key, JSON.stringify({ ...work, ...owner, at: new Date().toISOString() }));
}

/** @param {string} key */
export function dropDraft(key) {
  local.removeItem(key);
}

/**
 * Return the drafts of whoever has just opened her code in a room, the oldest first.
 * @param {string} room
 * @param {Code} opened
 * @returns {Draft[]}
 */
export function draftsOf(room, { member, name, locker }) {
  /** @param {Draft} draft */
  function isHers(draft) {
    if (draft.member === member) return true;
    return draft.locker ? draft.locker === locker : draft.name === name;
  }
  return local
    .keys()
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => ({ ...JSON.parse(local.getItem(key) ?? "{}"), key }))
    .filter((draft) => draft.room === room && isHers(draft))
    .sort((one, other) => one.at.localeCompare(other.at));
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
