// Giving a contest its class list, and the slips that tell each pupil her name and her secret.
/** @import {Room} from "../common/types.js" */
import { byId, element, inputById, nameTag, say, tableRow } from "../common/dom.js";
import { download } from "../common/downloads.js";
import { call } from "./api.js";
import { askingWhereNeeded } from "./questions.js";

const NO_ANSWER = "The server did not answer, so that may not have been done.";
const RENEW_QUESTION =
  "Give a new secret to everyone on the list who has not begun? Their old slips stop working.";
const TAKE_THE_CLASS_FIRST =
  " If they are in another contest already, take its class first, so that they keep their secrets.";
const LOSE_SLIPS = "The secrets are shown only once. Close without printing or saving the slips?";

/** @typedef {{name: string, full_name: string, id: string, email: string, new: boolean, secret?: string}} Row */

const dialog = /** @type {HTMLDialogElement} */ (byId("class-list"));
/** @type {Room} */
let room;
/**
 * What was previewed, which is what is used.
 * @type {{list?: string, same_as?: string, answers: Record<string, string>}}
 */
let body = { answers: {} };
/** @type {Row[]} */
let slips = [];
let hasKeptSlips = true;

/**
 * @param {Room} contest
 * @param {string[]} otherContests
 */
export function openClassList(contest, otherContests) {
  room = contest;
  const options = otherContests.map((name) => new Option(name));
  inputById("same-as").replaceChildren(new Option("Choose…", ""), ...options);
  byId("same-as-choice").hidden = otherContests.length === 0;
  byId("list-choosing").hidden = false;
  byId("list-found").hidden = true;
  say("list-problem", "");
  dialog.showModal();
}

/**
 * @param {string} method
 * @param {string} path Under the room's class.
 * @param {object} fields
 * @returns {Promise<{class: Row[], missing?: string[]} | null>}
 */
async function request(method, path, fields) {
  const address = `/rooms/${room.name}/class${path}`;
  say("list-problem", "");
  try {
    const response = await askingWhereNeeded(body.answers, () => call(method, address, fields));
    const answer = await response?.json();
    if (response?.ok) return answer;
    say("list-problem", answer?.error ?? "");
  } catch {
    say("list-problem", NO_ANSWER);
  }
  return null;
}

/** @param {{list: string} | {same_as: string}} source */
async function preview(source) {
  body = { ...source, answers: {} };
  byId("list-found").hidden = true;
  const found = await request("PUT", "", { ...body, preview: true });
  if (!found) return;
  const newcomers = found.class.filter((row) => row.new).length;
  const missing = found.missing?.length
    ? ` These are no longer listed, but stay until you forget them: ${found.missing.join(", ")}.`
    : "";
  const summary = `Found: ${found.class.length}. New: ${newcomers}. Nothing has changed yet.`;
  const mayBeKnown = newcomers === found.class.length && !byId("same-as-choice").hidden;
  showRows(found.class, summary + missing + (mayBeKnown ? TAKE_THE_CLASS_FIRST : ""), {
    isPreview: true,
  });
}

/** @param {{class: Row[]} | null} answer */
function showSlips(answer) {
  if (!answer) return;
  slips = answer.class.filter((row) => row.secret);
  hasKeptSlips = slips.length === 0;
  const summary = hasKeptSlips
    ? "Done. Nobody needs a new slip."
    : `Done. New slips: ${slips.length}. Print or save them now, since the secrets are shown only once.`;
  byId("list-choosing").hidden = true;
  showRows(answer.class, summary, { isPreview: false });
}

/**
 * @param {Row[]} rows
 * @param {string} summary
 * @param {{isPreview: boolean}} stage
 */
function showRows(rows, summary, { isPreview }) {
  const lines = rows.map((row) => {
    const state = row.secret ?? (row.new ? "new" : "");
    return tableRow(nameTag(row.full_name), nameTag(row.name), row.email || row.id, state);
  });
  byId("list-rows").replaceChildren(...lines);
  say("list-summary", summary);
  byId("use-list").hidden = !isPreview;
  for (const id of ["print-slips", "save-slips"]) byId(id).hidden = isPreview || slips.length === 0;
  byId("list-found").hidden = false;
  byId("list-summary").scrollIntoView({ block: "nearest" });
}

function addressForPupils() {
  return room.play_url.replace(/\/play\/[^/]+$/, `/code?room=${room.name}`);
}

function printSlips() {
  const cards = slips.map(({ full_name, name, secret }) =>
    element(
      "section",
      {},
      element("h2", {}, nameTag(full_name)),
      element("p", {}, `Go to ${addressForPupils()} and press Sign in.`),
      element("p", {}, "Name: ", element("b", {}, nameTag(name))),
      element("p", {}, "Secret: ", element("b", {}, secret ?? "")),
    ),
  );
  byId("slips").replaceChildren(...cards);
  hasKeptSlips = true;
  print();
}

function saveSlips() {
  const link = addressForPupils();
  const rows = slips.map((row) => [row.full_name, row.email, row.name, row.secret ?? "", link]);
  const lines = [["full_name", "email", "name", "secret", "address"], ...rows];
  const text = lines.map((cells) => `${cells.map(asCell).join(",")}\r\n`).join("");
  // Excel reads UTF-8 only after a BOM.
  download(new Blob(["\ufeff", text], { type: "text/csv" }), `${room.name}-slips.csv`);
  hasKeptSlips = true;
}

/**
 * Quote a text, and keep a spreadsheet from running it as a formula.
 * @param {string} text
 */
function asCell(text) {
  return `"${text.replace(/^\s*[=+\-@＝＋－＠]/, "'$&").replaceAll('"', '""')}"`;
}

/** Unlike `file.text()`, a FileReader also reads Excel's "Unicode text". */
function openFile() {
  const input = inputById("list-file");
  const reader = new FileReader();
  reader.onload = () => preview({ list: String(reader.result) });
  if (input.files?.[0]) reader.readAsText(input.files[0]);
  input.value = "";
}

/** @param {Event} event */
function askBeforeLosingSlips(event) {
  if (!hasKeptSlips && !confirm(LOSE_SLIPS)) event.preventDefault();
}

byId("list-file").onchange = openFile;
byId("preview-list").onclick = () => preview({ list: inputById("list-text").value });
byId("same-as").onchange = () => preview({ same_as: inputById("same-as").value });
byId("use-list").onclick = async () => {
  byId("use-list").hidden = true; // a second press would show no secrets
  showSlips(await request("PUT", "", body));
};
byId("renew-slips").onclick = async () => {
  if (confirm(RENEW_QUESTION)) showSlips(await request("POST", "/secrets", {}));
};
byId("print-slips").onclick = printSlips;
byId("save-slips").onclick = saveSlips;
dialog.addEventListener("submit", askBeforeLosingSlips);
dialog.addEventListener("cancel", askBeforeLosingSlips);
dialog.onclose = () => {
  slips = [];
  hasKeptSlips = true;
  for (const id of ["slips", "list-rows"]) byId(id).replaceChildren();
};
