// A snake room on the screen, for players and spectators alike.
/** @import {Leaderboard, Message, State} from "../common/protocol.js" */

import { byId, element } from "../common/dom.js";
import { Board } from "./board.js";
import { deathWords } from "./deaths.js";
import { applyDelta } from "./deltas.js";
import { ranking, showStandings } from "./standings.js";
import { showStatus } from "./status.js";

const NEWS_MS = 4000;
const NEWS_LINES = 3;

export class SnakeView {
  board = new Board(/** @type {HTMLCanvasElement} */ (byId("board")));
  /** @type {Leaderboard} */
  leaderboard = { type: "leaderboard", players: [] };
  /** Of the latest race. @type {string[]} */
  winners = [];
  showsBanners = true;
  #rows;

  /** @param {() => number} rows how many standings fit */
  constructor(rows) {
    this.#rows = rows;
    // The standings take turns even while the game is paused.
    setInterval(() => this.board.state && this.#rank(this.board.state), 1000);
  }

  /** @param {Message} message */
  receive(message) {
    switch (message.type) {
      case "hello":
      case "replay":
        this.board.wraps = message.rules.game === "snake" && message.rules.edges === "wrap";
        break;
      case "state":
        this.show(message);
        break;
      case "delta":
        if (this.board.state) this.show(applyDelta(this.board.state, message));
        break;
      case "leaderboard":
        this.leaderboard = message;
        if (this.board.state) this.#rank(this.board.state);
        break;
      case "crown":
        this.board.flash(message.name, "#ffd24d");
        report("gold", "♛ ", element("bdi", {}, message.name), " wins a crown");
        break;
      case "death":
        this.board.flash(message.name, "#ff4d5e");
        report("", element("bdi", {}, message.name), ` ${deathWords(message.cause, "their")}`);
        break;
      case "restart":
        this.winners = message.winners;
        break;
    }
  }

  /** @param {State} state @param {number} tickMs */
  show(state, tickMs = state.status.tick_ms) {
    this.board.show(state, tickMs);
    if (state.status.round?.phase === "countdown")
      this.leaderboard = { type: "leaderboard", players: [] };
    this.#rank(state);
    const status = this.showsBanners ? state.status : { ...state.status, restarting: false };
    showStatus(status, this.winners, this.board.me);
    if (!state.status.restarting) this.winners = [];
  }

  /** @param {State} state */
  #rank(state) {
    const rows = ranking(state, this.leaderboard, this.board.me);
    this.board.leaders = rows.map(({ name }) => name);
    showStandings(rows, this.board.me, this.#rows());
  }
}

/** @param {string} className @param {...(Node | string)} words */
function report(className, ...words) {
  const news = byId("news");
  const line = news.appendChild(element("li", { className }, ...words));
  if (news.children.length > NEWS_LINES) news.firstChild?.remove();
  setTimeout(() => line.remove(), NEWS_MS);
}
