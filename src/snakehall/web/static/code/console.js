// What a brain prints, and what goes wrong in it.
/** @import {Reply} from "./python.js" */
import { byId, element } from "../common/dom.js";

const MOST_ENTRIES = 200;
const ENDLESS = "It did not finish in time, and was stopped. Is that an endless loop?";

export class CodeConsole {
  #lastProblem = "";
  #markLine;

  /** @param {(line: number | null) => void} markLine Marks a faulty line in the editor, or none. */
  constructor(markLine) {
    this.#markLine = markLine;
  }

  clear() {
    this.#lastProblem = "";
    byId("console").replaceChildren();
    this.#markLine(null);
  }

  /**
   * @param {string} text
   * @param {string} className
   */
  write(text, className = "") {
    const pane = byId("console");
    pane.append(element("span", { className }, text));
    while (pane.children.length > MOST_ENTRIES) {
      pane.firstChild?.remove();
    }
    pane.scrollTop = pane.scrollHeight;
  }

  /**
   * Show what a call printed, and its problem. A problem that goes on is told only once.
   * @param {Reply} reply
   */
  report({ printed, problem }) {
    if (printed) this.write(printed);
    if (!problem) return;
    const text = problem.endless ? `${problem.text}${ENDLESS}\n` : `${problem.text}\n`;
    if (text === this.#lastProblem) return;
    this.#lastProblem = text;
    this.write(text, "problem");
    this.#markLine(problem.line);
  }
}
