// A replay's lines, made ready for seeking.
//
// Most ticks keep only their delta, to save memory. A whole state is kept now and then, and any
// other is worked out from the last whole one before it.
/** @import {CastMember, Delta, Header, Leaderboard, Message, Placing, State} from "../common/protocol.js" */
import { applyDelta } from "./deltas.js";

const TICKS_PER_WHOLE_STATE = 100;

/**
 * @typedef {object} Tick
 * @property {State | Delta} update
 * @property {Message[]} events What happened since the tick before.
 * @property {Leaderboard} seen Everyone who has played so far.
 * @property {string[]} winners The winners of the latest race.
 */

export class Recording {
  /** @type {Header | undefined} */
  header;
  /** @type {Tick[]} */
  ticks = [];
  /**
   * Each member's present name, by every name that she was played under.
   * @type {Map<string, string>}
   */
  presentNames = new Map();
  /** @type {Placing[]} */
  #finalStandings = [];

  /** @param {string} text A replay, with one JSON message on each line. */
  constructor(text) {
    /** @type {State | undefined} */
    let state;
    /** @type {Message[]} */
    let events = [];
    /** @type {Leaderboard} */
    let seen = { type: "leaderboard", players: [] };
    /** @type {string[]} */
    let winners = [];

    for (const line of text.split("\n")) {
      if (!line) continue;
      /** @type {Message} */
      const message = JSON.parse(line);
      if (message.type === "state" || message.type === "delta") {
        state = stateAfter(message, state);
        seen = withEveryoneIn(state, seen);
        const keepsWholeState = this.ticks.length % TICKS_PER_WHOLE_STATE === 0;
        this.ticks.push({ update: keepsWholeState ? state : message, events, seen, winners });
        events = [];
      } else if (message.type === "replay") {
        this.#takeHeader(message);
      } else {
        events.push(message);
      }
      if (message.type === "restart") winners = message.winners;
      if (message.type === "result") this.#finalStandings = message.standings;
    }
  }

  /** @param {Header} header */
  #takeHeader(header) {
    this.header = header;
    /** @type {(CastMember & {played_as?: string})[]} */
    const cast = header.cast ?? [];
    for (const { name, played_as } of cast) {
      if (played_as) this.presentNames.set(played_as, name);
    }
  }

  /**
   * Whether this is one game that the last snake wins. A timed round of many such games is ranked
   * by score, and is known by the clock that it has from its first tick.
   */
  get isRankedBySurvival() {
    const isTimedRound = Boolean(this.stateAt(0).status.round);
    return Boolean(this.header?.rules.last_snake_wins) && !isTimedRound;
  }

  /**
   * @param {number} position An index into `ticks`.
   * @returns {State}
   */
  stateAt(position) {
    const { update } = this.ticks[position];
    const state = update.type === "state" ? update : applyDelta(this.stateAt(position - 1), update);
    const { round } = state.status;
    // The first release recorded no `rest`.
    if (round?.phase === "over") round.rest ??= this.#finalStandings.slice(round.leaders.length);
    return state;
  }
}

/**
 * @param {State | Delta} update
 * @param {State | undefined} before A replay opens with a whole state, so a delta always has one.
 */
function stateAfter(update, before) {
  if (update.type === "state") return update;
  return applyDelta(/** @type {State} */ (before), update);
}

/**
 * Return the leaderboard with this state's players and crowns in it, as a live page would have it
 * from the server. If nothing is new, return the same object, so that ticks can share it.
 * @param {State} state
 * @param {Leaderboard} seen
 */
function withEveryoneIn(state, seen) {
  const players = new Map(seen.players.map((player) => [player.name, player]));
  const changed = state.snakes.filter((snake) => players.get(snake.name)?.crowns !== snake.crowns);
  if (changed.length === 0) return seen;
  for (const { name, crowns, country } of changed) {
    players.set(name, { name, crowns, country, length: 0, alive: false });
  }
  return { ...seen, players: [...players.values()] };
}
