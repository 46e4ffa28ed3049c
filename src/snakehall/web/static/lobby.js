// /: the rooms, and how to connect to them.
/** @import {Room} from "./types.js" */
import { fetchJson, fetchRooms } from "./connection.js";
import { byId, element, fill, poll, tableRow } from "./dom.js";

const REFRESH_MS = 2000;

/** @param {Room} room */
function card({ name, players, summary }) {
  const count = element(
    "span",
    { className: players ? "count live" : "count" },
    players ? `${players} playing` : "nobody yet",
  );
  return element(
    "article",
    { className: "card room" },
    element("h2", {}, name, count),
    element("p", { className: "muted" }, summary),
    element(
      "div",
      { className: "row" },
      element(
        "a",
        { className: "button primary", href: `/play/${name}`, ariaLabel: `Play ${name}` },
        "Play",
      ),
      element(
        "a",
        { className: "button", href: `/watch/${name}`, ariaLabel: `Watch ${name}` },
        "Watch",
      ),
    ),
  );
}

async function refresh() {
  const rooms = await fetchRooms();
  fill(byId("rooms"), rooms, () => rooms.map(card));
  const ways = rooms.flatMap(({ name, addresses }) => addresses.map((way) => ({ name, ...way })));
  fill(byId("addresses"), ways, () =>
    ways.map(({ name, protocol, address }) =>
      tableRow(
        name,
        element("a", { href: `/docs/protocols/${protocol}.md` }, protocol),
        element("code", {}, address),
      ),
    ),
  );
}

async function refreshHistory() {
  /** @type {[Record<string, {name: string, crowns: number}[]>, string[]]} */
  const [standings, replays] = await Promise.all([
    fetchJson("/api/standings"),
    fetchJson("/api/replays"),
  ]);
  const rooms = Object.entries(standings).filter(([, players]) => players.length);
  byId("history").hidden = !rooms.length && !replays.length;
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
  // One tournament would crowd out all of the rounds.
  replays.sort((a, b) => Number(a.startsWith("tournament")) - Number(b.startsWith("tournament")));
  fill(byId("replays"), replays, () =>
    replays
      .slice(0, 6)
      .map((id) =>
        element("a", { className: "button small", href: `/replay/${id}` }, `▶ Replay ${id}`),
      ),
  );
}

poll(refresh, REFRESH_MS);
poll(refreshHistory, 5 * REFRESH_MS);
