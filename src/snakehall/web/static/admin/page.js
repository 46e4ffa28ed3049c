// /admin
/** @import {Room} from "../common/types.js" */

import { byId, fill, inputById, keyedList, poll, say } from "../common/dom.js";
import { button, call, orders, removeName, save, send, useToken } from "./api.js";
import { showConnections } from "./connections.js";
import { roomCard } from "./room.js";

const create = /** @type {HTMLFormElement} */ (byId("create"));
const ruleFields = ["board_width", "board_height", "edges", "max_players", "food_count"];
const showRooms = keyedList(
  byId("rooms"),
  (/** @type {Room} */ room) => JSON.stringify([room.name, room.rules, room.play_url]),
  roomCard,
);

/** Takes the token out of the address bar, which may be on a projector. */
function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) useToken(token);
  history.replaceState(null, "", location.pathname);
}

async function refresh() {
  const response = await call("GET", "/overview");
  if (!response.ok) return;
  /** @type {{problem: string | null, rooms: Room[], blocked: string[], removed: string[]}} */
  const { problem, rooms, blocked, removed } = await response.json();
  say("problem", problem ? `Warning: ${problem}` : "");
  showRooms(rooms);
  fill(byId("undo"), [blocked, removed], () => [
    ...blocked.map((address) =>
      button(`Unblock ${address}`, () => send("DELETE", `/blocked/${address}`)),
    ),
    ...removed.map((name) =>
      button(`Restore ${name}`, () => send("POST", "/names/restore", { name })),
    ),
  ]);
  showConnections(await (await call("GET", "/connections")).json());
}

/** The form shows what the chosen rules have, and only that. */
function showPreset() {
  const rules = JSON.parse(create.rules.selectedOptions[0].dataset.rules);
  for (const key of ruleFields) {
    create[key].disabled = create[key].parentElement.hidden = !(key in rules);
    create[key].value = rules[key] ?? "";
  }
}

/** @param {string} id @param {() => unknown} act */
function onSubmit(id, act) {
  byId(id).onsubmit = (event) => {
    event.preventDefault();
    act();
  };
}

onSubmit("create", () => {
  const keys = [...new FormData(create)]
    .filter(([, value]) => value)
    .map(([key, value]) => [
      key,
      create[key].type === "number" ? Number(value) : key === "contest" || value,
    ]);
  send("POST", "/rooms", Object.fromEntries(keys));
});
onSubmit("remove", async () => {
  if (await removeName(inputById("unwanted").value)) inputById("unwanted").value = "";
});
onSubmit("login", () => {
  useToken(inputById("token").value.trim());
  send("GET", "/overview");
});
for (const format of ["csv", "json"])
  byId(format).onclick = () => save(`/results.${format}`, `results.${format}`);
byId("refused").onclick = () => say("refused", "");
create.rules.onchange = showPreset;
orders.done = refresh;
addEventListener("hashchange", takeToken);
takeToken();
showPreset();
poll(refresh, 1000);
