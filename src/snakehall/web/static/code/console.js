// What a brain prints, and what goes wrong in it.
/** @import {CodeEditor} from "./editor.js" */
/** @import {Problem, Reply} from "./python.js" */
import { byId, element } from "../common/dom.js";

const MOST_ENTRIES = 200;
const ENDLESS = "It did not finish in time, and was stopped. Is that an endless loop?";

export class CodeConsole {
  #lastProblem = "";
  #editor;
  #onProblem;

  /**
   * @param {CodeEditor} editor
   * @param {(problem: string) => void} onProblem Is told of each, and of "" when a run starts.
   */
  constructor(editor, onProblem) {
    this.#onProblem = onProblem;
    this.#editor = editor;
  }

  clear() {
    this.forgetProblem();
    byId("console").replaceChildren();
    this.#editor.markLine(null);
    this.#onProblem("");
  }

  /** Have the next problem told, even if it is the same as the last. */
  forgetProblem() {
    this.#lastProblem = "";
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
   * @param {Pick<Reply, "printed" | "problem">} reply
   * @param {string} code The code that ran. If it has been edited since, its lines may have moved.
   */
  report({ printed, problem }, code) {
    if (printed) this.write(printed);
    if (!problem) return;
    const text = problemWords(problem);
    if (text === this.#lastProblem) return;
    this.#lastProblem = text;
    this.write(`${text}\n`, "problem");
    this.#onProblem(text);
    if (code === this.#editor.code) this.#editor.markLine(problem.line);
  }
}

/** @param {Problem} problem */
export function problemWords({ text, endless }) {
  return endless ? `${text}${ENDLESS}` : text;
}
