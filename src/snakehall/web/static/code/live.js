// The same brain, playing in a room. It has a Python of its own, so practice never makes it late.
/** @import {CodeConsole} from "./console.js" */
/** @import {Hello, Message, State} from "../common/protocol.js" */

import { say } from "../common/dom.js";
import { JOIN_REFUSALS } from "../common/protocol.js";
import { inPlayersWords } from "../common/refusals.js";
import { secretOf } from "../common/secrets.js";
import { deathWords } from "../snake/deaths.js";
import { Python, startWorker } from "./python.js";

/** @type {Python | undefined} */
let shared;

export class LiveBrain {
  #python;
  /** @type {Worker | undefined} */
  #link;
  /** @type {Hello["rules"] | undefined} */
  #rules;
  /** @type {State | null} */
  #newest = null;
  /** @type {Record<string, string>} */
  #deaths = {};
  /** The last code that loaded. */
  #code = "";
  #joined = false;
  #thinking = false;
  #left = false;
  #page;

  /**
   * @param {string} room @param {string} name
   * @param {{console: CodeConsole, show: (message: Message) => void, ended: (why: string) => void}} page
   */
  constructor(room, name, page) {
    shared ??= new Python();
    this.room = room;
    this.name = name;
    this.#page = page;
    this.#python = shared;
  }

  /** @param {string} code */
  async enter(code) {
    say("live", "Starting…");
    if (!(await this.update(code)))
      return this.#end("Your code could not be loaded: see the console.");
    if (this.#left) return;
    this.#link = startWorker("link-worker.js");
    this.#link.onmessage = ({ data: { message, trouble, ended } }) => {
      if (message) this.#hear(message);
      if (trouble) say("live", trouble);
      if (ended) this.#end(`${ended}.`);
    };
    this.#link.postMessage(this.room);
  }

  /** If it will not load, the code before it plays on. @param {string} code */
  async update(code) {
    const reply = await this.#call("load", code);
    if (reply.result) this.#code = code;
    if (this.#joined)
      say(
        "live",
        `Playing in ${this.room} as ${this.name}, with your ${reply.result ? "latest code" : "last code that loaded"}.`,
      );
    return Boolean(reply.result);
  }

  leave() {
    this.#left = true;
    this.#link?.terminate();
  }

  /** @param {string} why */
  #end(why) {
    this.leave();
    this.#page.ended(why);
  }

  /** @param {string} method @param {...unknown} values */
  async #call(method, ...values) {
    const reply = await this.#python.call(method, ...values);
    this.#page.console.report(reply);
    if (reply.restarted && this.#code) await this.#python.call("load", this.#code);
    return reply;
  }

  /** @param {Message} message */
  #hear(message) {
    const { room, name } = this;
    if (message.type === "hello") {
      [this.#rules, this.#joined] = [message.rules, false];
      this.#link?.postMessage({
        type: "join",
        username: name,
        secret: secretOf(room, name),
        keep: true,
      });
    } else if (message.type === "joined") {
      this.#joined = true;
      say("live", `Playing in ${room} as ${name}. Edit your code, and it follows.`);
    } else if (message.type === "error" && JOIN_REFUSALS.includes(message.code)) {
      this.#end(inPlayersWords(message));
    } else if (message.type === "death") {
      this.#deaths[message.name] = message.cause;
      if (message.name === name)
        this.#page.console.write(
          `In ${room}, you ${deathWords(message.cause, "your")}.\n`,
          "muted",
        );
    } else if (message.type === "state" && this.#joined) {
      this.#newest = message;
      this.#think();
    }
    if (this.#joined || message.type === "hello") this.#page.show(message);
  }

  /** Always about the newest state, so that a slow brain never falls behind. */
  async #think() {
    if (this.#thinking) return;
    this.#thinking = true;
    while (this.#newest && !this.#left) {
      const [state, deaths] = [this.#newest, this.#deaths];
      [this.#newest, this.#deaths] = [null, {}];
      const me = state.snakes.find(({ name, alive }) => name === this.name && alive);
      const reply = me && (await this.#call("answer", this.#rules, state, deaths, this.name));
      this.#link?.postMessage(
        me ? { type: "turn", dir: reply?.result ?? me.dir, tick: state.tick } : { type: "respawn" },
      );
    }
    this.#thinking = false;
  }
}
