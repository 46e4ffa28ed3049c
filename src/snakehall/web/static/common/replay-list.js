// The lobby's list of replays, a page at a time.
/** @typedef {{id: string, room: string, ended_at: string, winners: string[] | null}} Summary */
import { byId, element, keyedList, say, tableRow } from "./dom.js";
import { address, fetchJson } from "./server.js";

const MOST_WINNERS = 3;
const WHEN = new Intl.DateTimeFormat([], { dateStyle: "medium", timeStyle: "short" });
let [page, pages] = [1, 1];

const show = keyedList(byId("replays"), JSON.stringify, (/** @type {Summary} */ replay) => {
  const when = WHEN.format(new Date(replay.ended_at));
  const href = address(`/replay/${replay.id}`);
  const link = element("a", { href }, `▶ ${replay.room || replay.id}`);
  return { node: tableRow(link, when, element("bdi", {}, winnerText(replay.winners))) };
});

/** @param {string[] | null} winners */
function winnerText(winners) {
  if (!winners) return "(unfinished)";
  return winners.length > MOST_WINNERS ? `a tie of ${winners.length}` : winners.join(", ");
}

export async function refreshReplays() {
  const asked = page;
  const listed = await fetchJson(`/api/replays.json?page=${asked}`);
  if (asked !== page) return;
  pages = listed.pages;
  show(listed.replays);
  byId("replay-list").hidden = !pages;
  byId("pager").hidden = pages < 2 && page === 1;
  say("page", `Page ${page} of ${pages}`);
}

for (const [id, step] of Object.entries({ newer: -1, older: 1 })) {
  byId(id).onclick = () => {
    page = Math.max(Math.min(page + step, pages), 1);
    refreshReplays();
  };
}
