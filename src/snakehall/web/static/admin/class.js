// The class view: a row for each pupil of one contest, and her code at a press.
/** @import {Room} from "../common/types.js" */
import { byId, element, fill, inputById, keyedList, nameTag, say } from "../common/dom.js";
import { address } from "../common/server.js";
import { session } from "../common/storage.js";
import { inOwnTime } from "../contest/api.js";
import { button, call } from "./api.js";
import { openClassList } from "./class-list.js";
import { showMarking } from "./marking.js";
import { codePart, showPupil } from "./pupil.js";

const ROOM_KEY = "snakehall.class";
const MINUTE_MS = 60_000;

/**
 * @typedef {object} Pupil
 * @property {string} name
 * @property {boolean} listed
 * @property {string} full_name
 * @property {string} id
 * @property {string} email
 * @property {string | null} extension
 * @property {number | null} mark
 * @property {string} similar_to
 * @property {boolean} needs_help
 * @property {boolean} has_begun
 * @property {string | null} typed_at
 * @property {string} error
 * @property {string[]} challenges
 * @property {string[]} unchecked
 * @property {string | null} stuck_on
 * @property {number} failures
 * @property {string | null} entered_at
 * @property {boolean} edited_since
 * @property {number | null} rank
 * @property {boolean} sitting_out
 */

/** @typedef {{id: string, title: string, solution: string}} Challenge */

const menu = inputById("class-room");
const showPupils = keyedList(byId("pupils"), (pupil) => `${menu.value} ${pupil.name}`, pupilRow);
/** @type {Challenge[]} */
let challenges = [];
/** @type {Pupil[]} */
let pupils = [];

/** @param {Room[]} rooms */
export async function showClass(rooms) {
  const contests = rooms.filter((room) => room.kind === "contest");
  byId("class").hidden = contests.length === 0;
  if (contests.length === 0) return;
  const names = contests.map(({ name }) => name);
  fill(menu, names, () => names.map((name) => new Option(name)));
  // A teacher who has made a room of her own is unlikely to want the default one.
  const room =
    contests.find(({ name }) => name === session.getItem(ROOM_KEY)) ??
    contests[contests.length - 1];
  if (menu.value !== room.name) menu.value = room.name;
  byId("class-tally").setAttribute("href", address(`/watch/${room.name}/challenges`));
  say("class-address", room.play_url);
  const others = names.filter((name) => name !== room.name);
  byId("open-list").onclick = () => openClassList(room, others);

  if (challenges.length === 0) await loadChallenges();
  const response = await call("GET", `/rooms/${room.name}/class`);
  if (!response.ok) return;
  const answer = await response.json();
  if (menu.value !== room.name) return;
  pupils = answer.class;
  showPupils(pupils);
  byId("no-pupils").hidden = pupils.length > 0;
  byId("class-table").hidden = pupils.length === 0;
  const inNeed = pupils.filter((pupil) => pupil.needs_help).length;
  const entered = pupils.filter((pupil) => pupil.entered_at).length;
  say("class-facts", `Pupils: ${pupils.length}. May need help: ${inNeed}. Entered: ${entered}.`);
  const haveNewerCode = pupils.filter((pupil) => pupil.edited_since).map(({ name }) => name);
  await showMarking(room.name, haveNewerCode);
}

/** @param {() => Promise<void>} refresh */
export function setUpClassMenu(refresh) {
  menu.onchange = () => {
    session.setItem(ROOM_KEY, menu.value);
    refresh();
  };
}

async function loadChallenges() {
  challenges = (await (await call("GET", "/challenges")).json()).challenges;
  const solutions = challenges.map(({ id, solution }) => codePart(titleOf(id), solution));
  byId("solution-list").replaceChildren(...solutions);
}

/** @param {string} id */
function titleOf(id) {
  const index = challenges.findIndex((challenge) => challenge.id === id);
  return `${index + 1}. ${challenges[index]?.title}`;
}

/** @param {Pupil} first */
function pupilRow(first) {
  let latest = first;
  const open = button("", () => showPupil(menu.value, latest, pupils, titleOf));
  open.append(nameTag(first.name));
  const fullName = element("bdi", { className: "count" });
  open.title = "Open her code";
  const cells = Array.from({ length: 6 }, () => element("td"));
  const node = element("tr", {}, element("th", { scope: "row" }, open, " ", fullName), ...cells);

  /** @param {Pupil} pupil */
  function update(pupil) {
    latest = pupil;
    const isStranger = !pupil.listed && pupils.some((each) => each.listed);
    fullName.textContent = isStranger ? "not on the list" : pupil.full_name;
    const texts = [
      troubleOf(pupil),
      pupil.typed_at ? ago(pupil.typed_at) : "never",
      passesOf(pupil),
      entryOf(pupil),
      String(pupil.rank ?? ""),
      `${pupil.mark ?? ""}${pupil.similar_to && ` (like ${pupil.similar_to})`}`,
    ];
    for (const [index, text] of texts.entries()) fill(cells[index], text, () => [text]);
    cells[0].className = pupil.needs_help ? "problem" : "muted";
    cells[0].title = pupil.error;
  }
  return { node, update };
}

/** @param {Pupil} pupil */
function troubleOf({ error, stuck_on, failures, sitting_out, has_begun, needs_help }) {
  const sentences = needs_help ? ["⚠"] : [];
  if (error) sentences.push(gistOf(error));
  if (stuck_on) sentences.push(`Failed “${titleOf(stuck_on)}” ${failures}×.`);
  if (sitting_out) sentences.push("Her bot sits out.");
  if (!has_begun) sentences.push("Has not begun.");
  return sentences.join(" ");
}

/**
 * Return the part of a traceback that names the error, with its line.
 * @param {string} error
 */
function gistOf(error) {
  const lines = error.split("\n").filter((line) => /^\S/.test(line));
  const gist = lines.find((line) => /^\w+Error\b/.test(line)) ?? lines.pop();
  const number = [...error.matchAll(/brain\.py", line (\d+)/g)].pop()?.[1];
  return `${number ? `Line ${number}: ` : ""}${gist?.slice(0, 200)}`;
}

/**
 * Write the numbers of her challenges, such as "1–4, 6".
 * @param {Pupil} pupil
 */
function passesOf(pupil) {
  /** @type {number[][]} */
  const runs = [];
  for (const [index, { id }] of challenges.entries()) {
    if (!pupil.challenges.includes(id)) continue;
    const run = runs[runs.length - 1];
    if (run && Math.max(...run) === index) {
      run[1] = index + 1;
    } else {
      runs.push([index + 1]);
    }
  }
  const unchecked = pupil.unchecked.length > 0 ? ` (${pupil.unchecked.length} unchecked)` : "";
  return runs.map((run) => run.join("–")).join(", ") + unchecked;
}

/** @param {Pupil} pupil */
function entryOf({ entered_at, edited_since, extension }) {
  const facts = [entered_at ? ago(entered_at) : "none"];
  if (edited_since) facts.push("edited since");
  if (extension) facts.push(`has until ${inOwnTime(extension)}`);
  return facts.join(", ");
}

/** @param {string} time */
function ago(time) {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / MINUTE_MS);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  return new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}
