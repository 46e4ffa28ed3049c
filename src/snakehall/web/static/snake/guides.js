// What helps a player to find their way: a minimap, a spotlight and a pointer to the food.
/** @import {Camera} from "./camera.js" */
/** @import {State} from "../common/protocol.js" */
/** @import {Cell} from "../common/types.js" */
/** @typedef {CanvasRenderingContext2D} Pen */
import { APPLE } from "./sprites.js";

const MINIMAP_PX = 120;
const SPOTLIGHT_PX = 130;
const POINTER_INSET_PX = 26;

/** @param {Pen} pen @param {Camera} camera @param {State} state @param {string | null} me @param {number} width */
export function drawMinimap(pen, { x, y }, state, me, width) {
  const scale = Math.min(MINIMAP_PX, width / 4) / Math.max(state.width, state.height);
  const frame = new Path2D();
  frame.rect(0, 0, state.width * scale, state.height * scale);
  /** @param {Cell} cell @param {number} size */
  const dot = ([cx, cy], size) =>
    pen.fillRect((cx + 0.5) * scale - size / 2, (cy + 0.5) * scale - size / 2, size, size);
  pen.save();
  pen.translate(width - state.width * scale - 18, 18);
  [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = ["#0a0f17e0", "#56637a", 1];
  pen.fill(frame);
  pen.stroke(frame);
  pen.clip(frame);
  pen.fillStyle = "#ffffff1c";
  for (const across of x.shifts(0, state.width - 1)) {
    for (const down of y.shifts(0, state.height - 1)) {
      pen.fillRect(
        (x.low - across) * scale,
        (y.low - down) * scale,
        (x.high - x.low) * scale,
        (y.high - y.low) * scale,
      );
    }
  }
  for (const snake of state.snakes.filter(({ alive }) => alive)) {
    pen.fillStyle = snake.name === me ? "#fff" : snake.color;
    for (const cell of snake.body) dot(cell, snake.name === me ? 3.5 : Math.max(scale, 1.5));
  }
  pen.fillStyle = APPLE;
  for (const food of state.foods) dot(food, 4);
  pen.restore();
}

/** Dims everything but a new snake. @param {Pen} pen @param {Cell} at in pixels @param {number} age from 0 to 1 */
export function drawSpotlight(pen, [x, y], age) {
  const light = pen.createRadialGradient(x, y, SPOTLIGHT_PX / 2, x, y, SPOTLIGHT_PX);
  light.addColorStop(0, `rgba(255, 255, 255, ${0.14 * (1 - age ** 3)})`);
  light.addColorStop(1, `rgba(0, 0, 0, ${0.55 * (1 - age ** 3)})`);
  pen.fillStyle = light;
  pen.fillRect(0, 0, pen.canvas.clientWidth, pen.canvas.clientHeight);
}

/**
 * Puts the pointer where the line from the head to the nearest food leaves the screen.
 * @param {HTMLElement} pointer @param {{cell: Cell, at: Cell} | undefined} head
 * @param {State} state @param {Camera} camera @param {boolean} wraps
 */
export function pointToFood(pointer, head, state, camera, wraps) {
  pointer.hidden = true;
  if (!head || !state.foods.length) return;
  const shortest = (/** @type {number} */ way, /** @type {number} */ size) =>
    wraps ? way - size * Math.round(way / size) : way;
  const steps = (/** @type {number[]} */ [x, y]) => Math.abs(x) + Math.abs(y);
  const [dx, dy] = state.foods
    .map(([x, y]) => [
      shortest(x - head.cell[0], state.width),
      shortest(y - head.cell[1], state.height),
    ])
    .reduce((best, way) => (steps(way) < steps(best) ? way : best))
    .map((cells) => cells * camera.cellPx);
  const [[x, y], [width, height]] = [head.at, camera.sizePx];
  const shows = (/** @type {number} */ px, /** @type {number} */ size) => px > 0 && px < size;
  if ((!camera.x.scrolls || shows(x + dx, width)) && (!camera.y.scrolls || shows(y + dy, height)))
    return;
  const reach = (
    /** @type {number} */ from,
    /** @type {number} */ way,
    /** @type {number} */ size,
  ) => Math.max((way > 0 ? size - from : from) - POINTER_INSET_PX, 1) / Math.abs(way);
  const part = Math.min(reach(x, dx, width), reach(y, dy, height));
  pointer.style.transform = `translate(${x + dx * part}px, ${y + dy * part}px) rotate(${Math.atan2(dy, dx)}rad)`;
  pointer.hidden = false;
}
