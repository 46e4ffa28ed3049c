// The canvas, which draws the latest state on every animation frame. For someone who asks for less
// motion, it draws only when something has changed, and their computer can rest.
//
// A state arrives once a tick, and the snakes glide to it from the state before. Each frame has two
// layers. The world (the floor, hazards, food, snakes and rings) is drawn in cells, through a
// `Camera`. What lies over it (the spotlight, labels and minimap) is drawn in pixels.
/** @import {SnakeState as Snake, State} from "../common/protocol.js" */
/** @import {Cell, Head, Pen} from "./types.js" */
import { Camera } from "./camera.js";
import { drawMinimap, drawNumbers, drawSpotlight, pointToFood } from "./guides.js";
import { drawHazards } from "./hazards.js";
import { Labels } from "./labels.js";
import { hasStepped, spine } from "./motion.js";
import { drawFloor, drawFood, drawRing, drawSnake } from "./sprites.js";

const RING_MS = 900;
const SPOTLIGHT_MS = 3000;
const FOOD_PULSE_MS_PER_RADIAN = 260;
const MOST_LABELS = 20;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * A snake, and where it is in this frame.
 * @typedef {{snake: Snake, mine: boolean, spine: Cell[]}} Figure
 */

export class Board {
  wraps = false;
  /**
   * The name of the snake to follow and to mark.
   * @type {string | null}
   */
  me = null;
  /** Whether `me` is the viewer's own snake, and not one that they only follow. */
  playing = true;
  /**
   * The snakes' names, best first. On a crowded board, only the first of them have a label.
   * @type {string[]}
   */
  leaders = [];
  /**
   * An arrow to show at the edge while the nearest food is off the screen.
   * @type {HTMLElement | null}
   */
  foodPointer = null;
  /** Whether the columns and rows have their x and y beside them. */
  isNumbered = false;
  /** @type {State | null} */
  state = null;
  /**
   * The snakes of the state before, by id.
   * @type {Map<number, Snake>}
   */
  #before = new Map();
  /** @type {{cell: Cell, color: string, startedAt: number}[]} */
  #rings = [];
  /**
   * Where the camera looks. It stays there when the followed snake has gone.
   * @type {Cell | null}
   */
  #focus = null;
  #arrivedAt = 0;
  #bornAt = -Infinity;
  #spotlightTimer = 0;
  #isFrameDue = false;
  #tickMs = 1;
  #labels = new Labels();
  #pen;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#pen = /** @type {Pen} */ (canvas.getContext("2d"));
    new ResizeObserver(() => this.#askForFrame()).observe(canvas);
    reducedMotion.addEventListener("change", () => this.#askForFrame());
  }

  /**
   * Start moving the snakes to a new state.
   * @param {State} state
   * @param {number} tickMs How long the move takes.
   */
  show(state, tickMs) {
    this.#before = new Map(this.state?.snakes.map((snake) => [snake.id, snake]));
    this.state = state;
    this.#tickMs = tickMs;
    this.#arrivedAt = performance.now();
    const mine = state.snakes.find((snake) => snake.name === this.me && snake.alive);
    if (mine && isNewborn(mine, this.#before.get(mine.id), state)) this.#lightSpotlight();
    this.#askForFrame();
  }

  /**
   * Mark the spot where something has happened to a snake, with a ring that spreads and fades.
   * @param {string} name
   * @param {string} color
   */
  flash(name, color) {
    const snake = this.state?.snakes.find((each) => each.name === name);
    if (!snake) return;
    const now = performance.now();
    this.#rings = this.#rings.filter((ring) => now - ring.startedAt < RING_MS);
    this.#rings.push({ cell: snake.body[0], color, startedAt: now });
  }

  #lightSpotlight() {
    this.#bornAt = this.#arrivedAt;
    clearTimeout(this.#spotlightTimer);
    this.#spotlightTimer = setTimeout(() => {
      this.#bornAt = -Infinity;
      this.#askForFrame();
    }, SPOTLIGHT_MS);
  }

  #askForFrame() {
    if (this.#isFrameDue) return;
    this.#isFrameDue = true;
    requestAnimationFrame(() => {
      this.#isFrameDue = false;
      if (!this.state) return;
      if (!reducedMotion.matches) this.#askForFrame();
      this.#draw(this.state, performance.now());
    });
  }

  /**
   * @param {State} state
   * @param {number} now
   */
  #draw(state, now) {
    const { clientWidth, clientHeight } = this.#pen.canvas;
    const figures = this.#figures(state, now);
    this.#moveFocus(figures);
    const camera = new Camera(state, {
      widthPx: clientWidth,
      heightPx: clientHeight,
      focus: this.#focus,
      wraps: this.wraps,
      isNumbered: this.isNumbered,
    });
    this.#clear(clientWidth, clientHeight);
    this.#drawWorld(state, figures, camera, now);
    if (this.isNumbered && !camera.follows) drawNumbers(this.#pen, camera, state);
    this.#drawOverlay(state, visibleHeads(figures, camera), camera, now);
  }

  /**
   * Return the snakes in the order to draw them: the dead, the living, and on top the followed one.
   * @param {State} state
   * @param {number} now
   * @returns {Figure[]}
   */
  #figures(state, now) {
    const ticksSinceArrival = (now - this.#arrivedAt) / this.#tickMs;
    const progress = reducedMotion.matches ? 1 : Math.min(ticksSinceArrival, 1);
    const figures = state.snakes.map((snake) => ({
      snake,
      mine: snake.name === this.me,
      spine: spine(snake, this.#before.get(snake.id), state, progress),
    }));
    return figures.sort((one, other) => layerOf(one) - layerOf(other));
  }

  /** @param {Figure[]} figures */
  #moveFocus(figures) {
    const followed = figures.find((figure) => figure.mine);
    if (this.me === null) {
      this.#focus = null;
    } else if (followed) {
      this.#focus = followed.spine[0];
    }
  }

  /**
   * Wipe the canvas, and give it one pixel for each of the device's, which keeps it sharp.
   * @param {number} widthPx
   * @param {number} heightPx
   */
  #clear(widthPx, heightPx) {
    const { canvas } = this.#pen;
    const deviceWidth = Math.round(widthPx * devicePixelRatio);
    const deviceHeight = Math.round(heightPx * devicePixelRatio);
    if (canvas.width !== deviceWidth || canvas.height !== deviceHeight) {
      canvas.width = deviceWidth;
      canvas.height = deviceHeight;
    }
    this.#pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.#pen.clearRect(0, 0, widthPx, heightPx);
  }

