// /replay/ID
/** @import {Delta, Message, State} from "./protocol.js" */
import { applyDelta } from "./deltas.js";
import { byId } from "./dom.js";
import { SnakeView } from "./snake-view.js";

// Seeking starts from the last whole state, and one in this many is kept.
const KEEP_EVERY = 100;

const scrubber = /** @type {HTMLInputElement} */ (byId("scrubber"));
const speed = /** @type {HTMLSelectElement} */ (byId("speed"));
const view = new SnakeView(() => 30);
/** @type {{events: Message[], update: State | Delta}[]} */
const ticks = [];
let timer = 0;

/** @param {string} text */
function load(text) {
  /** @type {Message[]} */
  let events = [];
  /** @type {State | undefined} */
  let state;
  for (const line of text.trim().split("\n")) {
    /** @type {Message} */
    const message = JSON.parse(line);
    if (message.type === "state" || message.type === "delta") {
      state =
        message.type === "state" ? message : applyDelta(/** @type {State} */ (state), message);
      ticks.push({ events, update: ticks.length % KEEP_EVERY ? message : state });
      events = [];
    } else {
      events.push(message);
    }
  }
  scrubber.max = String(ticks.length - 1);
}

/** @param {number} at @returns {State} */
function stateAt(at) {
  const { update } = ticks[at];
  return update.type === "state" ? update : applyDelta(stateAt(at - 1), update);
}

/** @param {number} position @param {boolean} playing */
function go(position, playing) {
  clearTimeout(timer);
  const at = Math.max(0, Math.min(position, ticks.length - 1));
  const state = stateAt(at);
  const tickMs = state.status.tick_ms / Number(speed.value);
  if (playing) for (const event of ticks[at].events) view.receive(event);
  view.show(state, tickMs);
  scrubber.valueAsNumber = at;
  timer = playing && at < ticks.length - 1 ? setTimeout(() => go(at + 1, true), tickMs) : 0;
  byId("play").textContent = timer ? "Pause" : "Play";
}

load(await (await fetch(`/api/replays/${location.pathname.split("/")[2]}.jsonl`)).text());
byId("play").onclick = () =>
  go(timer || scrubber.value !== scrubber.max ? scrubber.valueAsNumber : 0, !timer);
byId("back").onclick = () => go(scrubber.valueAsNumber - 1, false);
byId("forward").onclick = () => go(scrubber.valueAsNumber + 1, false);
scrubber.oninput = () => go(scrubber.valueAsNumber, false);
go(0, true);
