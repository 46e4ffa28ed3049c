"""Talks to the server. There is nothing here that you need to change."""

import os
import queue
import re
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from websocket_client import WebSocket

Move = Callable[[dict[str, Any], dict[str, Any]], int]


def play(move: Move, address: str, name: str) -> None:
    """The command's arguments come first: [ADDRESS] [NAME] [SECRET]."""
    given = sys.argv[1:]
    if not (given and re.search(r"[.:/]|^localhost$", given[0])):
        given.insert(0, address)
    url, name = websocket_url(given[0]), given[1] if len(given) > 1 else name
    secret = given[2] if len(given) > 2 else os.environ.get("SNAKEHALL_SECRET")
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


def websocket_url(address: str) -> str:
    url = re.sub(r"^http", "ws", address) if "://" in address else f"ws://{address}"
    url = re.sub(r"/(play|watch)/", "/ws/", url.rstrip("/"))
    url += ":9001" if re.fullmatch(r"[^:/]+", address) else ""
    return url if "/ws/" in url else url + "/ws/{{ROOM}}"


def follow(server: WebSocket, name: str, move: Move, returning: bool) -> None:
    """Reads all that has come before it answers, so a slow `move` gets the newest state."""
    state, joined = None, False
    while message := next_message(server):
        kind, code = message["type"], message.get("code")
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
        elif code in ("shutting_down", "timed_out") or (code == "name_taken" and returning):
            return
        elif kind == "error":
            sys.exit(f"The server says: {message['hint']}")
        if state and server.inbox.empty():
            for me in (s for s in state["snakes"] if s["name"] == name and s["alive"]):
                server.send(type="turn", dir=move(state, me), tick=state["tick"])
            state = None


def next_message(server: WebSocket) -> Any:
    while True:
        with suppress(queue.Empty):
            return server.inbox.get(timeout=0.5)  # on Windows, only a timeout lets Ctrl+C through
