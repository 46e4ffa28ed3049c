// Keeps one pupil's code on the server.
//
// Every edit goes into a draft in the browser at once, and the draft is dropped only when the server
// has it all. A save names the version that it started from, so the server refuses one that would
// overwrite something unseen. Requests go one at a time.
/** @import {Answer, Pupil, Version} from "./brains-api.js" */
/** @import {Draft, Work} from "./drafts.js" */
import { withJitter } from "../common/connection.js";
import { hasOpened, MOST_CODE_BYTES, mayPass, openCode, saveCode } from "./brains-api.js";
import { draftsOf, dropDraft, fingerprint, keepDraft, newDraftKey } from "./drafts.js";
import { keepEarlierCode } from "./nameless.js";

const SAVE_AFTER_MS = 1000;
const RETRY_MS = 2000;

/**
 * @typedef {object} SaveStatus
 * @property {"opening" | "saved" | "saving" | "waiting" | "refused" | "locked"} state It is
 *   "locked" when her name and secret no longer work.
 * @property {string} why
 * @property {boolean} atRisk Whether closing the page would lose work.
 */

/**
 * What a saver needs of the page.
 * @typedef {object} Page
 * @property {(code: string) => void} show Puts code in the editor.
 * @property {(status: SaveStatus) => void} report
 * @property {(here: string, saved: Version) => Promise<boolean>} prefersHers Shows this computer's
 *   code and the server's, and answers whether she chose this computer's.
 * @property {() => Promise<void>} opened Is called once, when she can start to type.
 */

export class Saver {
  /** @type {Work} */
  #work;
  /**
   * The code of the version `#work.base`, or null if it is not known.
   * @type {string | null}
   */
  #savedCode = null;
  /**
   * Why the last request failed, if it did.
   * @type {Pick<SaveStatus, "state" | "why"> | null}
   */
  #trouble = null;
  #draftKey = newDraftKey();
  #draftIsKept = true;
  #hasTakenUpDraft = false;
  #isOpen = false;
  #isClosed = false;
  #timer = 0;
  #queue = Promise.resolve();
  #page;

