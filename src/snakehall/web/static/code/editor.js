// The editor, with its examples and its files. keeping.js keeps what is typed in it.
import { byId, element, inputById } from "../common/dom.js";
import { download } from "../common/downloads.js";
import { followIndenting } from "./indenting.js";
import { mendPasted, ODD_CHARACTERS } from "./pasting.js";

const MOST_KILOBYTES = 200;
const SCROLL_MARGIN_PX = 40;
// CodeMirror passes on the origin of each change. One with this origin is already kept.
const SHOWN = "shown";
// A NUL, or the character that stands for bytes which could not be decoded.
const NOT_TEXT = /[\0\ufffd]/;

const OR_COPY = "Or select all your code in the editor, and copy it.";

export class CodeEditor {
  #codeMirror;
  #examples = /** @type {HTMLSelectElement} */ (byId("examples"));
  /**
   * CodeMirror's handle of the line that is marked as faulty.
   * @type {unknown}
   */
  #markedLine = null;

  #onReplace;

  /**
   * @param {object} handlers
   * @param {() => void} handlers.onChange Is told of every change to the code.
   * @param {() => void} handlers.onEdit Is told of those that were typed here.
   * @param {(code: string) => void} handlers.onReplace Is given an example or a file to put in.
   * @param {() => void} handlers.onRun
   * @param {() => void} handlers.onEscape Moves the focus on, since Tab indents.
   */
  constructor({ onChange, onEdit, onReplace, onRun, onEscape }) {
    this.#onReplace = onReplace;
    // The menu's first option is its title.
    this.firstExample = this.#examples.options[1].value;
    this.#codeMirror = /** @type {any} */ (globalThis).CodeMirror(byId("editor"), {
      mode: "python",
      indentUnit: 4,
      lineNumbers: true,
      screenReaderLabel: "Your code. Press Escape to leave it.",
      specialChars: ODD_CHARACTERS,
      specialCharPlaceholder: oddCharacter,
      extraKeys: {
        Tab: "indentMore",
        "Shift-Tab": "indentLess",
        Esc: onEscape,
        "Ctrl-Enter": onRun,
        "Cmd-Enter": onRun,
      },
    });
    followIndenting(this.#codeMirror);
    this.#codeMirror.on("beforeChange", mendIfPasted);

    /** @type {(editor: unknown, change: {origin: string}) => void} */
    const changed = (_editor, { origin }) => {
      if (origin !== SHOWN) onEdit();
      this.markLine(null);
      onChange();
    };
    this.#codeMirror.on("change", changed);
    this.#examples.onchange = () => {
      onReplace(this.#examples.value);
      this.#examples.value = "";
    };
    byId("download").onclick = () => {
      download(new Blob([this.code], { type: "text/x-python" }), "brain.py", OR_COPY);
    };
    byId("open").onclick = () => byId("file").click();
    byId("file").onchange = () => this.#open(inputById("file"));
  }

  /** @returns {string} */
  get code() {
    return this.#codeMirror.getValue();
  }

  /**
   * Mark one line as faulty, or none.
   * @param {number | null} line It counts from 1, as Python does.
   */
  markLine(line) {
    if (this.#markedLine) {
      this.#codeMirror.removeLineClass(this.#markedLine, "background", "faulty");
      this.#markedLine = null;
    }
    if (!line) return;
    const index = line - 1;
    this.#markedLine = this.#codeMirror.addLineClass(index, "background", "faulty");
    if (this.#markedLine && !this.#codeMirror.hasFocus()) {
      this.#codeMirror.scrollIntoView({ line: index }, SCROLL_MARGIN_PX);
    }
  }

  /** Whether typing is refused, because the code has not come yet. */
  get isLocked() {
    return Boolean(this.#codeMirror.getOption("readOnly"));
  }

  /** @param {string} code */
  isExample(code) {
    return [...this.#examples.options].some((option) => option.value === code);
  }

  /**
   * Show code that is already kept, as a change that can be undone.
   * @param {string} code
   */
  show(code) {
    if (code === this.code) return;
    const start = { line: 0, ch: 0 };
    const end = { line: this.#codeMirror.lineCount() };
    this.#codeMirror.replaceRange(code, start, end, SHOWN);
  }

  /**
   * Show another person's code. Undo cannot bring back what was there.
   * @param {string} code
   */
  start(code, { locked = false } = {}) {
    this.show(code);
    this.#codeMirror.clearHistory();
    this.#codeMirror.setCursor(0, 0, { scroll: false }); // or a phone's whole page would move
    this.#codeMirror.scrollTo(0, 0);
    this.#codeMirror.setOption("readOnly", locked);
  }

  /** @param {HTMLInputElement} input */
  async #open(input) {
    const [file] = input.files ?? [];
    const fits = file.size <= MOST_KILOBYTES * 1000;
    const code = fits ? await file.text() : "";
    // Otherwise, choosing the same file again would be no change.
    input.value = "";
    if (!fits) {
      alert(`${file.name} is over ${MOST_KILOBYTES} KB, too big for a brain.`);
    } else if (NOT_TEXT.test(code)) {
      alert(`${file.name} is not UTF-8 text. Save it as UTF-8.`);
    } else {
      // The editor ends every line with a line feed alone, and the saved code must be the same.
      this.#onReplace(code.replace(/\r\n?/g, "\n"));
    }
  }
}

/**
 * @param {any} codeMirror
 * @param {any} change
 */
function mendIfPasted(codeMirror, change) {
  if (change.origin !== "paste") return;
  const spaces = " ".repeat(codeMirror.getOption("indentUnit"));
  const indent = codeMirror.getOption("indentWithTabs") ? "\t" : spaces;
  change.update(change.from, change.to, mendPasted(change.text.join("\n"), indent).split("\n"));
}

/** @param {string} character */
function oddCharacter(character) {
  const number = character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
  const title = `This is U+${number}. Outside a string or a comment, delete it and type it again.`;
  const shown = /\p{P}/u.test(character) ? character : "•";
  return element("span", { className: "odd-character", title }, shown);
}
