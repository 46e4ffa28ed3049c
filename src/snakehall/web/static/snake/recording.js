// A replay's lines, made ready for seeking.
/** @import {Delta, Header, Leaderboard, Message, Placing, State} from "../common/protocol.js" */
/** @typedef {{events: Message[], update: State | Delta, seen: Leaderboard, winners: string[]}} Tick */
import { applyDelta } from "./deltas.js";

// Seeking starts from the last whole state, and one in this many is kept.
const KEEP_EVERY = 100;

export class Recording {
  /** @type {Header | undefined} */
  header;
  /** @type {Tick[]} */
  ticks = [];
  /** @type {Placing[]} */
  #result = [];

  /** @param {string} text */
  constructor(text) {
    /** @type {Omit<Tick, "update">} */
    let next = { events: [], seen: { type: "leaderboard", players: [] }, winners: [] };
    /** @type {State | undefined} */
    let state;
    for (const line of text.split("\n").filter(Boolean)) {
      /** @type {Message} */
      const message = JSON.parse(line);
      if (message.type === "state" || message.type === "delta") {
        state =
          message.type === "state" ? message : applyDelta(/** @type {State} */ (state), message);
        next.seen = withEveryoneIn(state, next.seen);
        this.ticks.push({ ...next, update: this.ticks.length % KEEP_EVERY ? message : state });
        next = { ...next, events: [] };
      } else {
        next.events.push(message);
      }
      if (message.type === "replay") this.header = message;
      if (message.type === "restart") next.winners = message.winners;
      if (message.type === "result") this.#result = message.standings;
    }
  }

  /** @param {number} at @returns {State} */
  stateAt(at) {
    const { update } = this.ticks[at];
    const state = update.type === "state" ? update : applyDelta(this.stateAt(at - 1), update);
    const { round } = state.status;
    // The first release recorded no `rest`.
    if (round?.phase === "over") round.rest ??= this.#result.slice(round.leaders.length);
    return state;
  }
}

/** Who has played so far, as a live page would have it from the server. @param {State} state @param {Leaderboard} seen */
function withEveryoneIn({ snakes }, seen) {
  const known = new Map(seen.players.map((player) => [player.name, player]));
  const news = snakes.filter(({ name, crowns }) => known.get(name)?.crowns !== crowns);
  for (const { name, crowns, country } of news)
    known.set(name, { name, crowns, country, length: 0, alive: false });
  return news.length ? { ...seen, players: [...known.values()] } : seen;
}
