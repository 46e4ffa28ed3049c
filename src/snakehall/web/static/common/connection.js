// One room's WebSocket, which comes back by itself.
//
// A lost network may close nothing, so a timer counts how long the server has been silent. After a
// short silence it sends a ping, and after a long one it opens a new socket. Silence is counted in
// checks, not seconds, which suits a background tab: its timers are slowed.
/** @import {Message} from "./protocol.js" */
import { address } from "./server.js";

const CHECK_MS = 500;
const PING_AFTER_CHECKS = 2;
const DEAD_AFTER_CHECKS = 5;
const HANDSHAKE_CHECKS = 16;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 2000;

/**
 * The errors that end a connection for good, and what to tell the player. After one of these,
 * coming straight back would start a tug of war, or annoy the host.
 * @type {Record<string, string>}
 */
const ENDINGS = {
  replaced: "You are playing in another tab or on another device",
  too_slow: "You ran out of time",
  kicked: "", // there are several reasons, so the server's own words are shown
  blocked: "The host has blocked this address",
  room_closed: "This room has closed",
  unknown_room: "This room has closed",
};

/**
 * @typedef {object} Listener
 * @property {(message: Message) => void} receive Takes each message from the server.
 * @property {(trouble: string) => void} troubled Takes words on an outage, and "" once it is over.
 * @property {(title: string, code: string) => void} ended Is told why the connection has ended. It
 *   then stays closed until `open` is called.
 */

export class Connection {
  /** @type {WebSocket | null} */
  #socket = null;
  #silentChecks = 0;
  #failures = 0;
  #retryTimer = 0;
  #url;
  #listener;

  /**
   * @param {string} room
   * @param {Listener} listener
   * @param {"delta" | "state"} updates
   * @param {"seldom" | "often"} pings How often the server checks that the page is still there.
   */
  constructor(room, listener, updates = "delta", pings = "seldom") {
    this.#url = address(`/ws/${room}?updates=${updates}&pings=${pings}`).replace(/^http/, "ws");
    this.#listener = listener;
    setInterval(() => this.#check(), CHECK_MS);
    addEventListener("online", () => {
      if (this.#retryTimer) this.open();
    });
    this.open();
  }

  open() {
    this.close();
    this.#socket = new WebSocket(this.#url);
    this.#silentChecks = 0;
    this.#socket.onclose = () => this.#reopen();
    this.#socket.onmessage = ({ data }) => this.#hear(JSON.parse(data));
  }

  close() {
    clearTimeout(this.#retryTimer);
    this.#retryTimer = 0;
    if (!this.#socket) return;
    this.#socket.onclose = null;
    this.#socket.onmessage = null;
    this.#socket.close();
    this.#socket = null;
  }

  /**
   * Send a message, or drop it if the socket is not open.
   * @param {object} message
   */
  send(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) {
      this.#socket.send(JSON.stringify(message));
    }
  }

  /** @param {Message} message */
  #hear(message) {
    this.#silentChecks = 0;
    if (message.type === "hello") {
      this.#failures = 0;
      this.#listener.troubled("");
    }
    const code = message.type === "error" ? message.code : "";
    if (message.type === "error" && code in ENDINGS) {
      this.close();
      this.#listener.troubled("");
      this.#listener.ended(ENDINGS[code] || message.hint.replace(/\.$/, ""), code);
    } else if (code === "too_many_connections") {
      this.#reopen("The server is full. Trying again…");
    } else {
      this.#listener.receive(message);
    }
  }

  #check() {
    if (!this.#socket) return;
    this.#silentChecks += 1;
    const connecting = this.#socket.readyState === WebSocket.CONNECTING;
    const patience = connecting ? HANDSHAKE_CHECKS : DEAD_AFTER_CHECKS;
    if (this.#silentChecks >= patience) {
      this.#reopen();
    } else if (this.#silentChecks === PING_AFTER_CHECKS) {
      this.send({ type: "ping" });
    }
  }

  #reopen(trouble = "Reconnecting…") {
    this.close();
    this.#listener.troubled(trouble);
    const delayMs = Math.min(FIRST_RETRY_MS * 2 ** this.#failures, LONGEST_RETRY_MS);
    this.#failures += 1;
    this.#retryTimer = setTimeout(() => this.open(), withJitter(delayMs));
  }
}

/**
 * Return a delay of about this length, so that a whole class does not retry at the same moment.
 * @param {number} delayMs
 */
export function withJitter(delayMs) {
  return delayMs * (0.5 + Math.random());
}
