"""This file talks to the server. There is nothing here that you need to change."""

from __future__ import annotations

import io
import queue
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from arguments import read_arguments
from board import DIRECTIONS, Direction, Game, Snake
from secret_file import secret_path
from websocket_client import WebSocket

Move = Callable[[Game], Direction]

PING_AFTER_S = 10
GIVE_UP_AFTER_S = 30
REPEAT_ERROR_AFTER_S = 10
SITTING_OUT = "Your bot sent no move in time, so it sits out. Its games count when it answers."
WRONG_SECRET = "If the name is yours, give its secret after it, or save that secret in"
DEATHS = {
    "wall": "You hit the wall",
    "self": "You bit your own tail",
    "snake": "You ran into another snake",
    "head-on": "You crashed head-on",
    "no-room": "You found no room on the board",
    "hunger": "You went too long without food",
    "hazard": "You ran out of health in a hazard",
}

error_shown_at: dict[str, float] = {}  # by the place of the error


def play(move: Move, address: str, name: str) -> None:
    """Play until Ctrl+C, and connect again whenever the connection ends."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)  # also when another program reads it
    url, name, secret = read_arguments(address, name)
    returning = False
    with suppress(KeyboardInterrupt):
        while True:
            try:
                server = WebSocket(url)
            except (OSError, ValueError) as error:
                if not returning:
                    sys.exit(f"Cannot reach {url}. Is the server running? ({error})")
            else:
                server.send(type="join", username=name, secret=secret, returning=returning)
                follow(server, name, move, returning)
                server.close()
                print("The connection has ended. Trying again...")
            returning = True
            time.sleep(1)


def follow(server: WebSocket, name: str, move: Move, returning: bool) -> None:
    """Play until the connection ends."""
    hello: dict[str, Any] = {}
    my_id = None
    state = None
    first_tick = 0
    sitting_out = False
    while message := next_message(server):
        kind = message["type"]
        if kind == "hello":
            hello = message
            if hello["game"] != "snake":
                sys.exit(f"The room {hello['room']} plays {hello['game']}, and not snake.")
        elif kind == "joined":
            my_id = message["id"]
            name = message["name"]
            print(f"Playing as {name} in {hello['room']}")
        elif kind == "state" and my_id is not None:
            state = message
        elif kind == "death" and message["name"] == name:
            print(DEATHS.get(message["cause"], f"You died: {message['cause']}"))
            server.send(type="respawn")
        elif kind == "game_start":
            first_tick = message["first_tick"]
            state = None
        elif kind == "game_over":
            print(f"Game over: place {message['rank']} in {message['id']}")
            if message.get("sitting_out") and not sitting_out:
                print(SITTING_OUT)
            sitting_out = message.get("sitting_out", False)
        elif kind == "error":
            stop_unless_worth_another_try(message, name, returning)
            return
        # Read all that has come before answering, so that a slow `move` gets the newest state.
        if state and server.inbox.empty():
            game = read_game(state, hello["rules"], my_id, first_tick)
            if game and (direction := ask(move, game)):
                server.send(type="turn", dir=direction, tick=state["tick"])
            state = None


def stop_unless_worth_another_try(error: dict[str, Any], name: str, returning: bool) -> None:
    code = error["code"]
    if code in ("shutting_down", "timed_out"):
        return
    if code == "name_taken" and returning:
        return  # the server may not know yet that our last connection has ended
    if code == "wrong_secret":
        sys.exit(f"The server says: {error['hint']}\n{WRONG_SECRET} {secret_path(name)}")
    sys.exit(f"The server says: {error['hint']}")


def read_game(
    state: dict[str, Any], rules: dict[str, Any], my_id: int | None, first_tick: int
) -> Game | None:
    """Return what `move` is given, or None if our snake is not alive."""
    living = {snake["id"]: read_snake(snake) for snake in state["snakes"] if snake["alive"]}
    me = living.pop(my_id, None)
    if not me:
        return None
    return Game(
        tick=state["tick"] - first_tick,
        width=state["width"],
        height=state["height"],
        wraps=rules["edges"] == "wrap",
        bodies_collide=rules["bodies_collide"],
        can_reverse=rules["can_reverse"],
        foods=[(x, y) for x, y in state["foods"]],
        hazards=[(x, y) for x, y in state.get("hazards", [])],
        me=me,
        others=list(living.values()),
    )


def read_snake(snake: dict[str, Any]) -> Snake:
    return Snake(
        name=snake["name"],
        body=[(x, y) for x, y in snake["body"]],
        direction=DIRECTIONS[snake["dir"]],
        health=snake.get("health"),
    )


def ask(move: Move, game: Game) -> Direction | None:
    """Return the direction that `move` chooses. If it fails, show why and return None."""
    try:
        direction = move(game)
    except Exception as error:
        # The place, and not the words, tells errors apart: the words may change with each tick.
        place = "".join(traceback.format_tb(error.__traceback__, limit=-1))
        show_error(place, traceback.format_exc().rstrip())
        return None
    if direction not in DIRECTIONS:
        wanted = '"up", "right", "down" or "left"'
        show_error("return", f"move returned {direction!r}, but it must return {wanted}.")
        return None
    return direction


def show_error(place: str, words: str) -> None:
    now = time.monotonic()
    if place not in error_shown_at or now - error_shown_at[place] >= REPEAT_ERROR_AFTER_S:
        error_shown_at[place] = now
        print(f"{words}\nNo turn was sent. The bot plays on.", file=sys.stderr)


def next_message(server: WebSocket) -> Any:
    """Wait for the next message. Return None once the connection has ended or gone silent."""
    # On Windows, only a short timeout lets Ctrl+C through.
    for seconds in range(GIVE_UP_AFTER_S):
        if seconds == PING_AFTER_S:
            server.send(type="ping")  # a quiet room still answers this
        with suppress(queue.Empty):
            return server.inbox.get(timeout=1)
    return None
