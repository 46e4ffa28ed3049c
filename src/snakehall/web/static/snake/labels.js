// Names over heads, in pixels, keeping out of each other's way where they can.
/** @import {SnakeState as Snake} from "../common/protocol.js" */
/** @import {Cell} from "../common/types.js" */
/** @typedef {{x: number, y: number, width: number}} Box */
import { flag } from "../common/dom.js";
import { GROUND, stroke } from "./sprites.js";

const LONGEST_NAME = 14;
// In label heights from the head: above, below, then further out.
const ROWS = [-1, 1, -2, 2];

export class Labels {
  sayYou = true;
  /** The row that each label last had, which it keeps while it can. @type {Map<number, number>} */
  #rows = new Map();

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {{snake: Snake, at: Cell, mine: boolean}[]} heads the most important first
   * @param {number} cellPx @param {number} widthPx @param {number} heightPx
   */
  draw(pen, heads, cellPx, widthPx, heightPx) {
    const style = getComputedStyle(pen.canvas);
    const fontPx = Math.max(Number.parseFloat(style.fontSize) * 1.05, 11);
    const height = fontPx * 1.35;
    pen.font = `700 ${fontPx}px ${style.fontFamily}`;
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    /** @type {Box[]} */
    const taken = [];
    const placed = heads.map(({ snake, at, mine }) => {
      const text = caption(snake, mine && this.sayYou);
      const width = pen.measureText(text).width + fontPx * 0.7;
      const x = Math.max(width / 2, Math.min(at[0], widthPx - width / 2));
      const options = [this.#rows.get(snake.id) ?? -1, ...ROWS].map((row) => ({
        row,
        x,
        width,
        y: at[1] + row * height + Math.sign(row) * (cellPx * 0.65 - height / 2),
      }));
      const visible = options.filter(({ y }) => y > height / 2 && y < heightPx - height / 2);
      const box =
        visible.find((box) => !taken.some((other) => overlap(box, other, height))) ??
        visible[0] ??
        options[0];
      this.#rows.set(snake.id, Math.abs(box.row) > 1 ? -1 : box.row);
      taken.push(box);
      return { ...box, text, mine, color: snake.color };
    });
    for (const { x, y, width, text, mine, color } of placed.reverse()) {
      const reach = Math.max(width - height, 0) / 2;
      stroke(
        pen,
        [
          [x - reach, y],
          [x + reach, y],
        ],
        height,
        mine ? "#fff" : `${GROUND}c8`,
      );
      // A wash of white keeps the darker colours legible from the back of a room.
      for (const ink of mine ? [GROUND] : [color, "#ffffff59"]) {
        pen.fillStyle = ink;
        pen.fillText(text, x, y + fontPx * 0.05);
      }
    }
  }
}

/** @param {Snake} snake @param {boolean} mine */
function caption(snake, mine) {
  const letters = [...snake.name.trim()];
  const name =
    letters.length > LONGEST_NAME
      ? `${letters.slice(0, LONGEST_NAME - 1).join("")}…`
      : letters.join("");
  return [flag(snake.country), mine ? "You" : name, snake.crowns ? `♛${snake.crowns}` : ""]
    .join(" ")
    .trim();
}

/** @param {Box} one @param {Box} other @param {number} height */
function overlap(one, other, height) {
  return (
    Math.abs(one.x - other.x) * 2 < one.width + other.width &&
    Math.abs(one.y - other.y) < height - 1
  );
}
