// One room's WebSocket, which comes back by itself.
/** @import {Message} from "./protocol.js" */
import { address } from "./server.js";

// Silence is counted in checks, not seconds, which suits a background tab: its timers are slowed.
const CHECK_MS = 500;
const PING_AFTER_CHECKS = 2;
const DEAD_AFTER_CHECKS = 5;
const HANDSHAKE_CHECKS = 16;

// After one of these, coming straight back would start a tug of war, or annoy the host.
/** @type {Record<string, string>} */
const ENDINGS = {
  replaced: "You are playing in another tab or on another device",
  too_slow: "You ran out of time",
  kicked: "The host removed you",
  blocked: "The host has blocked this address",
  room_closed: "This room has closed",
  unknown_room: "This room has closed",
};

/**
 * @typedef {object} Listener
 * @property {(message: Message) => void} receive
 * @property {(trouble: string) => void} troubled with "" once it is back
 * @property {(title: string, code: string) => void} ended it stays closed until `open` is called
 */

export class Connection {
  /** @type {WebSocket | null} */
  #socket = null;
  #silence = 0;
  #failures = 0;
  #retry = 0;
  #url;
  #listener;

  /** @param {string} room @param {Listener} listener @param {"delta" | "state"} updates */
  constructor(room, listener, updates = "delta") {
    this.#url = address(`/ws/${room}?updates=${updates}`).replace(/^http/, "ws");
    this.#listener = listener;
    setInterval(() => this.#check(), CHECK_MS);
    addEventListener("online", () => this.#retry && this.open());
    this.open();
  }

  open() {
    this.close();
    this.#socket = new WebSocket(this.#url);
    this.#silence = 0;
    this.#socket.onclose = () => this.#reopen();
    this.#socket.onmessage = ({ data }) => this.#hear(JSON.parse(data));
  }

  close() {
    clearTimeout(this.#retry);
    this.#retry = 0;
    if (!this.#socket) return;
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    this.#socket = null;
  }

  /** @param {object} message */
  send(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  /** @param {Message} message */
  #hear(message) {
    const code = message.type === "error" ? message.code : "";
    this.#silence = 0;
    if (message.type === "hello") {
      this.#failures = 0;
      this.#listener.troubled("");
    }
    if (code in ENDINGS) {
      this.close();
      this.#listener.troubled("");
      this.#listener.ended(ENDINGS[code], code);
    } else if (code === "too_many_connections") {
      this.#reopen("The server is full. Trying again…");
    } else {
      this.#listener.receive(message);
    }
  }

  #check() {
    if (!this.#socket) return;
    const connecting = this.#socket.readyState === WebSocket.CONNECTING;
    if (++this.#silence >= (connecting ? HANDSHAKE_CHECKS : DEAD_AFTER_CHECKS)) this.#reopen();
    else if (this.#silence === PING_AFTER_CHECKS) this.send({ type: "ping" });
  }

  #reopen(trouble = "Reconnecting…") {
    this.close();
    this.#listener.troubled(trouble);
    const delay = Math.min(250 * 2 ** this.#failures++, 2000) * (0.5 + Math.random());
    this.#retry = setTimeout(() => this.open(), delay);
  }
}