  /**
   * @param {State} state
   * @param {Figure[]} figures
   * @param {Camera} camera
   * @param {number} now
   */
  #drawWorld(state, figures, camera, now) {
    const pen = this.#pen;
    const animated = !reducedMotion.matches;
    pen.save();
    pen.scale(camera.cellPx, camera.cellPx);
    pen.translate(-camera.x.start, -camera.y.start);
    drawFloor(pen, camera, state);
    const { hazards } = state;
    if (hazards?.length) this.#drawCopies(camera, hazards, () => drawHazards(pen, hazards));

    // From here on, a whole number is the middle of a cell.
    pen.translate(0.5, 0.5);
    const pulse = animated ? Math.sin(now / FOOD_PULSE_MS_PER_RADIAN) : 0;
    for (const food of state.foods) {
      this.#drawCopies(camera, [food], () => drawFood(pen, food, pulse));
    }
    for (const { snake, spine, mine } of figures) {
      this.#drawCopies(camera, spine, () => drawSnake(pen, snake, spine, mine));
    }
    if (animated) {
      for (const { cell, color, startedAt } of this.#rings) {
        const age = Math.min((now - startedAt) / RING_MS, 1);
        this.#drawCopies(camera, [cell], () => drawRing(pen, cell, age, color));
      }
    }
    pen.restore();
  }

  /**
   * Paint something wherever it shows. On a board that wraps, that may be in several places.
   * @param {Camera} camera
   * @param {Cell[]} cells The cells that it covers.
   * @param {() => void} paint
   */
  #drawCopies(camera, cells, paint) {
    for (const [across, down] of camera.copies(cells)) {
      this.#pen.translate(across, down);
      paint();
      this.#pen.translate(-across, -down);
    }
  }

  /**
   * @param {State} state
   * @param {Head[]} heads
   * @param {Camera} camera
   * @param {number} now
   */
  #drawOverlay(state, heads, camera, now) {
    const pen = this.#pen;
    const myHead = heads.find((head) => head.mine);
    const age = (now - this.#bornAt) / SPOTLIGHT_MS;
    const lit = myHead !== undefined && this.playing && age < 1;
    if (lit) drawSpotlight(pen, myHead.pixel, reducedMotion.matches ? 0 : age);
    pen.canvas.toggleAttribute("data-spotlight", lit);

    heads.sort((one, other) => this.#labelOrder(one) - this.#labelOrder(other));
    this.#labels.sayYou = this.playing;
    this.#labels.draw(pen, heads.slice(0, MOST_LABELS), camera);

    pen.canvas.dataset.view = camera.follows ? "following" : "whole";
    if (camera.follows) drawMinimap(pen, camera, state, this.me);
    if (this.foodPointer) pointToFood(this.foodPointer, myHead, state, camera);
  }

  /** @param {Head} head */
  #labelOrder({ mine, snake }) {
    return mine ? -1 : this.leaders.indexOf(snake.name);
  }
}

/**
 * Tell whether a snake has just appeared, and has not stepped or stayed where it was.
 * @param {Snake} snake
 * @param {Snake | undefined} before
 * @param {State} state
 */
function isNewborn(snake, before, state) {
  if (!before?.alive || before.name !== snake.name) return true;
  const stoodStill = String(before.body) === String(snake.body);
  return !stoodStill && !hasStepped(before, snake, state);
}

/** @param {Figure} figure */
function layerOf({ mine, snake }) {
  if (mine) return snake.alive ? 3 : 2;
  return snake.alive ? 1 : 0;
}

/**
 * @param {Figure[]} figures
 * @param {Camera} camera
 */
function visibleHeads(figures, camera) {
  /** @type {Head[]} */
  const heads = [];
  for (const { snake, mine, spine } of figures) {
    if (!snake.alive) continue;
    const cell = spine[0];
    const [shift] = camera.copies([cell]);
    if (!shift) continue;
    const pixel = camera.toPixels(cell[0] + shift[0], cell[1] + shift[1]);
    heads.push({ snake, mine, cell, pixel });
  }
  return heads;
}
