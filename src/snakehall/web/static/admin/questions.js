// A request that the server may answer with a question, which only the host can settle.
import { byId, element, say } from "../common/dom.js";

/** @typedef {{key: string, text: string, choices: string[]}} Question */

/**
 * Make a request, again and again with her answers. Return its response, or null if she gives up.
 * @param {Record<string, string>} answers It is added to.
 * @param {() => Promise<Response>} request
 */
export async function askingWhereNeeded(answers, request) {
  while (true) {
    const response = await request();
    const question = response.status === 409 ? (await response.clone().json()).question : null;
    if (!question) return response;
    const choice = await ask(question);
    if (!choice) return null;
    answers[question.key] = choice;
  }
}

/**
 * @param {Question} question
 * @returns {Promise<string>}
 */
function ask({ text, choices }) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("question"));
  const className = "button small wrap";
  say("question-text", text);
  const buttons = choices.map((value) => element("button", { className, value }, value));
  byId("question-choices").replaceChildren(...buttons);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue);
  });
}
