// The page at /play/ROOM, for snake.
/** @import {Death, Message} from "../common/protocol.js" */
import { byId, say } from "../common/dom.js";
import { Seat } from "../common/seat.js";
import { isForTheGame, onDirectionKey, onSwipe } from "../common/steering.js";
import { deathWords } from "./deaths.js";
import { rowsThatFit } from "./standings.js";
import { SnakeView } from "./view.js";

// The height of what is above and below the standings.
const AROUND_STANDINGS_PX = 150;

/** The length that wins a crown, or 0 if none does. */
let winLength = 0;
/** Whether the dead wait for the next game, and cannot ask for a new snake. */
let lastSnakeWins = false;
/** What put the player out of this game, such as "You hit the wall", or "". */
let lastDeath = "";
let justJoined = false;
/** How long nothing moves at the start of a battle. */
let holdMs = 0;
/** The tick of the first state of the latest game that the player is in. */
let firstTick = -1;
let countdownTimer = 0;

const view = new SnakeView(() => rowsThatFit(innerHeight - AROUND_STANDINGS_PX));
view.board.foodPointer = byId("pointer");
const seat = new Seat(receive, showOwnSnake);

/** @param {Message} message */
function receive(message) {
  const nameBefore = view.board.me;
  view.board.me = seat.name;
  if (message.type === "joined" && nameBefore !== null && nameBefore !== message.name) {
    // The seat has been renamed, and the board must not lose sight of it until the next state.
    const mine = view.board.state?.snakes.find((snake) => snake.id === message.id);
    if (mine) mine.name = message.name;
    return;
  }
  view.receive(message);
  if (message.type === "hello" && message.rules.game === "snake") {
    winLength = message.rules.snake_win_length;
    lastSnakeWins = message.rules.last_snake_wins;
    holdMs = message.rules.restart_pause_ms;
  } else if (message.type === "game_start") {
    lastDeath = "";
    firstTick = message.first_tick;
  } else if (message.type === "joined") {
    lastDeath = "";
    // This shows only if the seat has no snake, and no death is told for it.
    writeDeathDialog({ title: "Your snake left the board", missed: true, waitMs: 0 });
  } else if (message.type === "death" && message.name === seat.name) {
    noteOwnDeath(message);
  } else if (message.type === "dropped_out" && message.name === seat.name) {
    lastDeath = "A reload or a lost connection put you out";
  }
  justJoined = message.type === "joined";

  const boardChanged = message.type === "state" || message.type === "delta";
  const crownsChanged = message.type === "leaderboard";
  if (boardChanged || crownsChanged || seat.name === null) showOwnSnake();
  if (boardChanged) {
    const { tick, status } = view.board.state ?? {};
    const isHeld = tick === firstTick && !status?.restarting;
    countDownTo(isHeld ? performance.now() + holdMs : 0);
  }
}

/**
 * Count the seconds until the snakes move, under the board, so that she can find hers and aim it.
 * @param {number} start
 */
function countDownTo(start) {
  clearTimeout(countdownTimer);
  const seconds = Math.ceil((start - performance.now()) / 1000);
  say("get-ready", seconds > 0 ? `Choose your way. The game starts in ${seconds}` : "");
  if (seconds > 0) countdownTimer = setTimeout(() => countDownTo(start), 1000);
}

/** @param {Death} death */
function noteOwnDeath(death) {
  // A death that comes straight after the join happened while the player was offline.
  const missed = justJoined;
  lastDeath = `You ${deathWords(death.cause, "your")}`;
  writeDeathDialog({ title: lastDeath, missed, waitMs: death.wait_ms ?? 0 });
  if (missed && !lastSnakeWins) byId("dead").hidden = false;
}

/**
 * Fill in the dialog that is shown while the player has no snake.
 * @param {{title: string, missed: boolean, waitMs: number}} contents
 */
function writeDeathDialog({ title, missed, waitMs }) {
  say("cause", title);
  say("wait", waitMs ? `In a round, a new snake takes ${Math.ceil(waitMs / 1000)} s` : "");
  byId("missed").hidden = !missed;
  byId("respawn").hidden = false;
}

function showOwnSnake() {
  const mine = view.board.state?.snakes.find((snake) => snake.name === seat.name);
  const isOut = seat.name !== null && !mine?.alive;
  const offersRespawn = isOut && !lastSnakeWins && byId("banner").hidden;
  byId("dead").hidden = !offersRespawn;
  say("next", isOut && lastSnakeWins ? nextGameNotice() : "");
  byId("hunger").hidden = !mine?.health || view.alwaysGrows;
  say("health", String(mine?.health ?? ""));
  const listed = view.leaderboard.players.find((player) => player.name === seat.name);
  if (seat.name !== null) say("crowns", String((mine ?? listed)?.crowns ?? 0));
  if (!mine) return;
  say("length", winLength ? `${mine.body.length} / ${winLength}` : String(mine.body.length));
}

function nextGameNotice() {
  const notice = "You are in the next game.";
  return lastDeath ? `${lastDeath}. ${notice}` : notice;
}

/** @param {string} direction */
function turn(direction) {
  if (seat.name !== null) seat.connection.send({ type: "turn", dir: direction, queue: true });
}

function respawn() {
  seat.connection.send({ type: "respawn" });
  const mustWait = !byId("wait").hidden;
  if (mustWait) {
    byId("respawn").hidden = true;
    say("wait", "Your new snake is on its way…");
  }
}

onDirectionKey(turn);
onSwipe(document.body, turn);
byId("respawn").onclick = respawn;
addEventListener("keydown", (event) => {
  const isRespawnKey = event.code === "Space" || event.code === "Enter";
  if (isRespawnKey && isForTheGame(event) && !byId("dead").hidden) respawn();
});
