// Steps through the lost games on a feedback page. It is written into the page itself.
/** @typedef {{name: string, yours: boolean, health: number, body: number[]}} Snake */
/** @typedef {{tick: number, snakes: Snake[], foods: number[], hazards: number[], news: string}} Frame */
/**
 * A game. A cell is numbered in reading order, and `start` is the frame to show first.
 * @typedef {{width: number, height: number, hunger: boolean, frames: Frame[], start: number}} Film
 */

const TICK_MS = 200;
const BOARD_PIXELS = 880;
const COLOURS = {
  ground: "#0a0f17",
  cell: "#182235",
  hazard: "#2c2352",
  stripe: "#634a8c",
  food: "#ff5a52",
  yours: "#3ddc84",
  rival: "#6cb4ff",
};

class Viewer {
  #film;
  #canvas;
  #slider;
  #playButton;
  #caption;
  #cellPixels;
  #timer = 0;

  /** @param {HTMLElement} figure */
  constructor(figure) {
    /** @type {(selector: string) => any} */
    const find = (selector) => figure.querySelector(selector);
    this.#film = /** @type {Film} */ (JSON.parse(figure.dataset.film ?? ""));
    this.#canvas = /** @type {HTMLCanvasElement} */ (find("canvas"));
    this.#slider = /** @type {HTMLInputElement} */ (find("input"));
    this.#playButton = /** @type {HTMLButtonElement} */ (find("[data-play]"));
    this.#caption = /** @type {HTMLElement} */ (find("figcaption"));
    this.#cellPixels = Math.ceil(BOARD_PIXELS / Math.max(this.#film.width, this.#film.height));
    this.#canvas.width = this.#film.width * this.#cellPixels;
    this.#canvas.height = this.#film.height * this.#cellPixels;
    this.#slider.max = String(this.#film.frames.length - 1);

    this.#slider.oninput = () => this.#stepBy(0);
    this.#playButton.onclick = () => (this.#timer ? this.#pause() : this.#play());
    for (const button of figure.querySelectorAll("button")) {
      if (button.dataset.step) button.onclick = () => this.#stepBy(Number(button.dataset.step));
    }
    // The picture in text is for a reader in which no script runs.
    find("pre").hidden = true;
    find("div").hidden = false;
    this.#show(this.#film.start);
  }

  /** @param {number} frames */
  #stepBy(frames) {
    this.#pause();
    this.#show(this.#slider.valueAsNumber + frames);
  }

  #play() {
    if (this.#slider.valueAsNumber >= this.#film.start) this.#show(0);
    this.#playButton.textContent = "Pause";
    this.#timer = setInterval(() => {
      this.#show(this.#slider.valueAsNumber + 1);
      if (this.#slider.value === this.#slider.max) this.#pause();
    }, TICK_MS);
  }

  #pause() {
    clearInterval(this.#timer);
    this.#timer = 0;
    this.#playButton.textContent = "Play";
  }

  /** @param {number} index */
  #show(index) {
    this.#slider.value = String(index); // the slider keeps it in range
    const frame = this.#film.frames[this.#slider.valueAsNumber];
    const yoursFirst = [...frame.snakes].sort((a, b) => Number(b.yours) - Number(a.yours));
    const snakes = yoursFirst.map((snake) => describe(snake, this.#film.hunger));
    const lines = [`Tick ${frame.tick}. ${frame.news}`, ...snakes];
    if (frame.hazards.length > 0) lines.push("The striped cells are hazards.");
    this.#caption.textContent = lines.join("\n");
    this.#draw(frame);
  }

  /** @param {Frame} frame */
  #draw(frame) {
    const pen = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));
    pen.fillStyle = COLOURS.ground;
    pen.fillRect(0, 0, this.#canvas.width, this.#canvas.height);
    pen.fillStyle = COLOURS.cell;
    const side = 0.92 * this.#cellPixels;
    for (let cell = 0; cell < this.#film.width * this.#film.height; cell++) {
      const [x, y] = this.#centre(cell);
      pen.fillRect(x - side / 2, y - side / 2, side, side);
    }
    for (const hazard of frame.hazards) this.#drawHazard(pen, hazard, side);
    for (const food of frame.foods) this.#drawDot(pen, food, 0.25, COLOURS.food);
    for (const snake of frame.snakes) this.#drawSnake(pen, snake);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} cell
   * @param {number} side in pixels
   */
  #drawHazard(pen, cell, side) {
    const [x, y] = this.#centre(cell);
    const half = side / 2;
    pen.fillStyle = COLOURS.hazard;
    pen.fillRect(x - half, y - half, side, side);
    pen.strokeStyle = COLOURS.stripe;
    pen.lineWidth = 0.08 * side;
    pen.beginPath();
    pen.moveTo(x - half, y + half);
    pen.lineTo(x + half, y - half);
    pen.stroke();
  }

  /** @param {CanvasRenderingContext2D} pen @param {Snake} snake */
  #drawSnake(pen, snake) {
    const colour = snake.yours ? COLOURS.yours : COLOURS.rival;
    pen.strokeStyle = colour;
    pen.lineWidth = 0.62 * this.#cellPixels;
    pen.lineCap = "round";
    pen.lineJoin = "round";
    pen.beginPath();
    let [lastX, lastY] = this.#centre(snake.body[0]);
    for (const cell of snake.body) {
      const [x, y] = this.#centre(cell);
      const crossesAnEdge = Math.abs(x - lastX) + Math.abs(y - lastY) > this.#cellPixels;
      if (crossesAnEdge) pen.moveTo(x, y);
      pen.lineTo(x, y);
      lastX = x;
      lastY = y;
    }
    pen.stroke();
    this.#drawDot(pen, snake.body[0], 0.44, colour);
    this.#drawDot(pen, snake.body[0], 0.16, COLOURS.ground);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} cell
   * @param {number} radius as a share of a cell
   * @param {string} colour
   */
  #drawDot(pen, cell, radius, colour) {
    const [x, y] = this.#centre(cell);
    pen.fillStyle = colour;
    pen.beginPath();
    pen.arc(x, y, radius * this.#cellPixels, 0, 2 * Math.PI);
    pen.fill();
  }

  /** @param {number} cell */
  #centre(cell) {
    const column = cell % this.#film.width;
    const row = Math.floor(cell / this.#film.width);
    return [(column + 0.5) * this.#cellPixels, (row + 0.5) * this.#cellPixels];
  }
}

/** @param {Snake} snake @param {boolean} withHealth */
function describe(snake, withHealth) {
  const who = snake.yours ? "You (green)" : `${snake.name} (blue)`;
  const health = withHealth ? `, health ${snake.health}` : "";
  return `${who}: length ${snake.body.length}${health}`;
}

for (const figure of document.querySelectorAll("figure")) new Viewer(figure);
