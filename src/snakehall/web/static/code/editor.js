// The editor. What is typed is kept in localStorage at once, and every tab shows the same code.
import { byId, download, inputById, say } from "../common/dom.js";

const CODE_KEY = "snakehall.code";
const EARLIER_KEY = "snakehall.code.earlier";
const MOST_EARLIER = 10;
const MOST_KILOBYTES = 200;
const SCROLL_MARGIN_PX = 40;
// CodeMirror passes on the origin of each change. One with this origin is already kept.
const FROM_ANOTHER_TAB = "another tab";
// A NUL, or the character that stands for bytes which could not be decoded.
const NOT_TEXT = /[\0\ufffd]/;

export class CodeEditor {
  #codeMirror;
  #examples = /** @type {HTMLSelectElement} */ (byId("examples"));
  /** Whether the last edit reached localStorage. If not, what is there is older than this code. */
  #lastEditKept = true;
  /**
   * CodeMirror's handle of the line that is marked as faulty.
   * @type {unknown}
   */
  #markedLine = null;

  /** @param {{onChange: () => void, onRun: () => void}} handlers */
  constructor({ onChange, onRun }) {
    // The menu's first option is its title.
    const firstExample = this.#examples.options[1].value;
    this.#codeMirror = /** @type {any} */ (globalThis).CodeMirror(byId("editor"), {
      value: localStorage.getItem(CODE_KEY) ?? firstExample,
      mode: "python",
      indentUnit: 4,
      lineNumbers: true,
      screenReaderLabel: "Your brain's code",
      extraKeys: {
        Tab: "indentMore",
        "Shift-Tab": "indentLess",
        Esc: () => byId("run").focus(),
        "Ctrl-Enter": onRun,
        "Cmd-Enter": onRun,
      },
    });

    /** @type {(editor: unknown, change: {origin: string}) => void} */
    const changed = (_editor, { origin }) => {
      if (origin !== FROM_ANOTHER_TAB) this.#lastEditKept = keep(CODE_KEY, this.code);
      this.markLine(null);
      onChange();
    };
    this.#codeMirror.on("change", changed);
    for (const event of ["storage", "focus", "pageshow"]) {
      addEventListener(event, () => this.#catchUp());
    }
    this.#examples.onchange = () => {
      this.#replace(this.#examples.value);
      this.#examples.value = "";
    };
    byId("download").onclick = () => {
      download(new Blob([this.code], { type: "text/x-python" }), "brain.py");
    };
    byId("open").onclick = () => byId("file").click();
    byId("file").onchange = () => this.#open(inputById("file"));
    listEarlierCode();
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

  /** Show what has been typed in another tab. */
  #catchUp() {
    const kept = localStorage.getItem(CODE_KEY);
    if (this.#lastEditKept && kept !== null && kept !== this.code) {
      this.#setCode(kept, FROM_ANOTHER_TAB);
    }
    listEarlierCode();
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
      this.#replace(code);
    }
  }

  /**
   * Replace all the code. What was there goes into the menu, so it can be had back after a reload.
   * @param {string} code
   */
  #replace(code) {
    const isInMenu = [...this.#examples.options].some((option) => option.value === this.code);
    if (!isInMenu) keepAsEarlierCode(this.code);
    this.#setCode(code, "replace");
  }

  /**
   * Set the code as an edit, which can be undone.
   * @param {string} code
   * @param {string} origin
   */
  #setCode(code, origin) {
    const start = { line: 0, ch: 0 };
    const end = { line: this.#codeMirror.lineCount() };
    this.#codeMirror.replaceRange(code, start, end, origin);
  }
}

/**
 * Return the code that has been replaced, the newest first.
 * @returns {{at: string, code: string}[]}
 */
function earlierCode() {
  return JSON.parse(localStorage.getItem(EARLIER_KEY) ?? "[]");
}

/** @param {string} code */
function keepAsEarlierCode(code) {
  const at = new Date().toLocaleString([], { dateStyle: "short", timeStyle: "short" });
  const versions = [{ at, code }, ...earlierCode()];
  keep(EARLIER_KEY, JSON.stringify(versions.slice(0, MOST_EARLIER)));
  listEarlierCode();
}

function listEarlierCode() {
  const options = earlierCode().map(({ at, code }) => new Option(`From ${at}`, code));
  byId("earlier").replaceChildren(...options);
  byId("earlier").hidden = options.length === 0;
}

/**
 * Put a value in localStorage, and return whether there was room. If not, warn the author.
 * @param {string} key
 * @param {string} value
 */
function keep(key, value) {
  try {
    localStorage.setItem(key, value);
    return true;
  } catch {
    say("trouble", "This browser has no room to keep your code. Download it.");
    return false;
  }
}
