// Keeps one pupil's code for one contest on the server. It is a state machine, and has no DOM in it.
//
// Every edit goes into a draft in the browser at once, and the draft is dropped only when the server
// has it all. A save names the version that it started from, so the server refuses one that would
// overwrite something unseen. Requests go one at a time.
/** @import {Pupil} from "../common/signed-in.js" */
/** @import {Code, Version} from "./brains-api.js" */
/** @import {Draft, Owner, Work} from "./drafts.js" */
import { withJitter } from "../common/connection.js";
import { mayPass } from "../common/members.js";
import { hasOpened, MOST_CODE_BYTES, openCode, saveCode } from "./brains-api.js";
import { draftsOf, dropDraft, fingerprint, keepDraft, newDraftKey } from "./drafts.js";
import { keepEarlierCode } from "./nameless.js";

const SAVE_AFTER_MS = 1000;
const RETRY_MS = 2000;

/**
 * @typedef {"opening" | "copied" | "saved" | "saving" | "waiting" | "choosing" | "refused" | "locked"} State
 * @typedef {"copy" | "edit" | "settle" | "progress" | "silence" | "clash" | "refusal" | "denial"} Event
 */

/** @type {Partial<Record<Event, State>>} */
const AFTER_A_SAVE = {
  settle: "saved",
  progress: "saving",
  silence: "waiting",
  clash: "choosing",
  refusal: "refused",
  denial: "locked",
};

/**
 * The state that each event leads to. An event that a state does not list changes nothing.
 * @type {Record<State, Partial<Record<Event, State>>>}
 */
const NEXT = {
  // Her code has not come yet, so she cannot type.
  opening: { copy: "copied", settle: "saved", edit: "saving", refusal: "locked", denial: "locked" },
  // It is her code from another contest, and looking at it does not make her part of this one.
  copied: { settle: "saved", edit: "saving", denial: "locked" },
  saved: { edit: "saving", denial: "locked" },
  saving: AFTER_A_SAVE,
  // The server is away, and the save is tried again.
  waiting: AFTER_A_SAVE,
  // Other code was saved meanwhile, and she is asked which to go on with.
  choosing: { progress: "saving" },
  // The server will not take this code, but it may take her next edit.
  refused: { edit: "saving" },
  // Her name and secret do not open this contest. Only a new saver can go on.
  locked: {},
};

/**
 * What a saver needs of the page.
 * @typedef {object} Page
 * @property {(code: string) => void} show Puts code in the editor.
 * @property {() => void} changed Is told whenever the saver has changed.
 * @property {(here: string, saved: Version) => Promise<boolean>} prefersHers Shows this computer's
 *   code and the server's, and answers whether she chose this computer's.
 */

export class Saver {
  /** @type {State} */
  state = "opening";
  /** Why the last request failed, or "". */
  why = "";
  /** The contest that her code is a copy from, while it is `copied`. */
  copiedFrom = "";
  /** Whether closing the page would lose work. */
  atRisk = false;
  /** @type {Work} */
  #work;
  /**
   * The code of the version `#work.base`, or null if it is not known.
   * @type {string | null}
   */
  #savedCode = null;
  /** @type {Owner | null} */
  #owner = null;
  #draftKey = newDraftKey();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #queue;
  /**
   * It is null once the saver is closed.
   * @type {Page | null}
   */
  #page;

  /**
   * @param {Pupil} pupil
   * @param {string} firstCode What she starts with if she has saved nothing anywhere.
   * @param {Page} page
   * @param {Promise<void>} [after] The last save of the saver before this one.
   */
  constructor(pupil, firstCode, page, after = Promise.resolve()) {
    this.pupil = pupil;
    this.#work = { code: firstCode, replaced: [], base: 0, keepsBase: false, unanswered: [] };
    this.#page = page;
    this.#queue = after;
  }

