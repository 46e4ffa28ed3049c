// /play/ROOM, for snake.
import { deathWords } from "./deaths.js";
import { byId } from "./dom.js";
import { Seat } from "./seat.js";
import { SnakeView } from "./snake-view.js";
import { isForTheGame, onDirectionKey, onSwipe } from "./steering.js";

const ROW_PX = 29;

let goal = 0;
const view = new SnakeView(() => Math.max(Math.floor((innerHeight - 150) / ROW_PX), 4));
const seat = new Seat((message) => {
  view.board.me = seat.name;
  view.receive(message);
  if (message.type === "hello" && message.rules.game === "snake")
    goal = message.rules.snake_win_length;
  if (message.type === "joined") byId("cause").textContent = "You are out";
  if (message.type === "death" && message.name === seat.name)
    byId("cause").textContent = `You ${deathWords(message.cause, "your")}`;
  if (message.type === "state" || message.type === "delta") showOwnSnake();
  if (seat.name === null) byId("dead").hidden = true;
});

function showOwnSnake() {
  const mine = view.board.state?.snakes.find(({ name }) => name === seat.name);
  byId("dead").hidden = Boolean(mine?.alive) || !byId("banner").hidden;
  if (!mine) return;
  byId("length").textContent = goal ? `${mine.body.length} / ${goal}` : String(mine.body.length);
  byId("crowns").textContent = String(mine.crowns);
}

/** @param {string} dir */
function turn(dir) {
  if (seat.name !== null) seat.connection.send({ type: "turn", dir, queue: true });
}

const respawn = () => seat.connection.send({ type: "respawn" });
onDirectionKey(turn);
onSwipe(byId("stage"), turn);
byId("respawn").onclick = respawn;
addEventListener("keydown", (event) => {
  if (["Space", "Enter"].includes(event.code) && isForTheGame(event) && !byId("dead").hidden)
    respawn();
});
