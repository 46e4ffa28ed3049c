// The page at /play/ROOM, for a contest: how to enter, the ladder, and any entrant's games.
/** @import {LadderRow} from "./api.js" */
import { byId, element, keyedList, nameTag, poll, say, tableRow } from "../common/dom.js";
import { SUBJECT as ROOM } from "../common/server.js";
import { deadlineText, fetchContest, ratingText, remarksOn } from "./api.js";
import { EntrantView } from "./entrant.js";

const REFRESH_MS = 1500;

const chosenName = new URLSearchParams(location.search).get("name");
const entrantView = new EntrantView(byId("entrant"));
const showLadder = keyedList(byId("ladder"), (row) => row.name, ladderRow);

async function refresh() {
  const contest = await fetchContest(ROOM);
  say("deadline", deadlineText(contest));
  // A link must not slip from under the pointer.
  if (!byId("ladder").querySelector("a:hover")) showLadder(contest.ladder);
  await entrantView.refresh(ROOM, chosenName);
}

/** @param {LadderRow} row */
function ladderRow({ name }) {
  const link = element("a", { href: `?${new URLSearchParams({ name })}` }, nameTag(name));
  const node = tableRow("", link, "", "", "", "", "");
  const [rank, , sure, rating, games, wins, remark] = node.cells;

  /** @param {LadderRow} row */
  function update(row) {
    rank.textContent = String(row.rank ?? "");
    sure.textContent = row.rank ? row.sure_rating.toFixed(1) : "";
    rating.textContent = row.rank ? ratingText(row) : "unranked";
    games.textContent = String(row.games);
    wins.textContent = String(row.wins);
    remark.textContent = remarksOn(row).join(", ");
  }
  return { node, update };
}

poll(refresh, REFRESH_MS);
