"""This file talks to the server. There is nothing here that you need to change."""

from __future__ import annotations

import os
import queue
import re
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from secret_file import kept_secret, secret_path
from websocket_client import WebSocket

Move = Callable[[dict[str, Any], dict[str, Any]], int]

DEFAULT_PORT = 9001
SITTING_OUT = "Your bot sent no move in time, so it sits out. Its games count when it answers."
WRONG_SECRET = "If the name is yours, give its secret after it, or save that secret in"


def play(move: Move, address: str, name: str) -> None:
    """Play until Ctrl+C, and connect again whenever the connection ends."""
    address, name, secret = read_arguments(address, name)
    url = websocket_url(address)
    returning = False
    with suppress(KeyboardInterrupt):
        while True:
            try:
                server = WebSocket(url)
            except (OSError, ValueError) as error:
                if not returning:
                    sys.exit(f"Cannot reach {url}. Is the server running? ({error})")
            else:
                server.send(type="join", username=name, secret=secret)
                follow(server, name, move, returning)
                print("The connection has ended. Trying again...", flush=True)
            returning = True
            time.sleep(1)


def read_arguments(address: str, name: str) -> tuple[str, str, str | None]:
    """Let the command's arguments, [ADDRESS] [NAME] [SECRET], replace the defaults."""
    secret = os.environ.get("SNAKEHALL_SECRET")
    arguments = sys.argv[1:]
    if arguments and looks_like_an_address(arguments[0]):
        address = arguments.pop(0)
    if arguments:
        name = arguments.pop(0)
    if arguments:
        secret = arguments.pop(0)
    return address, name, secret or kept_secret(name)


def looks_like_an_address(word: str) -> bool:
    return word == "localhost" or any(sign in word for sign in ".:/")


def websocket_url(address: str) -> str:
    """Turn a host, a host:port or the URL of a room's page into the room's WebSocket URL."""
    if ":" not in address and "/" not in address:
        address = f"{address}:{DEFAULT_PORT}"
    if "://" not in address:
        address = f"ws://{address}"
    url = re.sub(r"^http", "ws", address).rstrip("/")
    url = re.sub(r"/(play|watch)/", "/ws/", url)
    if "/ws/" not in url:
        url += "/ws/{{ROOM}}"
    return url


def follow(server: WebSocket, name: str, move: Move, returning: bool) -> None:
    """Play until the connection ends."""
    state = None
    joined = False
    sitting_out = False
    while message := next_message(server):
        kind = message["type"]
        if kind == "state" and joined:
            state = message
        elif kind == "joined":
            joined = True
            print(f"Playing as {name}", flush=True)
        elif kind == "death" and message["name"] == name:
            print(f"You died: {message['cause']}", flush=True)
            server.send(type="respawn")
        elif kind == "game_over":
            print(f"Game over: place {message['rank']} in {message['id']}", flush=True)
            if message.get("sitting_out") and not sitting_out:
                print(SITTING_OUT, flush=True)
            sitting_out = message.get("sitting_out", False)
        elif kind == "error":
            if worth_another_try(message["code"], returning):
                return
            if message["code"] == "wrong_secret":
                sys.exit(f"The server says: {message['hint']}\n{WRONG_SECRET} {secret_path(name)}")
            sys.exit(f"The server says: {message['hint']}")
        # Read all that has come before answering, so that a slow `move` gets the newest state.
        if state and server.inbox.empty():
            answer(server, name, move, state)
            state = None


def worth_another_try(code: str, returning: bool) -> bool:
    if code == "name_taken":
        return returning  # the server may not know yet that our last connection has ended
    return code in ("shutting_down", "timed_out")


def answer(server: WebSocket, name: str, move: Move, state: dict[str, Any]) -> None:
    for snake in state["snakes"]:
        if snake["name"] == name and snake["alive"]:
            server.send(type="turn", dir=move(state, snake), tick=state["tick"])


def next_message(server: WebSocket) -> Any:
    """Wait for the next message. Return None once the connection has ended."""
    while True:
        with suppress(queue.Empty):
            return server.inbox.get(timeout=0.5)  # on Windows, only a timeout lets Ctrl+C through
