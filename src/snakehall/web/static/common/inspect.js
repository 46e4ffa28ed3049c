// /inspect: bytes in, an explanation out.
import { byId, element, tableRow } from "./dom.js";
import { address } from "./server.js";

/** @typedef {{sender: string | null, form: string, messages: object[], parts: {hex: string, field: string}[], error: string | {msg: string, hint: string} | null}} Inspection */

const form = /** @type {HTMLFormElement} */ (byId("form"));

/** @param {Inspection} inspection */
function explain({ sender, form, messages, parts, error }) {
  if (typeof error === "string") return [element("p", { className: "problem" }, error)];
  const readAs = element("p", { className: "muted" }, `Read as ${form}.`);
  if (error)
    return [
      element("h2", { className: "problem" }, `Not valid: ${error.msg}`),
      readAs,
      element("p", {}, error.hint),
    ];
  const lines = messages.map((message) => JSON.stringify(message)).join("\n");
  return [
    element("h2", {}, `Valid. From the ${sender}`),
    readAs,
    element("pre", { className: "wrap" }, lines || "It is legal, and has no effect."),
    element(
      "table",
      {},
      ...parts.map(({ hex, field }) => tableRow(element("code", {}, hex), field)),
    ),
  ];
}

form.onsubmit = async (event) => {
  event.preventDefault();
  const body = JSON.stringify(Object.fromEntries(new FormData(form)));
  const inspection = await fetch(address("/api/inspect"), { method: "POST", body }).then(
    (response) => response.json(),
    () => ({ error: "The server is not answering." }),
  );
  byId("result").replaceChildren(...explain(inspection));
  byId("result").hidden = false;
};
