"""A small Battlesnake bot that checks every field that it is sent."""

import json
import re
import sys
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import groupby
from threading import Thread

CELL = {"x": int, "y": int}
SNAKE = {
    **dict.fromkeys(["id", "name", "latency", "shout", "squad"], str),
    "health": int,
    "length": int,
    "head": CELL,
    "body": [CELL],
    "customizations": dict.fromkeys(["color", "head", "tail"], str),
}
SETTINGS = {
    **dict.fromkeys(["foodSpawnChance", "minimumFood", "hazardDamagePerTurn"], int),
    "hazardMap": str,
    "hazardMapAuthor": str,
    "royale": {"shrinkEveryNTurns": int},
    "squad": dict.fromkeys(
        ["allowBodyCollisions", "sharedElimination", "sharedHealth", "sharedLength"], bool
    ),
}
REQUEST = {
    "game": {
        "id": str,
        "map": str,
        "source": str,
        "timeout": int,
        "ruleset": {"name": str, "version": str, "settings": SETTINGS},
    },
    "turn": int,
    "board": {"height": int, "width": int, "food": [CELL], "hazards": [CELL], "snakes": [SNAKE]},
    "you": SNAKE,
}
STEPS = {"up": (0, 1), "right": (1, 0), "down": (0, -1), "left": (-1, 0)}


def fits(value, shape):
    if isinstance(shape, dict):
        return value.keys() == shape.keys() and all(fits(value[key], shape[key]) for key in shape)
    if isinstance(shape, list):
        return isinstance(value, list) and all(fits(item, shape[0]) for item in value)
    return type(value) is shape


def choose(request):
    board, head = request["board"], request["you"]["head"]
    taken = [cell for snake in board["snakes"] for cell in snake["body"]]

    def cost(way):
        x, y = head["x"] + STEPS[way][0], head["y"] + STEPS[way][1]
        deadly = {"x": x, "y": y} in taken or not (
            0 <= x < board["width"] and 0 <= y < board["height"]
        )
        return deadly, min((abs(x - f["x"]) + abs(y - f["y"]) for f in board["food"]), default=0)

    return min(STEPS, key=cost)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.reply(b'{"apiversion": "1", "color": "#123456"}')

    def read_body(self):
        size = int(self.headers["Content-Length"])
        body = self.rfile.read(size)
        if len(body) < size:
            raise ConnectionError("the caller was stopped in the middle of its request")
        return body

    def do_POST(self):
        bot, request = self.server, json.loads(self.read_body())
        call = re.fullmatch(r"/bot/(start|move|end)/?\?key=1", self.path)[1]
        you = request["you"]
        if not (
            fits(request, REQUEST)
            and self.headers["Authorization"] == bot.authorization
            and self.headers["Content-Type"] == "application/json"
            and (you["head"], you["length"]) == (you["body"][0], len(you["body"]))
            and (call == "end" or you in request["board"]["snakes"])
        ):
            bot.wrong.append(request)
        bot.calls.append((call, request))
        if call == "move" and bot.misbehave:
            bot.misbehave(self)
        else:
            self.reply(json.dumps({"move": choose(request)}).encode() if call == "move" else b"ok")

    def reply(self, body, status=200):
        with suppress(OSError):
            self.wfile.write(
                b"HTTP/1.1 %d OK\r\nContent-Length: %d\r\n\r\n%s" % (status, len(body), body)
            )

    def redirect(self, location):
        self.send_response(307)
        self.send_header("Location", location)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def battlesnake_bot():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as bot:
        bot.calls, bot.wrong, bot.misbehave = [], [], None
        bot.authorization = None
        bot.handle_error = lambda *_: (
            isinstance(sys.exception(), OSError) or bot.wrong.append(sys.exception())
        )
        bot.url = f"http://localhost:{bot.server_port}/bot/?key=1"
        Thread(target=bot.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield bot
        finally:
            bot.shutdown()
    assert bot.wrong == []


def games_of(bot):
    """Its calls by game, after checking that no two games overlap."""
    games = [list(calls) for _, calls in groupby(bot.calls, lambda call: call[1]["game"]["id"])]
    assert len(games) == len({request["game"]["id"] for _, request in bot.calls})
    return games
