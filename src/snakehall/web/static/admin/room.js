// One room's card on the admin page. It is built once, so that typing in it survives each refresh.
/** @import {Room} from "../common/types.js" */
import { element, fill, row } from "../common/dom.js";
import { address } from "../common/server.js";
import { controls as contestControls } from "../contest/admin.js";
import { controls as snakeControls } from "../snake/admin.js";
import { button, confirmingButton, send } from "./api.js";

/**
 * What a kind of room adds to its card.
 * @typedef {object} Controls
 * @property {HTMLElement[]} rows
 * @property {(room: Room) => string[]} update Shows the room's latest state, and returns a few
 *   words on it for the card's title, such as "paused".
 */

/** @type {Controls} */
const NO_CONTROLS = { rows: [], update: () => [] };

/** @param {Room} room */
function controlsOf(room) {
  if ("contest" in room.rules) return contestControls(room);
  return room.game === "snake" ? snakeControls(room) : NO_CONTROLS;
}

/** @param {Room} room */
export function roomCard(room) {
  const { name, play_url } = room;
  const controls = controlsOf(room);
  const facts = element("span", { className: "count" });
  const seats = element("div", { className: "row strip" });
  const projector = element(
    "a",
    { className: "button small", href: address(`/watch/${name}`), target: "_blank" },
    "Projector",
  );
  const close = confirmingButton(
    "Close room",
    `Close ${name}, and disconnect everyone in it?`,
    () => send("DELETE", `/rooms/${name}`),
  );
  const node = element(
    "article",
    { className: "card room", ariaLabel: name },
    element("h2", {}, name, facts),
    element("a", { className: "wrap", href: play_url, target: "_blank" }, play_url),
    element("p", { className: "muted" }, description(room)),
    ...controls.rows,
    seats,
    row(projector, close),
  );

  /** @param {Room} room */
  function update(room) {
    const words = controls.update(room);
    facts.textContent = [`${room.players} playing`, ...words].join(" · ");
    fill(seats, [room.bots, room.held, room.kept], () => [
      ...(controls === NO_CONTROLS ? [] : removeBotButtons(room)),
      ...releaseButtons(room),
    ]);
  }
  return { node, update };
}

/** @param {Room} room */
function description({ preset, rules, summary }) {
  const sizes = [`${rules.max_players} seats`];
  if ("food_count" in rules) sizes.push(`${rules.food_count} food`);
  return `${preset}: ${sizes.join(", ")}. ${summary}`;
}

/** @param {Room} room */
function removeBotButtons(room) {
  return room.bots.map((bot) =>
    button(`Remove ${bot}`, () => send("DELETE", `/rooms/${room.name}/bots/${bot}`)),
  );
}

/**
 * Make a button for each name that is reserved for someone who is away.
 * @param {Room} room
 */
function releaseButtons(room) {
  return [...room.held, ...room.kept].map((name) =>
    button(`Release ${name}`, () => send("POST", `/rooms/${room.name}/release`, { name })),
  );
}
