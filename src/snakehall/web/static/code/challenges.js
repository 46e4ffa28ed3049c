// The challenges: which one is open, checking the code against it, and showing how that went.
/** @import {State} from "../common/protocol.js" */
/** @import {Pupil} from "../common/signed-in.js" */
/** @import {Judgement, Verdict} from "./brains-api.js" */
/** @import {CodeConsole} from "./console.js" */
/** @import {Standing} from "./passes.js" */
/** @import {Python} from "./python.js" */
import { byId, inputById, say, sleep } from "../common/dom.js";
import { session } from "../common/storage.js";
import { Passes } from "./passes.js";
import { askAboutPasses } from "./versions.js";

const REFUSED_KEY = "snakehall.refused";
const PAGES_SEED = 1;
const USUAL_MOVE_MS = 50;
const SHOWN_MOVE_MS = 200;
const HAS_A_PROBLEM = "✗ Not yet. Your code has a problem. The red text says what it is.";
/** @type {Record<Standing, string>} */
const MARKS = { passed: " ✓", unchecked: " ✓", waiting: " (✓)", "": "" };
/** @type {Record<Standing, string>} */
const IN_WORDS = {
  passed: "passed",
  unchecked: "passed, unchecked",
  waiting: "passed in this browser only",
  "": "not passed yet",
};

/**
 * @typedef {object} Challenge
 * @property {string} id
 * @property {string} title
 * @property {{against: string, trials: number}} task The workbench reads the rest of it.
 * @property {State} picture
 */

/**
 * What the challenges need of the page.
 * @typedef {object} Page
 * @property {Python} python
 * @property {CodeConsole} console
 * @property {() => string} readCode
 * @property {(state: State, moveMs: number) => void} show
 * @property {(challenge: string) => void} failed
 */

