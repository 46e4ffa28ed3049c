// /replay/ID?tick=N&follow=NAME
import { byId, element, inputById, say } from "../common/dom.js";
import { address, SUBJECT as ID } from "../common/server.js";
import { Recording } from "./recording.js";
import { SnakeView } from "./view.js";

const [scrubber, speed] = [inputById("scrubber"), inputById("speed")];
const follow = inputById("follow");
const view = new SnakeView(() => Math.max(Math.floor((innerHeight - 170) / 29), 4));
const recording = new Recording(await (await fetch(address(`/api/replays/${ID}.jsonl`))).text());
const last = recording.ticks.length - 1;
const asked = new URLSearchParams(location.search);
const deaths = recording.ticks.flatMap(({ events }, at) =>
  events.flatMap((event) => (event.type === "death" ? [{ at, name: event.name }] : [])),
);
let timer = 0;

/** @param {number} position @param {boolean} playing */
function go(position, playing) {
  clearTimeout(timer);
  const at = Math.max(0, Math.min(position, last));
  const [state, { events, seen, winners }] = [recording.stateAt(at), recording.ticks[at]];
  const tickMs = state.status.tick_ms / Number(speed.value);
  if (!playing) byId("news").replaceChildren();
  for (const event of events) view.receive(event);
  [view.leaderboard, view.winners] = [seen, winners];
  view.show(state, tickMs);
  scrubber.valueAsNumber = at;
  say("tick", `Tick ${state.tick}`);
  timer = playing && at < last ? setTimeout(() => go(at + 1, true), tickMs) : 0;
  byId("play").textContent = timer ? "Pause" : "Play";
}

/** @param {string} name */
function followSnake(name) {
  follow.value = name;
  view.board.me = follow.value || null;
  const marks = deaths.map((death) => {
    const mark = element("i", {
      className: death.name === name ? "followed" : "",
      title: death.name,
    });
    mark.style.left = `${(100 * death.at) / last}%`;
    return mark;
  });
  byId("deaths").replaceChildren(...marks);
}

/** @param {number} way */
function jumpToDeath(way) {
  const from = scrubber.valueAsNumber;
  const beyond = deaths.filter(({ at }) => (at - from) * way > 0);
  go(beyond[way > 0 ? 0 : beyond.length - 1]?.at ?? from, false);
}

scrubber.max = String(last);
follow.append(...recording.ticks[last].seen.players.map(({ name }) => new Option(name, name)));
follow.onchange = () => {
  followSnake(follow.value);
  go(scrubber.valueAsNumber, Boolean(timer));
};
byId("previous-death").onclick = () => jumpToDeath(-1);
byId("next-death").onclick = () => jumpToDeath(1);
byId("play").onclick = () =>
  go(timer || scrubber.value !== scrubber.max ? scrubber.valueAsNumber : 0, !timer);
byId("back").onclick = () => go(scrubber.valueAsNumber - 1, false);
byId("forward").onclick = () => go(scrubber.valueAsNumber + 1, false);
scrubber.oninput = () => go(scrubber.valueAsNumber, false);
if (recording.header) view.receive(recording.header);
view.board.playing = false;
followSnake(asked.get("follow") ?? "");
go(
  recording.ticks.filter(({ update }) => update.tick < Number(asked.get("tick"))).length,
  !asked.has("tick"),
);
