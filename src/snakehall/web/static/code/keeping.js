// Joins the editor to where its code is kept: a saver while a pupil is signed in, and else the browser.
/** @import {Pupil} from "../common/signed-in.js" */
/** @import {CodeEditor} from "./editor.js" */
import { byId, say } from "../common/dom.js";
import { hasLapsed } from "../common/signed-in.js";
import { hasOpened, openCode } from "./brains-api.js";
import { earlierCode, NamelessCode } from "./nameless.js";
import { Saver } from "./saver.js";
import {
  askAboutConflict,
  askAboutNamelessCode,
  closeVersions,
  showHistory,
  timeInWords,
} from "./versions.js";

const CANNOT_KEEP = "This browser cannot keep your code, so download it before you close the page.";
const LAPSED =
  "You were signed out, because this tab was closed or away. Your code is safe: press Sign in.";

export class CodeKeeper {
  /** @type {Saver | null} */
  saver = null;
  #lastSave = Promise.resolve();
  #nameless;
  #editor;
  #changed;

  /**
   * @param {CodeEditor} editor
   * @param {() => void} changed Is told whenever the saver has changed.
   */
  constructor(editor, changed) {
    this.#editor = editor;
    this.#changed = changed;
    this.#nameless = new NamelessCode((code) => editor.isExample(code));
    byId("show-history").onclick = () => this.#showHistory();
    addEventListener("storage", () => this.#showOtherTabsCode());
    for (const event of ["focus", "pageshow"]) addEventListener(event, () => this.catchUp());
    document.addEventListener("visibilitychange", () => {
      if (document.hidden) {
        this.saver?.sync();
      } else {
        this.catchUp();
      }
    });
    addEventListener("beforeunload", (event) => {
      if (this.atRisk) event.preventDefault();
    });
    this.#showNameless();
  }

  /** Whether closing the page would lose work. */
  get atRisk() {
    return this.saver ? this.saver.atRisk : !this.#nameless.isKept;
  }

  /** Whether her name and secret have stopped working. */
  get isLocked() {
    return this.saver?.state === "locked";
  }

  /** Keep what has just been typed. */
  noteEdit() {
    (this.saver ?? this.#nameless).edit(this.#editor.code);
    this.#report();
  }

  /**
   * Replace all the code. What was there becomes an earlier version.
   * @param {string} code
   */
  replace(code) {
    if (code === this.#editor.code || this.#editor.isLocked) return;
    this.#editor.show(code);
    (this.saver ?? this.#nameless).replace(code);
    this.#report();
  }

  /**
   * Show a pupil's code for her contest, and save it from now on.
   * @param {Pupil} pupil
   * @returns {Promise<void>} It is kept once she can type.
   */
  open(pupil) {
    this.#closeSaver();
    this.#editor.start("", { locked: true });
    return new Promise((ready) => {
      const page = {
        show: (/** @type {string} */ code) => {
          this.#show(code);
          ready();
        },
        changed: () => {
          this.#report();
          this.#changed();
        },
        prefersHers: askAboutConflict,
      };
      this.saver = new Saver(pupil, this.#editor.firstExample, page, this.#lastSave);
      this.#report();
      this.saver.sync();
    });
  }

  /** Ask a pupil who has just signed in whether the code with no name is hers. */
  async offerNamelessCode() {
    const { saver } = this;
    await saver?.sync(); // a draft of hers may have a question to ask first
    const { code } = this.#nameless;
    if (!saver || saver !== this.saver || code === null || this.#editor.isExample(code)) return;
    const hers = this.#editor.code;
    const hasWritten = !this.#editor.isExample(hers);
    const answer =
      code === hers ? "use" : await askAboutNamelessCode(code, hasWritten ? hers : null);
    if (answer === "use") {
      saver.replace(code);
      this.#editor.show(code);
    } else if (answer === "keep") {
      saver.replace(hers, [code]);
    } else {
      return;
    }
    // Another tab may have changed it while she was asked, and then it is not hers to take away.
    if (this.#nameless.code === code) this.#nameless.claim();
  }

  /** Take the pupil's code off the page. */
  close() {
    this.#closeSaver();
    this.#nameless.endVisit();
    this.#showNameless();
  }

  /** Show what has been written elsewhere. */
  catchUp() {
    this.saver?.catchUp();
    this.#showOtherTabsCode();
  }

  #closeSaver() {
    const { saver } = this;
    this.saver = null;
    if (saver) this.#lastSave = saver.close();
    closeVersions();
  }

  /** @param {string} code */
  #show(code) {
    if (this.#editor.isLocked) {
      this.#editor.start(code);
    } else {
      this.#editor.show(code);
    }
  }

  #showNameless() {
    this.#editor.start(this.#nameless.code ?? this.#editor.firstExample);
    this.#report();
  }

  #showOtherTabsCode() {
    if (this.saver || this.atRisk) return;
    const { code } = this.#nameless;
    if (code !== null) {
      this.#editor.show(code);
    } else if (!this.#editor.isExample(this.#editor.code)) {
      // Its owner has signed in at another tab, and taken it.
      this.#showNameless();
    }
  }

  async #showHistory() {
    const { saver } = this;
    await saver?.sync();
    const answer = saver && (await openCode(saver.pupil));
    if (saver !== this.saver) return;

    const saved = (answer?.earlier ?? []).map(({ saved_at, code }) => ({
      title: timeInWords(saved_at),
      code,
    }));
    const inBrowser = earlierCode().map(({ at, code }) => ({
      title: `${at}, in this browser`,
      code,
    }));
    const { code } = this.#nameless;
    if (saver && code !== null) inBrowser.unshift({ title: "In this browser", code });
    const trouble = answer && !hasOpened(answer) ? answer.error : "";
    showHistory([...saved, ...inBrowser], this.#editor.code, trouble, (each) => this.replace(each));
  }

  #report() {
    const { saver } = this;
    say("editing", saver ? `Your code for ${saver.pupil.room}` : "");
    say("saving", saver ? inWords(saver) : this.#namelessInWords());
    byId("may-forget").hidden = Boolean(saver) || this.atRisk || this.#nameless.code === null;
    const isProblem = saver ? saver.why !== "" : this.atRisk || hasLapsed();
    byId("saving").className = isProblem ? "problem" : "muted";
  }

  #namelessInWords() {
    if (this.atRisk) return CANNOT_KEEP;
    if (hasLapsed()) return LAPSED;
    return this.#nameless.code === null ? "Nothing typed yet" : "Kept in this browser only";
  }
}

/** @param {Saver} saver */
function inWords({ state, why, atRisk, copiedFrom, isOpen }) {
  const meanwhile = atRisk ? CANNOT_KEEP : "Your changes wait in this browser.";
  const words = {
    opening: `Opening your code… ${why}`,
    copied: `A copy from ${copiedFrom}. It is saved here once you change it or enter.`,
    saved: "Saved on the server",
    saving: "Saving…",
    choosing: "Saving…",
    waiting: `Not saved yet. ${why} ${meanwhile}`,
    refused: `Not saved. ${why} ${meanwhile}`,
    locked: `Not saving. ${why} ${isOpen ? meanwhile : ""}`,
  };
  return words[state];
}
