// The editor: what is typed is kept at once, and every tab shows the same code.
import { byId, element, inputById, say } from "../common/dom.js";

const CODE = "snakehall.code";
const EARLIER = "snakehall.code.earlier";
const MOST_EARLIER = 10;
const MOST_BYTES = 200_000;

export class CodeEditor {
  #mirror;
  #kept = true;
  #examples = /** @type {HTMLSelectElement} */ (byId("examples"));
  /** @type {unknown} */
  #marked = null;

  /** @param {() => void} changed @param {() => void} run */
  constructor(changed, run) {
    this.#mirror = /** @type {any} */ (globalThis).CodeMirror(byId("editor"), {
      value: localStorage.getItem(CODE) ?? this.#examples.options[1].value,
      mode: "python",
      indentUnit: 4,
      lineNumbers: true,
      screenReaderLabel: "Your brain's code",
      extraKeys: {
        Tab: "indentMore",
        "Shift-Tab": "indentLess",
        Esc: () => byId("run").focus(),
        "Ctrl-Enter": run,
        "Cmd-Enter": run,
      },
    });
    this.#mirror.on(
      "change",
      (/** @type {unknown} */ _, /** @type {{origin: string}} */ { origin }) => {
        if (origin !== "another tab") this.#kept = keep(CODE, this.code);
        this.mark(null);
        changed();
      },
    );
    for (const event of ["storage", "focus", "pageshow"])
      addEventListener(event, () => this.#catchUp());
    this.#examples.onchange = () => {
      this.#replace(this.#examples.value);
      this.#examples.value = "";
    };
    byId("download").onclick = () => {
      const href = URL.createObjectURL(new Blob([this.code], { type: "text/x-python" }));
      element("a", { href, download: "brain.py" }).click();
    };
    byId("open").onclick = () => byId("file").click();
    byId("file").onchange = () => this.#open(inputById("file"));
    this.#listEarlier();
  }

  /** @returns {string} */
  get code() {
    return this.#mirror.getValue();
  }

  /** @param {number | null} line */
  mark(line) {
    if (this.#marked) this.#mirror.removeLineClass(this.#marked, "background", "faulty");
    this.#marked = line && this.#mirror.addLineClass(line - 1, "background", "faulty");
    if (this.#marked && !this.#mirror.hasFocus())
      this.#mirror.scrollIntoView({ line: (line ?? 1) - 1 }, 40);
  }

  #catchUp() {
    const kept = localStorage.getItem(CODE);
    if (kept !== null && kept !== this.code && this.#kept) this.#set(kept, "another tab");
    this.#listEarlier();
  }

  /** @param {HTMLInputElement} input */
  async #open(input) {
    const [file] = input.files ?? [];
    const code = file.size <= MOST_BYTES ? await file.text() : null;
    input.value = "";
    if (code === null) alert(`${file.name} is over ${MOST_BYTES / 1000} KB, too big for a brain.`);
    else if (/[\0\ufffd]/.test(code)) alert(`${file.name} is not UTF-8 text. Save it as UTF-8.`);
    else this.#replace(code);
  }

  /** What was there can be had back, after a reload too. @param {string} code */
  #replace(code) {
    if (![...this.#examples.options].some(({ value }) => value === this.code)) {
      const at = new Date().toLocaleString([], { dateStyle: "short", timeStyle: "short" });
      keep(EARLIER, JSON.stringify([{ at, code: this.code }, ...earlier()].slice(0, MOST_EARLIER)));
      this.#listEarlier();
    }
    this.#set(code, "replace");
  }

  /** As an edit, which can be undone. @param {string} code @param {string} origin */
  #set(code, origin) {
    this.#mirror.replaceRange(code, { line: 0, ch: 0 }, { line: this.#mirror.lineCount() }, origin);
  }

  #listEarlier() {
    byId("earlier").replaceChildren(
      ...earlier().map(({ at, code }) => new Option(`From ${at}`, code)),
    );
    byId("earlier").hidden = !earlier().length;
  }
}

/** @returns {{at: string, code: string}[]} */
function earlier() {
  return JSON.parse(localStorage.getItem(EARLIER) ?? "[]");
}

/** @param {string} key @param {string} value */
function keep(key, value) {
  try {
    localStorage.setItem(key, value);
    return true;
  } catch {
    say("trouble", "This browser has no room to keep your code. Download it.");
    return false;
  }
}
