"""Talks to the server. There is nothing here that you need to change."""

import json
import os
import re
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.sync.client import ClientConnection, connect

Move = Callable[[dict[str, Any], dict[str, Any]], int]


def read_arguments() -> tuple[str, str, str | None]:
    """[ADDRESS] [NAME] [SECRET]"""
    given = sys.argv[1:]
    if not (given and re.search(r"[.:/]|^localhost$", given[0])):
        given.insert(0, "{{ADDRESS}}")
    secret = given[2] if len(given) > 2 else os.environ.get("SNAKEHALL_SECRET")
    return websocket_url(given[0]), given[1] if len(given) > 1 else "{{NAME}}", secret


def websocket_url(address: str) -> str:
    url = re.sub(r"^http", "ws", address) if "://" in address else f"ws://{address}"
    url = re.sub(r"/(play|watch)/", "/ws/", url.rstrip("/"))
    url += ":9001" if re.fullmatch(r"[^:/]+", address) else ""
    return url if "/ws/" in url else url + "/ws/{{ROOM}}"


def play(move: Move) -> None:
    url, name, secret = read_arguments()
    returning = False
    with suppress(KeyboardInterrupt):
        while True:
            try:
                # With no pings of its own and no limit, it lasts through a breakpoint.
                server = connect(url, proxy=None, ping_interval=None, max_queue=None, max_size=None)
            except (OSError, ValueError, WebSocketException) as error:
                if not returning:
                    sys.exit(f"Cannot reach {url}. Is the server running? ({error})")
            else:
                with server, suppress(ConnectionClosed):
                    server.send(json.dumps({"type": "join", "username": name, "secret": secret}))
                    follow(server, name, move, returning)
                print("The connection has ended. Trying again...", flush=True)
            returning = True
            time.sleep(1)


def follow(server: ClientConnection, name: str, move: Move, returning: bool) -> None:
    """Reads all that has come before it answers, so a slow `move` gets the newest state."""
    state, joined = None, False
    while True:
        try:
            message = json.loads(server.recv(timeout=0 if state else None))
        except TimeoutError:
            message = {"type": "caught up"}
        match message["type"]:
            case "caught up" if state:
                for me in (s for s in state["snakes"] if s["name"] == name and s["alive"]):
                    turn = {"type": "turn", "dir": move(state, me), "tick": state["tick"]}
                    server.send(json.dumps(turn))
                state = None
            case "state" if joined:
                state = message
            case "joined":
                joined = True
                print(f"Playing as {name}", flush=True)
            case "death" if message["name"] == name:
                print(f"You died: {message['cause']}", flush=True)
                server.send(json.dumps({"type": "respawn"}))
            case "game_over":
                print(f"Game over: place {message['rank']} in {message['id']}", flush=True)
            case "error" if message["code"] in ("shutting_down", "timed_out"):
                return
            case "error" if message["code"] == "name_taken" and returning:
                return  # the server has yet to notice that our last connection is gone
            case "error":
                sys.exit(f"The server says: {message['hint']}")
