// The kinds of room, as the server describes them to the admin page.
//
// The page names no kind. A kind may name a script of its own (`Kind.admin_script`), which is a
// module with the exports of `AdminScript`.
/** @import {Room} from "../common/types.js" */
import { byId, say } from "../common/dom.js";
import { ownFile } from "../common/server.js";

/**
 * @typedef {object} AdminScript
 * @property {(room: Room) => Controls} controls Makes the controls of one room.
 * @property {string} [flagLabel] The label of the kind's tick box, on the form for a new room.
 */

/**
 * What a kind adds to a room's card.
 * @typedef {object} Controls
 * @property {string[]} sizes Phrases that follow the number of seats, such as "3 food".
 * @property {HTMLElement[]} rows
 * @property {string} [closing] What closing the room does, if that is not the usual.
 * @property {(room: Room) => string[]} update Shows the room's latest state, and returns a few
 *   words on it for the card's title, such as "paused".
 * @property {(room: Room) => HTMLElement[]} [seatButtons] Makes buttons for the strip of seats. It
 *   is called again whenever the room's bots or reserved names change.
 */

/**
 * @typedef {object} Kind
 * @property {string} name
 * @property {string} flag The key that chooses this kind for a new room, or "" if it needs none.
 * @property {{name: string, rules: Record<string, unknown>}[]} presets The usual one comes first.
 * @property {string | null} admin_script Its path under web/static.
 * @property {AdminScript} [script] That script, once it has loaded.
 */

/** @type {Controls} */
const NO_CONTROLS = { sizes: [], rows: [], update: () => [] };

/** Return the server's kinds, each with its script loaded. */
export async function loadKinds() {
  /** @type {Kind[]} */
  const kinds = JSON.parse(byId("controls").dataset.kinds ?? "[]");
  await Promise.all(kinds.map(loadScript));
  return kinds;
}

/**
 * Load a kind's script. If that fails, the kind has no controls, and the rest of the page works.
 * @param {Kind} kind
 */
async function loadScript(kind) {
  if (!kind.admin_script) return;
  try {
    kind.script = await import(ownFile(kind.admin_script));
  } catch (error) {
    console.error(error);
    say("refused", `The controls of ${kind.name} rooms could not be loaded. Reload the page.`);
  }
}

/**
 * @param {Room} room
 * @param {Kind[]} kinds
 * @returns {Controls}
 */
export function controlsOf(room, kinds) {
  const kind = kinds.find(({ name }) => name === room.kind);
  return kind?.script?.controls(room) ?? NO_CONTROLS;
}