export class Challenges {
  /** @type {Challenge[]} */
  all = [...document.querySelectorAll(".challenge")].map((article) =>
    JSON.parse(article.getAttribute("data-challenge") ?? ""),
  );
  passes = new Passes({
    changed: () => this.#draw(),
    refused: (challenge, code, judgement) => this.#showRefusal(challenge, code, judgement),
  });
  /** The contest's time for a move. */
  moveMs = USUAL_MOVE_MS;
  /** @type {Challenge | null} */
  #open = null;
  /** What the latest check has come to. It is "" after a pass, whose words follow the server. */
  #result = "";
  /** @type {State[]} */
  #states = [];
  #shown = 0;
  /**
   * The server's latest refusal of each challenge. Its trials are played here too from then on.
   * @type {Map<string, {code: string, judgement: Judgement}>}
   */
  #refusals = new Map(JSON.parse(session.getItem(REFUSED_KEY) ?? "[]"));
  /** Each press ends whatever the one before was doing. */
  #presses = 0;
  #isChecking = () => false;
  #page;

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
    byId("check").onclick = () => this.#check();
    byId("move-before").onclick = () => this.#step(-1);
    byId("move-after").onclick = () => this.#step(1);
  }

  get firstNotPassed() {
    return this.all.find(({ id }) => !this.passes.of(id));
  }

  /** @param {Challenge | null} challenge */
  open(challenge) {
    this.#begin();
    this.#open = challenge;
    if (!challenge) return;
    for (const { id } of this.all) byId(`challenge-${id}`).hidden = id !== challenge.id;
    this.#result = "";
    this.#showTrial([challenge.picture], 0);
    const refusal = this.#refusals.get(challenge.id);
    if (refusal) this.#showRefusal(challenge.id, refusal.code, refusal.judgement);
    this.#draw();
  }

  /** @param {Pupil} pupil She has just signed in. */
  async offerNamelessPasses(pupil) {
    const { nameless } = this.passes;
    const numbers = this.all.flatMap(({ id }, index) => (nameless.includes(id) ? [index + 1] : []));
    if (numbers.length > 0 && (await askAboutPasses(numbers))) this.passes.claim(pupil);
  }

  /** Leave nothing of a pupil's for the next one. */
  clear() {
    this.#refusals.clear();
    this.#keepRefusals();
    for (const hint of document.querySelectorAll(".challenge details"))
      hint.removeAttribute("open");
    this.open(this.#open);
  }

  /** @returns {() => boolean} It tells whether this press is still the latest. */
  #begin() {
    this.#presses += 1;
    const number = this.#presses;
    return () => number === this.#presses;
  }

  async #check() {
    const challenge = this.#open;
    if (!challenge) return;
    const isWanted = this.#begin();
    this.#isChecking = isWanted;
    const { python, console, readCode } = this.#page;
    const code = readCode();
    const refusal = challenge.task.against ? undefined : this.#refusals.get(challenge.id);
    const seeds = refusal ? [refusal.judgement.seed, PAGES_SEED] : [PAGES_SEED];
    console.clear();
    this.#showTrial([challenge.picture], 0);
    this.#tell("Checking…");

    let reply = await python.call("begin_check", code, challenge.task, seeds, this.moveMs);
    while (isWanted() && reply.result && !reply.result.verdict) {
      const { played, wins } = reply.result;
      const { against, trials } = challenge.task;
      if (against) this.#tell(`Playing game ${played + 1} of ${trials}. You have won ${wins}.`);
      reply = await python.call("go_on_checking");
    }
    if (!isWanted()) return;
    this.#isChecking = () => false;
    /** @type {Verdict | undefined} */
    const verdict = reply.result?.verdict;
    const problem = verdict?.passed ? null : reply.problem;
    console.report({ printed: reply.result?.output ?? "", problem }, code);
    if (verdict?.passed) {
      this.#result = "";
      this.#refusals.delete(challenge.id);
      this.#keepRefusals();
      this.passes.add(challenge.id, code);
      this.#draw();
      this.#play(verdict.states, isWanted);
    } else if (reply.unavailable) {
      this.#tell(reply.problem?.text ?? "");
    } else {
      this.#page.failed(challenge.id);
      this.#tell(verdict ? `✗ Not yet. ${verdict.why}` : HAS_A_PROBLEM);
      if (verdict) this.#showTrial(verdict.states, verdict.shown);
    }
  }

  /**
   * @param {string} id
   * @param {string} code
   * @param {Judgement} judgement
   */
  #showRefusal(id, code, judgement) {
    this.#refusals.set(id, { code, judgement });
    this.#keepRefusals();
    if (this.#isChecking()) return; // she is trying newer code already
    if (id !== this.#open?.id) {
      const title = this.all.find((each) => each.id === id)?.title;
      this.#tell(`✗ The server did not pass “${title}”. Open it to see why.`);
      return;
    }
    const { why, error, line, output, states, shown } = judgement;
    this.#begin();
    this.#page.console.clear();
    const problem = error ? { text: error, line, endless: false } : null;
    this.#page.console.report({ printed: output, problem }, code);
    this.#tell(`✗ Nearly! The server tried more boards, and this one failed. ${why}`);
    this.#showTrial(states, shown);
  }

  /**
   * @param {State[]} states
   * @param {() => boolean} isWanted
   */
  async #play(states, isWanted) {
    this.#showTrial(states, 0);
    while (this.#shown < states.length - 1) {
      await sleep(SHOWN_MOVE_MS);
      if (!isWanted()) return;
      this.#showTrial(states, this.#shown + 1);
    }
  }

  #keepRefusals() {
    session.setItem(REFUSED_KEY, JSON.stringify([...this.#refusals]));
  }

  /** @param {number} moves */
  #step(moves) {
    this.#begin();
    const last = this.#states.length - 1;
    this.#showTrial(this.#states, Math.max(0, Math.min(this.#shown + moves, last)));
  }

  /**
   * @param {State[]} states
   * @param {number} shown
   */
  #showTrial(states, shown) {
    this.#states = states;
    this.#shown = shown;
    const state = states[shown];
    this.#page.show(state, SHOWN_MOVE_MS);
    inputById("stepping").disabled = states.length < 2;
    say("position", inWords(state));
  }

  /** @param {string} result */
  #tell(result) {
    this.#result = result;
    this.#draw();
  }

  #draw() {
    const open = this.#open;
    for (const [index, { id, title }] of this.all.entries()) {
      const standing = this.passes.of(id);
      const link = byId(`link-${id}`);
      link.textContent = `${index + 1}${MARKS[standing]}`;
      link.ariaLabel = `${index + 1}. ${title}, ${IN_WORDS[standing]}`;
      link.ariaCurrent = id === open?.id ? "step" : null;
      link.className = standing ? "passed" : "";
    }
    if (!open) return;
    const standing = this.passes.of(open.id);
    const showsPass = standing !== "" && !this.#result;
    byId("result").textContent = showsPass ? this.#passInWords(standing) : this.#result;
    byId("result").className = `for-challenges ${showsPass ? "passed" : ""}`;
    const next = this.all[this.all.indexOf(open) + 1];
    say("next", standing ? "Next ▶" : "");
    byId("next").setAttribute("href", `#${next?.id ?? "contest"}`);
  }

  /** @param {Standing} standing */
  #passInWords(standing) {
    if (standing === "passed") return "✓ Passed! The server has checked it, and saved it.";
    if (standing === "unchecked") return "✓ Passed! It is saved, but the server did not check it.";
    if (!this.passes.pupil) {
      const canSignIn = !byId("join-class").hidden;
      return `✓ Passed!${canSignIn ? " To keep this on any computer, press “I am new” or “Sign in”." : ""}`;
    }
    const { trouble } = this.passes;
    return `✓ Passed here. ${trouble ? `Not saved yet. ${trouble}` : "The server is checking it…"}`;
  }
}

/**
 * Say where things are, for whoever cannot see the board or is still learning to read it.
 * @param {State} state
 */
function inWords({ tick, snakes, foods }) {
  const head = snakes.find(({ name }) => name === "you")?.body[0];
  const you = head ? `Your head: x ${head[0]}, y ${head[1]}.` : "You are dead.";
  const food = foods.length === 1 ? ` Food: x ${foods[0][0]}, y ${foods[0][1]}.` : "";
  return `Moves made: ${tick}. ${you}${food}`;
}
