// Hazards, as a tinted floor with stripes, so that they are not told by colour alone.
//
// One unit is one cell, and (0, 0) is the board's top left corner.
/** @import {Cell, Pen} from "./types.js" */

export const HAZARD_STRIPE = "#634a8c";
const HAZARD_FLOOR = "#6b3fb03d";
const STRIPE_WIDTH = 0.07;

/**
 * The shapes of each list of hazards. A list may have thousands of cells, and lasts many frames.
 * @type {WeakMap<Cell[], {area: Path2D, stripes: Path2D}>}
 */
const knownShapes = new WeakMap();

/**
 * @param {Pen} pen
 * @param {Cell[]} hazards
 */
export function drawHazards(pen, hazards) {
  const shapes = knownShapes.get(hazards) ?? traceShapes(hazards);
  knownShapes.set(hazards, shapes);
  pen.fillStyle = HAZARD_FLOOR;
  pen.fill(shapes.area);
  pen.strokeStyle = HAZARD_STRIPE;
  pen.lineWidth = STRIPE_WIDTH;
  pen.stroke(shapes.stripes);
}

/**
 * Trace the cells, and three slanting lines in each, which meet those of its neighbours.
 * @param {Cell[]} hazards
 */
function traceShapes(hazards) {
  const area = new Path2D();
  const stripes = new Path2D();
  for (const [x, y] of hazards) {
    area.rect(x, y, 1, 1);
    stripes.moveTo(x, y + 0.5);
    stripes.lineTo(x + 0.5, y);
    stripes.moveTo(x, y + 1);
    stripes.lineTo(x + 1, y);
    stripes.moveTo(x + 0.5, y + 1);
    stripes.lineTo(x + 1, y + 0.5);
  }
  return { area, stripes };
}
