// The clock, and the banner over the board: a countdown, a podium, a win or a draw.
/** @import {Placing, RoundClock, Status} from "../common/protocol.js" */
import { byId, element, fill, nameTag } from "../common/dom.js";

const PODIUM_STEPS = 3;
const MOST_TIED_NAMES = 7;

/**
 * What a podium says about how its game was ranked.
 * @typedef {object} Judging
 * @property {string} heading
 * @property {string} rule
 * @property {(placing: Placing) => string} scoreOf Returns the figures that the rule looks at.
 */

/** @type {Judging} */
export const BY_SCORE = {
  heading: "Round over",
  rule: "Most crowns, then most food, then fewest deaths",
  scoreOf({ crowns, food, deaths }) {
    const score = `♛${crowns} · ${food} food`;
    return deaths ? `${score} · died ${deaths}×` : score;
  },
};

/**
 * The judging of a round in which there is no food.
 * @type {Judging}
 */
export const BY_CROWNS = {
  heading: "Round over",
  rule: "Most crowns, then fewest deaths",
  scoreOf({ crowns, deaths }) {
    return deaths ? `♛${crowns} · died ${deaths}×` : `♛${crowns}`;
  },
};

/**
 * Return the judging of one game that the last snake wins.
 * @param {Map<string, number>} lengths Of the snakes that were alive at the end.
 * @param {Map<string, number>} deathTicks
 * @returns {Judging}
 */
export function bySurvival(lengths, deathTicks) {
  return {
    heading: "Game over",
    rule: "Survivors first, the longest ahead. Then whoever died last",
    scoreOf({ name }) {
      if (lengths.has(name)) return `survived · length ${lengths.get(name)}`;
      return deathTicks.has(name) ? `died at tick ${deathTicks.get(name)}` : "died";
    },
  };
}

/**
 * Return the time left in a round, such as "2:05", or "" if none is being played.
 * @param {RoundClock | null} round
 */
export function clockText(round) {
  if (round?.phase !== "playing") return "";
  const minutes = Math.floor(round.seconds_left / 60);
  const seconds = String(round.seconds_left % 60).padStart(2, "0");
  return `${minutes}:${seconds}`;
}

/**
 * @param {Status} status
 * @param {{winners: string[], drawn: boolean}} ending How the latest race or battle ended.
 * @param {string | null} me
 * @param {Judging} judging
 */
export function showStatus({ paused, restarting, round }, ending, me, judging) {
  // A pause is for looking at the board, so it has no banner.
  byId("clock").textContent = paused ? `Paused ${clockText(round)}` : clockText(round);

  const banner = byId("banner");
  if (round?.phase === "countdown") {
    fill(banner, { countdown: round.seconds_left }, () => countdown(round.seconds_left));
  } else if (round?.phase === "over") {
    const placings = [...round.leaders, ...(round.rest ?? [])];
    fill(banner, { placings }, () => podium(placings, judging));
  } else if (restarting) {
    fill(banner, ending, () => announcement(ending, me));
  } else {
    fill(banner, null, () => []);
  }
  banner.classList.toggle("brief", restarting && (!round || round.phase === "playing"));
  banner.hidden = !banner.hasChildNodes();
}

/** @param {number} seconds */
function countdown(seconds) {
  return [
    element("p", {}, "The round starts in"),
    element("p", { className: "countdown" }, String(seconds)),
  ];
}

/**
 * @param {{winners: string[], drawn: boolean}} ending
 * @param {string | null} me
 */
function announcement({ winners, drawn }, me) {
  const title = element("h1");
  if (drawn) {
    title.append("It's a draw");
  } else if (me !== null && winners.includes(me)) {
    title.append("♛ You win!");
  } else if (winners.length > 0) {
    title.append("♛ ", nameTag(winners.join(" and ")), " won!");
  }
  title.hidden = !title.hasChildNodes();
  return [title, element("p", {}, "Everyone starts again in a moment")];
}

/**
 * @param {Placing[]} placings
 * @param {Judging} judging
 */
function podium(placings, { heading, rule, scoreOf }) {
  const best = placings.slice(0, PODIUM_STEPS);
  const steps = best.map((placing) => podiumStep(placing, scoreOf(placing)));
  const tied = placings.slice(PODIUM_STEPS).filter(({ rank }) => rank <= PODIUM_STEPS);
  return [
    element("h1", {}, heading),
    element("ol", { className: "podium" }, ...steps),
    tiedLine(tied),
    element("p", { className: "tie-breaks" }, rule),
  ];
}

/**
 * @param {Placing} placing
 * @param {string} score
 */
function podiumStep({ rank, name }, score) {
  const step = element(
    "li",
    {},
    nameTag(name),
    element("small", {}, score),
    element("b", {}, String(rank)),
  );
  step.dataset.rank = String(rank);
  return step;
}

/**
 * Name those who tied for a place on the podium, but for whom it has no step.
 * @param {Placing[]} tied
 */
function tiedLine(tied) {
  const line = element("p", { className: "level", hidden: tied.length === 0 });
  if (tied.length === 0) return line;
  line.append(`Also in place ${tied[0].rank}`);
  for (const { name } of tied.slice(0, MOST_TIED_NAMES)) {
    line.append(" · ", nameTag(name));
  }
  const unnamed = tied.length - MOST_TIED_NAMES;
  if (unnamed > 0) line.append(` and ${unnamed} more`);
  return line;
}
