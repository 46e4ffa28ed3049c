// The host's controls of a contest.
/** @import {Controls} from "../admin/kinds.js" */
/** @import {Room} from "../common/types.js" */
/** @import {ContestStatus, LadderRow} from "./api.js" */
import { button, confirmingButton, save, send } from "../admin/api.js";
import { element, keyedList, nameTag, row } from "../common/dom.js";
import { foodText, paceControls } from "../snake/admin.js";
import { fetchContest, GAMES_TO_BE_RANKED } from "./api.js";

const BEST_OF_CHOICES = ["1", "3", "5", "7"];
const USUAL_BEST_OF = "3";
const USUAL_FINALISTS = "8";

export const flagLabel = "A contest for bots";

/**
 * @param {Room} room
 * @returns {Controls}
 */
export function controls(room) {
  const path = `/rooms/${room.name}`;
  const entrants = new EntrantList(room.name);
  const final = finalControls(path, entrants);
  const pace = paceControls(path);
  let entriesOpen = true;
  const entries = button("Close entries", () =>
    send("POST", `${path}/entries`, { open: !entriesOpen }),
  );
  const exportLadder = button("Ladder as CSV", () => save(`${path}/ladder.csv`, "ladder.csv"));
  const reset = confirmingButton("Reset ladder", "Forget every rating and game?", () =>
    send("DELETE", `${path}/ladder`),
  );

  /** @param {Room} room */
  function update(room) {
    const status = /** @type {ContestStatus | null} */ (room.status);
    if (!status) return [];
    final.update(status);
    pace.update(status);
    entriesOpen = status.entries_open;
    entries.textContent = entriesOpen ? "Close entries" : "Open entries";
    entrants.refresh().catch(console.warn);
    return status.paused ? [status.stage, "paused"] : [status.stage];
  }

  const rows = [
    entrants.node,
    ...final.rows,
    row(pace.pause, entries),
    pace.speed,
    row(exportLadder, reset),
  ];
  return { sizes: [foodText(room)], rows, update };
}

/**
 * Make the controls that start and end a final.
 * @param {string} path The room's path under /api.
 * @param {EntrantList} entrants
 */
function finalControls(path, entrants) {
  const finalists = element("input", {
    type: "number",
    min: "2",
    value: USUAL_FINALISTS,
    ariaLabel: "Finalists",
  });
  const choices = BEST_OF_CHOICES.map((games) => new Option(`best of ${games}`, games));
  const bestOf = element("select", { ariaLabel: "Best of" }, ...choices);
  bestOf.value = USUAL_BEST_OF;

  const start = button("Start final", () => {
    const names = entrants.ticked();
    const best_of = Number(bestOf.value);
    if (names.length > 0) {
      send("POST", `${path}/final`, { names, best_of });
    } else if (mayLeaveOut(entrants.unranked)) {
      send("POST", `${path}/final`, { entrants: finalists.valueAsNumber, best_of });
    }
  });
  const stop = confirmingButton(
    "Back to the ladder",
    "End the final, and return to the ladder?",
    () => send("DELETE", `${path}/final`),
  );

  /** @param {ContestStatus} status */
  function update({ stage }) {
    start.disabled = stage === "final";
    stop.disabled = stage === "ladder";
  }
  return { rows: [row("Those ticked, or the top", finalists), row(bestOf, start, stop)], update };
}

/**
 * Ask the host before a final leaves out entrants that have no rank yet. A strong bot's games last
 * longest, so it may be the last to be ranked.
 * @param {string[]} unranked
 */
function mayLeaveOut(unranked) {
  if (unranked.length === 0) return true;
  const names = unranked.join(", ");
  return confirm(`Not ranked yet, and so left out: ${names}. Start the final without them?`);
}

/** The entrants, each with a box to tick for the final. House bots are not listed. */
class EntrantList {
  node = element("div", { className: "entrants" });
  /**
   * The names of those that are connected but have no rank yet.
   * @type {string[]}
   */
  unranked = [];
  #room;
  #show;

  /** @param {string} room */
  constructor(room) {
    this.#room = room;
    this.#show = keyedList(
      this.node,
      (/** @type {LadderRow} */ entrant) => entrant.name,
      (entrant) => entrantRow(room, entrant.name),
    );
  }

  ticked() {
    const boxes = [...this.node.querySelectorAll("input")];
    return boxes.filter((box) => box.checked).map((box) => box.value);
  }

  async refresh() {
    const { ladder } = await fetchContest(this.#room);
    const entrants = ladder.filter((entrant) => !entrant.bot);
    const unranked = entrants.filter((entrant) => entrant.connected && !entrant.rank);
    this.unranked = unranked.map((entrant) => entrant.name);

    // Rows must not move under the pointer.
    const isPointedAt = this.node.matches(":hover") && matchMedia("(hover)").matches;
    if (!isPointedAt || !this.node.hasChildNodes()) this.#show(entrants);
  }
}

/**
 * @param {string} room
 * @param {string} name
 */
function entrantRow(room, name) {
  const box = element("input", { type: "checkbox", value: name });
  const label = element("label", {}, box, nameTag(name));
  const facts = element("span", { className: "count" });
  const remove = confirmingButton("Remove", `Remove ${name}, and its rating?`, () =>
    send("POST", `/rooms/${room}/entrants/remove`, { name }),
  );

  /** @param {LadderRow} entrant */
  function update({ rank, games, connected }) {
    const standing = rank ? `#${rank}` : `${games}/${GAMES_TO_BE_RANKED} games`;
    facts.textContent = connected ? standing : `${standing}, away`;
  }
  return { node: element("div", {}, label, facts, remove), update };
}
