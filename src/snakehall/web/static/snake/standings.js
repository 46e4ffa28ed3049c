// The list beside the board.
//
// A row is put together from three sources, each fresher than the one before. The leaderboard may be
// some ticks old, but has the dead, the absent and a round's whole ranking. A round's clock has the
// leaders' ranks. The state has the snakes as they are now.
/** @import {Leaderboard, Placing, RoundClock, State} from "../common/protocol.js" */
import { byId, element, fill, nameTag } from "../common/dom.js";

const PAGE_MS = 5000;
const ROW_PX = 29;
const FEWEST_ROWS = 4;
const LOW_HEALTH = 25;
// A flag is its country's two letters, written in Unicode's regional indicator symbols.
const LETTER_TO_REGIONAL_INDICATOR = 0x1f1e6 - "A".charCodeAt(0);

/**
 * @typedef {object} Row
 * @property {string} name
 * @property {number | null} rank
 * @property {number} crowns
 * @property {number | null} food It is counted only in a round.
 * @property {number} length It is 0 without a living snake.
 * @property {number} [health]
 * @property {string} color
 * @property {boolean} bot
 * @property {string | null} country
 */

/** @type {Omit<Row, "name">} */
const BLANK_ROW = {
  rank: null,
  crowns: 0,
  food: null,
  length: 0,
  color: "",
  bot: false,
  country: null,
};

/**
 * Return everyone's row, best first. In a round the ranks are the server's, which knows the
 * tie-breaks.
 * @param {State} state
 * @param {Leaderboard} leaderboard
 * @param {string | null} me
 * @returns {Row[]}
 */
export function ranking(state, leaderboard, me) {
  const { round } = state.status;
  const placings = round ? placingsOf(round, leaderboard) : [];
  const rows = gatherRows(state, leaderboard, placings, me);
  if (round) return inOrderOf(placings, rows);
  rows.sort((one, other) => other.crowns - one.crowns || other.length - one.length);
  return rows.map((row, index) => ({ ...row, rank: index + 1 }));
}

/**
 * Return a round's ranking, in the order that its result would have.
 * @param {RoundClock} round
 * @param {Leaderboard} leaderboard
 * @returns {Placing[]}
 */
function placingsOf({ phase, leaders, rest }, leaderboard) {
  const lastLeader = leaders[leaders.length - 1];
  if (phase !== "playing" || !lastLeader) return [...leaders, ...(rest ?? [])];

  const leaderNames = new Set(leaders.map(({ name }) => name));
  const others = (leaderboard.round ?? []).filter(({ name }) => !leaderNames.has(name));
  // Those who tie with the last leader share that rank. An older claim to a better one is out of date.
  const bestRankLeft = Math.max(lastLeader.rank, leaders.length) + 1;
  const reranked = others.map((placing) => {
    if (areTied(placing, lastLeader)) return { ...placing, rank: lastLeader.rank };
    return { ...placing, rank: Math.max(placing.rank, bestRankLeft) };
  });
  reranked.sort((one, other) => one.rank - other.rank);
  return [...leaders, ...reranked];
}

/**
 * @param {Placing} one
 * @param {Placing} other
 */
function areTied(one, other) {
  return one.crowns === other.crowns && one.food === other.food && one.deaths === other.deaths;
}

/**
 * @param {State} state
 * @param {Leaderboard} leaderboard
 * @param {Placing[]} placings
 * @param {string | null} me
 */
function gatherRows(state, leaderboard, placings, me) {
  const { round } = state.status;
  const isOver = round?.phase === "over";
  /** @type {Map<string, Row>} */
  const rows = new Map();

  /** @param {Partial<Row> & {name: string}} facts */
  function note(facts) {
    const known = rows.get(facts.name) ?? BLANK_ROW;
    rows.set(facts.name, { ...known, ...facts });
  }

  if (!isOver) {
    for (const { name, crowns, country } of leaderboard.players) {
      if (round || crowns > 0 || name === me) note({ name, crowns, country });
    }
  }
  for (const placing of placings) {
    note(placing);
  }
  for (const { name, crowns, country, color, alive, bot, body, health } of state.snakes) {
    // The results of a round have no row for someone who came after it.
    if (isOver && !rows.has(name)) continue;
    note({ name, crowns, country, color, bot, health, length: alive ? body.length : 0 });
  }
  return [...rows.values()];
}

