// Renaming a seat without ever losing it.
//
// If the answer to a rename is lost, the seat may have either name. So a rename is noted before it
// is sent, and until it is answered, a join under either name tells the server of both.
/** @import {Claim} from "./secrets.js" */
import { forgetSecret, keepSecret, secretOf } from "./secrets.js";
import { local } from "./storage.js";

/**
 * Note a rename, and return the message that asks for it.
 * @param {string} room
 * @param {string} oldName
 * @param {string} newName
 */
export function renameMessage(room, oldName, newName) {
  local.setItem(prefixOf(room) + oldName, newName);
  return { type: "rename", username: newName };
}

/**
 * Return the message that asks for a seat, whatever became of a rename that it was part of.
 * @param {string} room
 * @param {Claim} claim
 */
export function joinMessage(room, { name, secret }) {
  const join = { type: "join", username: name, secret, keep: true };
  const rename = unansweredRenames(room).find((each) => Object.values(each).includes(name));
  if (!rename) return join;
  const { oldName, newName } = rename;
  return { ...join, username: oldName, secret: secretOf(room, oldName), renaming: newName };
}

/**
 * Note which name a seat turns out to have. If that is a new one, move the secret to it.
 * @param {string} room
 * @param {string} oldName The name that the seat had, or that its join asked for.
 * @param {string} name
 */
export function settleRename(room, oldName, name) {
  if (name !== oldName) {
    const secret = secretOf(room, oldName);
    forgetSecret(room, oldName);
    keepSecret(room, name, secret);
  }
  local.removeItem(prefixOf(room) + oldName);
}

/** @param {string} room */
function unansweredRenames(room) {
  const prefix = prefixOf(room);
  return local
    .keys()
    .filter((key) => key.startsWith(prefix))
    .map((key) => ({ oldName: key.slice(prefix.length), newName: local.getItem(key) ?? "" }));
}

/** @param {string} room */
function prefixOf(room) {
  return `snakehall.renaming.${room}.`;
}
