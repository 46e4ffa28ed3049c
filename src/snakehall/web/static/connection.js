// One room's WebSocket, which comes back by itself.
/** @import {Message} from "./protocol.js" */
/** @import {Room} from "./types.js" */
import { byId } from "./dom.js";

export const ROOM = location.pathname.split("/")[2] ?? "";

const PING_EVERY_MS = 3000;
const MISSED_PINGS = 3;

/** @param {string} path */
export async function fetchJson(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path} answered ${response.status}`);
  return response.json();
}

/** @returns {Promise<Room[]>} */
export function fetchRooms() {
  return fetchJson("/api/rooms");
}

/** @param {(room: Room) => void} show */
export function describeRoom(show) {
  fetchRooms().then(
    (rooms) => rooms.filter((room) => room.name === ROOM).forEach(show),
    console.warn,
  );
}

export class Connection {
  /** @type {WebSocket | null} */
  #socket = null;
  #unanswered = 0;
  #failures = 0;
  #retry = 0;
  #receive;

  /** @param {(message: Message) => void} receive */
  constructor(receive) {
    this.#receive = receive;
    // Counting pings, not seconds, suits a background tab, whose timers are slowed.
    setInterval(() => {
      if (!this.#socket) return;
      if (++this.#unanswered > MISSED_PINGS) this.#reopen();
      else this.send({ type: "ping" });
    }, PING_EVERY_MS);
    this.open();
  }

  open() {
    this.close();
    const scheme = location.protocol === "https:" ? "wss" : "ws";
    const socket = new WebSocket(`${scheme}://${location.host}/ws/${ROOM}?updates=delta`);
    this.#socket = socket;
    this.#unanswered = 0;
    socket.onclose = () => this.#reopen();
    socket.onmessage = ({ data }) => {
      /** @type {Message} */
      const message = JSON.parse(data);
      this.#unanswered = 0;
      if (message.type === "hello") {
        this.#failures = 0;
        byId("offline").hidden = true;
      }
      this.#receive(message);
    };
  }

  /** Stays closed until `open` is called. */
  close() {
    clearTimeout(this.#retry);
    if (!this.#socket) return;
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    this.#socket = null;
  }

  /** @param {object} message */
  send(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  #reopen() {
    this.close();
    byId("offline").hidden = false;
    const delay = Math.min(250 * 2 ** this.#failures++, 2000) * (0.5 + Math.random());
    this.#retry = setTimeout(() => this.open(), delay);
  }
}
