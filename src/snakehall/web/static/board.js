// The canvas: draws the latest state on every animation frame.
/** @import {SnakeState as Snake, State} from "./protocol.js" */
/** @import {Cell} from "./types.js" */
import { Camera } from "./camera.js";
import { Labels } from "./labels.js";
import { hasStepped, spine } from "./motion.js";
import { APPLE, drawFood, drawRing, drawSnake } from "./sprites.js";

const RING_MS = 900;
const MOST_LABELS = 80;
const MINIMAP_PX = 120;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export class Board {
  wraps = false;
  /** The name of the snake to follow and to mark. @type {string | null} */
  me = null;
  /** @type {State | null} */
  state = null;
  /** @type {Map<number, Snake>} */
  #before = new Map();
  /** @type {{cell: Cell, color: string, at: number, inward: boolean}[]} */
  #rings = [];
  /** @type {Cell | null} */
  #focus = null;
  #arrivedAt = 0;
  #tickMs = 1;
  #labels = new Labels();
  #pen;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    const frame = () => {
      requestAnimationFrame(frame);
      if (this.state) this.#draw(this.state, performance.now());
    };
    frame();
  }

  /** @param {State} state @param {number} tickMs how long the move to it takes */
  show(state, tickMs) {
    this.#before = new Map(this.state?.snakes.map((snake) => [snake.id, snake]));
    [this.state, this.#tickMs, this.#arrivedAt] = [state, tickMs, performance.now()];
    const mine = state.snakes.find((snake) => snake.name === this.me && snake.alive);
    const was = mine && this.#before.get(mine.id);
    if (
      mine &&
      !(was?.alive && (hasStepped(was, mine, state) || String(was.body) === String(mine.body)))
    ) {
      this.#ring(mine.body[0], "#fff", true);
    }
  }

  /** Marks the spot where something has happened to a snake. @param {string} name @param {string} color */
  flash(name, color) {
    const snake = this.state?.snakes.find((snake) => snake.name === name);
    if (snake) this.#ring(snake.body[0], color, false);
  }

  /** @param {Cell} cell @param {string} color @param {boolean} inward */
  #ring(cell, color, inward) {
    const at = performance.now();
    this.#rings = [
      ...this.#rings.filter((ring) => at - ring.at < RING_MS),
      { cell, color, at, inward },
    ];
  }

  /** @param {State} state @param {number} now */
  #draw(state, now) {
    const pen = this.#pen;
    const { clientWidth: width, clientHeight: height } = pen.canvas;
    this.#clear(width, height);
    const still = reducedMotion.matches;
    const progress = still ? 1 : Math.min((now - this.#arrivedAt) / this.#tickMs, 1);
    const snakes = state.snakes
      .map((snake) => ({
        snake,
        mine: snake.name === this.me,
        spine: spine(snake, this.#before.get(snake.id), state, progress),
      }))
      .sort(
        (a, b) => Number(a.mine) - Number(b.mine) || Number(a.snake.alive) - Number(b.snake.alive),
      );
    this.#focus =
      this.me === null ? null : (snakes.find(({ mine }) => mine)?.spine[0] ?? this.#focus);
    const camera = new Camera(state, width, height, this.#focus, this.wraps);

    pen.save();
    pen.scale(camera.cellPx, camera.cellPx);
    pen.translate(-camera.x.start, -camera.y.start);
    this.#drawFloor(camera, state);
    pen.translate(0.5, 0.5);
    /** @param {Cell[]} points @param {() => void} paint */
    const everywhere = (points, paint) => {
      for (const [across, down] of camera.copies(points)) {
        pen.translate(across, down);
        paint();
        pen.translate(-across, -down);
      }
    };
    for (const food of state.foods)
      everywhere([food], () => drawFood(pen, food, still ? 0 : Math.sin(now / 260)));
    for (const { snake, spine, mine } of snakes)
      everywhere(spine, () => drawSnake(pen, snake, spine, mine));
    for (const { cell, color, at, inward } of still ? [] : this.#rings) {
      const age = Math.min((now - at) / RING_MS, 1);
      everywhere([cell], () =>
        drawRing(pen, cell, 0.6 + 4 * (inward ? 1 - age : age), 1 - age, color),
      );
    }
    pen.restore();

    const heads = snakes
      .filter(({ snake }) => snake.alive)
      .reverse()
      .flatMap(({ snake, mine, spine: [[x, y]] }) =>
        camera
          .copies([[x, y]])
          .slice(0, 1)
          .map(([across, down]) => ({ snake, mine, at: camera.toPixels(x + across, y + down) })),
      );
    this.#labels.draw(pen, heads.slice(0, MOST_LABELS), camera.cellPx, width, height);
    pen.canvas.dataset.view = camera.follows ? "following" : "whole";
    if (camera.follows) this.#drawMinimap(camera, state, width, height);
  }

  /** One canvas pixel per device pixel keeps it sharp. @param {number} width @param {number} height */
  #clear(width, height) {
    const { canvas } = this.#pen;
    const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== across || canvas.height !== down)
      [canvas.width, canvas.height] = [across, down];
    this.#pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.#pen.clearRect(0, 0, width, height);
  }

  /** Leaves the pen clipped to the floor. @param {Camera} camera @param {State} state */
  #drawFloor({ x, y, cellPx }, state) {
    const pen = this.#pen;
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
    const thickness = (this.wraps ? 2 : 4) / cellPx;
    const out = this.wraps ? 0 : thickness / 2;
    pen.lineWidth = thickness;
    pen.strokeStyle = this.wraps ? "#3a4c68" : "#c2485a";
    pen.setLineDash(this.wraps ? [8 / cellPx, 8 / cellPx] : []);
    for (const across of x.shifts(0, state.width - 1)) {
      for (const down of y.shifts(0, state.height - 1)) {
        pen.strokeRect(across - out, down - out, state.width + 2 * out, state.height + 2 * out);
      }
    }
    pen.setLineDash([]);
    pen.clip(floor);
  }

  /** @param {Camera} camera @param {State} state @param {number} width @param {number} height */
  #drawMinimap({ x, y }, state, width, height) {
    const pen = this.#pen;
    const scale = MINIMAP_PX / Math.max(state.width, state.height);
    const frame = new Path2D();
    frame.rect(0, 0, state.width * scale, state.height * scale);
    /** @param {Cell} cell @param {number} size */
    const dot = ([cx, cy], size) =>
      pen.fillRect((cx + 0.5) * scale - size / 2, (cy + 0.5) * scale - size / 2, size, size);
    pen.save();
    pen.translate(width - state.width * scale - 18, Math.min(18, height));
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
      pen.fillStyle = snake.name === this.me ? "#fff" : snake.color;
      for (const cell of snake.body) dot(cell, snake.name === this.me ? 3.5 : Math.max(scale, 1.5));
    }
    pen.fillStyle = APPLE;
    for (const food of state.foods) dot(food, 4);
    pen.restore();
  }
}