  /**
   * @param {Pupil} pupil
   * @param {string} firstCode What she starts with if nothing is saved.
   * @param {Page} page
   */
  constructor(pupil, firstCode, page) {
    this.pupil = pupil;
    this.#work = {
      code: firstCode,
      locker: "",
      replaced: [],
      base: 0,
      baseSavedAt: "",
      unanswered: [],
    };
    this.#page = page;
  }

  get isSaved() {
    const { code, replaced, unanswered } = this.#work;
    return code === this.#savedCode && replaced.length === 0 && unanswered.length === 0;
  }

  /** @param {string} code */
  edit(code) {
    this.#work.code = code;
    if (this.#trouble?.state === "refused") this.#trouble = null;
    this.#noteChange();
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

  /** Open her code if that is still to do, and save what is waiting. */
  sync() {
    return this.inTurn(() => this.#sync());
  }

  /** Show what she has saved from another tab or computer, unless there are edits here. */
  catchUp() {
    return this.inTurn(async () => {
      if (!this.#isOpen || !this.isSaved || this.#trouble?.state === "locked") return;
      const answer = await openCode(this.pupil);
      if (this.#isClosed || !this.isSaved || mayPass(answer)) return;
      if (answer.status === 200) {
        this.#startFrom(answer);
        this.#page.show(answer.code);
      } else {
        this.#fail(answer);
      }
      this.#noteChange();
    });
  }

  /** Try once more to save, and leave the page alone from now on. What fails waits as a draft. */
  close() {
    this.#isClosed = true;
    return this.sync();
  }

  /**
   * Do something while no other request is under way.
   * @template Result
   * @param {() => Promise<Result>} task
   */
  inTurn(task) {
    const result = this.#queue.then(task);
    this.#queue = result.then(() => {}, reportError);
    return result;
  }

  /** @param {number} delayMs */
  #syncIn(delayMs) {
    if (!this.#isClosed) this.#timer ||= setTimeout(() => this.sync(), delayMs);
  }

  async #sync() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    if (this.#trouble?.state === "locked") return;
    if (!this.#isOpen && !this.#isClosed) await this.#open();
    if (this.#isOpen) await this.#saveAll();
    this.#noteChange();
  }

  async #open() {
    this.#noteChange();
    const answer = await openCode(this.pupil);
    if (this.#isClosed) return;
    if (!hasOpened(answer)) {
      this.#fail(answer);
      return;
    }
    if (answer.status === 200) this.#startFrom(answer);
    this.#trouble = null;
    this.#isOpen = true;
    this.#work.locker = answer.locker ?? "";
    for (const draft of draftsOf(this.pupil)) {
      const isOfAnEarlierOwner = draft.locker && draft.locker !== answer.locker;
      if (isOfAnEarlierOwner) continue;
      await this.#takeUp(draft, answer);
      if (this.#isClosed) return;
      this.#noteChange();
      dropDraft(draft.key);
    }
    this.#page.show(this.#work.code);
    this.#noteChange();
    await this.#page.opened();
  }

  /**
   * Go on with a draft that was waiting. If her code has changed since, she chooses.
   * @param {Draft} draft
   * @param {Answer} saved
   */
  async #takeUp(draft, saved) {
    const work = this.#work;
    const known = [work, ...(saved.earlier ?? [])].map((each) => each.code);
    const earlier = draft.replaced.filter((code) => !known.includes(code));
    const hasArrived =
      draft.unanswered.includes(fingerprint(draft.code)) && known.includes(draft.code);
    if (hasArrived && earlier.length === 0) return;

    const isUntouched = work.replaced.length === 0 && work.code === saved.code;
    const isFirstWork = work.base === 0 && !this.#hasTakenUpDraft;
    this.#hasTakenUpDraft = true;

    if (isFirstWork || (isUntouched && follows(draft, saved))) {
      work.replaced = draft.replaced.length > 0 ? [work.code, ...earlier] : [];
      work.code = draft.code;
    } else if (draft.code !== work.code || earlier.length > 0) {
      const other = { version: work.base, saved_at: work.baseSavedAt, code: work.code };
      const wins = draft.code === work.code || (await this.#page.prefersHers(draft.code, other));
      if (this.#isClosed) return;
      work.replaced.push(work.code, ...earlier);
      if (wins) {
        work.code = draft.code;
      } else {
        work.replaced.push(draft.code);
      }
    }
  }

  /** Save until nothing is left, or something stands in the way. */
  async #saveAll() {
    const work = this.#work;
    while (!this.isSaved) {
      const answer = await this.#saveNext();
      if (answer.status === 200) {
        this.#trouble = null;
      } else if (answer.status !== 409) {
        this.#fail(answer);
        return;
      } else if (work.unanswered.includes(fingerprint(answer.code))) {
        // The newer version is our own, whose answer was lost.
        this.#noteSaved(answer, answer.code);
      } else if (this.#isClosed) {
        return;
      } else {
        await this.#settleConflict(answer);
      }
      // What she has typed meanwhile can wait for its timer.
      if (this.#timer && work.replaced.length === 0) return;
    }
    this.#trouble = null;
  }

  async #saveNext() {
    const work = this.#work;
    this.#setAsideWhatIsTooBig();
    if (work.replaced.length === 0) return this.#send(work.code, work.base);

    // The first save proves that nobody else has saved. The second starts a new version after it.
    const answer = await this.#send(work.replaced[0], work.base);
    if (answer.status !== 200) return answer;
    const next = await this.#send(work.replaced[1] ?? work.code);
    if (next.status === 200) work.replaced.shift();
    return next;
  }

  /** The server would never take such a version, and it would hold up everything behind it. */
  #setAsideWhatIsTooBig() {
    const work = this.#work;
    work.replaced = work.replaced.map((code) => {
      if (new Blob([code]).size <= MOST_CODE_BYTES) return code;
      keepEarlierCode(code, null);
      return this.#savedCode ?? "";
    });
  }

  /**
   * @param {string} code
   * @param {number} [base]
   */
  async #send(code, base) {
    const unanswered = this.#work.unanswered;
    const print = fingerprint(code);
    const isFirstTry = !unanswered.includes(print);
    if (isFirstTry) unanswered.push(print);
    this.#noteChange();
    const answer = await saveCode(this.pupil, code, base);
    if (answer.status === 200) {
      this.#work.locker = answer.locker;
      this.#noteSaved(answer, code);
    } else if (isFirstTry && !mayPass(answer)) {
      unanswered.pop();
    }
    return answer;
  }

  /** @param {Version} theirs */
  async #settleConflict(theirs) {
    const work = this.#work;
    const keepsHers = await this.#page.prefersHers(work.code, theirs);
    if (this.#isClosed) return;
    this.#noteSaved(theirs, theirs.code);
    work.replaced.unshift(theirs.code);
    if (!keepsHers) {
      work.replaced.push(work.code);
      work.code = theirs.code;
      this.#page.show(theirs.code);
    }
  }

  /** @param {Version} version */
  #startFrom(version) {
    this.#work.code = version.code;
    this.#noteSaved(version, version.code);
  }

  /**
   * @param {Version} version
   * @param {string} code
   */
  #noteSaved({ version, saved_at }, code) {
    this.#work.base = version;
    this.#work.baseSavedAt = saved_at;
    this.#work.unanswered = [];
    this.#savedCode = code;
  }

  /** @param {Answer} answer */
  #fail(answer) {
    const why = answer.error;
    if (mayPass(answer)) {
      this.#trouble = { state: "waiting", why };
      this.#syncIn(withJitter(RETRY_MS));
    } else if (answer.status === 403 || answer.status === 404) {
      this.#trouble = { state: "locked", why };
    } else {
      this.#trouble = { state: "refused", why };
    }
  }

  /** Bring the draft and the page up to date. */
  #noteChange() {
    const hasUnsavedWork = this.#isOpen && !this.isSaved;
    if (hasUnsavedWork) {
      this.#draftIsKept = keepDraft(this.#draftKey, this.pupil, this.#work);
    } else {
      dropDraft(this.#draftKey);
    }
    if (this.#isClosed) return;
    const atRisk = hasUnsavedWork && !this.#draftIsKept;
    this.#page.report({ state: this.#state(), why: this.#trouble?.why ?? "", atRisk });
  }

  /** @returns {SaveStatus["state"]} */
  #state() {
    if (this.#trouble?.state === "locked") return "locked";
    if (!this.#isOpen) return "opening";
    if (this.isSaved) return "saved";
    return this.#trouble?.state ?? "saving";
  }
}

/**
 * Tell whether a draft is an edit of this version, so that nothing has been saved in between.
 * @param {Draft} draft
 * @param {Version} saved
 */
function follows(draft, saved) {
  const isBase = draft.base === saved.version && draft.baseSavedAt === saved.saved_at;
  return isBase || draft.unanswered.includes(fingerprint(saved.code));
}
