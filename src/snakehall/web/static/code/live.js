// The same brain, playing in a room.
//
// It has a Python of its own, so practice never makes it late, and its connection is in a worker.
// Only the newest state is answered, so a slow brain skips states and never falls behind.
/** @import {Member} from "../common/members.js" */
/** @import {Death, Hello, Message, State} from "../common/protocol.js" */
/** @import {CodeConsole} from "./console.js" */
/** @import {Reply} from "./python.js" */
import { say, sleep } from "../common/dom.js";
import { inPlayersWords, refusesJoin } from "../common/refusals.js";
import { deathWords } from "../snake/deaths.js";
import { LiveFaults } from "./live-faults.js";
import { Python, startWorker } from "./python.js";
import { stayOpen } from "./staying.js";

const RETRY_MS = 2000;
const SERVER_AWAY = "The server is not answering. Trying again…";

/**
 * What a live brain needs of the page.
 * @typedef {object} Page
 * @property {CodeConsole} console
 * @property {(message: Message) => void} show
 * @property {(why: string) => void} ended
 */

/**
 * Python is slow to start, so one serves each live brain in turn.
 * @type {Python | undefined}
 */
let livePython;

export class LiveBrain {
  /** @type {Worker | undefined} */
  #link;
  /** @type {Hello["rules"] | undefined} */
  #rules;
  /** @type {State | null} */
  #unanswered = null;
  /**
   * The cause of each death since the last answer, by name.
   * @type {Record<string, string>}
   */
  #deaths = {};
  /** The last code that loaded. */
  #code = "";
  /** Whether Python has started again since, and so has no code. */
  #codeIsLost = false;
  /** @type {Promise<unknown> | undefined} */
  #editing;
  #faults = new LiveFaults();
  /** The last code that was offered, whether or not it loaded. */
  #latestCode = "";
  #joined = false;
  #thinking = false;
  #left = false;
  #seatId = -1;
  #firstTick = 0;
  #python;
  #page;

  /**
   * @param {string} room
   * @param {Member} member
   * @param {Page} page
   */
  constructor(room, member, page) {
    livePython ??= new Python();
    this.room = room;
    this.member = member;
    this.name = member.name;
    /** The name on its snake. A game that began before a rename still shows the old one. */
    this.snakeName = member.name;
    this.#page = page;
    this.#python = livePython;
  }

  /**
   * Load the code, and then join the room.
   * @param {string} code
   */
  async enter(code) {
    say("live", "Starting…");
    stayOpen(true);
    const { result, problem, unavailable } = await this.#load(code);
    if (this.#left) return;
    if (result) {
      this.#connect();
    } else if (problem && unavailable) {
      this.#end(problem.text);
    } else {
      this.#end("Your code could not be loaded: see the console.");
    }
  }

  /**
   * Load new code, and return whether it loaded. If it did not, the code before it plays on.
   * @param {string} code
   */
  async update(code) {
    const loading = this.#load(code);
    this.#editing = loading;
    const reply = await loading;
    const loaded = Boolean(reply.result);
    if (this.#left) return loaded;
    this.#faults.noteEdit(reply);
    if (this.#joined) {
      const version = loaded ? "latest code" : "last code that loaded";
      say("live", `Playing in ${this.room} as ${this.name}, with your ${version}.`);
    }
    return loaded;
  }

  /**
   * Give Python a version of the code, waiting for the server if Python has to be downloaded.
   * @param {string} code
   * @returns {Promise<Reply>}
   */
  async #load(code) {
    this.#latestCode = code;
    const reply = await this.#call("load", code);
    this.#page.console.forgetProblem();
    this.#report(reply, code);
    if (reply.result) {
      this.#code = code;
      this.#codeIsLost = false;
    } else if (reply.unavailable === "download" && !this.#left) {
      say("live", SERVER_AWAY);
      await sleep(RETRY_MS);
      if (!this.#left) return this.#load(this.#latestCode);
    }
    return reply;
  }

  leave() {
    this.#left = true;
    this.#faults.clear();
    stayOpen(false);
    this.#link?.terminate();
  }

  #connect() {
    this.#link = startWorker("link-worker.js");
    this.#link.onmessage = ({ data }) => {
      if (data.message) this.#hear(data.message);
      if (data.trouble) say("live", data.trouble);
      if (data.ended) this.#end(`${data.ended}.`);
    };
    // Its script comes from the server too.
    this.#link.onerror = async (event) => {
      event.preventDefault();
      this.#link?.terminate();
      say("live", SERVER_AWAY);
      await sleep(RETRY_MS);
      if (!this.#left) this.#connect();
    };
    this.#link.postMessage(this.room);
  }

