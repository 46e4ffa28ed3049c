// Practice games, which are played wholly in this browser.
//
// Python plays a tick at a time, and each frame is kept so that the game can be stepped back. Any
// button may be pressed while Python is working. So each press begins an activity and ends the one
// before, and an activity checks after every `await` that it is still wanted.
/** @import {Death, State} from "../common/protocol.js" */
/** @import {Room} from "../common/types.js" */
/** @import {CodeConsole} from "./console.js" */
/** @import {Python} from "./python.js" */
import { byId, inputById, say, sleep } from "../common/dom.js";
import { takesEntries } from "../contest/api.js";
import { deathWords } from "../snake/deaths.js";

export const PRACTICE_TICK_MS = 150;
const SERIES_GAMES = 20;
const SEEDS = 1_000_000;

/**
 * One tick of a game, as the workbench gives it. Apart from the state, it is about the author's
 * own snake.
 * @typedef {object} Frame
 * @property {State} state
 * @property {boolean} wraps
 * @property {boolean} always_grows If so, there is no food to count.
 * @property {boolean} over
 * @property {Death["cause"] | null} cause What it died of in this tick.
 * @property {number} rank
 * @property {boolean} won
 * @property {number} food
 * @property {boolean} steered Whether the brain has yet returned a direction, in a game or a series.
 * @property {string} place Its place in words, or "" if it plays alone.
 * @property {string} last_move Words on the move that killed it.
 */

/** @typedef {{code: string, preset: string, against: FormDataEntryValue[], seed: number}} Setup */

/**
 * Tells whether an activity is still the latest.
 * @typedef {() => boolean} Wanted
 */

export class Practice {
  /** @type {Frame[]} */
  #frames = [];
  /** The index of the frame that is shown. */
  #position = 0;
  /** The setup of the game in `#frames`, as JSON, or "" if Python no longer has that game. */
  #playedSetup = "";
  /** The code that Python is playing. */
  #playedCode = "";
  /** What is wrong with that code's moves so far. */
  #concerns = "";
  /** Why Python could not start, if it could not at the last call. */
  #outage = "";
  /** The time for a move, or 0 for that of the preset. */
  #moveMs = 0;
  /**
   * The latest game's start. A step that is asked for meanwhile waits for it.
   * @type {Promise<unknown>}
   */
  #starting = Promise.resolve();
  #activities = 0;
  #running = false;
  #python;
  #console;
  #readCode;
  #show;

  /**
   * @param {object} page
   * @param {Python} page.python
   * @param {CodeConsole} page.console
   * @param {() => string} page.readCode
   * @param {(frame: Frame) => void} page.show
   */
  constructor({ python, console, readCode, show }) {
    this.#python = python;
    this.#console = console;
    this.#readCode = readCode;
    this.#show = show;
    byId("run").onclick = () => this.#runOrPause();
    byId("restart").onclick = () => this.#run({ afresh: true });
    byId("series").onclick = () => this.#playSeries();
    byId("back").onclick = () => this.#stepBack();
    byId("forward").onclick = () => this.#stepForward();
  }

  /**
   * If this room is a contest, practise with its preset and its time for a move.
   * @param {Room | undefined} room
   */
  prepareFor(room) {
    if (!room || !("move_ms" in room.rules)) return;
    this.#moveMs = takesEntries(room) ? room.rules.think_ms : room.rules.move_ms;
    inputById("preset").value = room.preset;
  }

  /** Python and the board are about to be used for something else. */
  forgetGame() {
    this.pause();
    this.#playedSetup = "";
  }

  pause() {
    this.#beginActivity({ running: false });
  }

