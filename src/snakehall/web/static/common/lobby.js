// The page at /: the rooms, how to connect to them, and who has won the most crowns.
/** @import {Room} from "./types.js" */
import { byId, element, fill, keyedList, nameTag, poll, row, tableRow } from "./dom.js";
import { refreshReplays } from "./replay-list.js";
import { address, fetchJson, fetchRooms } from "./server.js";

const ROOMS_REFRESH_MS = 2000;
const HISTORY_REFRESH_MS = 10_000;

/** @typedef {{room: string, protocol: string, address: string}} Endpoint */
/** @typedef {{name: string, crowns: number}} Winner */

/**
 * What the button that leads into a room says, by the room's kind.
 * @type {Record<string, string>}
 */
const PLAY_LABELS = JSON.parse(byId("rooms").dataset.playLabels ?? "{}");

const showRooms = keyedList(byId("rooms"), (room) => `${room.name} ${room.kind}`, roomCard);
const showEndpoints = keyedList(byId("addresses"), JSON.stringify, endpointRow);

async function refreshRooms() {
  const rooms = await fetchRooms();
  showRooms(rooms);
  showEndpoints(rooms.flatMap(endpointsOf));
}

/** @param {Room} room */
function roomCard({ name, kind }) {
  const count = element("span");
  const about = element("p", { className: "muted" });
  const label = PLAY_LABELS[kind] ?? "Play";
  const play = element(
    "a",
    { className: "button primary", href: address(`/play/${name}`), ariaLabel: `${label} ${name}` },
    label,
  );
  const watch = element(
    "a",
    { className: "button", href: address(`/watch/${name}`), ariaLabel: `Watch ${name}` },
    "Watch",
  );
  const title = element("h2", {}, name, count);
  const node = element("article", { className: "card room" }, title, about, row(play, watch));

  /** @param {Room} room */
  function update(room) {
    count.className = room.players ? "count live" : "count";
    count.textContent = attendance(room);
    fill(about, room.summary, () => [room.summary]);
  }
  return { node, update };
}

/** @param {Room} room */
function attendance({ players, full }) {
  if (!players) return "nobody yet";
  return full ? `${players} playing · full` : `${players} playing`;
}

/**
 * @param {Room} room
 * @returns {Endpoint[]}
 */
function endpointsOf(room) {
  return room.addresses.map((each) => ({ room: room.name, ...each }));
}

/** @param {Endpoint} endpoint */
function endpointRow(endpoint) {
  const href = address(`/docs/protocols/${endpoint.protocol}.md`);
  const manual = element("a", { href }, endpoint.protocol);
  return { node: tableRow(endpoint.room, manual, element("code", {}, endpoint.address)) };
}

async function refreshCrowns() {
  /** @type {Record<string, Winner[]>} */
  const winnersByRoom = await fetchJson("/api/standings");
  const rooms = Object.entries(winnersByRoom).filter(([, winners]) => winners.length > 0);
  byId("history").hidden = rooms.length === 0;
  fill(byId("all-time"), rooms, () => rooms.map(([room, winners]) => crownsTable(room, winners)));
}

/**
 * @param {string} room
 * @param {Winner[]} winners
 */
function crownsTable(room, winners) {
  const rows = winners.map(({ name, crowns }) => tableRow(nameTag(name), `♛ ${crowns}`));
  const title = element("h3", { className: "muted" }, room);
  return element("div", {}, title, element("table", { className: "wrap" }, ...rows));
}

poll(refreshRooms, ROOMS_REFRESH_MS);
poll(refreshCrowns, HISTORY_REFRESH_MS);
poll(refreshReplays, HISTORY_REFRESH_MS);
