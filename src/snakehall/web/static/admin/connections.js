// The list of connections on /admin.
/** @import {Refusal} from "../common/protocol.js" */
/** @typedef {{id: string, address: string, protocol: string, room: string, name: string | null, open: boolean, lag_ms: number, frames_skipped: number, last_refusal: Refusal | null}} Connection */

import { byId, element, keyedList, tableRow } from "../common/dom.js";
import { button, removeName, send } from "./api.js";

const MOST_ROWS = 300;
const table = byId("connections");
const touchScreen = matchMedia("(hover: none)");
/** @type {Map<string, Connection>} */
let shown = new Map();

/** Those who were turned away have no number. @param {Connection} c */
const keyOf = (c) =>
  c.id.endsWith("/0") ? String([c.address, c.room, c.last_refusal?.code]) : c.id;
const showRows = keyedList(table, keyOf, connectionRow);

/** Whoever is stuck comes first, but nothing moves under the pointer. @param {Connection[]} connections */
export function showConnections(connections) {
  const urgency = (/** @type {Connection} */ c) =>
    (c.name ? 1 : 0) + (c.last_refusal ? (c.name ? 1 : 3) : 0) + (c.open ? 0.5 : 0);
  const frozen = table.matches(":hover") && !touchScreen.matches;
  const before = frozen ? [...shown.values()].map((c) => ({ ...c, open: false })) : [];
  const now = [...connections].sort((a, b) => urgency(b) - urgency(a)).slice(0, MOST_ROWS);
  shown = new Map([...before, ...now].slice(0, 2 * MOST_ROWS).map((c) => [keyOf(c), c]));
  byId("count").textContent = `${connections.filter(({ open }) => open).length} open`;
  showRows([...shown.values()]);
}

/** @param {Connection} connection */
function connectionRow({ id, address, protocol, room }) {
  let name = "";
  // A finger gives no warning that would let the rows stand still, so it is asked.
  const sure = () => !touchScreen.matches || confirm(`Kick ${name || address}?`);
  const warning = `Block ${address}? Everyone who shares that address is disconnected too.`;
  const kick = button("Kick", () => sure() && send("POST", "/kick", { id }));
  const block = button(
    "Block",
    () => confirm(warning) && send("POST", "/kick", { id, block: true }),
  );
  const remove = button("Remove name", () => removeName(name));
  const [who, lag, refusal] = [
    element("bdi"),
    element("span"),
    element("span", { className: "refusal" }),
  ];
  const actions = element("span", { className: "actions" }, kick, block, remove);
  const node = tableRow(actions, who, room, protocol, address, lag, refusal);

  /** @param {Connection} now */
  function update({ name: latest, open, lag_ms, frames_skipped, last_refusal }) {
    name = latest ?? "";
    who.textContent = who.title = `${latest ?? "not joined"}${open ? "" : " (gone)"}`;
    who.className = name && open ? "" : "muted";
    lag.textContent = `${lag_ms} ms${frames_skipped ? `, ${frames_skipped} skipped` : ""}`;
    refusal.textContent = refusal.title = last_refusal
      ? `${last_refusal.msg}: ${last_refusal.hint}`
      : "";
    kick.disabled = block.disabled = !open;
    remove.disabled = !name;
  }
  return { node, update };
}
