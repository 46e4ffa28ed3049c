// What helps a player to find their way: a minimap, a spotlight and a pointer to the food.
/** @import {State} from "../common/protocol.js" */
/** @import {Camera} from "./camera.js" */
/** @import {Cell, Head, Pen, Pixel} from "./types.js" */
import { HAZARD_STRIPE } from "./hazards.js";
import { APPLE, WHITE } from "./sprites.js";

const NUMBERS_GAP_PX = 12;
const NUMBERS_COLOR = "#c9d4e3";
const MINIMAP_PX = 120;
const MINIMAP_MOST_OF_WIDTH = 1 / 4;
const MINIMAP_INSET_PX = 18;
const MINIMAP_GROUND = "#0a0f17e0";
const MINIMAP_FRAME = "#56637a";
const MINIMAP_IN_VIEW = "#ffffff1c";
const MY_DOT_PX = 3.5;
const SMALLEST_DOT_PX = 1.5;
const FOOD_DOT_PX = 4;

const SPOTLIGHT_PX = 130;
const SPOTLIGHT_LIGHT = 0.14;
const SPOTLIGHT_SHADE = 0.55;

const POINTER_INSET_PX = 26;

/**
 * Draw the whole board in the top right corner, with the part that is in view picked out.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {State} state
 * @param {string | null} me
 */
export function drawMinimap(pen, camera, state, me) {
  const sizePx = Math.min(MINIMAP_PX, camera.widthPx * MINIMAP_MOST_OF_WIDTH);
  const scale = sizePx / Math.max(state.width, state.height);
  const frame = new Path2D();
  frame.rect(0, 0, state.width * scale, state.height * scale);

  pen.save();
  pen.translate(camera.widthPx - state.width * scale - MINIMAP_INSET_PX, MINIMAP_INSET_PX);
  pen.fillStyle = MINIMAP_GROUND;
  pen.strokeStyle = MINIMAP_FRAME;
  pen.lineWidth = 1;
  pen.fill(frame);
  pen.stroke(frame);
  pen.clip(frame);
  pen.fillStyle = HAZARD_STRIPE;
  drawDots(pen, state.hazards ?? [], scale, scale);
  drawPartInView(pen, camera, scale);
  for (const snake of state.snakes) {
    if (!snake.alive) continue;
    const mine = snake.name === me;
    pen.fillStyle = mine ? WHITE : snake.color;
    drawDots(pen, snake.body, scale, mine ? MY_DOT_PX : Math.max(scale, SMALLEST_DOT_PX));
  }
  pen.fillStyle = APPLE;
  drawDots(pen, state.foods, scale, FOOD_DOT_PX);
  pen.restore();
}

/**
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {number} scale The minimap's pixels for each cell.
 */
function drawPartInView(pen, { x, y }, scale) {
  const widthPx = (x.high - x.low) * scale;
  const heightPx = (y.high - y.low) * scale;
  pen.fillStyle = MINIMAP_IN_VIEW;
  for (const across of x.boardShifts()) {
    for (const down of y.boardShifts()) {
      pen.fillRect((x.low - across) * scale, (y.low - down) * scale, widthPx, heightPx);
    }
  }
}

/**
 * @param {Pen} pen
 * @param {Cell[]} cells
 * @param {number} scale The minimap's pixels for each cell.
 * @param {number} dotPx
 */
function drawDots(pen, cells, scale, dotPx) {
  for (const [x, y] of cells) {
    pen.fillRect((x + 0.5) * scale - dotPx / 2, (y + 0.5) * scale - dotPx / 2, dotPx, dotPx);
  }
}

/**
 * Dim everything but a new snake.
 * @param {Pen} pen
 * @param {Pixel} head
 * @param {number} age How far the light has faded, from 0 to 1.
 */
