// Saving files. On plain http, Chrome holds a download back as insecure and tells the page nothing.
import { element } from "./dom.js";

const HELD_BACK =
  "If no file has come, your browser has held it back. Open its list of downloads, and press Keep.";

/**
 * Have the browser save a file.
 * @param {Blob} contents
 * @param {string} fileName
 * @param {string} [otherWay] A sentence on how to get the same with no download.
 */
export function download(contents, fileName, otherWay = "") {
  element("a", { href: URL.createObjectURL(contents), download: fileName }).click();
  explain(otherWay);
}

/** @param {Node | string} otherWay */
function explain(otherWay) {
  if (isSecureContext) return;
  document.getElementById("held-back")?.remove();
  const close = element("button", { className: "button small" }, "OK");
  const words = [HELD_BACK, " ", otherWay, " ", close];
  const note = element("p", { id: "held-back", className: "notice", role: "status" }, ...words);
  close.onclick = () => note.remove();
  // An open dialog lies over everything else.
  (document.querySelector("dialog[open]") ?? document.body).append(note);
}

addEventListener("click", ({ target }) => {
  const link = target instanceof Element ? target.closest("a") : null;
  if (!link?.hasAttribute("download")) return;
  const href = link.dataset.asText;
  explain(href ? element("a", { href }, "Or copy its files from a page.") : "");
});