  /** Whether her code has come, so that she can type. */
  get isOpen() {
    return this.#owner !== null;
  }

  /** @param {string} code */
  edit(code) {
    this.#work.code = code;
    this.#go("edit");
    this.#syncIn(SAVE_AFTER_MS);
  }

  /**
   * Keep the present code as an earlier version, then these, and go on with `code`.
   * @param {string} code
   * @param {string[]} [earlier]
   */
  replace(code, earlier = []) {
    this.#work.replaced.push(this.#work.code, ...earlier);
    this.edit(code);
  }

  /** Save a copy from another contest as this one's code, though she has not changed it. */
  adopt() {
    if (this.state === "copied") this.edit(this.#work.code);
    return this.sync();
  }

  /** Open her code if that is still to do, and save what is waiting. */
  sync() {
    return this.#inTurn(async () => {
      clearTimeout(this.#timer);
      this.#timer = undefined;
      if (this.state === "opening" && this.#page) await this.#open();
      if (this.state !== "saving" && this.state !== "waiting") return;
      // What is typed during a save waits for its timer.
      do {
        await this.#saveNext();
      } while (this.state === "saving" && this.#timer === undefined);
    });
  }

  /** Show what she has saved from another tab or computer, unless there are edits here. */
  catchUp() {
    const isAtRest = () => this.state === "saved" || this.state === "copied";
    return this.#inTurn(async () => {
      if (!isAtRest()) return;
      const answer = await openCode(this.pupil);
      if (!isAtRest() || mayPass(answer)) return;
      if (answer.status === 200 && (answer.version > 0 || this.state === "copied")) {
        this.#startFrom(answer);
        this.#page?.show(answer.code);
        this.#go(answer.version > 0 ? "settle" : "copy");
      } else {
        this.#go("denial", answer.error ?? "The host has freed your name in this contest.");
      }
    });
  }

  /** Try once more to save, and leave the page alone from now on. What fails waits as a draft. */
  close() {
    this.#page = null;
    return this.sync();
  }

