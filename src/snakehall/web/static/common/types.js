// What the HTTP API says about a room.
/** @import {Hello, Status} from "./protocol.js" */

/**
 * @typedef {object} Room
 * @property {string} name
 * @property {string} kind
 * @property {string} game
 * @property {string} preset
 * @property {Hello["rules"]} rules
 * @property {number} players
 * @property {string[]} bots The names of the house bots that are seated.
 * @property {string[]} held The names whose seats are held while their players are away.
 * @property {string[]} kept The names that are kept for their owners. Only the host is sent them.
 * @property {boolean} full
 * @property {boolean} [broken]
 * @property {Status | null} status
 * @property {string} summary
 * @property {string} play_url
 * @property {{protocol: string, address: string}[]} addresses
 */

export {};
