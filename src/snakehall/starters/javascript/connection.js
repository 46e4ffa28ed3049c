// Talks to the server. There is nothing here that you need to change.
import { execSync } from "node:child_process";
import { createRequire } from "node:module";
import { inspect } from "node:util";
import { readArguments } from "./arguments.js";
import { DIRECTIONS } from "./board.js";
import { secretPath } from "./secret-file.js";

/** @typedef {import("./board.js").Game} Game */
/** @typedef {(game: Game) => import("./board.js").Direction} Move */

const PING_AFTER_S = 10;
const GIVE_UP_AFTER_S = 30;
const REPEAT_ERROR_AFTER_MS = 10_000;
const SITTING_OUT =
  "Your bot sent no move in time, so it sits out. Its games count when it answers.";
const WRONG_SECRET = "If the name is yours, give its secret after it, or save that secret in";
const DEATHS = {
  wall: "You hit the wall",
  self: "You bit your own tail",
  snake: "You ran into another snake",
  "head-on": "You crashed head-on",
  "no-room": "You found no room on the board",
  hunger: "You went too long without food",
  hazard: "You ran out of health in a hazard",
};

/** When each error was last shown, by its place. */
const errorShownAt = new Map();

/**
 * Plays until Ctrl+C, and connects again whenever the connection ends.
 * @param {Move} move @param {string} usualAddress @param {string} usualName
 */
export function play(move, usualAddress, usualName) {
  const bot = { move, ...readArguments(usualAddress, usualName) };
  connect(loadWebSocket(), bot, false);
}

/** @param {string} reason */
function quit(reason) {
  console.error(reason);
  process.exit(1);
}

/** Installs the library the first time, and says so at once if that cannot be done. */
function loadWebSocket() {
  const require = createRequire(import.meta.url);
  try {
    return require("ws");
  } catch {
    console.log("Installing the ws library. This needs the internet, once.");
  }
  try {
    const quickly = "--fetch-retries=0 --fetch-timeout=10000 --prefer-offline --no-audit --no-fund";
    const project = new URL(".", import.meta.url);
    execSync(`npm install ${quickly} --loglevel=error`, { cwd: project, stdio: "inherit" });
  } catch {
    quit("The ws library could not be installed. Run npm install when you have the internet.");
  }
  return require("./node_modules/ws/index.js");
}

/**
 * @param {any} WebSocket
 * @param {{move: Move, url: string, name: string, secret?: string}} bot
 * @param {boolean} returning
 */
function connect(WebSocket, bot, returning) {
  const unreachable = (error) =>
    quit(`Cannot reach ${bot.url}. Is the server running? (${error.code ?? error.message})`);
  let server;
  try {
    // A name may have an IPv6 and an IPv4 address, and Node 18 tries both only if it is asked to.
    server = new WebSocket(bot.url, { autoSelectFamily: true, handshakeTimeout: 5000 });
  } catch (error) {
    unreachable(error);
  }
  let opened = false;
  server.on("open", () => {
    opened = true;
    dropWhenSilent(server);
    follow(server, bot, returning);
  });
  server.on("error", (error) => {
    if (!returning && !opened) unreachable(error);
  });
  server.on("close", () => {
    if (opened) console.log("The connection has ended. Trying again...");
    setTimeout(() => connect(WebSocket, bot, true), 1000);
  });
}

/** Ends a connection that answers no ping, as when the Wi-Fi has dropped. @param {any} server */
function dropWhenSilent(server) {
  let silentSeconds = 0;
  const timer = setInterval(() => {
    silentSeconds += 1;
    if (silentSeconds === PING_AFTER_S) server.send(JSON.stringify({ type: "ping" }));
    if (silentSeconds === GIVE_UP_AFTER_S) server.terminate();
  }, 1000);
  server.on("message", () => {
    silentSeconds = 0;
  });
  server.on("close", () => clearInterval(timer));
}

/**
 * Joins, and plays until the connection ends.
 * @param {any} server @param {{move: Move, name: string, secret?: string}} bot @param {boolean} returning
 */
