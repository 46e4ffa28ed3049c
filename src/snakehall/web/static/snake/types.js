// What the scripts that draw a board have in common.

/**
 * A place on the board, in cells. Between two ticks it need not be whole.
 * @typedef {[number, number]} Cell
 */

/**
 * A place on the canvas, in CSS pixels.
 * @typedef {[number, number]} Pixel
 */

/** @typedef {CanvasRenderingContext2D} Pen */

/**
 * The head of a living snake that is on the screen.
 * @typedef {object} Head
 * @property {import("../common/protocol.js").SnakeState} snake
 * @property {boolean} mine
 * @property {Cell} cell
 * @property {Pixel} pixel
 */

export {};
