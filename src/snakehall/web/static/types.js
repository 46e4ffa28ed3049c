// The native protocol's messages, as docs/protocols/native.md describes them.

/** @typedef {[number, number]} Cell */
/** @typedef {{id: number, name: string, body: Cell[], dir: number, alive: boolean, score: number, crowns: number, color: string, country: string | null, bot: boolean}} Snake */
/** @typedef {{rank: number, name: string, crowns: number, food: number, deaths: number}} Placing */
/** @typedef {{id: string, phase: string, seconds_left: number, leaders: Placing[]}} RoundClock */
/** @typedef {{tick_ms: number, paused: boolean, restarting: boolean, round: RoundClock | null}} Status */
/** @typedef {{type: "state", tick: number, width: number, height: number, foods: Cell[], snakes: Snake[], status: Status}} State */
/** @typedef {{type: "delta", tick: number, moves: string, changes?: {id: number, score?: number, crowns?: number}[], gone?: number[], snakes?: Snake[], foods_gone?: Cell[], foods_new?: Cell[], status?: Status}} Delta */
/** @typedef {{name: string, crowns: number, length: number, alive: boolean, country: string | null}} Standing */
/** @typedef {{type: "match", id: number, x: string, o: string, board: string, turn: string | null, winner: string | null, line: number[] | null, rematch: string[], you: string | null}} Match */
/** @typedef {{type: "matches", waiting: string | null, count: number, matches: Match[]}} Matches */
/** @typedef {{type: "error", code: string, msg: string, hint: string}} Refusal */
/** @typedef {{edges: string, snake_win_length: number}} Rules */
/**
 * @typedef {State | Delta | Match | Matches | Refusal
 *   | {type: "hello", room: string, game: string, rules: Rules}
 *   | {type: "replay", version: number, room: string, rules: Rules}
 *   | {type: "joined", id: number, name: string}
 *   | {type: "crown", name: string, crowns: number}
 *   | {type: "death", name: string, cause: string}
 *   | {type: "restart", winners: string[], pause_ms: number}
 *   | {type: "leaderboard", players: Standing[]}
 *   | {type: "waiting" | "opponent_left" | "left" | "pong"}} Message
 */
/** @typedef {{name: string, game: string, preset: string, players: number, bots: string[], held: string[], status: Status | null, summary: string, play_url: string, addresses: {protocol: string, address: string}[]}} Room */

export {};
