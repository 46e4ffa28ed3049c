// The board's floor, its grid and its edge.
/** @import {Camera} from "./camera.js" */
/** @import {State} from "../common/protocol.js" */

/** Leaves the pen clipped to the floor. @param {CanvasRenderingContext2D} pen @param {Camera} camera @param {State} state @param {boolean} wraps */
export function drawFloor(pen, { x, y, cellPx }, state, wraps) {
  const floor = new Path2D();
  floor.rect(x.low, y.low, x.high - x.low, y.high - y.low);
  pen.fillStyle = "#111a28";
  pen.fill(floor);
  pen.beginPath();
  const every = Math.ceil(8 / cellPx);
  for (let n = Math.ceil(x.low); n < x.high; n += every)
    pen.rect(n, y.low, 1 / cellPx, y.high - y.low);
  for (let n = Math.ceil(y.low); n < y.high; n += every)
    pen.rect(x.low, n, x.high - x.low, 1 / cellPx);
  pen.fillStyle = "#182335";
  pen.fill();

  // A wall is solid and red; an edge that wraps is dashed.
  const thickness = (wraps ? 2 : 4) / cellPx;
  const out = wraps ? 0 : thickness / 2;
  pen.lineWidth = thickness;
  pen.strokeStyle = wraps ? "#3a4c68" : "#c2485a";
  pen.setLineDash(wraps ? [8 / cellPx, 8 / cellPx] : []);
  for (const across of x.shifts(0, state.width - 1)) {
    for (const down of y.shifts(0, state.height - 1)) {
      pen.strokeRect(across - out, down - out, state.width + 2 * out, state.height + 2 * out);
    }
  }
  pen.setLineDash([]);
  pen.clip(floor);
}