  /**
   * @param {Event} event
   * @param {string} why
   */
  #go(event, why = "") {
    const next = NEXT[this.state][event];
    if (next || why) this.why = why;
    this.state = next ?? this.state;
    this.#keepDraft();
    this.#page?.changed();
  }

  /** @param {() => Promise<void>} task It waits until no other request is under way. */
  #inTurn(task) {
    this.#queue = this.#queue.then(task).catch(console.error);
    return this.#queue;
  }

  /** @param {number} delayMs */
  #syncIn(delayMs) {
    if (this.#page) this.#timer ??= setTimeout(() => this.sync(), delayMs);
  }

  async #open() {
    const answer = await openCode(this.pupil);
    if (!this.#page) return;
    if (!hasOpened(answer)) {
      this.#fail(answer);
      return;
    }
    this.#noteOwner(answer);
    if (answer.status === 200) this.#startFrom(answer);
    const drafts = draftsOf(this.pupil.room, answer);
    const tookUp = this.#takeUp(drafts, answer);
    this.#page.show(this.#work.code);
    if (tookUp || answer.status !== 200) {
      this.#go("edit");
    } else {
      this.#go(answer.version > 0 ? "settle" : "copy");
    }
    for (const { key } of drafts) dropDraft(key);
  }

  /**
   * Go on with the newest draft that was waiting, and keep the others as earlier versions.
   * @param {Draft[]} drafts
   * @param {Code} saved
   */
  #takeUp(drafts, saved) {
    const known = [saved, ...(saved.earlier ?? [])].map((each) => each.code);
    const isNew = (/** @type {string} */ code) => !known.includes(code);
    const waiting = drafts.filter((draft) => {
      const hasArrived = draft.unanswered.includes(fingerprint(draft.code)) && !isNew(draft.code);
      return !hasArrived || draft.replaced.some(isNew);
    });
    const newest = waiting.pop();
    if (!newest) return false;
    const earlier = waiting.flatMap((draft) => [...draft.replaced, draft.code]);
    this.#work = {
      code: newest.code,
      replaced: [...earlier.filter(isNew), ...newest.replaced],
      base: newest.locker === saved.locker ? newest.base : 0,
      keepsBase: true,
      unanswered: newest.unanswered,
    };
    this.#savedCode = null;
    return true;
  }

  async #saveNext() {
    const work = this.#work;
    this.#setAsideWhatIsTooBig();
    const [replaced] = work.replaced;
    const code = replaced ?? work.code;
    const print = fingerprint(code);
    const isFirstTry = !work.unanswered.includes(print);
    if (isFirstTry) work.unanswered.push(print);
    this.#keepDraft();

    const keepsBase = replaced !== undefined || work.keepsBase;
    const answer = await saveCode(this.pupil, code, work.base, keepsBase);
    if (answer.status === 200) {
      this.#noteOwner(answer);
      this.#noteSaved(answer, code);
      work.keepsBase = replaced !== undefined;
      if (work.keepsBase) work.replaced.shift();
      const isAllSaved = work.replaced.length === 0 && work.code === code;
      this.#go(isAllSaved ? "settle" : "progress");
      return;
    }
    if (isFirstTry && !mayPass(answer)) work.unanswered.pop();
    if (answer.status !== 409) {
      this.#fail(answer);
    } else if (work.unanswered.includes(fingerprint(answer.code))) {
      // The newer version is our own, whose answer was lost.
      this.#noteSaved(answer, answer.code);
      this.#go("progress");
    } else {
      await this.#settleClash(answer);
    }
  }

  /** The server would never take such a version, and it would hold up everything behind it. */
  #setAsideWhatIsTooBig() {
    const work = this.#work;
    work.replaced = work.replaced.map((code) => {
      if (new Blob([code]).size <= MOST_CODE_BYTES) return code;
      keepEarlierCode(code);
      return this.#savedCode ?? "";
    });
  }

  /** @param {Version} theirs */
  async #settleClash(theirs) {
    const work = this.#work;
    this.#go("clash");
    const keepsHers = await this.#page?.prefersHers(work.code, theirs);
    if (!this.#page) return;
    this.#noteSaved(theirs, theirs.code);
    work.keepsBase = true;
    if (!keepsHers) {
      work.replaced.push(work.code);
      work.code = theirs.code;
      this.#page.show(theirs.code);
    }
    this.#go("progress");
  }

  /** @param {Code} answer */
  #noteOwner({ member, name, locker }) {
    this.#owner = { room: this.pupil.room, member, locker };
    this.pupil = { ...this.pupil, name };
  }

  /** @param {Code} answer */
  #startFrom(answer) {
    this.#noteOwner(answer);
    this.#work.code = answer.code;
    this.copiedFrom = answer.copied_from ?? "";
    this.#noteSaved(answer, answer.code);
  }

  /**
   * @param {Version} version
   * @param {string} code
   */
  #noteSaved({ version }, code) {
    this.#work.base = version;
    this.#work.unanswered = [];
    this.#savedCode = code;
  }

  /** @param {Code} answer */
  #fail(answer) {
    if (mayPass(answer)) {
      this.#go("silence", answer.error);
      this.#syncIn(withJitter(RETRY_MS));
    } else if (answer.status === 403 || answer.status === 404) {
      this.#go("denial", answer.error);
    } else {
      this.#go("refusal", answer.error);
    }
  }

  #keepDraft() {
    const { code, replaced, unanswered } = this.#work;
    const isAllSaved = code === this.#savedCode && replaced.length + unanswered.length === 0;
    if (this.#owner && !isAllSaved) {
      this.atRisk = !keepDraft(this.#draftKey, this.#owner, this.#work);
    } else {
      this.atRisk = false;
      dropDraft(this.#draftKey);
    }
  }
}