function follow(server, { move, name, secret }, returning) {
  const send = (message) => server.send(JSON.stringify(message));
  let hello = null;
  let joined = null;
  let state = null;
  let firstTick = 0;
  let sittingOut = false;

  /** Runs after all that has come is read, so a slow `move` gets the newest state. */
  function answer() {
    const game = state && readGame(state, hello.rules, joined.id, firstTick);
    state = null;
    const direction = game && ask(move, game);
    if (direction) send({ type: "turn", dir: direction, tick: firstTick + game.tick });
  }

  send({ type: "join", username: name, secret, returning });
  server.on("message", (data) => {
    const message = JSON.parse(data);
    const { type } = message;
    if (type === "hello") {
      hello = message;
      if (hello.game !== "snake")
        quit(`The room ${hello.room} plays ${hello.game}, and not snake.`);
    } else if (type === "joined") {
      joined = message;
      console.log(`Playing as ${joined.name} in ${hello.room}`);
    } else if (type === "state" && joined) {
      state = message;
      setImmediate(answer);
    } else if (type === "death" && message.name === joined?.name) {
      console.log(DEATHS[message.cause] ?? `You died: ${message.cause}`);
      send({ type: "respawn" });
    } else if (type === "game_start") {
      firstTick = message.first_tick;
      state = null;
    } else if (type === "game_over") {
      console.log(`Game over: place ${message.rank} in ${message.id}`);
      if (message.sitting_out && !sittingOut) console.log(SITTING_OUT);
      sittingOut = message.sitting_out;
    } else if (type === "error") {
      quitUnlessWorthAnotherTry(message, name, returning);
      server.close();
    }
  });
}

/** @param {{code: string, hint: string}} error @param {string} name @param {boolean} returning */
function quitUnlessWorthAnotherTry({ code, hint }, name, returning) {
  if (code === "shutting_down" || code === "timed_out") return;
  // The server may not know yet that our last connection has ended.
  if (code === "name_taken" && returning) return;
  if (code === "wrong_secret")
    quit(`The server says: ${hint}\n${WRONG_SECRET} ${secretPath(name)}`);
  quit(`The server says: ${hint}`);
}

/**
 * Returns what `move` is given, or null if our snake is not alive.
 * @param {any} state @param {any} rules @param {number} myId @param {number} firstTick
 * @returns {Game | null}
 */
function readGame(state, rules, myId, firstTick) {
  const living = state.snakes.filter((snake) => snake.alive);
  const me = living.find((snake) => snake.id === myId);
  if (!me) return null;
  return {
    tick: state.tick - firstTick,
    width: state.width,
    height: state.height,
    wraps: rules.edges === "wrap",
    bodiesCollide: rules.bodies_collide,
    canReverse: rules.can_reverse,
    foods: state.foods.map(readCell),
    hazards: (state.hazards ?? []).map(readCell),
    me: readSnake(me),
    others: living.filter((snake) => snake !== me).map(readSnake),
  };
}

/** @param {any} snake */
function readSnake(snake) {
  const body = snake.body.map(readCell);
  const direction = DIRECTIONS[snake.dir];
  return { name: snake.name, body, head: body[0], direction, health: snake.health };
}

/** @param {number[]} pair */
function readCell([x, y]) {
  return { x, y };
}

/**
 * Returns the direction that `move` chooses. If it fails, shows why and returns null.
 * @param {Move} move @param {Game} game
 */
function ask(move, game) {
  let direction;
  try {
    direction = move(game);
  } catch (error) {
    // The place, and not the words, tells errors apart: the words may change with each tick.
    const place = error?.stack?.match(/^\s+at .*/m)?.[0];
    // The lines from this file on are not the author's, and would push theirs off the screen.
    showError(place ?? "throw", inspect(error).replace(/\n\s+at ask \(.*/s, ""));
    return null;
  }
  if (DIRECTIONS.includes(direction)) return direction;
  const wanted = '"up", "right", "down" or "left"';
  showError("return", `move returned ${inspect(direction)}, but it must return ${wanted}.`);
  return null;
}

/** @param {string} place @param {string} words */
function showError(place, words) {
  const now = performance.now();
  if (errorShownAt.has(place) && now - errorShownAt.get(place) < REPEAT_ERROR_AFTER_MS) return;
  errorShownAt.set(place, now);
  console.error(`${words}\nNo turn was sent. The bot plays on.`);
}
