// What a brain prints, and what goes wrong in it.
/** @import {Reply} from "./python.js" */
import { byId, element } from "../common/dom.js";

const MOST_ENTRIES = 200;
const ENDLESS = "It did not finish in time, and was stopped. Is that an endless loop?";

export class CodeConsole {
  #lastProblem = "";
  #mark;

  /** @param {(line: number | null) => void} mark */
  constructor(mark) {
    this.#mark = mark;
  }

  clear() {
    this.#lastProblem = "";
    byId("console").replaceChildren();
    this.#mark(null);
  }

  /** @param {string} text @param {string} className */
  write(text, className = "") {
    const pane = byId("console");
    pane.append(element("span", { className }, text));
    while (pane.children.length > MOST_ENTRIES) pane.firstChild?.remove();
    pane.scrollTop = pane.scrollHeight;
  }

  /** A problem that goes on is told once. @param {Reply} reply */
  report({ printed, problem }) {
    if (printed) this.write(printed);
    if (!problem || problem.text + problem.endless === this.#lastProblem) return;
    this.#lastProblem = problem.text + problem.endless;
    this.write(`${problem.text}${problem.endless ? ENDLESS : ""}\n`, "problem");
    this.#mark(problem.line);
  }
}
