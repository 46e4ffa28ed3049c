// The host's view of a class's code: who has saved and when, and the buttons that collect it.
import { button, call, confirmingButton, save, send } from "../admin/api.js";
import { element, fill, nameTag, row } from "../common/dom.js";

const DELETE_QUESTION =
  "Delete the code of every freed name, for good? Collect the code first if you want to keep it.";

/** @typedef {{name: string, saved_at: string, lines: number, freed: boolean}} SavedCode */

/**
 * @param {string} path The room's path under /api.
 * @param {string} room Its name goes on the zip, so that two classes' downloads can be told apart.
 */
export function savedCodeControls(path, room) {
  const title = element("summary");
  const list = element("div", { className: "saved-code" });
  const collect = button("Collect code", () => save(`${path}/brains.zip?handed_in`, `${room}.zip`));
  const collectNewest = button("Collect newest code", () =>
    save(`${path}/brains.zip`, `${room}-newest.zip`),
  );
  const deleteFreed = confirmingButton("Delete freed code…", DELETE_QUESTION, () =>
    send("DELETE", `${path}/brains`),
  );

  async function refresh() {
    const response = await call("GET", `${path}/brains`);
    if (!response.ok) return;
    /** @type {SavedCode[]} */
    const saved = await response.json();
    const freed = saved.filter((code) => code.freed).length;
    const ofFreed = freed > 0 ? `, and ${freed} freed` : "";
    title.textContent = `Names with saved code: ${saved.length - freed}${ofFreed}`;
    collectNewest.disabled = saved.length === 0;
    deleteFreed.hidden = freed === 0;
    fill(list, saved, () => saved.map(savedLine));
  }
  return {
    rows: [element("details", {}, title, list), row(collect, collectNewest, deleteFreed)],
    refresh,
  };
}

/** @param {SavedCode} code */
function savedLine({ name, saved_at, lines, freed }) {
  const when = new Date(saved_at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const facts = [when, lines === 1 ? "1 line" : `${lines} lines`];
  if (freed) facts.push("freed");
  return element(
    "p",
    {},
    nameTag(name),
    " ",
    element("span", { className: "count" }, facts.join(", ")),
  );
}
