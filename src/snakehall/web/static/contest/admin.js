// The host's controls of a contest.
/** @import {Contest, ContestStatus, LadderRow} from "../common/types.js" */
/** @import {Status} from "../common/protocol.js" */
import { button, call, save, send } from "../admin/api.js";
import { element, keyedList, row } from "../common/dom.js";
import { paceControls } from "../snake/admin.js";

/** @param {string} path */
export function contestControls(path) {
  const pace = paceControls(path);
  const count = element("input", { type: "number", min: "2", value: "8", ariaLabel: "Finalists" });
  const bestOf = element(
    "select",
    { ariaLabel: "Best of" },
    ...["1", "3", "5", "7"].map((n) => new Option(`best of ${n}`, n, false, n === "3")),
  );
  const list = element("div", { className: "entrants" });
  const showEntrants = keyedList(
    list,
    (/** @type {LadderRow} */ each) => each.name,
    (each) => entrantRow(path, each.name),
  );
  /** Those who are connected. @type {string[]} */
  let unranked = [];
  const start = button("Start final", () => {
    const names = [...list.querySelectorAll("input")]
      .filter((box) => box.checked)
      .map((box) => box.value);
    if (!names.length && unranked.length && !confirm(leavingOut(unranked))) return;
    const whom = names.length ? { names } : { entrants: count.valueAsNumber };
    send("POST", `${path}/final`, { ...whom, best_of: Number(bestOf.value) });
  });
  const stop = button(
    "Back to the ladder",
    () => confirm("End the final, and return to the ladder?") && send("DELETE", `${path}/final`),
  );
  let open = true;
  const entries = button("Close entries", () => send("POST", `${path}/entries`, { open: !open }));
  const reset = button(
    "Reset ladder",
    () => confirm("Forget every rating and game?") && send("DELETE", `${path}/ladder`),
  );

  /** Returns a few words on the room. @param {Status | null} shown */
  function update(shown) {
    if (!shown) return [];
    const status = /** @type {ContestStatus} */ (shown);
    pace.update(status);
    open = status.entries_open;
    entries.textContent = open ? "Close entries" : "Open entries";
    [start.disabled, stop.disabled] = [status.stage === "final", status.stage === "ladder"];
    listEntrants().catch(console.warn);
    return [status.stage, status.paused && "paused"].filter(Boolean);
  }

  async function listEntrants() {
    /** @type {Contest} */
    const { ladder } = await (await call("GET", `${path}/contest`)).json();
    unranked = ladder.filter((e) => e.connected && !e.rank && !e.bot).map(({ name }) => name);
    const still = list.matches(":hover") && list.children.length && matchMedia("(hover)").matches;
    if (!still) showEntrants(ladder.filter(({ bot }) => !bot));
  }

  const rows = [
    list,
    row("Those ticked, or the top", count),
    row(bestOf, start, stop),
    row(pace.pause, entries),
    pace.speed,
    row(
      button("Ladder as CSV", () => save(`${path}/ladder.csv`, "ladder.csv")),
      reset,
    ),
  ];
  return { rows, update };
}

/** A strong bot's games last longest, so it may be the last to be ranked. @param {string[]} names */
function leavingOut(names) {
  return `Not ranked yet, and so left out: ${names.join(", ")}. Start the final without them?`;
}

/** @param {string} path @param {string} name */
function entrantRow(path, name) {
  const facts = element("span", { className: "count" });
  const label = element(
    "label",
    {},
    element("input", { type: "checkbox", value: name }),
    element("bdi", {}, name),
  );
  const remove = button(
    "Remove",
    () =>
      confirm(`Remove ${name}, and its rating?`) &&
      send("POST", `${path}/entrants/remove`, { name }),
  );
  /** @param {LadderRow} entrant */
  function update({ rank, games, connected }) {
    facts.textContent = `${rank ? `#${rank}` : `${games}/10 games`}${connected ? "" : ", away"}`;
  }
  return { node: element("div", {}, label, facts, remove), update };
}