  /** @param {object} message */
  #send(message) {
    this.#link?.postMessage(message);
  }

  /** @param {string} why */
  #end(why) {
    this.leave();
    this.#page.ended(why);
  }

  /**
   * Call the workbench, and note if that has cost us Python.
   * @param {string} method
   * @param {...unknown} values
   */
  async #call(method, ...values) {
    const reply = await this.#python.call(method, ...values);
    if (reply.restarted) this.#codeIsLost = true;
    return reply;
  }

  /**
   * @param {Reply} reply
   * @param {string} code The code that ran.
   */
  #report(reply, code) {
    if (!this.#left && !reply.unavailable) this.#page.console.report(reply, code);
  }

  /** @param {Message} message */
  #hear(message) {
    if (message.type === "hello") {
      this.#join(message);
    } else if (message.type === "joined") {
      this.#joined = true;
      this.#seatId = message.id;
      this.name = message.name;
      say("live", `Playing in ${this.room} as ${this.name}. Edit your code, and it follows.`);
    } else if (message.type === "error" && refusesJoin(message)) {
      this.#end(inPlayersWords(message));
    } else if (message.type === "death") {
      this.#noteDeath(message);
    } else if (message.type === "game_start") {
      this.#firstTick = message.first_tick;
      this.#unanswered = null;
    } else if (message.type === "state" && this.#joined) {
      this.snakeName = message.snakes.find(({ id }) => id === this.#seatId)?.name ?? this.name;
      this.#unanswered = message;
      this.#think();
    }
    if (this.#joined || message.type === "hello") this.#page.show(message);
  }

  /** @param {Hello} hello */
  #join(hello) {
    this.#rules = hello.rules;
    this.#joined = false;
    const { name: username, secret, ticket } = this.member;
    const returning = this.#seatId >= 0;
    this.#send({ type: "join", username, secret, ticket, keep: true, returning });
  }

  /** @param {Death} death */
  #noteDeath({ name, cause }) {
    this.#deaths[name] = cause;
    if (name === this.snakeName) {
      this.#page.console.write(`In ${this.room}, you ${deathWords(cause, "your")}.\n`, "muted");
    }
  }

  /** Answer the newest state, until none is waiting. */
  async #think() {
    if (this.#thinking) return;
    this.#thinking = true;
    while (this.#unanswered && !this.#left) {
      const state = this.#unanswered;
      const deaths = this.#deaths;
      this.#unanswered = null;
      this.#deaths = {};
      await this.#answer(state, deaths);
    }
    this.#thinking = false;
  }

  /**
   * @param {State} state
   * @param {Record<string, string>} deaths
   */
  async #answer(state, deaths) {
    const me = state.snakes.find((snake) => snake.id === this.#seatId && snake.alive);
    if (!me) {
      this.#send({ type: "respawn" });
      return;
    }
    const reply = await this.#askBrain(state, deaths, me.name);
    if (this.#left) return;
    this.#report(reply, this.#code);
    this.#faults.noteMove(reply);
    if (reply.problem) return; // a turn would tell a contest that the brain works
    this.#send({ type: "turn", dir: reply.result ?? me.dir, tick: state.tick });
  }

  /**
   * Ask for a move, first giving the code to a Python that has had to start again.
   * @param {State} state
   * @param {Record<string, string>} deaths
   * @param {string} name
   */
  async #askBrain(state, deaths, name) {
    const firstTick = this.#firstTick;
    // An edit that is on its way to Python must not be overwritten by the code before it.
    if (this.#codeIsLost) await this.#editing;
    if (this.#codeIsLost) {
      const reply = await this.#call("load", this.#code);
      if (!reply.result) return reply;
      this.#codeIsLost = false;
    }
    return this.#call("answer", this.#rules, state, deaths, name, firstTick);
  }
}
