// The page at /admin.
/** @import {Room} from "../common/types.js" */
import { byId, fill, inputById, keyedList, onSubmit, poll, say } from "../common/dom.js";
import { afterEachOrder, button, call, save, send, useToken } from "./api.js";
import { setUpClassMenu, showClass } from "./class.js";
import { showClosedRooms } from "./closed-rooms.js";
import { showConnections } from "./connections.js";
import { controlsOf, loadKinds } from "./kinds.js";
import { setUpNameForm } from "./names.js";
import { setUpNewRoomForm } from "./new-room.js";
import { roomCard } from "./room.js";

const REFRESH_MS = 1000;

// This comes before any waiting, so that the token is on show for no longer than it must be.
takeToken();
addEventListener("hashchange", takeToken);

const kinds = await loadKinds();
const showRooms = keyedList(byId("rooms"), cardKey, (room) =>
  roomCard(room, controlsOf(room, kinds)),
);

/**
 * Return all that a room's card shows but does not update. If it changes, the card is built again.
 * @param {Room} room
 */
function cardKey(room) {
  return JSON.stringify([room.name, room.kind, room.rules, room.play_url]);
}

/** @param {Room} room */
function isContest({ kind }) {
  return Number(kind === "contest");
}

/** Take the token out of the address bar, which may be on a projector. */
function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) useToken(token);
  history.replaceState(null, "", location.pathname);
}

async function refresh() {
  const overview = await call("GET", "/overview");
  if (!overview.ok) return;
  /** @type {{problem: string | null, rooms: Room[], closed: string[], blocked: string[], removed: string[]}} */
  const { problem, rooms, closed, blocked, removed } = await overview.json();
  say("problem", problem ? `Warning: ${problem}` : "");
  // A class has its deadline and its final in its card.
  showRooms([...rooms].sort((one, other) => isContest(other) - isContest(one)));
  showClosedRooms(closed);
  fill(byId("undo"), [blocked, removed], () => [
    ...blocked.map(unblockButton),
    ...removed.map(restoreButton),
  ]);

  await showClass(rooms);
  const connections = await call("GET", "/connections");
  showConnections(await connections.json());
}

/** @param {string} address */
function unblockButton(address) {
  return button(`Unblock ${address}`, () => send("DELETE", `/blocked/${address}`));
}

/** @param {string} name */
function restoreButton(name) {
  return button(`Restore ${name}`, () => send("POST", "/names/restore", { name }));
}

onSubmit("login", () => {
  useToken(inputById("token").value.trim());
  send("GET", "/overview");
});
byId("csv").onclick = () => save("/results.csv", "results.csv");
byId("json").onclick = () => save("/results.json", "results.json");
byId("backup").onclick = () =>
  save("/backup.zip", `snakehall-${new Date().toISOString().slice(0, 10)}.zip`);
byId("refused").onclick = () => say("refused", "");
afterEachOrder(refresh);
setUpNewRoomForm(kinds);
setUpNameForm();
setUpClassMenu(refresh);
poll(refresh, REFRESH_MS);
