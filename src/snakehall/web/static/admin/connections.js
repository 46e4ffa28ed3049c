// The admin page's list of connections. Whoever is stuck comes first.
//
// While the pointer is over the list, no row moves, or the host might kick the wrong person. A
// connection that has gone keeps its row until then, and a new one is added at the end.
/** @import {Refusal} from "../common/protocol.js" */
import { byId, element, keyedList, tableRow } from "../common/dom.js";
import { button, confirmingButton, removeName, send } from "./api.js";

const MOST_ROWS = 300;
const SENDS_NO_MOVES =
  "sends no moves: It sent none in its last game. Its program may be stuck, or fail on every move.";

/**
 * @typedef {object} Connection
 * @property {string} id
 * @property {string} address
 * @property {string} protocol
 * @property {string} room
 * @property {string | null} name It is null until a join has worked.
 * @property {string | null} asked_for The name in a join that has not worked.
 * @property {boolean} open
 * @property {number} lag_ms
 * @property {number} frames_skipped
 * @property {Refusal | null} last_refusal
 * @property {boolean} watching It has no seat, and has not failed to get one.
 * @property {boolean} sitting_out It has a seat, but sent no turn in its last game, or since.
 */

const table = byId("connections");
const touchScreen = matchMedia("(hover: none)");
const showRows = keyedList(table, keyOf, connectionRow);
/** @type {Connection[]} */
let shown = [];

/** @param {Connection[]} connections */
export function showConnections(connections) {
  const openCount = connections.filter((connection) => connection.open).length;
  byId("count").textContent = `${openCount} open`;

  const mostUrgent = [...connections].sort(byUrgency).slice(0, MOST_ROWS);
  const isPointedAt = table.matches(":hover") && !touchScreen.matches;
  const staying = isPointedAt ? shown.map((connection) => ({ ...connection, open: false })) : [];
  // A Map keeps the first place that a key had, and its last value.
  /** @type {Map<string, Connection>} */
  const rows = new Map();
  for (const connection of [...staying, ...mostUrgent].slice(0, 2 * MOST_ROWS)) {
    rows.set(keyOf(connection), connection);
  }
  shown = [...rows.values()];
  showRows(shown);
}

/** @param {Connection} connection */
function keyOf({ id, address, room, last_refusal }) {
  // Everyone who was turned away at the door has the number 0.
  const wasTurnedAway = id.endsWith("/0");
  return wasTurnedAway ? String([address, room, last_refusal?.code]) : id;
}

/**
 * Order connections by how much they need the host, and then put the open before the closed.
 * @param {Connection} one
 * @param {Connection} other
 */
function byUrgency(one, other) {
  if (urgency(one) !== urgency(other)) return urgency(other) - urgency(one);
  if (one.open === other.open) return 0;
  return one.open ? -1 : 1;
}

/** @param {Connection} connection */
function urgency({ name, last_refusal, watching, sitting_out }) {
  if (watching) return 0;
  if (sitting_out) return 4; // is in, but does not play
  if (last_refusal && !name) return 4; // cannot get in
  if (last_refusal) return 3; // plays, but has been refused something
  if (name) return 2; // plays
  return 1; // has yet to join
}

/** @param {Connection} connection */
function connectionRow({ id, address, protocol, room }) {
  let name = "";
  const kick = button("Kick", () => {
    // A finger gives no warning that would let the rows stand still, so the host is asked.
    if (touchScreen.matches && !confirm(`Kick ${name || address}?`)) return;
    send("POST", "/kick", { id });
  });
  const block = confirmingButton(
    "Block",
    `Block ${address}? Everyone who shares that address is disconnected too.`,
    () => send("POST", "/kick", { id, block: true }),
  );
  const remove = button("Remove name…", () => removeName(name));
  const actions = element("span", { className: "actions" }, kick, block, remove);
  const who = element("bdi");
  const lag = element("span");
  const refusal = element("span", { className: "refusal" });

  /** @param {Connection} connection */
  function update(connection) {
    const { open } = connection;
    name = connection.name ?? "";
    writeClipped(who, whoText(connection));
    who.className = name && open ? "" : "muted";
    lag.textContent = lagText(connection);
    writeClipped(refusal, troubleText(connection));
    kick.disabled = !open;
    block.disabled = !open;
    remove.disabled = !name;
  }
  return { node: tableRow(actions, who, room, protocol, address, lag, refusal), update };
}

/** @param {Connection} connection */
function whoText({ name, asked_for, open, watching }) {
  const refused = asked_for ? `${asked_for} (not joined)` : "not joined";
  const who = name ?? (watching ? "watching" : refused);
  return open ? who : `${who} (gone)`;
}

/** @param {Connection} connection */
function troubleText({ open, last_refusal, sitting_out }) {
  const refusal = last_refusal ? `${last_refusal.msg}: ${last_refusal.hint}` : "";
  // A refusal may be the very reason why none of its moves count.
  return sitting_out && open ? `${SENDS_NO_MOVES} ${refusal}`.trim() : refusal;
}

/** @param {Connection} connection */
function lagText({ lag_ms, frames_skipped }) {
  return frames_skipped ? `${lag_ms} ms, ${frames_skipped} skipped` : `${lag_ms} ms`;
}

/**
 * Set the text of an element that may clip it, and give the whole of it as a tooltip.
 * @param {HTMLElement} node
 * @param {string} text
 */
function writeClipped(node, text) {
  node.textContent = text;
  node.title = text;
}
