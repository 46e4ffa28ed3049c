// /watch/ROOM, for a contest: the featured game and the ladder, or the final.
/** @import {Contest, Final, LadderRow} from "../common/types.js" */

import { byId, element, fill, say } from "../common/dom.js";
import { project } from "../common/projector.js";
import { fetchJson, SUBJECT as ROOM } from "../common/server.js";
import { takingTurns } from "../snake/standings.js";
import { SnakeView } from "../snake/view.js";
import { presentDuel, roundName, showBracket } from "./bracket.js";

const ROWS = 18; // for the snakes and the ladder together
const MOVED_MS = 4000;

const view = new SnakeView(() => 8);
view.showsBanners = false;
let snakesPerGame = 4;
/** @type {Contest} */
let contest = { ladder: [], final: null };
/** Each one's rank, and how and when that last changed. @type {Map<string, {rank: number, way: number, at: number}>} */
const moves = new Map();

project((message) => {
  view.receive(message);
  if (message.type === "hello" && "snakes_per_game" in message.rules)
    snakesPerGame = Math.min(message.rules.snakes_per_game, 8);
  if (message.type === "death") refresh();
  show();
});

async function refresh() {
  contest = await fetchJson(`/api/rooms/${ROOM}/contest`).catch(() => contest);
  show();
}

function show() {
  const { ladder, final } = contest;
  const playing = Boolean(view.board.state?.snakes.length);
  const showsBracket = Boolean(final && !playing);
  document.body.classList.toggle("in-final", Boolean(final));
  document.body.classList.toggle("between-games", showsBracket);
  document.body.style.setProperty("--snakes", String(snakesPerGame));
  byId("bracket").hidden = !showsBracket;
  byId("idle").hidden =
    playing || Boolean(final) || ladder.some(({ bot, connected }) => connected && !bot);
  if (final) showFinal(final);
  const lines = takingTurns(ladder.map(withMove), ROWS - snakesPerGame);
  fill(byId("ladder"), lines, () => lines.map(line));
}

/** @param {Final} final */
function showFinal(final) {
  const { round, duel } = presentDuel(final);
  const [one, other] = duel.names.map((name) => element("bdi", {}, name ?? ""));
  const manyAtOnce = round.length > 4;
  say(
    "stage-name",
    final.champion ? "The champion" : `${roundName(round)} · best of ${final.best_of}`,
  );
  byId("score").hidden = manyAtOnce;
  fill(byId("score"), [duel, final.champion], () =>
    final.champion
      ? [element("b", {}, "♛"), element("bdi", {}, final.champion)]
      : [one, element("b", {}, duel.wins.join(" – ")), other],
  );
  showBracket(byId("bracket"), final);
}

/** @param {LadderRow} row */
function withMove(row) {
  const [before, now] = [moves.get(row.name), performance.now()];
  if (row.rank && row.rank !== before?.rank)
    moves.set(row.name, {
      rank: row.rank,
      way: Math.sign((before?.rank ?? row.rank) - row.rank),
      at: now,
    });
  const move = moves.get(row.name);
  return { ...row, way: move && now - move.at < MOVED_MS ? move.way : 0 };
}

/** @param {LadderRow & {way: number}} row */
function line({ rank, name, rating, games, connected, bot, way }) {
  return element(
    "li",
    { className: connected ? "" : "out" },
    element("span", { className: "rank" }, String(rank ?? "")),
    element("bdi", {}, name),
    element("span", { className: way > 0 ? "up" : "problem" }, ["▼", "", "▲"][way + 1]),
    bot ? element("span", { title: "A house bot" }, "⚙") : "",
    element("span", { className: "size" }, rank ? rating.toFixed(1) : `${games}/10`),
  );
}

refresh();
setInterval(refresh, 1000);
