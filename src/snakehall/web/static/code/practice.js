// Practice games, which are played wholly in this browser.
/** @import {CodeConsole} from "./console.js" */
/** @import {Death, State} from "../common/protocol.js" */
/** @import {Python} from "./python.js" */
/** @typedef {{state: State, wraps: boolean, over: boolean, cause: Death["cause"] | null, rank: number, won: boolean, food: number, place: string, last_move: string}} Frame */

import { byId, inputById, say } from "../common/dom.js";
import { deathWords } from "../snake/deaths.js";

const SERIES = 20;
const TICK_MS = 150;

export class Practice {
  /** @type {Frame[]} */
  #frames = [];
  #at = 0;
  /** The code and options of the game in `#frames`. */
  #played = "";
  /** It grows with each new activity, which ends the one before. */
  #activity = 0;
  #running = false;
  #python;
  #console;
  #code;
  #show;

  /** @param {Python} python @param {CodeConsole} console @param {() => string} code @param {(frame: Frame) => void} show */
  constructor(python, console, code, show) {
    this.#python = python;
    this.#console = console;
    this.#code = code;
    this.#show = show;
    byId("run").onclick = () => (this.#running ? this.pause() : this.run(false));
    byId("restart").onclick = () => this.run(true);
    byId("series").onclick = () => this.#series();
    byId("back").onclick = () => {
      this.pause();
      if (this.#frames.length) this.#go(Math.max(this.#at - 1, 0));
    };
    byId("forward").onclick = async () => {
      const wanted = this.pause();
      await (this.#isStale() ? this.#start(wanted) : this.#forward(wanted));
    };
  }

  /** Returns a test of whether nothing else has been asked for since. */
  pause() {
    const activity = ++this.#activity;
    this.#running = false;
    say("run", "Run");
    return () => activity === this.#activity;
  }

  /** @param {boolean} afresh */
  async run(afresh) {
    const wanted = this.#begin();
    const ended = this.#frames[this.#at + 1]?.cause || this.#frames[this.#at]?.over;
    let going = !(afresh || ended || this.#isStale()) || (await this.#start(wanted));
    while (going && wanted()) {
      await new Promise((wake) => setTimeout(wake, TICK_MS));
      going = wanted() && (await this.#forward(wanted));
    }
    if (wanted()) this.pause();
  }

  #begin() {
    const wanted = this.pause();
    this.#running = true;
    say("run", "Pause");
    return wanted;
  }

  /** @returns {[string, string, FormDataEntryValue[], number]} */
  #options() {
    const against = new FormData(/** @type {HTMLFormElement} */ (byId("setup"))).getAll("against");
    const seed = Math.abs(Math.trunc(inputById("seed").valueAsNumber || 0)) % 1e6;
    return [this.#code(), inputById("preset").value, against, seed];
  }

  #isStale() {
    return this.#played !== JSON.stringify(this.#options());
  }

  /** @param {string} method @param {...unknown} values */
  async #call(method, ...values) {
    const reply = await this.#python.call(method, ...values);
    this.#console.report(reply);
    if (reply.restarted) this.#played = "";
    return reply;
  }

  /** @param {() => boolean} wanted */
  async #start(wanted) {
    this.#console.clear();
    const [options, frames] = [this.#options(), /** @type {Frame[]} */ ([])];
    [this.#played, this.#frames] = [JSON.stringify(options), frames];
    const { result } = await this.#call("start", ...options);
    if (result) frames.push(result);
    else this.#played = "";
    if (wanted() && result) this.#go(0);
    else if (wanted())
      byId("verdict").textContent = "Your code could not be loaded: see the console.";
    return Boolean(result);
  }

  /** Whether the game can go on by itself. @param {() => boolean} wanted */
  async #forward(wanted) {
    const frames = this.#frames;
    if (this.#at === frames.length - 1 && !frames[this.#at].over) {
      const { result, problem } = await this.#call("step");
      if (result) frames.push(result);
      if (problem && wanted())
        byId("verdict").textContent = "Your code went wrong here: see the console.";
      if (problem) return false;
    }
    if (!wanted() || !frames[this.#at + 1]) return false;
    this.#go(this.#at + 1);
    // A death is easier to understand from the position before it.
    if (this.#running && frames[this.#at].cause) this.#go(this.#at - 1);
    return !frames[this.#at].over && !(this.#running && frames[this.#at + 1]?.cause);
  }

  /** @param {number} at */
  #go(at) {
    const [frame, next] = [this.#frames[at], this.#frames[at + 1]];
    this.#at = at;
    this.#show(frame);
    say("tick", `Tick ${frame.state.tick}`);
    const end = next?.cause ? next : frame;
    const words = [
      end.cause && `You ${deathWords(end.cause, "your")}.`,
      end.place || `You ate ${end.food} food.`,
      end === next && `This is the last position. ${end.last_move}`,
    ];
    byId("verdict").textContent = end.over ? words.filter(Boolean).join(" ") : "";
  }

  async #series() {
    const wanted = this.#begin();
    const [code, preset, against, seed] = this.#options();
    /** @type {Frame[]} */
    const ends = [];
    this.#console.clear();
    this.#played = "";
    for (let n = 0; n < SERIES; n++) {
      byId("verdict").textContent = `Playing game ${n + 1} of ${SERIES}…`;
      let reply = await this.#call("start", code, preset, against, seed + n);
      while (wanted() && reply.result && !reply.result.over && !reply.problem?.endless)
        reply = await this.#call("hurry");
      if (!wanted() || !reply.result || reply.problem?.endless) break;
      ends.push(reply.result);
      const { cause, place } = ends[n];
      const death = cause ? `You ${deathWords(cause, "your")}.` : "";
      this.#console.write(`Seed ${seed + n}: ${`${death} ${place}`.trim()}\n`, "muted");
    }
    if (!wanted()) return;
    this.pause();
    byId("verdict").textContent =
      ends.length < SERIES ? "Your code went wrong: see the console." : score(ends, against.length);
  }
}

/** @param {Frame[]} ends @param {number} rivals */
function score(ends, rivals) {
  const mean = (/** @type {"rank" | "food"} */ key) =>
    (ends.reduce((sum, end) => sum + end[key], 0) / SERIES).toFixed(1);
  if (!rivals) return `In ${SERIES} games you ate ${mean("food")} food on average.`;
  return `You won ${ends.filter(({ won }) => won).length} of ${SERIES} games. On average: place ${mean("rank")}, ${mean("food")} food.`;
}
