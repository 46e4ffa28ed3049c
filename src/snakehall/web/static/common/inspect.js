// The page at /inspect: bytes in, an explanation out.
import { byId, element, onSubmit, tableRow } from "./dom.js";
import { address } from "./server.js";

/**
 * @typedef {object} Inspection
 * @property {string | null} sender
 * @property {string} form How the bytes were written: as hex, base64 or text.
 * @property {object[]} messages
 * @property {{hex: string, field: string}[]} parts
 * @property {string | {msg: string, hint: string} | null} error A string is about the request, and
 *   an object is about the message that was pasted.
 */

async function inspect() {
  const fields = new FormData(/** @type {HTMLFormElement} */ (byId("form")));
  const body = JSON.stringify(Object.fromEntries(fields));
  const inspection = await fetch(address("/api/inspect"), { method: "POST", body }).then(
    (response) => response.json(),
    () => ({ error: "The server is not answering." }),
  );
  byId("result").replaceChildren(...explain(inspection));
  byId("result").hidden = false;
}

/** @param {Inspection} inspection */
function explain({ sender, form, messages, parts, error }) {
  if (typeof error === "string") {
    return [element("p", { className: "problem" }, error)];
  }
  const readAs = element("p", { className: "muted" }, `Read as ${form}.`);
  if (error) {
    const title = element("h2", { className: "problem" }, `Not valid: ${error.msg}`);
    return [title, readAs, element("p", {}, error.hint)];
  }
  const decoded = messages.map((message) => JSON.stringify(message)).join("\n");
  const rows = parts.map(({ hex, field }) => tableRow(element("code", {}, hex), field));
  return [
    element("h2", {}, `Valid. From the ${sender}`),
    readAs,
    element("pre", { className: "wrap" }, decoded || "It is legal, and has no effect."),
    element("table", {}, ...rows),
  ];
}

onSubmit("form", inspect);
