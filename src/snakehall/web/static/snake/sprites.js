// How things look. One unit is one cell, and the numbers in each drawing are its proportions.
//
// For the floor, (0, 0) is the board's top left corner. For everything else it is the middle of the
// top left cell.
/** @import {SnakeState as Snake, State} from "../common/protocol.js" */
/** @import {Camera} from "./camera.js" */
/** @import {Cell, Pen} from "./types.js" */

export const GROUND = "#0a0f17";
export const APPLE = "#ff4d5e";
export const WHITE = "#fff";
const APPLE_GLOW = `${APPLE}30`;
const APPLE_SHINE = "#ffffffaa";
const LEAF = "#7dff6b";
const CORPSE = "#56637a";
const SPOTS = "#00000030";
const FLOOR = "#111a28";
const GRID = "#182335";
const WALL = "#c2485a";
const OPEN_EDGE = "#3a4c68";

const SMALLEST_GRID_PX = 8;
const WALL_PX = 4;
const OPEN_EDGE_PX = 2;
const DASH_PX = 8;
// A browser may draw nothing for a line of no length, such as a snake that is coiled on one cell.
const NUDGE = 0.001;

/**
 * Draw the floor, its grid and its edge, and leave the pen clipped to the floor.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {State} board
 */
export function drawFloor(pen, camera, board) {
  const { x, y } = camera;
  const floor = new Path2D();
  floor.rect(x.low, y.low, x.high - x.low, y.high - y.low);
  pen.fillStyle = FLOOR;
  pen.fill(floor);
  drawGrid(pen, camera);
  drawEdge(pen, camera, board);
  pen.clip(floor);
}

/**
 * @param {Pen} pen
 * @param {Camera} camera
 */
function drawGrid(pen, { x, y, cellPx }) {
  const spacing = Math.ceil(SMALLEST_GRID_PX / cellPx);
  const onePixel = 1 / cellPx;
  pen.beginPath();
  for (let column = Math.ceil(x.low); column < x.high; column += spacing) {
    pen.rect(column, y.low, onePixel, y.high - y.low);
  }
  for (let row = Math.ceil(y.low); row < y.high; row += spacing) {
    pen.rect(x.low, row, x.high - x.low, onePixel);
  }
  pen.fillStyle = GRID;
  pen.fill();
}

/**
 * Draw a wall as a solid red line outside the board, or an edge that wraps as a dashed line on it.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {State} board
 */
function drawEdge(pen, { x, y, cellPx, wraps }, { width, height }) {
  let outset = 0;
  if (wraps) {
    pen.lineWidth = OPEN_EDGE_PX / cellPx;
    pen.strokeStyle = OPEN_EDGE;
    pen.setLineDash([DASH_PX / cellPx, DASH_PX / cellPx]);
  } else {
    pen.lineWidth = WALL_PX / cellPx;
    pen.strokeStyle = WALL;
    outset = pen.lineWidth / 2;
  }
  for (const across of x.boardShifts()) {
    for (const down of y.boardShifts()) {
      pen.strokeRect(across - outset, down - outset, width + 2 * outset, height + 2 * outset);
    }
  }
  pen.setLineDash([]);
}

/**
 * @param {Pen} pen
 * @param {Cell} cell
 * @param {number} pulse How far its glow has swollen, from -1 to 1.
 */
export function drawFood(pen, [x, y], pulse) {
  disc(pen, [x, y], 0.85 + 0.12 * pulse, APPLE_GLOW);
  disc(pen, [x, y + 0.03], 0.44, APPLE);
  disc(pen, [x - 0.15, y - 0.11], 0.1, APPLE_SHINE);
  line(pen, [x + 0.04, y - 0.4], [x + 0.24, y - 0.56], 0.17, LEAF);
}

/**
 * @param {Pen} pen
 * @param {Snake} snake
 * @param {Cell[]} spine
 * @param {boolean} mine Whether to pick it out with a glow and a white outline.
 */
export function drawSnake(pen, snake, spine, mine) {
  const color = snake.alive ? snake.color : CORPSE;
  pen.save();
  if (!snake.alive) pen.globalAlpha = 0.6;
  if (mine && snake.alive) {
    const glow = `${color}38`;
    stroke(pen, spine, 1.6, glow);
    stroke(pen, spine, 1.06, WHITE);
  } else {
    stroke(pen, spine, 0.94, GROUND);
  }
  stroke(pen, spine, 0.78, color);
  // Dashes of no length, with round ends, make a row of spots.
  pen.setLineDash([0, 0.5]);
  stroke(pen, spine, 0.24, SPOTS);
  pen.setLineDash([]);

  // The head is drawn facing right, which is heading 1.
  const quarterTurns = snake.dir - 1;
  pen.translate(...spine[0]);
  pen.rotate((quarterTurns * Math.PI) / 2);
  drawHead(pen, color, snake.alive);
  pen.restore();
}

/**
 * Draw a head at (0, 0). A dead snake has crosses for eyes.
 * @param {Pen} pen
 * @param {string} color
 * @param {boolean} alive
 */
function drawHead(pen, color, alive) {
  disc(pen, [0, 0], 0.47, color);
  for (const eyeY of [-0.21, 0.21]) {
    if (alive) {
      disc(pen, [0.08, eyeY], 0.18, WHITE);
      disc(pen, [0.14, eyeY], 0.1, GROUND);
    } else {
      line(pen, [0, eyeY + 0.1], [0.2, eyeY - 0.1], 0.07, WHITE);
      line(pen, [0, eyeY - 0.1], [0.2, eyeY + 0.1], 0.07, WHITE);
    }
  }
}

/**
 * Draw the ring that spreads from a death or a crown.
 * @param {Pen} pen
 * @param {Cell} cell
 * @param {number} age How far it has spread and faded, from 0 to 1.
 * @param {string} color
 */
export function drawRing(pen, [x, y], age, color) {
  const radius = 0.6 + 4 * age;
  pen.save();
  pen.globalAlpha = 1 - age;
  pen.strokeStyle = color;
  pen.lineWidth = 0.18;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.stroke();
  pen.restore();
}

/**
 * @param {Pen} pen
 * @param {Cell} middle
 * @param {number} radius
 * @param {string} color
 */
function disc(pen, [x, y], radius, color) {
  pen.fillStyle = color;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

/**
 * Draw a straight line with round ends.
 * @param {Pen} pen
 * @param {[number, number]} from
 * @param {[number, number]} to
 * @param {number} width
 * @param {string} color
 */
export function line(pen, from, to, width, color) {
  stroke(pen, [from, to], width, color);
}

/**
 * Draw a line through some points, with round ends and corners.
 * @param {Pen} pen
 * @param {[number, number][]} points
 * @param {number} width
 * @param {string} color
 */
function stroke(pen, points, width, color) {
  const [firstX, firstY] = points[0];
  pen.lineWidth = width;
  pen.strokeStyle = color;
  pen.lineCap = "round";
  pen.lineJoin = "round";
  pen.beginPath();
  pen.moveTo(firstX + NUDGE, firstY);
  for (const [x, y] of points) {
    pen.lineTo(x, y);
  }
  pen.stroke();
}
