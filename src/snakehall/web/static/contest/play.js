// /play/ROOM, for a contest: how to enter, the ladder, and any entrant's games.
/** @import {Contest, LadderRow} from "../common/types.js" */
import { byId, element, keyedList, poll, tableRow } from "../common/dom.js";
import { fetchJson, SUBJECT as ROOM } from "../common/server.js";
import { EntrantView } from "./entrant.js";

const entrant = new EntrantView(byId("entrant"));
const chosen = () => new URLSearchParams(location.search).get("name");

const showLadder = keyedList(
  byId("ladder"),
  (/** @type {LadderRow} */ row) => row.name,
  ({ name }) => {
    const link = element(
      "a",
      { href: `?${new URLSearchParams({ name })}` },
      element("bdi", {}, name),
    );
    const node = tableRow("", link, "", "", "", "");
    /** @param {LadderRow} row */
    function update({ rank, rating, uncertainty, games, wins, connected, bot }) {
      const rated = rank ? `${rating.toFixed(1)} ± ${uncertainty.toFixed(1)}` : "unranked";
      const note = bot ? "house bot" : connected ? "" : "away";
      [rank ?? "", null, rated, games, wins, note].forEach((text, n) => {
        if (text !== null) node.cells[n].textContent = String(text);
      });
    }
    return { node, update };
  },
);

poll(async () => {
  /** @type {Contest} */
  const { ladder } = await fetchJson(`/api/rooms/${ROOM}/contest`);
  // A link must not slip from under the pointer.
  if (!byId("ladder").querySelector("a:hover")) showLadder(ladder);
  await entrant.refresh(ROOM, chosen());
}, 1500);
