// Where the editor's code is kept: on the server while a pupil is signed in, and else in the browser.
/** @import {Pupil} from "./brains-api.js" */
/** @import {CodeEditor} from "./editor.js" */
/** @import {SaveStatus} from "./saver.js" */
import { byId, say } from "../common/dom.js";
import { hasOpened, openCode } from "./brains-api.js";
import {
  claimNamelessCode,
  earlierCode,
  endVisit,
  isNamelessCodeKept,
  keepEarlierCode,
  keepNamelessCode,
  namelessCode,
} from "./nameless.js";
import { Saver } from "./saver.js";
import {
  askAboutConflict,
  askAboutNamelessCode,
  closeVersions,
  showHistory,
  timeInWords,
} from "./versions.js";

const CANNOT_KEEP = "This browser cannot keep your code, so download it before you close the page.";

export class CodeKeeper {
  /** @type {Saver | null} */
  saver = null;
  /** Whether closing the page would lose work. */
  atRisk = false;
  /** Whether her name and secret have stopped working. */
  isLocked = false;
  /** The last save of whoever was signed in before. */
  lastSave = Promise.resolve();
  #editor;
  #onLocked;

  /**
   * @param {CodeEditor} editor
   * @param {() => void} onLocked
   */
  constructor(editor, onLocked) {
    this.#editor = editor;
    this.#onLocked = onLocked;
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

  /** Keep what has just been typed. */
  noteEdit() {
    if (this.saver) {
      this.saver.edit(this.#editor.code);
    } else {
      keepNamelessCode(this.#editor.code);
      this.#reportNameless();
    }
  }

  /**
   * Replace all the code. What was there becomes an earlier version.
   * @param {string} code
   */
  replace(code) {
    const before = this.#editor.code;
    if (code === before || this.#editor.isLocked) return;
    this.#editor.show(code);
    if (this.saver) {
      this.saver.replace(code);
    } else {
      this.noteEdit();
      if (!this.#editor.isExample(before)) keepEarlierCode(before);
    }
  }

  /**
   * Show a pupil's code, and save it from now on. The promise is kept once she can type.
   * @param {Pupil} pupil
   * @param {boolean} isArriving Whether she has only now signed in, and did not just reload.
   * @returns {Promise<void>}
   */
  open(pupil, isArriving) {
    this.#closeSaver();
    this.#editor.start("", { locked: true });
    return new Promise((ready) => {
      const saver = new Saver(pupil, this.#editor.firstExample, {
        show: (code) => this.#show(code),
        report: (status) => this.#report(status),
        prefersHers: askAboutConflict,
        opened: async () => {
          if (isArriving) await this.#offerNamelessCode(saver);
          ready();
        },
      });
      this.saver = saver;
      this.#report({ state: "opening", why: "", atRisk: false });
      saver.inTurn(() => this.lastSave);
      saver.sync();
    });
  }

  /** Take the pupil's code off the page. */
  close() {
    this.#closeSaver();
    endVisit();
    this.#showNameless();
  }

  /** Show what has been written elsewhere. */
  catchUp() {
    this.saver?.catchUp();
    this.#showOtherTabsCode();
  }

  #closeSaver() {
    if (this.saver) this.lastSave = this.saver.close();
    this.saver = null;
    this.isLocked = false;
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
    this.#editor.start(namelessCode() ?? this.#editor.firstExample);
    if (namelessCode() === null) {
      this.atRisk = false;
      tell("Nothing typed yet", false);
    } else {
      this.#reportNameless();
    }
  }

  #showOtherTabsCode() {
    if (this.saver || this.atRisk) return;
    const code = namelessCode();
    if (code !== null) {
      this.#editor.show(code);
    } else if (!this.#editor.isExample(this.#editor.code)) {
      // Its owner has signed in at another tab, and taken it.
      this.#showNameless();
    }
  }

  /** @param {Saver} saver */
  async #offerNamelessCode(saver) {
    const code = namelessCode();
    if (code === null || this.#editor.isExample(code)) return;
    const hers = this.#editor.code;
    const hasWritten = !this.#editor.isExample(hers);
    const answer =
      code === hers ? "use" : await askAboutNamelessCode(code, hasWritten ? hers : null);
    // Another tab may have changed it while she was asked, and then it is not hers to take away.
    const take = () => (namelessCode() === code ? claimNamelessCode() : []);
    if (answer === "use") {
      saver.replace(code, take());
      this.#editor.show(code);
    } else if (answer === "keep") {
      saver.replace(hers, [...take(), code]);
    }
  }

  async #showHistory() {
    const saver = this.saver;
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
    const nameless = namelessCode();
    if (saver && nameless !== null) inBrowser.unshift({ title: "In this browser", code: nameless });
    const trouble = answer && !hasOpened(answer) ? answer.error : "";
    showHistory([...saved, ...inBrowser], this.#editor.code, trouble, (code) => this.replace(code));
  }

  #reportNameless() {
    const isKept = isNamelessCodeKept();
    this.atRisk = !isKept;
    tell(isKept ? "Kept in this browser only" : CANNOT_KEEP, !isKept);
  }

  /** @param {SaveStatus} status */
  #report({ state, why, atRisk }) {
    this.atRisk = atRisk;
    const meanwhile = atRisk ? CANNOT_KEEP : "Your changes wait in this browser.";
    const words = {
      opening: `Opening your code… ${why}`,
      saved: "Saved on the server",
      saving: "Saving…",
      waiting: `Not saved yet. ${why} ${meanwhile}`,
      refused: `Not saved. ${why} ${meanwhile}`,
      locked: `Not saving. ${why} ${meanwhile} Press Sign in.`,
    };
    tell(words[state], why !== "" && state !== "saved");
    if (state === "locked" && !this.isLocked) {
      this.isLocked = true;
      this.#onLocked();
    }
  }
}

/**
 * @param {string} words
 * @param {boolean} isProblem
 */
function tell(words, isProblem) {
  say("saving", words);
  byId("saving").className = isProblem ? "problem" : "muted";
}
