// A pupil's entry: handing her code in, what the server says about it, and her mark.
/** @import {Pupil} from "../common/signed-in.js" */
/** @import {OwnEntry} from "./brains-api.js" */
/** @import {CodeEditor} from "./editor.js" */
import { byId, inputById, say, sleep } from "../common/dom.js";
import { closeFeedback, showFeedback } from "../common/feedback.js";
import { mayPass } from "../common/members.js";
import { inOwnTime } from "../contest/api.js";
import { EntrantView, standing } from "../contest/entrant.js";
import { askAboutEntry, enterCode, fetchFeedback } from "./brains-api.js";
import { offerNextContest } from "./next-contest.js";

const REFRESH_MS = 2000;
const RETRY_MS = 2000;
const TOO_MANY = 429;
const TRYING = "The server is trying your code…";
const PREPARING =
  "The server is getting ready to run code. It does this once, and it takes a minute or two. " +
  "Keep this page open. You can go on working.";
const SERVER_AWAY = "Not entered yet: the server is not answering. Trying again…";

export class EntryPanel {
  /** @type {Pupil | null} */
  #pupil = null;
  /**
   * The server's latest word on her entry.
   * @type {OwnEntry | null}
   */
  #known = null;
  /** Grows with each change, so that an answer to an earlier question is not shown after it. */
  #changes = 0;
  /** What is happening to code that is being handed in, or "". */
  #progress = "";
  /** Why her last press did nothing, or "". */
  #refusal = "";
  #standing = "";
  #record = new EntrantView(byId("entrant"));
  #editor;
  #changed;

  /**
   * @param {CodeEditor} editor
   * @param {() => void} changed Is told whenever the buttons should be drawn again.
   */
  constructor(editor, changed) {
    this.#editor = editor;
    this.#changed = changed;
    byId("withdraw").onclick = () => this.#withdraw();
    byId("feedback").onclick = () => this.#showFeedback();
    setInterval(() => document.hidden || this.#refresh(), REFRESH_MS);
  }

  get isBusy() {
    return this.#progress !== "";
  }

  /** Whether the server has found that it cannot run code after all. */
  get isHostingOff() {
    return this.#known?.hosting === "off";
  }

  get hasEntry() {
    return Boolean(this.#known?.entry);
  }

  /** @param {Pupil | null} pupil Whose entry to show. */
  follow(pupil) {
    const isSame = pupil?.secret === this.#pupil?.secret && pupil?.room === this.#pupil?.room;
    this.#pupil = pupil;
    if (!isSame) {
      this.#changes += 1;
      this.#known = null;
      this.#progress = "";
      this.#refusal = "";
      this.#standing = "";
      byId("entrant").hidden = true;
      closeFeedback();
    }
    this.draw();
    return this.#refresh();
  }

  /** Hand in the code that is in the editor now. */
  async enter() {
    const { code } = this.#editor;
    const change = this.#begin(TRYING);
    while (this.#pupil) {
      const answer = await enterCode(this.#pupil, code);
      if (change !== this.#changes) return;
      if (!mayPass(answer) || answer.status === TOO_MANY) {
        this.#end(answer);
        if (code === this.#editor.code) this.#editor.markLine(answer.line ?? null);
        return;
      }
      this.#progress = SERVER_AWAY;
      this.draw();
      await sleep(RETRY_MS);
      if (change !== this.#changes) return;
    }
  }

  draw() {
    const known = this.#known;
    const entry = known?.entry;
    const isPreparing = this.isBusy && known?.hosting === "preparing";
    say("entry-state", isPreparing ? PREPARING : this.#progress || this.#stateInWords());
    const deadline = known?.deadline ? deadlineInWords(known.deadline, known.is_too_late) : "";
    say("deadline", deadline);
    say("challenge-deadline", deadline);
    offerNextContest(known?.is_too_late ? this.#pupil : null);
    const fault = entry?.error && `Your entry went wrong in one of its games: ${entry.error}`;
    say("entry-error", this.#refusal || fault || "");
    say("entry-output", entry?.output ?? "");
    byId("entry-printed").hidden = !entry?.output;
    byId("feedback").hidden = !known?.has_feedback;
    byId("withdraw").hidden = !entry || known.is_too_late;
    inputById("withdraw").disabled = this.isBusy;
    this.#changed();
  }

  #stateInWords() {
    const entry = this.#known?.entry;
    if (!entry) return "";
    const isChanged = entry.code !== this.#editor.code && !this.#editor.isLocked;
    const which = isChanged
      ? `Your code has changed since you entered it, on ${inOwnTime(entry.entered_at)}.`
      : "This code is entered.";
    return `${which} The server plays your entry, so you may close this page. ${this.#standing}`;
  }

  async #showFeedback() {
    const pupil = this.#pupil;
    const html = pupil && (await fetchFeedback(pupil));
    if (pupil?.secret !== this.#pupil?.secret) return;
    if (html) {
      showFeedback(html);
    } else {
      alert("The server is not answering. Try again in a moment.");
    }
  }

  async #withdraw() {
    const pupil = this.#pupil;
    if (!pupil || !confirm("Take your entry out of the contest? It then has no rank.")) return;
    const change = this.#begin("Withdrawing…");
    const answer = await askAboutEntry(pupil, "withdraw");
    if (change === this.#changes) this.#end(answer);
  }

  /** @param {string} progress */
  #begin(progress) {
    this.#changes += 1;
    this.#progress = progress;
    this.#refusal = "";
    this.draw();
    return this.#changes;
  }

  /** @param {OwnEntry} answer */
  #end(answer) {
    this.#changes += 1;
    this.#progress = "";
    if (answer.status === 200) {
      this.#known = answer;
      this.#standing = "";
    } else {
      // The server cannot put a time into her own zone, and the page shows the deadline already.
      this.#refusal = answer.error.replace(/: it was \S+Z\./, ".");
    }
    this.draw();
    this.#refresh();
  }

  async #refresh() {
    const pupil = this.#pupil;
    if (!pupil) return;
    const change = this.#changes;
    const answer = await askAboutEntry(pupil, "entry");
    if (change !== this.#changes || answer.status !== 200) return;
    this.#known = answer;
    const record = await this.#record.refresh(pupil.room, answer.name).catch(() => null);
    if (change !== this.#changes) {
      if (!this.#known) byId("entrant").hidden = true;
      return;
    }
    if (record) this.#standing = standing(record);
    this.draw();
  }
}

/**
 * @param {string} deadline
 * @param {boolean} hasPassed
 */
function deadlineInWords(deadline, hasPassed) {
  const when = inOwnTime(deadline);
  return hasPassed ? `The deadline was ${when}. You can still save.` : `Deadline: ${when}.`;
}
