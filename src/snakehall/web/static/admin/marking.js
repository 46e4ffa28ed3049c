// Marking the class that is shown, handing it back, and its files.
import { byId, inputById, onSubmit, say } from "../common/dom.js";
import { download } from "../common/downloads.js";
import { inOwnTime } from "../contest/api.js";
import { call, save, send } from "./api.js";
import { askingWhereNeeded } from "./questions.js";

const MOST_NAMED = 8;

/**
 * @typedef {object} Marking
 * @property {boolean} started
 * @property {boolean} finished
 * @property {number} share_done
 * @property {string} problem
 * @property {string[]} against
 * @property {number} games
 * @property {number} challenges
 * @property {string} command
 * @property {string} config
 * @property {string[]} changed_since
 * @property {string[]} may_still_enter
 * @property {string[]} not_in_gradebook
 * @property {string | null} handed_back_at
 * @property {{mark: number | null}[]} marks
 */

const form = /** @type {HTMLFormElement} */ (byId("marking"));
/** The room whose choices the form has been given. */
let room = "";
/** @type {Marking | null} */
let shown = null;

/**
 * @param {string} name The contest's.
 * @param {string[]} haveNewerCode The pupils who have changed their code since they entered it.
 */
export async function showMarking(name, haveNewerCode) {
  const response = await call("GET", `/rooms/${name}/marking`);
  if (!response.ok || name !== inputById("class-room").value) return;
  /** @type {Marking} */
  const marking = await response.json();
  if (name !== room) fillForm(marking);
  room = name;
  shown = marking;
  byId("marked").hidden = !marking.started;
  if (!marking.started) return;
  Object.assign(byId("marking-progress"), { value: marking.share_done, hidden: marking.finished });
  const isByGames = marking.finished && !marking.challenges;
  const newer = ` These have newer code, but their entry is what counts: ${firstFew(haveNewerCode)}.`;
  say("marking-state", inWords(marking) + (isByGames && haveNewerCode.length > 0 ? newer : ""));
  for (const id of ["hand-back", "get-gradebook"]) inputById(id).disabled = !marking.finished;
  const config = marking.config && `\n\nIt needs this in a config.toml:\n\n${marking.config}`;
  say("mark-command", marking.command + config);
  byId("same-marks").hidden = !marking.command;
}

/** @param {Marking} marking Marking again must not set another test by accident. */
function fillForm({ started, against, games, challenges }) {
  form.reset();
  if (started) {
    inputById("mark-by").value = challenges ? "challenges" : "duels";
    inputById("games").value = String(games);
    if (challenges) inputById("for-full-marks").value = String(challenges);
    for (const box of opponentBoxes()) box.checked = against.includes(box.value);
  }
  followChoice();
}

function opponentBoxes() {
  return [...form.querySelectorAll("input")].filter(({ name }) => name === "against");
}

function followChoice() {
  const isByChallenges = inputById("mark-by").value === "challenges";
  byId("by-duels").hidden = isByChallenges;
  byId("by-challenges").hidden = !isByChallenges;
}

/** @param {Marking} marking */
function inWords({ finished, problem, marks, changed_since, not_in_gradebook, handed_back_at }) {
  if (problem) return `The marking has stopped. ${problem} Press Mark to go on.`;
  if (!finished) return `Marking… Done so far: ${marks.length}.`;
  const without = marks.filter(({ mark }) => mark === null).length;
  const sentences = [`Marked: ${marks.length - without}. With nothing to mark: ${without}.`];
  if (changed_since.length > 0) {
    sentences.push(`Press Mark again, since something has changed for ${firstFew(changed_since)}.`);
  }
  if (not_in_gradebook.length > 0) {
    sentences.push(`Your gradebook has no row for ${firstFew(not_in_gradebook)}.`);
  }
  if (handed_back_at) {
    sentences.push(`Pupils see their pages as they were on ${inOwnTime(handed_back_at)}.`);
  }
  return sentences.join(" ");
}

/** @param {string[]} names */
function firstFew(names) {
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  return names.slice(0, MOST_NAMED).join(", ") + more;
}

function mark() {
  const against = opponentBoxes().flatMap((box) => (box.checked ? [box.value] : []));
  const games = inputById("games").valueAsNumber;
  const challenges = byId("by-challenges").hidden ? 0 : inputById("for-full-marks").valueAsNumber;
  if (!challenges && against.length === 0) {
    say("refused", "Tick at least one bot to play against.");
    return;
  }
  const test = (/** @type {Pick<Marking, "against" | "games" | "challenges">} */ each) =>
    String(each.challenges || [each.games, each.against]);
  const isAnotherTest = shown?.marks.length && test(shown) !== test({ against, games, challenges });
  if (isAnotherTest && !confirm("This is another test. Replace everyone's mark?")) return;
  send("POST", `/rooms/${room}/marking`, { against, games, challenges });
}

function handBack() {
  const open = shown?.may_still_enter ?? [];
  const warning = open.length
    ? `These may still enter: ${firstFew(open)}. A page shows some of the test's games. `
    : "";
  if (confirm(`${warning}Let each pupil see her mark and her page now?`)) {
    send("POST", `/rooms/${room}/marking/hand-back`);
  }
}

async function saveGradebook() {
  /** @type {Record<string, string>} */
  const answers = {};
  const path = () => `/rooms/${room}/gradebook.csv?${new URLSearchParams(answers)}`;
  const response = await askingWhereNeeded(answers, () => call("GET", path()));
  if (response?.ok) download(await response.blob(), `${room}-gradebook.csv`);
  if (response) say("refused", response.ok ? "" : (await response.json()).error);
}

byId("mark-by").onchange = followChoice;
onSubmit("marking", mark);
byId("hand-back").onclick = handBack;
byId("get-gradebook").onclick = saveGradebook;
byId("get-marks").onclick = () => save(`/rooms/${room}/marks.csv`, `${room}-marks.csv`);
byId("get-feedback").onclick = () => save(`/rooms/${room}/feedback.zip`, `${room}-feedback.zip`);
