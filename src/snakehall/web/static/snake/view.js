// A snake room on the screen, for players and spectators alike.
/** @import {Leaderboard, Message, State} from "../common/protocol.js" */
import { byId, element, nameTag } from "../common/dom.js";
import { Board } from "./board.js";
import { deathWords } from "./deaths.js";
import { applyDelta } from "./deltas.js";
import { ranking, showStandings, withoutFood } from "./standings.js";
import { BY_CROWNS, BY_SCORE, showStatus } from "./status.js";

const NEWS_MS = 4000;
const NEWS_LINES = 3;
const STANDINGS_REFRESH_MS = 1000;
const CROWN_COLOR = "#ffd24d";
const DEATH_COLOR = "#ff4d5e";

/** @type {Leaderboard} */
const EMPTY_LEADERBOARD = { type: "leaderboard", players: [] };

export class SnakeView {
  board = new Board(/** @type {HTMLCanvasElement} */ (byId("board")));
  leaderboard = EMPTY_LEADERBOARD;
  /**
   * The winners of the latest race.
   * @type {string[]}
   */
  winners = [];
  /** Whether every snake grows with every move. Food and health then mean nothing. */
  alwaysGrows = false;
  /** Whether a banner tells of a win, and of the restart that follows. */
  showsBanners = true;
  /** A live podium is always a timed round's, whatever the room's rules. */
  judging = BY_SCORE;
  #drawn = false;
  /**
   * The lines of news that were on the screen with the latest state.
   * @type {Element[]}
   */
  #oldNews = [];
  #rowsThatFit;

  /** @param {() => number} rowsThatFit Returns how many rows of standings there is room for. */
  constructor(rowsThatFit) {
    this.#rowsThatFit = rowsThatFit;
    // The standings take turns even while the game is paused.
    setInterval(() => this.#showStandings(), STANDINGS_REFRESH_MS);
  }

  /** @param {Message} message */
  receive(message) {
    switch (message.type) {
      case "hello":
      case "replay":
        this.board.wraps = message.rules.game === "snake" && message.rules.edges === "wrap";
        this.alwaysGrows = message.rules.game === "snake" && message.rules.always_grows;
        this.judging = this.alwaysGrows ? BY_CROWNS : BY_SCORE;
        break;
      case "state":
        this.show(message);
        break;
      case "delta":
        if (this.board.state) this.show(applyDelta(this.board.state, message));
        break;
      case "leaderboard":
        this.leaderboard = message;
        this.#showStandings();
        break;
      case "crown":
        this.board.flash(message.name, CROWN_COLOR);
        addNews(["♛ ", nameTag(message.name), " wins a crown"], "gold");
        break;
      case "death":
        this.board.flash(message.name, DEATH_COLOR);
        addNews([nameTag(message.name), ` ${deathWords(message.cause, "their")}`]);
        break;
      case "dropped_out":
        addNews([nameTag(message.name), " left or lost the connection"]);
        break;
      case "draw":
        this.#drawn = true;
        break;
      case "restart":
        this.winners = message.winners;
        break;
    }
  }

  /**
   * @param {State} state
   * @param {number} tickMs How long the snakes take to move to it.
   */
  show(state, tickMs = state.status.tick_ms) {
    this.#clearOldNews(state);
    this.board.show(state, tickMs);
    if (state.status.round?.phase === "countdown") this.leaderboard = EMPTY_LEADERBOARD;
    this.#showStandings();
    const status = this.showsBanners ? state.status : { ...state.status, restarting: false };
    const ending = { winners: this.winners, drawn: this.#drawn };
    showStatus(status, ending, this.board.me, this.judging);
    if (!state.status.restarting) {
      this.winners = [];
      this.#drawn = false;
    }
  }

  /**
   * Take the last game's news off the screen, if this state begins another game.
   * @param {State} state
   */
  #clearOldNews(state) {
    if (this.board.state && beginsGame(state, this.board.state)) {
      for (const line of this.#oldNews) line.remove();
    }
    this.#oldNews = [...document.querySelectorAll("#news li")];
  }

  #showStandings() {
    const { state, me } = this.board;
    if (!state) return;
    const rows = ranking(state, this.leaderboard, me);
    this.board.leaders = rows.map((row) => row.name);
    showStandings(this.alwaysGrows ? rows.map(withoutFood) : rows, me, this.#rowsThatFit());
  }
}

/**
 * @param {State} state
 * @param {State} before
 */
function beginsGame(state, before) {
  if (state.status.restarting) return false;
  // A contest has no pause between games. It shows an empty board.
  return before.status.restarting || (before.snakes.length === 0 && state.snakes.length > 0);
}

/**
 * Show a line of news over the board for a few seconds.
 * @param {(Node | string)[]} words
 * @param {string} className
 */
function addNews(words, className = "") {
  const news = byId("news");
  const line = element("li", { className }, ...words);
  news.append(line);
  if (news.children.length > NEWS_LINES) news.firstChild?.remove();
  setTimeout(() => line.remove(), NEWS_MS);
}
