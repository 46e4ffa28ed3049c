// /play/ROOM, for snake.

import { byId, say } from "../common/dom.js";
import { Seat } from "../common/seat.js";
import { isForTheGame, onDirectionKey, onSwipe } from "../common/steering.js";
import { deathWords } from "./deaths.js";
import { SnakeView } from "./view.js";

const ROW_PX = 29;
const OUT = "You are out";

let goal = 0;
let inGames = false;
let deathText = "";
let justJoined = false;
const view = new SnakeView(() => Math.max(Math.floor((innerHeight - 150) / ROW_PX), 4));
view.board.foodPointer = byId("pointer");
const seat = new Seat((message) => {
  view.board.me = seat.name;
  view.receive(message);
  if (message.type === "hello" && message.rules.game === "snake")
    [goal, inGames] = [message.rules.snake_win_length, message.rules.last_snake_wins];
  if (message.type === "game_start" || message.type === "joined") deathText = "";
  if (message.type === "joined") tellOfDeath(OUT, false);
  // One that comes straight after the join is one that we missed.
  if (message.type === "death" && message.name === seat.name)
    tellOfDeath(`You ${deathWords(message.cause, "your")}`, justJoined, message.wait_ms);
  justJoined = message.type === "joined";
  if (message.type === "state" || message.type === "delta" || seat.name === null) showOwnSnake();
}, showOwnSnake);

/** @param {string} words @param {boolean} missed */
function tellOfDeath(words, missed, waitMs = 0) {
  say("wait", waitMs ? `In a round, a new snake takes ${Math.ceil(waitMs / 1000)} s` : "");
  byId("respawn").hidden = false;
  say("cause", words);
  deathText = words === OUT ? "" : `${words}. `;
  byId("missed").hidden = !missed;
  if (missed && !inGames) byId("dead").hidden = false;
}

function showOwnSnake() {
  const mine = view.board.state?.snakes.find(({ name }) => name === seat.name);
  const out = seat.name !== null && !mine?.alive;
  byId("dead").hidden = !out || inGames || !byId("banner").hidden;
  say("next", out && inGames ? `${deathText}You are in the next game.` : "");
  byId("hunger").hidden = !mine?.health;
  say("health", String(mine?.health ?? ""));
  if (!mine) return;
  say("length", goal ? `${mine.body.length} / ${goal}` : String(mine.body.length));
  say("crowns", String(mine.crowns));
}

/** @param {string} dir */
function turn(dir) {
  if (seat.name !== null) seat.connection.send({ type: "turn", dir, queue: true });
}

function respawn() {
  seat.connection.send({ type: "respawn" });
  if (byId("wait").hidden) return;
  byId("respawn").hidden = true;
  say("wait", "Your new snake is on its way…");
}

onDirectionKey(turn);
onSwipe(document.body, turn);
byId("respawn").onclick = respawn;
addEventListener("keydown", (event) => {
  if (["Space", "Enter"].includes(event.code) && isForTheGame(event) && !byId("dead").hidden)
    respawn();
});
