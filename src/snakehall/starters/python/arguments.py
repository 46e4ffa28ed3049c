"""This file reads the command's arguments. There is nothing here that you need to change."""

from __future__ import annotations

import os
import re
import sys

from secret_file import kept_secret

DEFAULT_PORT = 9001
USAGE = """\
Usage: python3 bot.py [ADDRESS] [NAME] [SECRET]
An address is a host, host:port, host:port/ROOM, or the URL of a room."""


def read_arguments(address: str, name: str) -> tuple[str, str, str | None]:
    """Return the URL, the name and the secret. The command's arguments replace the defaults."""
    secret = os.environ.get("SNAKEHALL_SECRET")
    arguments = sys.argv[1:]
    if "--help" in arguments or "-h" in arguments:
        print(USAGE)
        sys.exit()
    for word in arguments:
        if word.startswith("-"):
            sys.exit(f"There is no option {word}.\n{USAGE}")
    if arguments and looks_like_an_address(arguments[0]):
        address = arguments.pop(0)
    if arguments:
        name = arguments.pop(0)
    if arguments:
        secret = arguments.pop(0)
    return websocket_url(address), name, secret or kept_secret(name)


def looks_like_an_address(word: str) -> bool:
    return word == "localhost" or any(sign in word for sign in ".:/")


def websocket_url(address: str) -> str:
    """Turn a host, host:port, host:port/ROOM or the URL of a room into its WebSocket's URL."""
    address = re.sub(r"[?#].*", "", address).rstrip("/")
    scheme, _, rest = address.rpartition("://")
    host, slash, path = rest.partition("/")
    path = slash + path
    if not scheme and not re.search(r":\d+$", host):
        host = f"{host}:{DEFAULT_PORT}"

    room_page = re.fullmatch(r"(.*)/(?:ws|play|watch)/([^/]+)", path)
    if room_page:
        path = f"{room_page[1]}/ws/{room_page[2]}"
    elif not scheme and path.count("/") == 1:
        path = f"/ws{path}"
    else:
        path += "/ws/{{ROOM}}"  # a proxy may serve the hall under a path
    scheme = "wss" if scheme in ("https", "wss") else "ws"
    return f"{scheme}://{host}{path}"
