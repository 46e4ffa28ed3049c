// The page at /inspect: bytes in, an explanation out.
import { byId, element, onSubmit, tableRow } from "./dom.js";
import { address } from "./server.js";

/**
 * @typedef {object} Inspection
 * @property {string | null} sender
 * @property {string} form How the bytes were written: as hex, base64 or text.
 * @property {string} frame The kind of WebSocket frame: text or binary. It is empty on TCP.
 * @property {string[]} ignored What is legal in the message, but has no effect.
 * @property {string[]} notes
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
  // On a phone, the form fills the screen.
  byId("result").scrollIntoView({ block: "nearest" });
}

/** @param {Inspection} inspection */
function explain({ sender, form, frame, messages, parts, error, ignored, notes }) {
  if (typeof error === "string") {
    return [element("p", { className: "problem" }, error)];
  }
  const readAs = frame ? `Read as ${form}, in a ${frame} frame.` : `Read as ${form}.`;
  const remarks = element("p", { className: "muted" }, [readAs, ...notes].join(" "));
  if (error) {
    const title = element("h2", { className: "problem" }, `Not valid: ${error.msg}`);
    return [title, element("p", {}, error.hint), remarks];
  }
  const title = ignored.length
    ? element("h2", { className: "problem" }, "Not all of this has an effect")
    : element("h2", {}, `Valid. From the ${sender}`);
  const decoded = messages.map((message) => JSON.stringify(message)).join("\n");
  const rows = parts.map(({ hex, field }) => tableRow(element("code", {}, hex), field));
  return [
    title,
    ...ignored.map((sentence) => element("p", {}, sentence)),
    remarks,
    element("pre", { className: "wrap" }, decoded || "It gives the game no command."),
    element("table", {}, ...rows),
  ];
}

/** Offer the kind of frame only for a protocol that has frames. */
function offerFrames() {
  const hasFrames = document.querySelector("option[data-has-frames]:checked");
  byId("frame").toggleAttribute("disabled", !hasFrames);
}

onSubmit("form", inspect);
byId("form").addEventListener("change", offerFrames);
byId("form").addEventListener("input", () => {
  byId("result").hidden = true; // it is about what was there before
});
// A browser may put the form's choices back after a reload.
window.addEventListener("pageshow", offerFrames);
