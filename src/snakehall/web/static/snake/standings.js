// The list beside the board.
//
// A row is put together from three sources, each fresher than the one before. The leaderboard comes
// only now and then, but has the dead and the absent. A round's clock has the leaders' ranks. The
// state has the snakes as they are now.
/** @import {Leaderboard, RoundClock, State} from "../common/protocol.js" */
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
  const rows = gatherRows(state, leaderboard, me);
  if (round) return inOrderOfRound(rows, round);
  rows.sort((one, other) => other.crowns - one.crowns || other.length - one.length);
  return rows.map((row, index) => ({ ...row, rank: index + 1 }));
}

/**
 * @param {State} state
 * @param {Leaderboard} leaderboard
 * @param {string | null} me
 */
function gatherRows(state, leaderboard, me) {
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
  if (round?.phase === "playing") {
    for (const placing of leaderboard.round ?? []) {
      // The leaders' ranks come from the clock, so an older claim to one of them is dropped.
      const isAmongLeaders = placing.rank <= round.leaders.length;
      note({ ...placing, rank: isAmongLeaders ? null : placing.rank });
    }
  }
  if (round) {
    for (const placing of [...round.leaders, ...(round.rest ?? [])]) {
      note(placing);
    }
  }
  for (const { name, crowns, country, color, alive, bot, body, health } of state.snakes) {
    // The results of a round have no row for someone who came after it.
    if (isOver && !rows.has(name)) continue;
    note({ name, crowns, country, color, bot, health, length: alive ? body.length : 0 });
  }
  return [...rows.values()];
}

/**
 * Sort the rows: the round's leaders, then those with a rank, then those with none.
 * @param {Row[]} rows
 * @param {RoundClock} round
 */
function inOrderOfRound(rows, round) {
  const leaders = round.leaders.map((placing) => placing.name);
  const lastRank = rows.length;

  /** @param {Row} row */
  function placeOf({ name, rank }) {
    if (leaders.includes(name)) return leaders.indexOf(name);
    return leaders.length + (rank ?? lastRank);
  }
  return rows.sort((one, other) => placeOf(one) - placeOf(other));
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
