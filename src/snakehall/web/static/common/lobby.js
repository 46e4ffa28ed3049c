// /: the rooms, and how to connect to them.
/** @import {Room} from "./types.js" */
import { byId, element, fill, keyedList, poll, tableRow } from "./dom.js";
import { refreshReplays } from "./replay-list.js";
import { address, fetchJson, fetchRooms } from "./server.js";

const REFRESH_MS = 2000;

/** @param {Room} room */
function card({ name, rules }) {
  const [count, about] = [element("span"), element("p", { className: "muted" })];
  /** @param {string} page @param {string} verb @param {string} className */
  const link = (page, verb, className) => {
    const href = address(`/${page}/${name}`);
    return element("a", { className, href, ariaLabel: `${verb} ${name}` }, verb);
  };
  const node = element(
    "article",
    { className: "card room" },
    element("h2", {}, name, count),
    about,
    element(
      "div",
      { className: "row" },
      link("play", "contest" in rules ? "Enter" : "Play", "button primary"),
      link("watch", "Watch", "button"),
    ),
  );
  /** @param {Room} room */
  function update({ players, full, summary }) {
    count.className = players ? "count live" : "count";
    count.textContent = players ? `${players} playing${full ? " · full" : ""}` : "nobody yet";
    fill(about, summary, () => [summary]);
  }
  return { node, update };
}

const showRooms = keyedList(
  byId("rooms"),
  (/** @type {Room} */ room) => `${room.name} ${"contest" in room.rules}`,
  card,
);

const showWays = keyedList(
  byId("addresses"),
  JSON.stringify,
  (/** @type {{name: string} & Room["addresses"][0]} */ way) => {
    const manual = element(
      "a",
      { href: address(`/docs/protocols/${way.protocol}.md`) },
      way.protocol,
    );
    return { node: tableRow(way.name, manual, element("code", {}, way.address)) };
  },
);

async function refresh() {
  const rooms = await fetchRooms();
  showRooms(rooms);
  const ways = rooms.flatMap(({ name, addresses }) => addresses.map((way) => ({ name, ...way })));
  showWays(ways);
}

async function refreshStandings() {
  /** @type {Record<string, {name: string, crowns: number}[]>} */
  const standings = await fetchJson("/api/standings");
  const rooms = Object.entries(standings).filter(([, players]) => players.length);
  byId("history").hidden = !rooms.length;
  fill(byId("all-time"), rooms, () =>
    rooms.map(([room, players]) => {
      const rows = players.map(({ name, crowns }) =>
        tableRow(element("bdi", {}, name), `♛ ${crowns}`),
      );
      return element(
        "div",
        {},
        element("h3", { className: "muted" }, room),
        element("table", { className: "wrap" }, ...rows),
      );
    }),
  );
}

poll(refresh, REFRESH_MS);
poll(refreshStandings, 5 * REFRESH_MS);
poll(refreshReplays, 5 * REFRESH_MS);
