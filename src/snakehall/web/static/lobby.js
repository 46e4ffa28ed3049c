// /: the rooms, and how to connect to them.
/** @import {Room} from "./types.js" */
import { fetchRooms } from "./connection.js";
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

poll(refresh, REFRESH_MS);
