// The page at /watch/ROOM, for a contest: the featured game and the ladder, or the final.
/** @import {Message} from "../common/protocol.js" */
/** @import {Contest, Duel, Final, LadderRow} from "./api.js" */
import { byId, element, fill, nameTag, say } from "../common/dom.js";
import { project } from "../common/projector.js";
import { SUBJECT as ROOM } from "../common/server.js";
import { houseBotBadge, takingTurns } from "../snake/standings.js";
import { SnakeView } from "../snake/view.js";
import { deadlineText, fetchContest, GAMES_TO_BE_RANKED } from "./api.js";
import { presentDuel, roundName, scoreOf, showBracket } from "./bracket.js";

// The featured game's snakes and the ladder share the side of the screen.
const SIDE_ROWS = 18;
const MOST_SNAKE_ROWS = 8;
// A round with more duels than this plays them all at once, so it has no one score.
const MOST_DUELS_IN_TURN = 4;
const MOST_AWAITED_NAMES = 3;
const ARROW_MS = 4000;
const REFRESH_MS = 1000;

/** @typedef {"▲" | "▼" | ""} Arrow */

const view = new SnakeView(() => MOST_SNAKE_ROWS);
view.showsBanners = false;
let snakeRows = 4;
/** @type {Contest} */
let contest = { ladder: [], final: null, deadline: null, ladder_is_final: false };
/**
 * Each entrant's rank, and which way and when that last changed.
 * @type {Map<string, {rank: number, arrow: Arrow, changedAt: number}>}
 */
const rankChanges = new Map();

/** @param {Message} message */
function receive(message) {
  view.receive(message);
  if (message.type === "hello" && "snakes_per_game" in message.rules) {
    snakeRows = Math.min(message.rules.snakes_per_game, MOST_SNAKE_ROWS);
  }
  if (message.type === "death") refresh();
  show();
}

async function refresh() {
  contest = await fetchContest(ROOM).catch(() => contest);
  show();
}

function show() {
  const { ladder, final } = contest;
  const inFinal = final !== null;
  const showsGame = Boolean(view.board.state?.snakes.length);
  const showsBracket = inFinal && !showsGame;
  const hasEntrants = ladder.some((row) => (row.connected || row.hosted) && !row.bot);
  document.body.classList.toggle("in-final", inFinal);
  document.body.classList.toggle("between-games", showsBracket);
  document.body.style.setProperty("--snakes", String(snakeRows));
  byId("bracket").hidden = !showsBracket;
  byId("idle").hidden = showsGame || inFinal || hasEntrants;
  if (final) showFinal(final);
  say("deadline", inFinal ? "" : deadlineText(contest));
  showLadder(ladder);
}

/** @param {Final} final */
function showFinal(final) {
  const { round, duel } = presentDuel(final);
  const { champion } = final;
  const score = byId("score");
  score.hidden = round.length > MOST_DUELS_IN_TURN;
  if (champion) {
    say("stage-name", "The champion");
    fill(score, champion, () => [element("b", {}, "♛"), nameTag(champion)]);
  } else {
    say("stage-name", `${roundName(round)} · best of ${final.best_of}`);
    fill(score, duel, () => duelScore(duel));
  }
  showNews(final, duel);
  showBracket(byId("bracket"), final);
}

/**
 * Say why no game is being played, or that the champion did not have to play the last one.
 * @param {Final} final
 * @param {Duel} duel
 */
function showNews({ paused, waiting, champion }, duel) {
  /** @type {(Node | string)[]} */
  const words = paused ? ["Paused. "] : [];
  for (const { name, seconds } of waiting.slice(0, MOST_AWAITED_NAMES)) {
    words.push("Waiting for ", nameTag(name), seconds === null ? ". " : `: ${seconds} s. `);
  }
  if (waiting.length > MOST_AWAITED_NAMES) {
    words.push(`And for ${waiting.length - MOST_AWAITED_NAMES} more.`);
  }
  if (champion && duel.forfeit) words.push("The last duel was won by forfeit.");
  const news = byId("final-news");
  news.hidden = words.length === 0;
  fill(news, [paused, waiting, champion], () => words);
}

/** @param {Duel} duel */
function duelScore(duel) {
  const [one, other] = duel.names;
  const score = `${scoreOf(duel, 0)} – ${scoreOf(duel, 1)}`;
  return [nameTag(one ?? ""), element("b", {}, score), nameTag(other ?? "")];
}

/** @param {LadderRow[]} ladder */
function showLadder(ladder) {
  const now = performance.now();
  noteRankChanges(ladder, now);
  const rows = takingTurns(ladder, SIDE_ROWS - snakeRows);
  const lines = rows.map((row) => ({ row, arrow: arrowOf(row.name, now) }));
  fill(byId("ladder"), lines, () => lines.map(({ row, arrow }) => ladderLine(row, arrow)));
}

/**
 * @param {LadderRow[]} ladder
 * @param {number} now
 */
function noteRankChanges(ladder, now) {
  for (const { name, rank } of ladder) {
    const before = rankChanges.get(name);
    if (!rank || rank === before?.rank) continue;
    /** @type {Arrow} */
    let arrow = "";
    if (before) arrow = rank < before.rank ? "▲" : "▼";
    rankChanges.set(name, { rank, arrow, changedAt: now });
  }
}

/**
 * Return the arrow that an entrant has for a few seconds after its rank has changed.
 * @param {string} name
 * @param {number} now
 */
function arrowOf(name, now) {
  const change = rankChanges.get(name);
  return change && now - change.changedAt < ARROW_MS ? change.arrow : "";
}

/**
 * @param {LadderRow} row
 * @param {Arrow} arrow
 */
function ladderLine(row, arrow) {
  const { rank, name, games, bot } = row;
  const isPlaying = (row.connected || row.hosted) && !row.sitting_out;
  const progress = games < GAMES_TO_BE_RANKED ? `${games}/${GAMES_TO_BE_RANKED}` : "–";
  const figure = rank ? row.sure_rating.toFixed(1) : progress;
  return element(
    "li",
    { className: isPlaying ? "" : "out" },
    element("span", { className: "rank" }, String(rank ?? "")),
    nameTag(name),
    element("span", { className: arrow === "▲" ? "up" : "problem" }, arrow),
    bot ? houseBotBadge() : "",
    element("span", { className: "size" }, figure),
  );
}

project(receive);
refresh();
setInterval(refresh, REFRESH_MS);
