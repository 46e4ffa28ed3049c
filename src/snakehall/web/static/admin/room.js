// One room's card on the admin page. It is built once, so that typing in it survives each refresh.
/** @import {Room} from "../common/types.js" */
/** @import {Controls} from "./kinds.js" */
import { element, fill, row } from "../common/dom.js";
import { address } from "../common/server.js";
import { confirmingButton, send } from "./api.js";
import { newSecretForm } from "./new-secret.js";

const WHAT_CLOSING_DOES =
  "Its names and seats are forgotten. Its results and all-time crowns stay.";

/**
 * @param {Room} room
 * @param {Controls} controls What the room's kind adds to the card.
 */
export function roomCard(room, controls) {
  const { name, play_url } = room;
  const facts = element("span", { className: "count" });
  const seats = element("div", { className: "row strip" });
  const newSecret = newSecretForm(name);
  const projector = element(
    "a",
    { className: "button small", href: address(`/watch/${name}`), target: "_blank" },
    "Projector",
  );
  const close = confirmingButton(
    "Close room",
    `Close ${name}, and disconnect everyone in it? ${controls.closing ?? WHAT_CLOSING_DOES}`,
    () => send("DELETE", `/rooms/${name}`),
  );
  const node = element(
    "article",
    { className: "card room", ariaLabel: name },
    element("h2", {}, name, facts),
    element("a", { className: "wrap", href: play_url, target: "_blank" }, play_url),
    element("p", { className: "muted" }, description(room, controls)),
    ...controls.rows,
    seats,
    ...newSecret.rows,
    row(projector, close),
  );

  /** @param {Room} room */
  function update(room) {
    const words = controls.update(room);
    facts.textContent = [`${room.players} playing`, ...words].join(" · ");
    newSecret.suggest([...room.held, ...room.kept]);
    fill(seats, [room.bots, room.held, room.kept], () => [
      ...(controls.seatButtons?.(room) ?? []),
      ...releaseButtons(room),
    ]);
  }
  return { node, update };
}

/**
 * @param {Room} room
 * @param {Controls} controls
 */
function description({ preset, rules, summary }, controls) {
  const sizes = [`${rules.max_players} seats`, ...controls.sizes];
  return `${preset}: ${sizes.join(", ")}. ${summary}`;
}

/**
 * Make a button for each name that is reserved for someone who is away.
 * @param {Room} room
 */
function releaseButtons(room) {
  return [...room.held, ...room.kept].map((name) =>
    confirmingButton(`Release ${name}`, releaseQuestion(name), () =>
      send("POST", `/rooms/${room.name}/release`, { name }),
    ),
  );
}

/** @param {string} name */
function releaseQuestion(name) {
  return (
    `Free the name “${name}” for anyone? Its owner loses what she has in this room, any mark too, and nothing in another. ` +
    "For someone who has only lost their secret, use New secret."
  );
}