  /**
   * @param {{running: boolean}} activity
   * @returns {Wanted}
   */
  #beginActivity({ running }) {
    this.#activities += 1;
    const number = this.#activities;
    this.#running = running;
    say("run", running ? "Pause" : "Run");
    return () => number === this.#activities;
  }

  #runOrPause() {
    if (this.#running) {
      this.pause();
    } else {
      this.#run({ afresh: false });
    }
  }

  /** @param {{afresh: boolean}} options */
  async #run({ afresh }) {
    const wanted = this.#beginActivity({ running: true });
    let goesOn = true;
    if (afresh || this.#isAtTheEnd() || this.#isStale()) goesOn = await this.#startGame(wanted);
    while (goesOn && wanted()) {
      await sleep(PRACTICE_TICK_MS);
      if (wanted()) goesOn = await this.#advance(wanted);
    }
    if (wanted()) this.pause();
  }

  #stepBack() {
    this.pause();
    if (this.#frames.length > 0) this.#goTo(Math.max(this.#position - 1, 0));
  }

  async #stepForward() {
    const wanted = this.#beginActivity({ running: false });
    if (this.#isStale()) {
      await this.#startGame(wanted);
    } else {
      await this.#advance(wanted);
    }
  }

  /** Tell whether the game is over at the frame that is shown, or the next frame is the death. */
  #isAtTheEnd() {
    const frame = this.#frames[this.#position];
    const next = this.#frames[this.#position + 1];
    return Boolean(frame?.over || next?.cause);
  }

  /** Tell whether the code or the options have changed since the game began. */
  #isStale() {
    return this.#playedSetup !== JSON.stringify(this.#readSetup());
  }

  /** @returns {Setup} */
  #readSetup() {
    const fields = new FormData(/** @type {HTMLFormElement} */ (byId("setup")));
    const typedSeed = inputById("seed").valueAsNumber || 0;
    return {
      code: this.#readCode(),
      preset: inputById("preset").value,
      against: fields.getAll("against"),
      seed: Math.abs(Math.trunc(typedSeed)) % SEEDS,
    };
  }

  /**
   * @param {string} method
   * @param {...unknown} values
   */
  async #call(method, ...values) {
    const code = this.#playedCode;
    const reply = await this.#python.call(method, ...values);
    this.#console.report(reply, code);
    this.#concerns = reply.concerns;
    this.#outage = reply.unavailable ? (reply.problem?.text ?? "") : "";
    if (reply.restarted) this.#playedSetup = "";
    return reply;
  }

  /** @param {Setup} setup */
  #callStart({ code, preset, against, seed }, continuesSeries = false) {
    this.#playedCode = code;
    return this.#call("start", code, preset, against, seed, this.#moveMs, continuesSeries);
  }

  /**
   * Show a verdict, and after it whatever is wrong with the brain's moves.
   * @param {string} verdict
   */
  #judge(verdict) {
    showVerdict(`${verdict} ${this.#concerns}`.trim());
  }

  /**
   * Say that the code has failed, unless it is Python that has.
   * @param {string} words
   */
  #blameCode(words) {
    showVerdict(this.#outage || `${words}: see the console.`);
  }

  /**
   * Start a game and show its first frame. Return whether the code loaded.
   * @param {Wanted} wanted
   */
  async #startGame(wanted) {
    const setup = this.#readSetup();
    // Another game may have begun by the time that Python replies, so hold on to this one's frames.
    /** @type {Frame[]} */
    const frames = [];
    this.#frames = frames;
    this.#position = 0;
    this.#playedSetup = JSON.stringify(setup);
    this.#console.clear();

    const starting = this.#callStart(setup);
    this.#starting = starting;
    const { result } = await starting;
    if (!result) {
      this.#playedSetup = "";
      if (wanted()) this.#blameCode("Your code could not be loaded");
      return false;
    }
    frames.push(result);
    if (wanted()) this.#goTo(0);
    return true;
  }

  /**
   * Show the next frame, playing it first if need be. Return whether the game can go on by itself.
   * @param {Wanted} wanted
   */
  async #advance(wanted) {
    await this.#starting;
    if (!wanted()) return false;
    const frames = this.#frames;
    const isAtNewest = this.#position === frames.length - 1;
    if (isAtNewest && !frames[this.#position].over) {
      const { result, problem } = await this.#call("step");
      if (result) frames.push(result);
      if (problem) {
        if (wanted()) this.#blameCode("Your code went wrong here");
        return false;
      }
    }
    const next = frames[this.#position + 1];
    if (!wanted() || !next) return false;
    // A death is easier to understand from the position before it, so a run stops there.
    const stopsShort = this.#running && next.cause !== null;
    this.#goTo(stopsShort ? this.#position : this.#position + 1);
    return !this.#isAtTheEnd();
  }

  /** @param {number} position */
  #goTo(position) {
    const frame = this.#frames[position];
    const next = this.#frames[position + 1];
    this.#position = position;
    this.#show(frame);
    say("tick", `Tick ${frame.state.tick}`);
    this.#judge(verdictAt(frame, next));
  }

  async #playSeries() {
    const wanted = this.#beginActivity({ running: true });
    const setup = this.#readSetup();
    this.#console.clear();
    this.#playedSetup = "";
    byId("tick").textContent = "";
    showVerdict("");
    /** @type {Frame[]} */
    const endings = [];
    while (endings.length < SERIES_GAMES) {
      const seed = setup.seed + endings.length;
      const ending = await this.#playUnseen({ ...setup, seed }, endings.length, wanted);
      if (!wanted()) return;
      if (!ending) break;
      endings.push(ending);
      const outcome = `${deathSentence(ending)} ${ending.place}`.trim();
      this.#console.write(`Seed ${seed}: ${outcome}\n`, "muted");
    }
    this.pause();
    if (endings.length < SERIES_GAMES) {
      this.#blameCode("Your code went wrong");
    } else if (endings[SERIES_GAMES - 1].steered) {
      this.#judge(seriesScore(endings, setup));
    } else {
      this.#judge("There is no score, since your code never chose a move.");
    }
  }

  /**
   * Play a game as fast as Python can. Return its last frame, or null if it could not be finished.
   * @param {Setup} setup
   * @param {number} played The number of games of the series before this one.
   * @param {Wanted} wanted
   * @returns {Promise<Frame | null>}
   */
  async #playUnseen(setup, played, wanted) {
    let reply = await this.#callStart(setup, played > 0);
    while (wanted() && reply.result && !reply.problem?.endless) {
      this.#judge(`Playing game ${played + 1} of ${SERIES_GAMES}…`);
      if (reply.result.over) return reply.result;
      reply = await this.#call("hurry");
    }
    return null;
  }
}

