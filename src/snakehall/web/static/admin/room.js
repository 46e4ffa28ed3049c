// One room's card on /admin. It is built once, so that typing in it survives each refresh.
/** @import {Room} from "../common/types.js" */

import { element, fill, row } from "../common/dom.js";
import { address } from "../common/server.js";
import { contestControls } from "../contest/admin.js";
import { snakeControls } from "../snake/admin.js";
import { button, send } from "./api.js";

/** @param {Room} room */
export function roomCard(room) {
  const { name, summary, play_url, preset, rules } = room;
  const path = `/rooms/${name}`;
  const facts = element("span", { className: "count" });
  const seats = element("div", { className: "row strip" });
  const controls =
    rules.game === "snake" ? ("contest" in rules ? contestControls : snakeControls)(path) : null;
  const close = button(
    "Close room",
    () => confirm(`Close ${name}, and disconnect everyone in it?`) && send("DELETE", path),
  );
  const href = address(`/watch/${name}`);
  const food = rules.game === "snake" ? `, ${rules.food_count} food` : "";
  const node = element(
    "article",
    { className: "card room", ariaLabel: name },
    element("h2", {}, name, facts),
    element("a", { className: "wrap", href: play_url, target: "_blank" }, play_url),
    element(
      "p",
      { className: "muted" },
      `${preset}: ${rules.max_players} seats${food}. ${summary}`,
    ),
    ...(controls?.rows ?? []),
    seats,
    row(element("a", { className: "button small", href, target: "_blank" }, "Projector"), close),
  );

  /** @param {Room} room */
  function update({ players, bots, held, kept, status }) {
    facts.textContent = [`${players} playing`, ...(controls?.update(status) ?? [])].join(" · ");
    fill(seats, [bots, held, kept], () => [
      ...(controls ? bots : []).map((bot) =>
        button(`Remove ${bot}`, () => send("DELETE", `${path}/bots/${bot}`)),
      ),
      ...[...held, ...kept].map((name) =>
        button(`Release ${name}`, () => send("POST", `${path}/release`, { name })),
      ),
    ]);
  }
  return { node, update };
}
