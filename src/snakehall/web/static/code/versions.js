// The dialogs in which a pupil looks at versions of her code, and picks one.
/** @import {Version} from "./brains-api.js" */
import { byId, element, say } from "../common/dom.js";
import { differenceInWords, showMarked } from "./differences.js";

/** @typedef {{title: string, code: string}} Titled */

const choice = /** @type {HTMLDialogElement} */ (byId("choice"));
const history = /** @type {HTMLDialogElement} */ (byId("history"));

/** @param {string} isoTime */
export function timeInWords(isoTime) {
  return new Date(isoTime).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });
}

/**
 * Show this computer's code and the server's. Return whether she chose this computer's.
 * @param {string} here
 * @param {Version} saved
 */
export async function askAboutConflict(here, saved) {
  const answer = await ask(
    "Your code was changed in two places",
    "Which do you want to go on with? The other is kept under Earlier versions.",
    { title: "Typed here", code: here },
    {
      title: saved.version ? `Saved ${timeInWords(saved.saved_at)}` : "Typed in another tab",
      code: saved.code,
    },
    { here: "Use what was typed here", saved: "Use the other" },
  );
  return answer === "here";
}

/**
 * Ask whether code that has no name is hers. The answer is "use", "keep" or "leave".
 * @param {string} code
 * @param {string | null} hers Her own code, if she has written any.
 */
export function askAboutNamelessCode(code, hers) {
  const leave = "No, it is not mine";
  return ask(
    "Is this code yours?",
    "It was written on this computer while nobody was signed in.",
    { title: "Found here", code },
    hers === null ? null : { title: "Your saved code", code: hers },
    hers === null
      ? { use: "Yes, use it", leave }
      : { use: "Yes, use it", keep: "Yes, but keep it as an earlier version", leave },
  );
}

/**
 * Ask whether it was she who passed these challenges with no name.
 * @param {number[]} numbers
 */
export async function askAboutPasses(numbers) {
  const which = numbers.length === 1 ? "challenge" : "challenges";
  const answer = await ask(
    "Was that you?",
    `Somebody passed ${which} ${numbers.join(", ")} on this computer, without signing in.`,
    null,
    null,
    { yes: "Yes, that was me", no: "No, that was not me" },
  );
  return answer === "yes";
}

/**
 * List earlier versions, each with what differs from the code in the editor.
 * @param {Titled[]} versions
 * @param {string} present
 * @param {string} trouble Why some may be missing, or "".
 * @param {(code: string) => void} restore
 */
export function showHistory(versions, present, trouble, restore) {
  const rows = versions.map(({ title, code }) => {
    const words = element("span", { className: "muted" }, differenceInWords(code, present));
    const summary = element("summary", {}, element("b", {}, title), " ", words);
    const pane = element("pre", { tabIndex: 0 });
    const button = element("button", { className: "button small primary" }, "Restore");
    button.onclick = () => {
      history.close();
      restore(code);
    };
    const ontoggle = () => showMarked(pane, code, present);
    return element("details", { ontoggle }, summary, pane, button);
  });
  byId("versions").replaceChildren(...rows);
  say("history-note", trouble || (rows.length === 0 ? "There are none yet." : ""));
  history.showModal();
}

/** Close both dialogs, and take all code out of them. A question gets the answer "". */
export function closeVersions() {
  choice.close("");
  history.close();
  for (const id of ["choice-sides", "choice-answers", "versions"]) byId(id).replaceChildren();
}

/**
 * Show up to two versions, and return the key of the answer that she presses.
 * @param {string} title
 * @param {string} question
 * @param {Titled | null} one
 * @param {Titled | null} other
 * @param {Record<string, string>} answers
 * @returns {Promise<string>}
 */
function ask(title, question, one, other, answers) {
  say("choice-title", title);
  say("choice-question", question);
  const buttons = Object.entries(answers).map(([value, words]) =>
    element("button", { className: "button", onclick: () => choice.close(value) }, words),
  );
  byId("choice-answers").replaceChildren(...buttons);
  byId("choice-sides").replaceChildren();
  choice.returnValue = "";
  choice.showModal();
  // She may be typing, and her next space must not press a button.
  byId("choice-title").focus();
  if (one) showSide(one, other ?? one);
  if (one && other) showSide(other, one);

  return new Promise((answer) => {
    choice.onclose = () => {
      const wasEscaped = !choice.returnValue && byId("choice-answers").hasChildNodes();
      if (wasEscaped) {
        choice.showModal();
      } else {
        answer(choice.returnValue);
      }
    };
  });
}

/**
 * @param {Titled} version
 * @param {Titled} other
 */
function showSide({ title, code }, other) {
  const pane = element("pre", { tabIndex: 0 });
  byId("choice-sides").append(element("section", {}, element("h3", {}, title), pane));
  showMarked(pane, code, other.code);
}
