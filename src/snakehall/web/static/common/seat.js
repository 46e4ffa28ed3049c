// Asking for a name, and keeping the seat across reloads and reconnections.
/** @import {Message} from "./protocol.js" */
import { Connection } from "./connection.js";
import { byId, inputById, say } from "./dom.js";
import { JOIN_REFUSALS } from "./protocol.js";
import { inPlayersWords } from "./refusals.js";
import { SeatMenu } from "./seat-menu.js";
import { keepSecret, secretOf, takeLinkedSeat } from "./secrets.js";
import { describeRoom, SUBJECT as ROOM } from "./server.js";

const PLAYING_AS = `snakehall.playing.${ROOM}`;
const RETRY_MS = 1000;

export class Seat {
  /** The name that this tab plays under, once the server has agreed. @type {string | null} */
  name = null;
  /** The seat to ask for on each connection. @type {{name: string, secret: string} | null} */
  #wanted = null;
  #retry = 0;
  #input = inputById("name");
  #menu = new SeatMenu(ROOM, (name) => this.#send(seatCalled(name), true));

  /** @param {(message: Message) => void} receive @param {() => void} ended */
  constructor(receive, ended) {
    const before = sessionStorage.getItem(PLAYING_AS);
    this.#wanted = takeLinkedSeat() ?? (before ? seatCalled(before) : null);
    this.connection = new Connection(ROOM, {
      receive: (message) => {
        this.#follow(message);
        receive(message);
      },
      troubled: (trouble) => say("offline", trouble),
      ended: (title, code) => {
        this.#end(title, code);
        ended();
      },
    });
    this.#input.value = this.#wanted?.name ?? localStorage.getItem("snakehall.name") ?? "";
    byId("join").onsubmit = (event) => {
      event.preventDefault();
      this.#want(seatCalled(this.#input.value.trim()));
    };
    byId("come-back").onclick = () => {
      this.#wanted = seatCalled(this.#input.value.trim());
      byId("stopped").hidden = true;
      this.connection.open();
    };
    // A link that is opened in this very tab changes only the fragment.
    addEventListener("hashchange", () => location.reload());
    describeRoom(ROOM, (room) => say("summary", room.summary));
  }

  /** @param {{name: string, secret: string}} seat */
  #want(seat) {
    this.#wanted = seat;
    this.#send(seat, false);
  }

  /** @param {{name: string, secret: string}} seat @param {boolean} instead */
  #send({ name, secret }, instead) {
    clearTimeout(this.#retry);
    this.connection.send({ type: "join", username: name, secret, keep: true, instead });
  }

  /** @param {Message} message */
  #follow(message) {
    if (message.type === "hello") {
      this.#sit(null);
      if (this.#wanted) this.#want(this.#wanted);
      else this.#ask("");
    } else if (message.type === "joined") {
      // A link's secret is kept only once it has worked, or a stale link would wipe a good one.
      if (message.name === this.#wanted?.name) keepSecret(ROOM, message.name, this.#wanted.secret);
      this.#wanted = seatCalled(message.name);
      sessionStorage.setItem(PLAYING_AS, message.name);
      localStorage.setItem("snakehall.name", message.name);
      this.#input.value = message.name;
      this.#input.blur();
      this.#sit(message.name);
    } else if (message.type === "error" && this.name !== null) {
      if (JOIN_REFUSALS.includes(message.code)) this.#menu.refuse(inPlayersWords(message));
    } else if (message.type === "error" && JOIN_REFUSALS.includes(message.code)) {
      if (message.code === "at_capacity") this.#waitForPlace();
      else this.#ask(inPlayersWords(message));
    }
  }

  /** @param {string | null} name */
  #sit(name) {
    this.name = name;
    this.#menu.belongTo(name);
    byId("join").hidden = byId("full").hidden = true;
    clearTimeout(this.#retry);
  }

  #waitForPlace() {
    byId("join").hidden = true;
    byId("full").hidden = false;
    sessionStorage.setItem(PLAYING_AS, this.#wanted?.name ?? "");
    const again = () => this.#wanted && this.#want(this.#wanted);
    this.#retry = setTimeout(again, RETRY_MS * (0.5 + Math.random()));
  }

  /** @param {string} problem */
  #ask(problem) {
    this.#forget();
    say("refusal", problem);
    byId("join").hidden = false;
    this.#input.focus();
  }

  /** @param {string} title @param {string} code */
  #end(title, code) {
    this.#forget();
    say("stopped-title", title);
    byId("come-back").hidden = code !== "replaced" && code !== "too_slow";
    byId("stopped").hidden = false;
  }

  #forget() {
    this.#sit(null);
    this.#wanted = null;
    sessionStorage.removeItem(PLAYING_AS);
  }
}

/** @param {string} name */
function seatCalled(name) {
  return { name, secret: secretOf(ROOM, name) };
}