export function drawSpotlight(pen, [x, y], age) {
  // The cube keeps it strong for most of its life.
  const strength = 1 - age ** 3;
  const light = pen.createRadialGradient(x, y, SPOTLIGHT_PX / 2, x, y, SPOTLIGHT_PX);
  light.addColorStop(0, `rgba(255, 255, 255, ${SPOTLIGHT_LIGHT * strength})`);
  light.addColorStop(1, `rgba(0, 0, 0, ${SPOTLIGHT_SHADE * strength})`);
  pen.fillStyle = light;
  pen.fillRect(0, 0, pen.canvas.clientWidth, pen.canvas.clientHeight);
}

/**
 * Put the pointer where the line from the head to the nearest food leaves the screen. Hide it if
 * that food is in view.
 * @param {HTMLElement} pointer
 * @param {Head | undefined} head
 * @param {State} state
 * @param {Camera} camera
 */
export function pointToFood(pointer, head, state, camera) {
  pointer.hidden = true;
  if (!head || state.foods.length === 0) return;
  const [x, y] = head.pixel;
  const [cellsAcross, cellsDown] = wayToNearestFood(head.cell, state, camera.wraps);
  const dx = cellsAcross * camera.cellPx;
  const dy = cellsDown * camera.cellPx;
  const offToTheSide = camera.x.scrolls && !isOnScreen(x + dx, camera.widthPx);
  const offTopOrBottom = camera.y.scrolls && !isOnScreen(y + dy, camera.heightPx);
  if (!offToTheSide && !offTopOrBottom) return;

  const part = Math.min(partToEdge(x, dx, camera.widthPx), partToEdge(y, dy, camera.heightPx));
  const angle = Math.atan2(dy, dx);
  pointer.style.transform = `translate(${x + dx * part}px, ${y + dy * part}px) rotate(${angle}rad)`;
  pointer.hidden = false;
}

/**
 * Return how many cells across and down the nearest food is.
 * @param {Cell} from
 * @param {State} state
 * @param {boolean} wraps
 * @returns {Cell}
 */
function wayToNearestFood([fromX, fromY], state, wraps) {
  /** @type {Cell} */
  let nearest = [0, 0];
  let fewestSteps = Infinity;
  for (const [x, y] of state.foods) {
    const across = wraps ? shortWayRound(x - fromX, state.width) : x - fromX;
    const down = wraps ? shortWayRound(y - fromY, state.height) : y - fromY;
    const steps = Math.abs(across) + Math.abs(down);
    if (steps < fewestSteps) {
      nearest = [across, down];
      fewestSteps = steps;
    }
  }
  return nearest;
}

/**
 * @param {number} cells
 * @param {number} boardSize
 */
function shortWayRound(cells, boardSize) {
  return cells - boardSize * Math.round(cells / boardSize);
}

/**
 * @param {number} px
 * @param {number} screenPx
 */
function isOnScreen(px, screenPx) {
  return px > 0 && px < screenPx;
}

/**
 * Return what part of a journey along one axis brings the pointer to the screen's edge.
 * @param {number} fromPx
 * @param {number} journeyPx
 * @param {number} screenPx
 */
function partToEdge(fromPx, journeyPx, screenPx) {
  const toEdgePx = journeyPx > 0 ? screenPx - fromPx : fromPx;
  return Math.max(toEdgePx - POINTER_INSET_PX, 1) / Math.abs(journeyPx);
}

/**
 * Write each column's x above the board, and each row's y to its left.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {State} board
 */
export function drawNumbers(pen, camera, { width, height }) {
  const [edgeX, edgeY] = camera.toPixels(-0.5, -0.5);
  const left = edgeX - NUMBERS_GAP_PX;
  const top = edgeY - NUMBERS_GAP_PX;
  const [right, bottom] = camera.toPixels(width - 0.5, height - 0.5);
  pen.save();
  pen.font = "600 12px system-ui, sans-serif";
  pen.fillStyle = NUMBERS_COLOR;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  for (let x = 0; x < width; x += 1) pen.fillText(String(x), camera.toPixels(x, 0)[0], top);
  for (let y = 0; y < height; y += 1) pen.fillText(String(y), left, camera.toPixels(0, y)[1]);
  pen.fillText("x", right + NUMBERS_GAP_PX, top);
  pen.fillText("y", left, bottom + NUMBERS_GAP_PX);
  pen.restore();
}
