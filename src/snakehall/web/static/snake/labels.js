// Names over heads. Positions are in pixels.
//
// Labels are placed one at a time, the most important first. Each takes the first of a few rows
// near its head that is on the screen and free. It tries its last row first, to avoid flicker.
/** @import {SnakeState as Snake} from "../common/protocol.js" */
/** @import {Camera} from "./camera.js" */
/** @import {Head, Pen} from "./types.js" */
import { GROUND, line, WHITE } from "./sprites.js";
import { countryFlag } from "./standings.js";

const LONGEST_NAME = 14;
const SHORTEST_CUT_NAME = 4;
// A name is cut shorter still if its label would take more than this share of the canvas's width.
const WIDEST_LABEL = 0.45;
// A row is counted in label heights from the head: above, below, then further out.
const ABOVE = -1;
const ROWS = [ABOVE, 1, -2, 2];
const CLEARANCE_CELLS = 0.65;

const SMALLEST_FONT_PX = 11;
const FONT_SCALE = 1.05;
const HEIGHT_EM = 1.35;
const PADDING_EM = 0.7;
const TEXT_DROP_EM = 0.05;
const BACKING = `${GROUND}c8`;
const WASH = "#ffffff59";

/**
 * The middle and the size of a label, and the row that it is in.
 * @typedef {{x: number, y: number, width: number, height: number, row: number}} Box
 */
/** @typedef {{head: Head, text: string, box: Box}} Label */

export class Labels {
  /** Whether the followed snake's label says "You", and not its name. */
  sayYou = true;
  /**
   * The row that each snake's label tries first, by the snake's id.
   * @type {Map<number, number>}
   */
  #rows = new Map();

  /**
   * @param {Pen} pen
   * @param {Head[]} heads The most important comes first.
   * @param {Camera} camera
   */
  draw(pen, heads, camera) {
    const style = getComputedStyle(pen.canvas);
    const fontPx = Math.max(Number.parseFloat(style.fontSize) * FONT_SCALE, SMALLEST_FONT_PX);
    pen.font = `700 ${fontPx}px ${style.fontFamily}`;
    pen.textAlign = "center";
    pen.textBaseline = "middle";

    /** @type {Label[]} */
    const labels = [];
    for (const head of heads) {
      const text = fittingCaption(pen, head.snake, head.mine && this.sayYou, camera);
      const width = pen.measureText(text).width + fontPx * PADDING_EM;
      const box = this.#place(head, { width, height: fontPx * HEIGHT_EM }, labels, camera);
      labels.push({ head, text, box });
    }
    // The most important is painted last, so that it lies on top.
    for (const label of labels.reverse()) {
      paint(pen, label, fontPx);
    }
  }

  /**
   * Choose where a head's label goes.
   * @param {Head} head
   * @param {{width: number, height: number}} size
   * @param {Label[]} placed
   * @param {Camera} camera
   * @returns {Box}
   */
  #place({ snake, pixel }, { width, height }, placed, camera) {
    const [headX, headY] = pixel;
    const x = Math.max(width / 2, Math.min(headX, camera.widthPx - width / 2));
    const gap = camera.cellPx * CLEARANCE_CELLS - height / 2;
    const rows = [this.#rows.get(snake.id) ?? ABOVE, ...ROWS];
    const boxes = rows.map((row) => {
      const y = headY + row * height + Math.sign(row) * gap;
      return { x, y, width, height, row };
    });
    const onScreen = boxes.filter(({ y }) => y > height / 2 && y < camera.heightPx - height / 2);
    const free = onScreen.find((box) => !placed.some((label) => overlap(box, label.box)));
    const chosen = free ?? onScreen[0] ?? boxes[0];

    // A label that was pushed far from its head comes back as soon as it can.
    const isFar = Math.abs(chosen.row) > 1;
    this.#rows.set(snake.id, isFar ? ABOVE : chosen.row);
    return chosen;
  }
}

/**
 * @param {Pen} pen
 * @param {Label} label
 * @param {number} fontPx
 */
function paint(pen, { head, text, box }, fontPx) {
  const { x, y, width, height } = box;
  // The backing is a thick line, whose round ends make up the rest of the width.
  const reach = Math.max(width - height, 0) / 2;
  line(pen, [x - reach, y], [x + reach, y], height, head.mine ? WHITE : BACKING);
  // A wash of white keeps the darker colours legible from the back of a room.
  const inks = head.mine ? [GROUND] : [head.snake.color, WASH];
  for (const ink of inks) {
    pen.fillStyle = ink;
    pen.fillText(text, x, y + fontPx * TEXT_DROP_EM);
  }
}

/**
 * @param {Pen} pen
 * @param {Snake} snake
 * @param {boolean} isYou
 * @param {Camera} camera
 */
function fittingCaption(pen, snake, isYou, camera) {
  for (let mostLetters = LONGEST_NAME; mostLetters > SHORTEST_CUT_NAME; mostLetters--) {
    const text = caption(snake, isYou, mostLetters);
    if (pen.measureText(text).width <= camera.widthPx * WIDEST_LABEL) return text;
  }
  return caption(snake, isYou, SHORTEST_CUT_NAME);
}

/**
 * @param {Snake} snake
 * @param {boolean} isYou
 * @param {number} mostLetters
 */
function caption(snake, isYou, mostLetters) {
  const name = isYou ? "You" : shortened(snake.name, mostLetters);
  const crowns = snake.crowns ? `♛${snake.crowns}` : "";
  return `${countryFlag(snake.country)} ${name} ${crowns}`.trim();
}

/**
 * @param {string} name
 * @param {number} mostLetters
 */
function shortened(name, mostLetters) {
  const letters = [...name.trim()];
  if (letters.length <= mostLetters) return letters.join("");
  return `${letters.slice(0, mostLetters - 1).join("")}…`;
}

/**
 * Tell whether two labels overlap. Those in neighbouring rows only touch, within a pixel.
 * @param {Box} one
 * @param {Box} other
 */
function overlap(one, other) {
  const sideways = Math.abs(one.x - other.x) < (one.width + other.width) / 2;
  const upright = Math.abs(one.y - other.y) < one.height - 1;
  return sideways && upright;
}