/**
 * Sort the rows as the placings are. Those that have no placing yet come last.
 * @param {Placing[]} placings
 * @param {Row[]} rows
 */
function inOrderOf(placings, rows) {
  const places = new Map(placings.map(({ name }, place) => [name, place]));

  /** @param {Row} row */
  function placeOf({ name }) {
    return places.get(name) ?? placings.length;
  }
  return rows.sort((one, other) => placeOf(one) - placeOf(other));
}

/**
 * Return a row with no count of food and no health, for a game in which nobody eats.
 * @param {Row} row
 * @returns {Row}
 */
export function withoutFood(row) {
  return { ...row, food: null, health: undefined };
}

/** @param {number} heightPx */
export function rowsThatFit(heightPx) {
  return Math.max(Math.floor(heightPx / ROW_PX), FEWEST_ROWS);
}

/**
 * Return the rows to show now. If there are too many, the upper half of the list stays, and the
 * rest take turns in the lower half.
 * @template Item
 * @param {Item[]} rows
 * @param {number} most
 */
export function takingTurns(rows, most) {
  if (rows.length <= most) return rows;
  const half = Math.floor(most / 2);
  const top = rows.slice(0, half);
  const rest = rows.slice(half);
  const pageCount = Math.ceil(rest.length / half);
  const page = Math.floor(performance.now() / PAGE_MS) % pageCount;
  return [...top, ...rest.slice(page * half, (page + 1) * half)];
}

/**
 * Show the rows. If there are too many, a player sees the best and themself, and for a spectator
 * they take turns.
 * @param {Row[]} rows
 * @param {string | null} me
 * @param {number} most
 */
export function showStandings(rows, me, most) {
  const mine = rows.find((row) => row.name === me);
  const shown = mine ? rows.slice(0, most) : takingTurns(rows, most);
  if (mine && !shown.includes(mine)) shown[most - 1] = mine;
  const countsFood = rows.some((row) => row.food !== null);
  byId("food-column").hidden = !countsFood;
  fill(byId("standings"), [shown, me], () =>
    shown.map((row) => standingsLine(row, { mine: row === mine, countsFood })),
  );
}

/**
 * @param {Row} row
 * @param {{mine: boolean, countsFood: boolean}} options
 */
function standingsLine(row, { mine, countsFood }) {
  const dot = element("span", { className: "dot" });
  dot.style.background = row.color;
  const line = element(
    "li",
    {},
    element("span", { className: "rank" }, String(row.rank ?? "")),
    dot,
    nameTag(row.name),
    row.bot ? houseBotBadge() : countryFlag(row.country),
    row.health ? healthBadge(row.health) : "",
    element("span", { className: "won", title: "Crowns" }, row.crowns ? `♛${row.crowns}` : ""),
    element("span", { className: "food", hidden: !countsFood }, String(row.food ?? "")),
    element("span", { className: "size" }, row.length ? String(row.length) : "–"),
  );
  if (mine) {
    line.className = "me";
  } else if (row.length === 0) {
    line.className = "out";
  }
  return line;
}

export function houseBotBadge() {
  return element("span", { title: "A house bot" }, "⚙");
}

/** @param {number} health */
function healthBadge(health) {
  const className = health < LOW_HEALTH ? "health low" : "health";
  return element("span", { className, title: "Health" }, `♥${health}`);
}

/**
 * Return the flag emoji of a country's code, such as "PT", or "" if there is no country.
 * @param {string | null} country
 */
export function countryFlag(country) {
  if (!country) return "";
  const symbols = [...country].map((letter) => letter.charCodeAt(0) + LETTER_TO_REGIONAL_INDICATOR);
  return String.fromCodePoint(...symbols);
}
