// The lobby's list of replays, a page at a time.
import { byId, element, keyedList, nameTag, say, tableRow } from "./dom.js";
import { gameTitle } from "./game-title.js";
import { address, fetchJson } from "./server.js";

const MOST_WINNERS_NAMED = 3;
const DATE_FORMAT = new Intl.DateTimeFormat([], { dateStyle: "medium", timeStyle: "short" });

/**
 * @typedef {object} ReplaySummary
 * @property {string} id
 * @property {string} room
 * @property {string} ended_at
 * @property {string[] | null} winners It is null if the game did not finish.
 * @property {string} title It is empty unless the game had a stage, such as a semi-final.
 * @property {string[]} opponents
 */

const showReplays = keyedList(byId("replays"), JSON.stringify, replayRow);
let page = 1;
let pageCount = 1;

export async function refreshReplays() {
  const askedFor = page;
  /** @type {{pages: number, replays: ReplaySummary[]}} */
  const listing = await fetchJson(`/api/replays.json?page=${askedFor}`);
  // The reader may have turned the page while this one was on its way.
  if (askedFor !== page) return;
  pageCount = listing.pages;
  showReplays(listing.replays);
  byId("replay-list").hidden = pageCount === 0;
  byId("pager").hidden = pageCount < 2 && page === 1;
  say("page", `Page ${page} of ${pageCount}`);
}

/** @param {ReplaySummary} replay */
function replayRow(replay) {
  const href = address(`/replay/${replay.id}`);
  const link = element("a", { href }, `▶ ${replay.room || replay.id}`);
  if (replay.title) link.append(" · ", ...gameTitle(replay.title, replay.opponents));
  const when = DATE_FORMAT.format(new Date(replay.ended_at));
  return { node: tableRow(link, when, nameTag(winnerText(replay.winners))) };
}

/** @param {string[] | null} winners */
function winnerText(winners) {
  if (!winners) return "(unfinished)";
  return winners.length > MOST_WINNERS_NAMED ? `a tie of ${winners.length}` : winners.join(", ");
}

/** @param {number} wanted */
function turnTo(wanted) {
  page = Math.max(Math.min(wanted, pageCount), 1);
  refreshReplays();
}

byId("newer").onclick = () => turnTo(page - 1);
byId("older").onclick = () => turnTo(page + 1);
