// What the pages handle besides the protocol's messages.
/** @import {ContestRules, SnakeRules, Status, TicTacToeRules} from "./protocol.js" */

/** @typedef {[number, number]} Cell */
/** @typedef {{name: string, game: string, preset: string, rules: SnakeRules | ContestRules | TicTacToeRules, players: number, bots: string[], held: string[], kept: string[], full: boolean, broken?: boolean, status: Status | null, summary: string, play_url: string, addresses: {protocol: string, address: string}[]}} Room */

/** @typedef {Status & {stage: "ladder" | "final" | "champion", entries_open: boolean}} ContestStatus */
/** @typedef {{rank: number | null, name: string, rating: number, uncertainty: number, games: number, wins: number, connected: boolean, bot: boolean}} LadderRow */
/** @typedef {{names: (string | null)[], wins: number[], winner: string | null}} Duel */
/** @typedef {{rounds: Duel[][], champion: string | null, best_of: number}} Final */
/** @typedef {{ladder: LadderRow[], final: Final | null}} Contest */

export {};
