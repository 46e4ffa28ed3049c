// /admin
/** @import {Refusal} from "./protocol.js" */
/** @import {Room} from "./types.js" */
/** @typedef {{id: string, address: string, protocol: string, room: string, name: string | null, open: boolean, lag_ms: number, frames_skipped: number, last_refusal: Refusal | null}} Connection */
import { button, roomCard } from "./admin-room.js";
import { byId, element, fill, poll, tableRow } from "./dom.js";

const MOST_ROWS = 300;
const TOKEN = "snakehall.admin";
/** @type {Map<string, ReturnType<typeof roomCard>>} */
const cards = new Map();

/** Takes the token out of the address bar, which may be on a projector. */
function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) sessionStorage.setItem(TOKEN, token);
  history.replaceState(null, "", location.pathname);
}

/** @param {string} method @param {string} path @param {object} [body] */
async function call(method, path, body) {
  const token = String.fromCharCode(
    ...new TextEncoder().encode(sessionStorage.getItem(TOKEN) ?? ""),
  );
  const response = await fetch(`/api${path}`, {
    method,
    headers: { Authorization: `Bearer ${token}` },
    body: JSON.stringify(body),
  });
  byId("controls").hidden = response.status === 401;
  byId("login").hidden = response.status !== 401;
  return response;
}

/** @param {string} method @param {string} path @param {object} [body] */
async function send(method, path, body) {
  const response = await call(method, path, body);
  show("refused", response.ok ? null : (await response.json()).error);
  await refresh();
}

/** @param {string} id @param {string | null} text */
function show(id, text) {
  [byId(id).textContent, byId(id).hidden] = [text, !text];
}

async function refresh() {
  const response = await call("GET", "/overview");
  if (!response.ok) return;
  /** @type {{problem: string | null, rooms: Room[], blocked: string[]}} */
  const { problem, rooms, blocked } = await response.json();
  show("problem", problem && `Warning: ${problem}`);
  fill(
    byId("rooms"),
    rooms.map(({ name, game }) => [name, game]),
    () => {
      for (const room of rooms) cards.set(room.name, roomCard(room, send));
      return rooms.map(({ name }) => cards.get(name)?.card ?? "");
    },
  );
  for (const room of rooms) cards.get(room.name)?.update(room);
  fill(byId("blocked"), blocked, () =>
    blocked.map((address) =>
      button(`Unblock ${address}`, () => send("DELETE", `/blocked/${address}`)),
    ),
  );
  showConnections(await (await call("GET", "/connections")).json());
}

/** Whoever is stuck comes first. @param {Connection[]} connections */
function showConnections(connections) {
  const urgency = (/** @type {Connection} */ c) =>
    (c.name ? 1 : 0) + (c.last_refusal ? (c.name ? 1 : 3) : 0) + (c.open ? 0.5 : 0);
  const shown = connections
    .toSorted((a, b) => urgency(b) - urgency(a))
    .slice(0, MOST_ROWS)
    .map((c) => ({ ...c, age_s: 0 }));
  byId("count").textContent = `${connections.filter(({ open }) => open).length} open`;
  fill(byId("connections"), shown, () => shown.map(connectionRow));
}

/** @param {Connection} connection */
function connectionRow({
  id,
  address,
  protocol,
  room,
  name,
  open,
  lag_ms,
  frames_skipped,
  last_refusal,
}) {
  const warning = `Block ${address}? Everyone who shares that address is disconnected too.`;
  const actions = [
    button("Kick", () => send("POST", "/kick", { id })),
    button("Block", () => confirm(warning) && send("POST", "/kick", { id, block: true })),
  ];
  return tableRow(
    element(
      "bdi",
      { className: name && open ? "wrap" : "muted" },
      `${name ?? "not joined"}${open ? "" : " (gone)"}`,
    ),
    room,
    protocol,
    address,
    `${lag_ms}\u00a0ms${frames_skipped ? `, ${frames_skipped} skipped` : ""}`,
    last_refusal
      ? element(
          "span",
          {},
          element("b", { className: "problem" }, last_refusal.msg),
          ` ${last_refusal.hint}`,
        )
      : "",
    element("span", { className: "actions" }, ...(open ? actions : [])),
  );
}

for (const format of ["csv", "json"]) {
  byId(format).onclick = async () => {
    const response = await call("GET", `/results.${format}`);
    if (!response.ok) return show("refused", (await response.json()).error);
    element("a", {
      href: URL.createObjectURL(await response.blob()),
      download: `results.${format}`,
    }).click();
  };
}
byId("create").onsubmit = (event) => {
  event.preventDefault();
  send(
    "POST",
    "/rooms",
    Object.fromEntries(new FormData(/** @type {HTMLFormElement} */ (event.target))),
  );
};
byId("login").onsubmit = (event) => {
  event.preventDefault();
  sessionStorage.setItem(TOKEN, /** @type {HTMLInputElement} */ (byId("token")).value.trim());
  send("GET", "/overview");
};
addEventListener("hashchange", takeToken);
takeToken();
poll(refresh, 1000);
