// Asking for a name, and keeping the seat across reloads and reconnections.
/** @import {Message, Refusal} from "./protocol.js" */
import { Connection, describeRoom, ROOM } from "./connection.js";
import { byId } from "./dom.js";
import { JOIN_REFUSALS } from "./protocol.js";

// Coming straight back after one of these would start a tug of war, or annoy the host.
/** @type {Record<string, string>} */
const STAY_AWAY = {
  replaced: "You are playing in another tab",
  too_slow: "Out of time",
  kicked: "The host removed you",
  blocked: "The host has blocked this address",
  room_closed: "This room has closed",
  unknown_room: "This room has closed",
};
const PLAYING_AS = `snakehall.playing.${ROOM}`;

function storedSecret() {
  const secret =
    localStorage.getItem("snakehall.secret") ??
    crypto.getRandomValues(new Uint32Array(4)).join("-");
  localStorage.setItem("snakehall.secret", secret);
  return secret;
}

export class Seat {
  /** The name that this tab plays under, once the server has agreed. @type {string | null} */
  name = null;
  #input = /** @type {HTMLInputElement} */ (byId("name"));

  /** @param {(message: Message) => void} receive */
  constructor(receive) {
    this.connection = new Connection((message) => {
      this.#follow(message);
      receive(message);
    });
    this.#input.value = localStorage.getItem("snakehall.name") ?? "";
    byId("join").onsubmit = (event) => {
      event.preventDefault();
      this.#join(this.#input.value.trim());
    };
    byId("come-back").onclick = () => {
      sessionStorage.setItem(PLAYING_AS, this.#input.value.trim());
      byId("stopped").hidden = true;
      this.connection.open();
    };
    describeRoom((room) => {
      byId("summary").textContent = room.summary;
    });
  }

  /** @param {string} username */
  #join(username) {
    this.connection.send({ type: "join", username, secret: storedSecret() });
  }

  /** @param {Message} message */
  #follow(message) {
    if (message.type === "hello") {
      const name = sessionStorage.getItem(PLAYING_AS);
      if (name) this.#join(name);
      else this.#ask("");
    } else if (message.type === "joined") {
      this.name = this.#input.value = message.name;
      sessionStorage.setItem(PLAYING_AS, message.name);
      localStorage.setItem("snakehall.name", message.name);
      byId("join").hidden = true;
      this.#input.blur();
    } else if (message.type === "error") {
      this.#refused(message);
    }
  }

  /** @param {Refusal} refusal */
  #refused({ code, hint, reason }) {
    const advice = reason || hint;
    if (JOIN_REFUSALS.includes(code)) {
      this.#ask(
        code === "wrong_secret"
          ? "That name is being held for someone else. Pick another."
          : advice,
      );
    } else if (code in STAY_AWAY) {
      this.name = null;
      sessionStorage.removeItem(PLAYING_AS);
      this.connection.close();
      byId("stopped-title").textContent = STAY_AWAY[code];
      byId("stopped-hint").textContent =
        code === "replaced" ? "One seat, one tab at a time." : advice;
      byId("come-back").hidden = code !== "replaced" && code !== "too_slow";
      byId("stopped").hidden = false;
      byId("join").hidden = byId("offline").hidden = true;
    }
  }

  /** @param {string} problem */
  #ask(problem) {
    this.name = null;
    sessionStorage.removeItem(PLAYING_AS);
    byId("refusal").textContent = problem;
    byId("join").hidden = false;
    this.#input.focus();
  }
}
