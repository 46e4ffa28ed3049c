// Which challenges someone has passed. It has no DOM in it.
//
// Only the server's verdict is kept. A pass in the page waits in the browser, with its code, until
// the server has judged it. So none is lost by having no name yet, or by a dropped connection.
/** @import {Pupil} from "../common/signed-in.js" */
/** @import {Judgement} from "./brains-api.js" */
import { withJitter } from "../common/connection.js";
import { mayPass } from "../common/members.js";
import { local } from "../common/storage.js";
import { fetchPasses, submitPass } from "./brains-api.js";

const KEY = "snakehall.passed.";
const RETRY_MS = 3000;
const SANDBOX_NOT_READY = 409;

/** @typedef {"passed" | "unchecked" | "waiting" | ""} Standing */

/**
 * What passes need of the page.
 * @typedef {object} Page
 * @property {() => void} changed
 * @property {(challenge: string, code: string, judgement: Judgement) => void} refused Is told when
 *   the server has not passed what the page did.
 */

export class Passes {
  /** Why the server has not judged the passes that are waiting, or "". */
  trouble = "";
  /** @type {Pupil | null} */
  pupil = null;
  /** @type {Map<string, Standing>} */
  #judged = new Map();
  #queue = Promise.resolve();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #page;

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
  }

  /**
   * @param {string} challenge
   * @returns {Standing}
   */
  of(challenge) {
    return this.#judged.get(challenge) ?? (challenge in waitingFor(this.pupil) ? "waiting" : "");
  }

  /** @param {Pupil | null} pupil */
  follow(pupil) {
    if (keyOf(pupil) !== keyOf(this.pupil)) {
      this.#judged = new Map();
      this.trouble = "";
    }
    this.pupil = pupil;
    this.#page.changed();
    return this.sync();
  }

  /**
   * @param {string} challenge
   * @param {string} code It has passed in the page.
   */
  add(challenge, code) {
    if (this.of(challenge) === "passed") return this.#queue;
    keepWaiting(this.pupil, { ...waitingFor(this.pupil), [challenge]: code });
    this.#page.changed();
    return this.sync();
  }

  /** The challenges that somebody has passed in this browser with no name. */
  get nameless() {
    return Object.keys(waitingFor(null));
  }

  /** @param {Pupil} pupil She has said that those passes are hers. */
  claim(pupil) {
    keepWaiting(pupil, { ...waitingFor(null), ...waitingFor(pupil) });
    keepWaiting(null, {});
    return this.sync();
  }

  /** Have the server judge what is waiting, and learn what she has passed at other computers. */
  sync() {
    clearTimeout(this.#timer);
    this.#queue = this.#queue.then(() => this.#sync()).catch(console.error);
    return this.#queue;
  }

  async #sync() {
    const { pupil } = this;
    const judged = this.#judged;
    if (!pupil) return;
    const known = await fetchPasses(pupil);
    if (known.status !== 200) return this.#fail(known, judged);
    for (const id of known.challenges) {
      judged.set(id, known.unchecked.includes(id) ? "unchecked" : "passed");
    }
    this.#page.changed();

    for (const [challenge, code] of Object.entries(waitingFor(pupil))) {
      const judgement = await submitPass(pupil, challenge, code);
      if (judgement.status !== 200) return this.#fail(judgement, judged);
      const waiting = waitingFor(pupil);
      const isHerLatest = waiting[challenge] === code;
      if (isHerLatest) delete waiting[challenge];
      keepWaiting(pupil, waiting);
      if (judgement.passed) judged.set(challenge, judgement.checked ? "passed" : "unchecked");
      if (judged !== this.#judged) continue; // someone else is at the computer now
      this.trouble = "";
      if (!judgement.passed && isHerLatest) this.#page.refused(challenge, code, judgement);
      this.#page.changed();
    }
  }

  /**
   * @param {{status: number, error: string, member: string, name: string}} answer
   * @param {Map<string, Standing>} judged Whose it was.
   */
  #fail(answer, judged) {
    if (judged !== this.#judged) return;
    this.trouble = answer.error;
    this.#page.changed();
    if (mayPass(answer) || answer.status === SANDBOX_NOT_READY) {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.sync(), withJitter(RETRY_MS));
    }
  }
}

/** @param {Pupil | null} pupil */
function keyOf(pupil) {
  return KEY + (pupil?.id ?? pupil?.name ?? "");
}

/**
 * @param {Pupil | null} pupil
 * @returns {Record<string, string>} The code that passed, by challenge.
 */
function waitingFor(pupil) {
  return JSON.parse(local.getItem(keyOf(pupil)) ?? "{}");
}

/**
 * @param {Pupil | null} pupil
 * @param {Record<string, string>} waiting
 */
function keepWaiting(pupil, waiting) {
  if (Object.keys(waiting).length > 0) {
    local.setItem(keyOf(pupil), JSON.stringify(waiting));
  } else {
    local.removeItem(keyOf(pupil));
  }
}
