// Talks to the server. There is nothing here that you need to change.
import { execSync } from "node:child_process";
import { createRequire } from "node:module";
import { keptSecret, secretPath } from "./secret-file.js";

const SITTING_OUT =
  "Your bot sent no move in time, so it sits out. Its games count when it answers.";
const WRONG_SECRET = "If the name is yours, give its secret after it, or save that secret in";

/** @param {string} address */
function websocketUrl(address) {
  let url = address.includes("://") ? address.replace(/^http/, "ws") : `ws://${address}`;
  url = url.replace(/\/+$/, "").replace(/\/(play|watch)\//, "/ws/");
  if (/^[^:/]+$/.test(address)) url += ":9001";
  return url.includes("/ws/") ? url : `${url}/ws/{{ROOM}}`;
}

/** @param {string} reason */
function quit(reason) {
  console.error(reason);
  process.exit(1);
}

/** Installs it the first time, and says so at once if that cannot be done. */
function loadWebSocket() {
  const require = createRequire(import.meta.url);
  try {
    return require("ws");
  } catch {
    console.log("Installing the ws library. This needs the internet, once.");
  }
  try {
    const quickly = "--fetch-retries=0 --fetch-timeout=10000 --prefer-offline --no-audit --no-fund";
    execSync(`npm install ${quickly} --loglevel=error`, { stdio: "inherit" });
  } catch {
    quit("The ws library could not be installed. Run npm install when you have the internet.");
  }
  return require("./node_modules/ws/index.js");
}

const WebSocket = loadWebSocket();

/**
 * The command's arguments come first: [ADDRESS] [NAME] [SECRET].
 * @param {(state: any, me: any) => number} move @param {string} usualAddress @param {string} usualName
 */
export function play(move, usualAddress, usualName) {
  const given = process.argv.slice(2);
  if (!/[.:/]|^localhost$/.test(given[0] ?? "")) given.unshift(usualAddress);
  const [address, name = usualName, secret = process.env.SNAKEHALL_SECRET] = given;
  connect({ move, url: websocketUrl(address), name, secret: secret || keptSecret(name) }, false);
}

/** @param {{move: Function, url: string, name: string, secret?: string}} bot @param {boolean} returning */
function connect(bot, returning) {
  const { move, url, name, secret } = bot;
  // A name may have an IPv6 and an IPv4 address, and Node 18 tries both only if it is asked to.
  const server = new WebSocket(url, { autoSelectFamily: true });
  const send = (message) => server.send(JSON.stringify(message));
  let [state, joined, opened] = [null, false, false];
  let sittingOut = false;

  /** Runs after all that has come is read, so a slow `move` gets the newest state. */
  function answer() {
    const me = state?.snakes.find((snake) => snake.name === name && snake.alive);
    if (me) send({ type: "turn", dir: move(state, me), tick: state.tick });
    state = null;
  }

  server.on("open", () => {
    opened = true;
    send({ type: "join", username: name, secret });
  });
  server.on("error", (error) => {
    if (!returning && !opened)
      quit(`Cannot reach ${url}. Is the server running? (${error.code ?? error.message})`);
  });
  server.on("close", () => {
    if (opened) console.log("The connection has ended. Trying again...");
    setTimeout(() => connect(bot, true), 1000);
  });
  server.on("message", (data) => {
    const message = JSON.parse(data);
    const { type, code } = message;
    if (type === "state" && joined) {
      state = message;
      setImmediate(answer);
    } else if (type === "joined") {
      joined = true;
      console.log(`Playing as ${name}`);
    } else if (type === "death" && message.name === name) {
      console.log(`You died: ${message.cause}`);
      send({ type: "respawn" });
    } else if (type === "game_over") {
      console.log(`Game over: place ${message.rank} in ${message.id}`);
      if (message.sitting_out && !sittingOut) console.log(SITTING_OUT);
      sittingOut = message.sitting_out;
    } else if (["shutting_down", "timed_out", returning && "name_taken"].includes(code)) {
      server.close();
    } else if (code === "wrong_secret") {
      quit(`The server says: ${message.hint}\n${WRONG_SECRET} ${secretPath(name)}`);
    } else if (type === "error") {
      quit(`The server says: ${message.hint}`);
    }
  });
}
