// The host's controls of a contest.
/** @import {Controls} from "../admin/kinds.js" */
/** @import {Room} from "../common/types.js" */
/** @import {ContestStatus} from "./api.js" */
import { button, confirmingButton, save, send } from "../admin/api.js";
import { element, fill, nameTag, row } from "../common/dom.js";
import { foodText, paceControls } from "../snake/admin.js";
import { deadlineControls } from "./deadline.js";
import { EntrantList } from "./entrant-list.js";
import { savedCodeControls } from "./saved-code.js";

const BEST_OF_CHOICES = ["1", "3", "5", "7"];
const USUAL_BEST_OF = "3";
const USUAL_FINALISTS = "8";
const NEW_CLASS_QUESTION =
  "Start a new class? Everyone is sent away, every name is freed, the ladder is emptied and " +
  "the final ends. The class list, the marks and your comments go too, so download what you " +
  "want first. No code is deleted: pupils can no longer open it, but you can still collect it.";
const WHAT_CLOSING_DOES =
  "Nothing is lost: Reopen brings back its people, their code and the ladder.";

const HOSTING_TROUBLE = { preparing: "preparing the sandbox", off: "takes no entries" };

export const flagLabel = "A contest for bots";

/**
 * @param {Room} room
 * @returns {Controls}
 */
export function controls(room) {
  const path = `/rooms/${room.name}`;
  const entrants = new EntrantList(path);
  const final = finalControls(path, entrants);
  const savedCode = savedCodeControls(path, room.name);
  const deadline = deadlineControls(path);
  const pace = paceControls(path);
  let entriesOpen = true;
  const entries = button("Close entries", () =>
    send("POST", `${path}/entries`, { open: !entriesOpen }),
  );
  const exportLadder = button("Ladder as CSV", () => save(`${path}/ladder.csv`, "ladder.csv"));
  const reset = confirmingButton("Reset ladder", "Forget every rating and game? Names stay.", () =>
    send("DELETE", `${path}/ladder`),
  );
  const newClass = confirmingButton("New class", NEW_CLASS_QUESTION, () =>
    send("POST", `${path}/new-class`),
  );

  /** @param {Room} room */
  function update(room) {
    const status = /** @type {ContestStatus | null} */ (room.status);
    if (!status) return [];
    final.update(status);
    deadline.update(status);
    pace.update(status);
    entriesOpen = status.entries_open;
    entries.textContent = entriesOpen ? "Close entries" : "Open entries";
    entrants.refresh().then(final.showLineUp, console.warn);
    savedCode.refresh().catch(console.warn);
    /** @type {string[]} */
    const facts = [status.stage];
    if (status.paused) facts.push("paused");
    if (status.hosting !== "on") facts.push(HOSTING_TROUBLE[status.hosting]);
    return facts;
  }

  const rows = [
    entrants.node,
    entrants.addresses,
    ...deadline.rows,
    ...final.rows,
    row(pace.pause, entries),
    pace.speed,
    ...savedCode.rows,
    row(exportLadder, reset, newClass),
  ];
  return { sizes: [foodText(room)], rows, update, closing: WHAT_CLOSING_DOES };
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

  const lineUp = element("p", { className: "line-up", role: "status" });
  const untick = button("Untick all", () => {
    entrants.untick();
    showLineUp();
  });
  /**
   * The names in the line-up, which are the ones that are sent. So the host sees who will play.
   * @type {string[]}
   */
  let names = [];
  let isUnderWay = false;

  function showLineUp() {
    const ticked = entrants.ticked();
    const wanted = Math.max(finalists.valueAsNumber, 0);
    names = ticked.length > 0 ? ticked : entrants.eligible.slice(0, wanted);
    untick.hidden = ticked.length === 0;
    lineUp.hidden = isUnderWay;
    fill(lineUp, [ticked, names], () => lineUpWords(names, ticked.length > 0));
  }
  finalists.oninput = showLineUp;
  entrants.node.onchange = showLineUp;

  const start = button("Start final", async () => {
    const started = await send("POST", `${path}/final`, { names, best_of: Number(bestOf.value) });
    if (started) untick.click();
  });
  const stop = confirmingButton(
    "Back to the ladder",
    "End the final, and return to the ladder?",
    () => send("DELETE", `${path}/final`),
  );

  /** @param {ContestStatus} status */
  function update({ stage }) {
    isUnderWay = stage === "final";
    start.disabled = isUnderWay;
    stop.disabled = stage === "ladder";
  }
  const rows = [
    row("Those ticked, or the top", finalists, untick),
    lineUp,
    row(bestOf, start, stop),
  ];
  return { rows, update, showLineUp };
}

/**
 * @param {string[]} names
 * @param {boolean} areTicked
 */
function lineUpWords(names, areTicked) {
  if (names.length < 2) return ["A final needs two entrants."];
  const which = areTicked ? `the ${names.length} whom you ticked` : `the top ${names.length}`;
  const tags = names.flatMap((name, place) => [place > 0 ? ", " : "", nameTag(name)]);
  return [`The final will have ${which}: `, ...tags];
}
