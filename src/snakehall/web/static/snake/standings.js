// The list beside the board.
/** @import {Leaderboard, State} from "../common/protocol.js" */
/** @typedef {{name: string, rank: number | null, crowns: number, food: number | null, length: number, health?: number, color: string, bot: boolean, country: string | null}} Row */
import { byId, element, fill, flag } from "../common/dom.js";

const PAGE_MS = 5000;

/**
 * Everyone, best first. In a round the ranks are the server's, which knows the tie-breaks.
 * @param {State} state @param {Leaderboard} leaderboard it is older, but has the dead and the absent
 * @param {string | null} me @returns {Row[]}
 */
export function ranking({ snakes, status: { round } }, leaderboard, me) {
  const absent = leaderboard.players.filter(({ name, crowns }) => round || crowns || name === me);
  /** @type {Map<string, Row>} */
  const rows = new Map();
  /** @param {Partial<Row> & {name: string}} facts */
  const note = (facts) => {
    const blank = {
      rank: null,
      crowns: 0,
      food: null,
      length: 0,
      color: "",
      bot: false,
      country: null,
    };
    rows.set(facts.name, { ...(rows.get(facts.name) ?? blank), ...facts });
  };
  if (round?.phase !== "over") {
    for (const { name, crowns, country } of absent) note({ name, crowns, country });
    for (const placing of (round?.phase === "playing" && leaderboard.round) || [])
      note({ ...placing, rank: placing.rank > (round?.leaders.length ?? 0) ? placing.rank : null });
  }
  for (const placing of [...(round?.leaders ?? []), ...(round?.rest ?? [])]) note(placing);
  for (const { name, crowns, country, color, alive, bot, body, health } of snakes)
    if (round?.phase !== "over" || rows.has(name))
      note({ name, crowns, country, color, bot, health, length: alive ? body.length : 0 });

  const leaders = (round?.leaders ?? []).map(({ name }) => name);
  const place = (/** @type {Row} */ { name, rank }) =>
    leaders.includes(name) ? leaders.indexOf(name) : leaders.length + (rank ?? rows.size);
  const sorted = [...rows.values()].sort((a, b) =>
    round ? place(a) - place(b) : b.crowns - a.crowns || b.length - a.length,
  );
  return round ? sorted : sorted.map((row, n) => ({ ...row, rank: n + 1 }));
}

/** Of more than fit, the upper half stays and the rest take turns. @template T @param {T[]} rows @param {number} most */
export function takingTurns(rows, most) {
  if (rows.length <= most) return rows;
  const half = Math.floor(most / 2);
  const page = Math.floor(performance.now() / PAGE_MS) % (Math.ceil(rows.length / half) - 1);
  return [...rows.slice(0, half), ...rows.slice((page + 1) * half, (page + 2) * half)];
}

/** Of more than fit, a player sees the best and themself.
 * @param {Row[]} rows @param {string | null} me @param {number} most */
export function showStandings(rows, me, most) {
  const mine = rows.find(({ name }) => name === me);
  const shown = mine ? rows.slice(0, most) : takingTurns(rows, most);
  if (mine && !shown.includes(mine)) shown[most - 1] = mine;
  byId("food-column").hidden = !rows.some(({ food }) => food !== null);
  fill(byId("standings"), [shown, me], () => shown.map((row) => line(row, row === mine)));
}

/** @param {Row} row @param {boolean} mine */
function line({ name, rank, crowns, food, length, health, color, bot, country }, mine) {
  const dot = element("span", { className: "dot" });
  dot.style.background = color;
  return element(
    "li",
    { className: mine ? "me" : length ? "" : "out" },
    element("span", { className: "rank" }, String(rank ?? "")),
    dot,
    element("bdi", {}, name),
    bot ? element("span", { title: "A house bot" }, "⚙") : flag(country),
    health
      ? element(
          "span",
          { className: health < 25 ? "health low" : "health", title: "Health" },
          `♥${health}`,
        )
      : "",
    element("span", { className: "won", title: "Crowns" }, crowns ? `♛${crowns}` : ""),
    element("span", { className: "food", hidden: byId("food-column").hidden }, String(food ?? "")),
    element("span", { className: "size" }, String(length || "–")),
  );
}
