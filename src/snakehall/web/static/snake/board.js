// The canvas: draws the latest state on every animation frame.
/** @import {SnakeState as Snake, State} from "../common/protocol.js" */
/** @import {Cell} from "../common/types.js" */
import { Camera } from "./camera.js";
import { drawFloor } from "./floor.js";
import { drawMinimap, drawSpotlight, pointToFood } from "./guides.js";
import { Labels } from "./labels.js";
import { hasStepped, spine } from "./motion.js";
import { drawFood, drawRing, drawSnake } from "./sprites.js";

const RING_MS = 900;
const MOST_LABELS = 20;
const SPOTLIGHT_MS = 3000;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export class Board {
  wraps = false;
  /** The name of the snake to follow and to mark. @type {string | null} */
  me = null;
  /** Whether `me` is the viewer's own snake, or one that they only follow. */
  playing = true;
  /** Names, best first: on a crowded board, only the first have a label. @type {string[]} */
  leaders = [];
  /** Shown at the edge while the nearest food is off the screen. @type {HTMLElement | null} */
  foodPointer = null;
  /** @type {State | null} */
  state = null;
  /** @type {Map<number, Snake>} */
  #before = new Map();
  /** @type {{cell: Cell, color: string, at: number}[]} */
  #rings = [];
  /** @type {Cell | null} */
  #focus = null;
  #arrivedAt = 0;
  #bornAt = -Infinity;
  #drawn = "";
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
      !(
        was?.alive &&
        was.name === mine.name &&
        (hasStepped(was, mine, state) || String(was.body) === String(mine.body))
      )
    ) {
      this.#bornAt = this.#arrivedAt;
    }
  }

  /** Marks the spot where something has happened to a snake. @param {string} name @param {string} color */
  flash(name, color) {
    const snake = this.state?.snakes.find((snake) => snake.name === name);
    if (!snake) return;
    const at = performance.now();
    this.#rings = [
      ...this.#rings.filter((ring) => at - ring.at < RING_MS),
      { cell: snake.body[0], color, at },
    ];
  }

  /** @param {State} state @param {number} now */
  #draw(state, now) {
    const pen = this.#pen;
    const { clientWidth: width, clientHeight: height } = pen.canvas;
    const still = reducedMotion.matches;
    const picture = String([this.#arrivedAt, width, height, now - this.#bornAt < SPOTLIGHT_MS]);
    if (still && picture === this.#drawn) return;
    this.#drawn = picture;
    this.#clear(width, height);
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
    drawFloor(pen, camera, state, this.wraps);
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
    for (const { cell, color, at } of still ? [] : this.#rings) {
      const age = Math.min((now - at) / RING_MS, 1);
      everywhere([cell], () => drawRing(pen, cell, 0.6 + 4 * age, 1 - age, color));
    }
    pen.restore();

    const heads = snakes
      .filter(({ snake }) => snake.alive)
      .flatMap(({ snake, mine, spine: [[x, y]] }) =>
        camera
          .copies([[x, y]])
          .slice(0, 1)
          .map(([across, down]) => ({
            snake,
            mine,
            cell: /** @type {Cell} */ ([x, y]),
            at: camera.toPixels(x + across, y + down),
          })),
      );
    const own = heads.find(({ mine }) => mine);
    const lit = own && this.playing && now - this.#bornAt < SPOTLIGHT_MS;
    if (lit) drawSpotlight(pen, own.at, still ? 0 : (now - this.#bornAt) / SPOTLIGHT_MS);
    pen.canvas.toggleAttribute("data-spotlight", Boolean(lit));
    const rank = (/** @type {(typeof heads)[0]} */ { mine, snake }) =>
      mine ? -1 : this.leaders.indexOf(snake.name);
    heads.sort((a, b) => rank(a) - rank(b));
    this.#labels.sayYou = this.playing;
    this.#labels.draw(pen, heads.slice(0, MOST_LABELS), camera.cellPx, width, height);
    pen.canvas.dataset.view = camera.follows ? "following" : "whole";
    if (camera.follows) drawMinimap(pen, camera, state, this.me, width);
    if (this.foodPointer) pointToFood(this.foodPointer, own, state, camera, this.wraps);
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
}
