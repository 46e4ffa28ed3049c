// The page at /replay/ID?tick=N&follow=NAME.
//
// A position is an index into the recording's ticks, and the scrubber holds the present one.
import { byId, element, inputById, say } from "../common/dom.js";
import { gameTitle } from "../common/game-title.js";
import { address, SUBJECT as ID } from "../common/server.js";
import { Recording } from "./recording.js";
import { rowsThatFit } from "./standings.js";
import { bySurvival } from "./status.js";
import { SnakeView } from "./view.js";

// The height of what is above and below the standings.
const AROUND_STANDINGS_PX = 170;

const scrubber = inputById("scrubber");
const speed = inputById("speed");
const follow = inputById("follow");
const view = new SnakeView(() => rowsThatFit(innerHeight - AROUND_STANDINGS_PX));

const response = await fetch(address(`/api/replays/${ID}.jsonl`));
const recording = new Recording(await response.text());
const lastPosition = recording.ticks.length - 1;
const deaths = findDeaths();
/** The timer of the next tick, or 0 while the replay is paused. */
let timer = 0;

function findDeaths() {
  const found = [];
  for (const [position, tick] of recording.ticks.entries()) {
    for (const event of tick.events) {
      if (event.type === "death") found.push({ position, name: event.name });
    }
  }
  return found;
}

function judgeBySurvival() {
  const survivors = recording.stateAt(lastPosition).snakes.filter((snake) => snake.alive);
  const lengths = new Map(survivors.map(({ name, body }) => [name, body.length]));
  const deathTicks = new Map(
    deaths.map(({ name, position }) => [name, recording.ticks[position].update.tick]),
  );
  view.judging = bySurvival(lengths, deathTicks);
}

/** @param {number} position */
function playFrom(position) {
  const tickMs = show(position);
  if (position >= lastPosition) {
    pause();
    return;
  }
  clearTimeout(timer);
  timer = setTimeout(() => playFrom(position + 1), tickMs);
  say("play", "Pause");
}

/** @param {number} position */
function pauseAt(position) {
  pause();
  byId("news").replaceChildren();
  show(position);
}

function pause() {
  clearTimeout(timer);
  timer = 0;
  say("play", "Play");
}

/**
 * Show the tick that is nearest to a position, and return how many milliseconds it lasts.
 * @param {number} wanted
 */
function show(wanted) {
  const position = Math.max(0, Math.min(wanted, lastPosition));
  const tick = recording.ticks[position];
  const state = recording.stateAt(position);
  const tickMs = state.status.tick_ms / Number(speed.value);
  for (const event of tick.events) {
    view.receive(event);
  }
  view.leaderboard = tick.seen;
  view.winners = tick.winners;
  view.show(state, tickMs);
  scrubber.valueAsNumber = position;
  say("tick", `Tick ${state.tick}`);
  return tickMs;
}

function playOrPause() {
  const position = scrubber.valueAsNumber;
  if (timer) {
    pauseAt(position);
  } else {
    playFrom(position === lastPosition ? 0 : position);
  }
}

/**
 * Follow a snake with the camera, and pick out its deaths on the timeline.
 * @param {string} name
 */
function followSnake(name) {
  follow.value = name;
  // The menu's value is empty if it has no such name.
  view.board.me = follow.value || null;
  const marks = deaths.map((death) => {
    const className = death.name === name ? "followed" : "";
    const mark = element("i", { className, title: death.name });
    mark.style.left = `${(100 * death.position) / lastPosition}%`;
    return mark;
  });
  byId("deaths").replaceChildren(...marks);
}

function changeFollowedSnake() {
  followSnake(follow.value);
  if (timer) {
    playFrom(scrubber.valueAsNumber);
  } else {
    pauseAt(scrubber.valueAsNumber);
  }
}

function goToPreviousDeath() {
  const here = scrubber.valueAsNumber;
  const previous = deaths.filter((death) => death.position < here).pop();
  pauseAt(previous?.position ?? here);
}

function goToNextDeath() {
  const here = scrubber.valueAsNumber;
  const next = deaths.find((death) => death.position > here);
  pauseAt(next?.position ?? here);
}

/**
 * @param {string} stage
 * @param {string[]} opponents
 */
function showTitle(stage, opponents) {
  const heading = byId("game-title");
  heading.append(...gameTitle(stage, opponents));
  heading.hidden = false;
  document.title = `${heading.textContent} · Snakehall`;
}

/** Begin where the page's address says: paused at its tick, or else playing from the start. */
function begin() {
  const query = new URLSearchParams(location.search);
  const linked = query.get("follow") ?? "";
  // A link may be older than a change of name.
  const isPresent = everyone.some(({ name }) => name === linked);
  followSnake(isPresent ? linked : (recording.presentNames.get(linked) ?? ""));
  if (query.has("tick")) {
    const wanted = Number(query.get("tick"));
    const earlier = recording.ticks.filter(({ update }) => update.tick < wanted);
    pauseAt(earlier.length);
  } else {
    playFrom(0);
  }
}

const everyone = recording.ticks[lastPosition].seen.players;
follow.append(...everyone.map(({ name }) => new Option(name, name)));
if (recording.header?.title) {
  showTitle(recording.header.title, everyone.map(({ name }) => name).sort());
}
follow.onchange = changeFollowedSnake;
scrubber.max = String(lastPosition);
scrubber.oninput = () => pauseAt(scrubber.valueAsNumber);
byId("play").onclick = playOrPause;
byId("back").onclick = () => pauseAt(scrubber.valueAsNumber - 1);
byId("forward").onclick = () => pauseAt(scrubber.valueAsNumber + 1);
byId("previous-death").onclick = goToPreviousDeath;
byId("next-death").onclick = goToNextDeath;
if (recording.header) view.receive(recording.header);
if (recording.isRankedBySurvival) judgeBySurvival();
view.board.playing = false;
begin();