/** @param {string} text */
export function showVerdict(text) {
  byId("verdict").textContent = text;
}

/**
 * Return how the game ended, if it ends at this frame or with a death in the next, or else "".
 * @param {Frame} frame
 * @param {Frame | undefined} next
 */
function verdictAt(frame, next) {
  const ending = next?.cause ? next : frame;
  if (!ending.over) return "";
  const sentences = [];
  if (ending.cause) sentences.push(deathSentence(ending));
  sentences.push(ending.place || loneScore(ending));
  if (ending === next) sentences.push(`This is the last position. ${ending.last_move}`);
  return sentences.join(" ");
}

/**
 * Say how well a snake has done that had no rival.
 * @param {Frame} ending
 */
function loneScore({ always_grows, state, food }) {
  return always_grows ? `You lasted ${state.tick} ticks.` : `You ate ${food} food.`;
}

/** @param {Frame} frame */
function deathSentence({ cause }) {
  return cause ? `You ${deathWords(cause, "your")}.` : "";
}

/**
 * @param {Frame[]} endings The last frame of each game.
 * @param {Setup} setup
 */
function seriesScore(endings, setup) {
  const food = mean(endings.map((ending) => ending.food)).toFixed(1);
  const ticks = mean(endings.map((ending) => ending.state.tick)).toFixed(1);
  const countsFood = !endings[0].always_grows;
  if (setup.against.length === 0) {
    const feat = countsFood ? `ate ${food} food` : `lasted ${ticks} ticks`;
    return `In ${SERIES_GAMES} games you ${feat} on average.`;
  }
  const wins = endings.filter((ending) => ending.won).length;
  const place = mean(endings.map((ending) => ending.rank)).toFixed(1);
  const score = countsFood ? `${food} food` : `${ticks} ticks`;
  return `You won ${wins} of ${SERIES_GAMES} games. On average: place ${place}, ${score}.`;
}

/** @param {number[]} numbers */
function mean(numbers) {
  return numbers.reduce((sum, number) => sum + number, 0) / numbers.length;
}
