// How things look. One unit is one cell, and (0, 0) is the middle of the top left one.
/** @import {SnakeState as Snake} from "../common/protocol.js" */
/** @import {Cell} from "../common/types.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

export const GROUND = "#0a0f17";
export const APPLE = "#ff4d5e";
const CORPSE = "#56637a";

/** @param {Pen} pen @param {number} x @param {number} y @param {number} radius @param {string} color */
function disc(pen, x, y, radius, color) {
  pen.fillStyle = color;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

/** @param {Pen} pen @param {Cell[]} points @param {number} width @param {string} color */
export function stroke(pen, points, width, color) {
  pen.lineWidth = width;
  pen.strokeStyle = color;
  pen.lineCap = pen.lineJoin = "round";
  pen.beginPath();
  pen.moveTo(points[0][0] + 0.001, points[0][1]);
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.stroke();
}

/** @param {Pen} pen @param {Cell} cell @param {number} pulse from -1 to 1 */
export function drawFood(pen, [x, y], pulse) {
  disc(pen, x, y, 0.85 + 0.12 * pulse, `${APPLE}30`);
  disc(pen, x, y + 0.03, 0.44, APPLE);
  disc(pen, x - 0.15, y - 0.11, 0.1, "#ffffffaa");
  stroke(
    pen,
    [
      [x + 0.04, y - 0.4],
      [x + 0.24, y - 0.56],
    ],
    0.17,
    "#7dff6b",
  );
}

/** @param {Pen} pen @param {Snake} snake @param {Cell[]} spine @param {boolean} mine */
export function drawSnake(pen, snake, spine, mine) {
  const color = snake.alive ? snake.color : CORPSE;
  pen.save();
  if (!snake.alive) pen.globalAlpha = 0.6;
  if (mine && snake.alive) {
    stroke(pen, spine, 1.6, `${color}38`);
    stroke(pen, spine, 1.06, "#fff");
  } else {
    stroke(pen, spine, 0.94, GROUND);
  }
  stroke(pen, spine, 0.78, color);
  pen.setLineDash([0, 0.5]);
  stroke(pen, spine, 0.24, "#00000030");
  pen.setLineDash([]);

  pen.translate(...spine[0]);
  pen.rotate(((snake.dir - 1) * Math.PI) / 2);
  disc(pen, 0, 0, 0.47, color);
  for (const side of [-0.21, 0.21]) {
    if (snake.alive) {
      disc(pen, 0.08, side, 0.18, "#fff");
      disc(pen, 0.14, side, 0.1, GROUND);
    } else {
      for (const lean of [-0.1, 0.1])
        stroke(
          pen,
          [
            [0, side - lean],
            [0.2, side + lean],
          ],
          0.07,
          "#fff",
        );
    }
  }
  pen.restore();
}

/** A ring that spreads from a death or a crown. @param {Pen} pen @param {Cell} cell @param {number} radius @param {number} strength @param {string} color */
export function drawRing(pen, [x, y], radius, strength, color) {
  pen.save();
  pen.globalAlpha = strength;
  pen.strokeStyle = color;
  pen.lineWidth = 0.18;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.stroke();
  pen.restore();
}
