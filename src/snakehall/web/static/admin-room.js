// One room's card on /admin. It is built once, so that typing in it survives each refresh.
/** @import {Room} from "./types.js" */
/** @typedef {(method: string, path: string, body?: object) => void} Send */
import { element, fill } from "./dom.js";
import { clockText } from "./status.js";

/** @param {string} label @param {() => void} onclick */
export function button(label, onclick) {
  return element("button", { className: "button small", onclick }, label);
}

/** @param {...(Node | string)} children */
const row = (...children) => element("div", { className: "row" }, ...children);

/** @param {Room} room @param {Send} send */
export function roomCard({ name, status }, send) {
  const path = `/rooms/${name}`;
  const facts = element("span", { className: "count" });
  const [roundButtons, pauseButtons, seats] = [row(), row(), row()];
  const seconds = element("input", {
    type: "number",
    min: "1",
    value: "180",
    ariaLabel: "Seconds",
  });
  const tickMs = element("input", {
    type: "number",
    min: "5",
    value: String(status?.tick_ms),
    ariaLabel: "Milliseconds a tick",
  });
  const kind = element(
    "select",
    { ariaLabel: "House bot" },
    ...["careful", "greedy", "random"].map((bot) => new Option(bot)),
  );
  const snakeControls = [
    roundButtons,
    pauseButtons,
    row(
      tickMs,
      "ms a tick",
      button("Set", () => send("POST", `${path}/speed`, { tick_ms: tickMs.valueAsNumber })),
    ),
    row(
      kind,
      button("Add bot", () => send("POST", `${path}/bots`, { name: kind.value })),
    ),
  ];
  const close = button(
    "Close room",
    () => confirm(`Close ${name}, and disconnect everyone in it?`) && send("DELETE", path),
  );
  const projector = element(
    "a",
    { className: "button small", href: `/watch/${name}`, target: "_blank" },
    "Projector",
  );
  const card = element(
    "article",
    { className: "card room", ariaLabel: name },
    element("h2", {}, name, facts),
    ...(status ? snakeControls : []),
    seats,
    row(projector, close),
  );

  /** @param {Room} room */
  function update({ players, bots, held, kept, status }) {
    const phase = status?.round?.phase;
    facts.textContent = [
      `${players} playing`,
      status?.paused && "paused",
      clockText(status?.round ?? null) || phase,
    ]
      .filter(Boolean)
      .join(" · ");
    fill(roundButtons, phase ?? "", () =>
      phase
        ? [
            button(phase === "over" ? "Clear podium" : "Stop round", () =>
              send("DELETE", `${path}/rounds`),
            ),
          ]
        : [
            seconds,
            "s",
            button("Start round", () =>
              send("POST", `${path}/rounds`, { seconds: seconds.valueAsNumber }),
            ),
          ],
    );
    fill(pauseButtons, status?.paused ?? "", () => [
      button(status?.paused ? "Resume" : "Pause", () =>
        send("POST", `${path}/${status?.paused ? "resume" : "pause"}`),
      ),
      button("Step", () => send("POST", `${path}/step`)),
    ]);
    fill(seats, [bots, held, kept], () => [
      ...(status ? bots : []).map((bot) =>
        button(`Remove ${bot}`, () => send("DELETE", `${path}/bots/${bot}`)),
      ),
      ...[...held, ...kept].map((name) =>
        button(`Release ${name}`, () => send("POST", `${path}/release`, { name })),
      ),
    ]);
  }
  return { card, update };
}
