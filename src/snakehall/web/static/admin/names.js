// The admin page's form that finds a name, and offers to remove it from every screen.
//
// Names that differ in their capitals are different names. So the host never removes what was
// typed without being told whether anyone has it.
import { byId, inputById, onSubmit, say } from "../common/dom.js";
import { button, removeName, send } from "./api.js";

/** @typedef {{found: boolean, removed: boolean, similar: string[]}} Findings */

export function setUpNameForm() {
  onSubmit("find-name", () => search(inputById("unwanted").value.trim()));
  // An answer about other text would mislead.
  byId("unwanted").oninput = () => show("", []);
}

/** @param {string} typed */
async function search(typed) {
  const response = await send("GET", `/names?like=${encodeURIComponent(typed)}`);
  if (!response) return;
  /** @type {Findings} */
  const findings = await response.json();

  /**
   * @param {string} label
   * @param {string} name
   */
  function removeButton(label, name) {
    return button(label, async () => {
      if (await removeName(name)) await search(typed);
    });
  }
  const names = findings.found ? [typed, ...findings.similar] : findings.similar;
  const buttons = names.map((name) => removeButton(`Remove name “${name}”…`, name));
  if (!findings.found && !findings.removed) {
    buttons.push(removeButton(`Refuse “${typed}” in advance…`, typed));
  }
  show(verdict(typed, findings), buttons);
}

/**
 * @param {string} typed
 * @param {Findings} findings
 */
function verdict(typed, { found, removed, similar }) {
  if (found) return "Choose the name to remove.";
  const fact = removed ? `“${typed}” has been removed.` : `Nobody has the name “${typed}”.`;
  if (similar.length === 0)
    return `${fact} No name like it was found, but replays are not searched.`;
  return `${fact} These names are like it, and are still on show:`;
}

/**
 * @param {string} sentence
 * @param {HTMLElement[]} buttons
 */
function show(sentence, buttons) {
  say("name-verdict", sentence);
  byId("found-names").replaceChildren(...buttons);
  byId("found-names").hidden = buttons.length === 0;
}
