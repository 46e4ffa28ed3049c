// What the pages handle besides the protocol's messages.
/** @import {SnakeRules, Status, TicTacToeRules} from "./protocol.js" */

/** @typedef {[number, number]} Cell */
/** @typedef {{name: string, game: string, preset: string, rules: SnakeRules | TicTacToeRules, players: number, bots: string[], held: string[], kept: string[], full: boolean, broken?: boolean, status: Status | null, summary: string, play_url: string, addresses: {protocol: string, address: string}[]}} Room */

export {};
