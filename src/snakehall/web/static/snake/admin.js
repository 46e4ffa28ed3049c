// The host's controls of a snake room. No button ever takes the place of another.
/** @import {Controls} from "../admin/kinds.js" */
/** @import {SnakeRules, Status} from "../common/protocol.js" */
/** @import {Room} from "../common/types.js" */
import { button, send } from "../admin/api.js";
import { element, row } from "../common/dom.js";
import { clockText } from "./status.js";

const HOUSE_BOTS = ["careful", "greedy", "random"];
const USUAL_ROUND_SECONDS = "180";

/**
 * @param {Room} room
 * @returns {Controls}
 */
export function controls(room) {
  const path = `/rooms/${room.name}`;
  const round = roundControls(path);
  const pace = paceControls(path);
  // Unlike the other buttons, this one counts every click, however quick.
  const step = element(
    "button",
    { className: "button small", type: "button", onclick: () => send("POST", `${path}/step`) },
    "Step",
  );
  const bots = HOUSE_BOTS.map((bot) => new Option(bot));
  const bot = element("select", { ariaLabel: "House bot" }, ...bots);
  const addBot = button("Add bot", () => send("POST", `${path}/bots`, { name: bot.value }));

  /** @param {Room} room */
  function update({ status }) {
    if (!status) return [];
    round.update(status);
    pace.update(status);
    return statusWords(status);
  }

  const rows = [...round.rows, row(pace.pause, step), pace.speed, row(bot, addBot)];
  return { sizes: [foodText(room)], rows, update, seatButtons: removeBotButtons };
}

/** @param {Room} room */
export function foodText(room) {
  const rules = /** @type {SnakeRules} */ (room.rules);
  return `${rules.food_count} food`;
}

/** @param {Room} room */
function removeBotButtons(room) {
  return room.bots.map((bot) =>
    button(`Remove ${bot}`, () => send("DELETE", `/rooms/${room.name}/bots/${bot}`)),
  );
}

/** @param {Status} status */
function statusWords({ paused, round }) {
  const words = [];
  if (paused) words.push("paused");
  if (round) words.push(round.phase === "playing" ? clockText(round) : round.phase);
  return words;
}

/**
 * Make the controls that start and stop a timed round.
 * @param {string} path The room's path under /api.
 */
function roundControls(path) {
  const seconds = element("input", {
    type: "number",
    min: "1",
    value: USUAL_ROUND_SECONDS,
    ariaLabel: "Seconds",
  });
  const start = button("Start round", () =>
    send("POST", `${path}/rounds`, { seconds: seconds.valueAsNumber }),
  );
  // The same order stops a round that is running, and clears the podium of one that is over.
  const stop = button("Stop round", () => send("DELETE", `${path}/rounds`));
  const clear = button("Clear podium", () => send("DELETE", `${path}/rounds`));

  /** @param {Status} status */
  function update({ round }) {
    const isOver = round?.phase === "over";
    const isRunning = Boolean(round) && !isOver;
    start.disabled = isRunning;
    stop.disabled = !isRunning;
    clear.disabled = !isOver;
  }
  return { rows: [row(seconds, "s", start), row(stop, clear)], update };
}

/**
 * Make the button that pauses a room, and the row that sets its speed.
 * @param {string} path The room's path under /api.
 */
export function paceControls(path) {
  let paused = false;
  let lastTickMs = 0;
  const pause = button("Pause", () => send("POST", paused ? `${path}/resume` : `${path}/pause`));
  const tickMs = element("input", { type: "number", min: "5", ariaLabel: "Milliseconds a tick" });
  const set = button("Set", () => send("POST", `${path}/speed`, { tick_ms: tickMs.valueAsNumber }));

  /** @param {Status} status */
  function update(status) {
    paused = status.paused;
    pause.textContent = paused ? "Resume" : "Pause";
    // What is being typed stays, unless the speed itself has changed.
    if (status.tick_ms !== lastTickMs) {
      lastTickMs = status.tick_ms;
      tickMs.valueAsNumber = status.tick_ms;
    }
  }
  return { pause, speed: row(tickMs, "ms a tick", set), update };
}
