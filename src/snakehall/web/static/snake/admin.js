// The host's controls of a snake room. No button ever takes the place of another.
/** @import {Status} from "../common/protocol.js" */
import { button, send } from "../admin/api.js";
import { element, row } from "../common/dom.js";
import { clockText } from "./status.js";

/** Pause and speed. @param {string} path */
export function paceControls(path) {
  const tickMs = element("input", { type: "number", min: "5", ariaLabel: "Milliseconds a tick" });
  let [paused, lastTickMs] = [false, 0];
  const pause = button("Pause", () => send("POST", `${path}/${paused ? "resume" : "pause"}`));
  const set = button("Set", () => send("POST", `${path}/speed`, { tick_ms: tickMs.valueAsNumber }));

  /** @param {{paused: boolean, tick_ms: number}} status */
  function update(status) {
    paused = status.paused;
    pause.textContent = paused ? "Resume" : "Pause";
    // What is being typed stays, unless the speed itself has changed.
    if (status.tick_ms !== lastTickMs) tickMs.valueAsNumber = lastTickMs = status.tick_ms;
  }
  return { pause, speed: row(tickMs, "ms a tick", set), update };
}

/** @param {string} path */
export function snakeControls(path) {
  const pace = paceControls(path);
  const seconds = element("input", {
    type: "number",
    min: "1",
    value: "180",
    ariaLabel: "Seconds",
  });
  const start = button("Start round", () =>
    send("POST", `${path}/rounds`, { seconds: seconds.valueAsNumber }),
  );
  const [stop, clear] = ["Stop round", "Clear podium"].map((label) =>
    button(label, () => send("DELETE", `${path}/rounds`)),
  );
  const step = button("Step", () => {});
  step.onclick = () => send("POST", `${path}/step`); // here, every quick click counts
  const kinds = ["careful", "greedy", "random"].map((bot) => new Option(bot));
  const kind = element("select", { ariaLabel: "House bot" }, ...kinds);
  const addBot = button("Add bot", () => send("POST", `${path}/bots`, { name: kind.value }));

  /** Returns a few words on the room. @param {Status | null} status */
  function update(status) {
    if (!status) return [];
    const phase = status.round?.phase;
    pace.update(status);
    start.disabled = Boolean(phase) && phase !== "over";
    stop.disabled = !start.disabled;
    clear.disabled = phase !== "over";
    return [status.paused && "paused", clockText(status.round) || phase].filter(Boolean);
  }
  const rows = [
    row(seconds, "s", start),
    row(stop, clear),
    row(pace.pause, step),
    pace.speed,
    row(kind, addBot),
  ];
  return { rows, update };
}
