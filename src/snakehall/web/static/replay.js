// /replay/ID
import { byId, inputById } from "./dom.js";
import { Recording } from "./recording.js";
import { address, SUBJECT as ID } from "./server.js";
import { SnakeView } from "./snake-view.js";

const [scrubber, speed] = [inputById("scrubber"), inputById("speed")];
const view = new SnakeView(() => Math.max(Math.floor((innerHeight - 170) / 29), 4));
const recording = new Recording(await (await fetch(address(`/api/replays/${ID}.jsonl`))).text());
const last = recording.ticks.length - 1;
let timer = 0;

/** @param {number} position @param {boolean} playing */
function go(position, playing) {
  clearTimeout(timer);
  const at = Math.max(0, Math.min(position, last));
  const [state, { events, seen, winners }] = [recording.stateAt(at), recording.ticks[at]];
  const tickMs = state.status.tick_ms / Number(speed.value);
  if (playing) for (const event of events) view.receive(event);
  [view.leaderboard, view.winners] = [seen, winners];
  view.show(state, tickMs);
  scrubber.valueAsNumber = at;
  timer = playing && at < last ? setTimeout(() => go(at + 1, true), tickMs) : 0;
  byId("play").textContent = timer ? "Pause" : "Play";
}

scrubber.max = String(last);
byId("play").onclick = () =>
  go(timer || scrubber.value !== scrubber.max ? scrubber.valueAsNumber : 0, !timer);
byId("back").onclick = () => go(scrubber.valueAsNumber - 1, false);
byId("forward").onclick = () => go(scrubber.valueAsNumber + 1, false);
scrubber.oninput = () => go(scrubber.valueAsNumber, false);
if (recording.header) view.receive(recording.header);
go(0, true);
