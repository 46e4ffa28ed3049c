// One pupil's work: her code, any that is nearly the same, her page, and the teacher's comment.
/** @import {Pupil} from "./class.js" */
import { byId, element, inputById, nameTag, onSubmit, say } from "../common/dom.js";
import { showFeedback } from "../common/feedback.js";
import { send } from "./api.js";

const dialog = /** @type {HTMLDialogElement} */ (byId("work"));
/** The room's path under /api, and the name of the pupil who is shown. */
let shown = { path: "", name: "", comment: "" };

/**
 * @param {string} room
 * @param {Pupil} pupil
 * @param {Pupil[]} classmates
 * @param {(challenge: string) => string} titleOf
 */
export async function showPupil(room, pupil, classmates, titleOf) {
  const { name } = pupil;
  const path = `/rooms/${room}`;
  const response = await send("GET", `${path}/class/code?${new URLSearchParams({ name })}`);
  if (!response) return;
  const work = await response.json();
  shown = { path, name, comment: work.comment };

  const parts = [codePart("Her code now", work.code ?? "She has saved nothing.", true)];
  if (pupil.similar_to) parts.unshift(sideBySide(work, pupil.similar_to));
  if (work.error) parts.unshift(element("pre", { className: "problem wrap" }, work.error));
  if (work.entry !== null) {
    const entry = codePart("Her entry, which is what is marked", work.entry, pupil.mark !== null);
    parts.splice(pupil.mark === null ? parts.length : 0, 0, entry);
  }
  for (const [id, code] of Object.entries(work.challenges)) {
    parts.push(codePart(`What passed “${titleOf(id)}”`, code));
  }
  byId("work-parts").replaceChildren(...parts);
  byId("work-title").replaceChildren(nameTag(name));
  say("work-who", [pupil.full_name, pupil.email, pupil.id].filter(Boolean).join(" · "));
  inputById("comment").value = work.comment;
  say("comment-state", "");

  const rows = classmates.filter((each) => each.listed && each.name !== name);
  const options = rows.map((each) => new Option(`${each.full_name} (${each.name})`, each.name));
  byId("link-to").replaceChildren(new Option("Choose…", ""), ...options);
  byId("linking").hidden = rows.length === 0;
  say(
    "link-reason",
    pupil.listed ? "If that is the wrong row, she is" : "She is not on the list. She is",
  );
  onSubmit("linking", () =>
    link(rows[/** @type {HTMLSelectElement} */ (byId("link-to")).selectedIndex - 1]),
  );
  dialog.showModal();
}

/**
 * @param {string} title
 * @param {string} code
 * @returns {HTMLElement}
 */
export function codePart(title, code, open = false) {
  const lines = code.trimEnd().split("\n");
  const numbered = lines.map((line) => element("span", {}, `${line}\n`));
  const listing = element("pre", { className: "listing", tabIndex: 0 }, ...numbered);
  return element("details", { open }, element("summary", {}, title), listing);
}

/**
 * @param {{handed_in: string, similar_code: string}} work
 * @param {string} similarTo
 */
function sideBySide({ handed_in, similar_code }, similarTo) {
  const hers = codePart("What she handed in", handed_in, true);
  const other = codePart(`It is nearly the same as ${similarTo}`, similar_code, true);
  return element("div", { className: "side-by-side" }, hers, other);
}

/** @param {Pupil} row */
function link(row) {
  const warning = row.has_begun
    ? `Someone has already worked as ${row.name}, and would be off the list and the gradebook.`
    : `The slip for ${row.name} stops working.`;
  if (!confirm(`Is ${shown.name} really ${row.full_name}? ${warning}`)) return;
  dialog.close();
  send("POST", `${shown.path}/class/link`, { name: shown.name, to: row.name });
}

async function saveComment() {
  const { path, name } = shown;
  const comment = inputById("comment").value;
  const isSaved = Boolean(await send("POST", `${path}/marking/comment`, { name, comment }));
  if (isSaved && shown.name === name) shown.comment = comment;
  say("comment-state", isSaved ? "Saved. She sees it when you press Hand back." : "Not saved.");
}

async function showHerPage() {
  const { path, name } = shown;
  await saveComment();
  const response = await send("GET", `${path}/marking/page?${new URLSearchParams({ name })}`);
  if (response) {
    showFeedback(await response.text());
  } else {
    say("comment-state", "She has not been marked yet.");
  }
}

onSubmit("commenting", saveComment);
byId("her-page").onclick = showHerPage;
dialog.onclose = () => inputById("comment").value !== shown.comment && saveComment();
