// The clock, and the banner over the board: a countdown, a podium, a pause or a win.
/** @import {Placing, RoundClock, Status} from "../common/protocol.js" */
import { byId, element, fill } from "../common/dom.js";

const MOST_LEVEL = 7;

/** @param {RoundClock | null} round */
export function clockText(round) {
  if (round?.phase !== "playing") return "";
  return `${Math.floor(round.seconds_left / 60)}:${String(round.seconds_left % 60).padStart(2, "0")}`;
}

/** @param {Status} status @param {string[]} winners of the latest race @param {string | null} me */
export function showStatus({ paused, restarting, round }, winners, me) {
  // A pause is for looking at the board, so it covers nothing.
  byId("clock").textContent = `${paused ? "Paused " : ""}${clockText(round)}`;
  const banner = byId("banner");
  const shown =
    round &&
    { countdown: round.seconds_left, playing: 0, over: [round.leaders, round.rest] }[round.phase];
  fill(banner, [shown, restarting && winners], () => {
    if (round?.phase === "countdown") {
      return [
        element("p", {}, "The round starts in"),
        element("p", { className: "countdown" }, String(round.seconds_left)),
      ];
    }
    if (round?.phase === "over") return podium([...round.leaders, ...(round.rest ?? [])]);
    if (!restarting) return [];
    const title = winners.includes(me ?? "") ? "You win!" : `${winners.join(" and ")} won!`;
    return [
      element("h1", { hidden: !winners.length }, `♛ ${title}`),
      element("p", {}, "Everyone starts again in a moment"),
    ];
  });
  banner.hidden = !banner.hasChildNodes();
}

/** @param {Placing[]} leaders */
function podium(leaders) {
  const steps = leaders.slice(0, 3).map(({ rank, name, crowns, food, deaths }) => {
    const score = `♛${crowns} · ${food} food${deaths ? ` · died ${deaths}×` : ""}`;
    const step = element(
      "li",
      {},
      element("bdi", {}, name),
      element("small", {}, score),
      element("b", {}, String(rank)),
    );
    step.dataset.rank = String(rank);
    return step;
  });
  const level = leaders.slice(3).filter(({ rank }) => rank <= 3);
  const names = level.slice(0, MOST_LEVEL).flatMap(({ name }) => [" · ", element("bdi", {}, name)]);
  const more = level.length > MOST_LEVEL ? ` and ${level.length - MOST_LEVEL} more` : "";
  return [
    element("h1", {}, "Round over"),
    element("ol", { className: "podium" }, ...steps),
    element(
      "p",
      { className: "level", hidden: !level.length },
      `Also in place ${level[0]?.rank}`,
      ...names,
      more,
    ),
    element("p", { className: "tie-breaks" }, "Most crowns, then most food, then fewest deaths"),
  ];
}
