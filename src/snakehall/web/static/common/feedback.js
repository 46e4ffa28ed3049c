// Showing a page of feedback, so that nothing in it can act as whoever is looking at it.
import { element } from "./dom.js";
import { address } from "./server.js";

/** @param {string} html */
export function showFeedback(html) {
  const frame = element("iframe", { title: "Feedback", src: address("/viewer") });
  frame.sandbox.add("allow-scripts");
  frame.addEventListener("load", () => frame.contentWindow?.postMessage(html, "*"), { once: true });
  const close = element("button", { className: "button small" }, "Close");
  const form = element("form", { method: "dialog" }, close);
  const dialog = element("dialog", { className: "feedback", ariaLabel: "Feedback" }, form, frame);
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
}

export function closeFeedback() {
  document.querySelector("dialog.feedback")?.remove();
}
