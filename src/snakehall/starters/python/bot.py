import json
import sys
from typing import Any

from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.sync.client import connect

STEPS = [(0, -1), (1, 0), (0, 1), (-1, 0)]  # 0 up, 1 right, 2 down, 3 left


def move(state: dict[str, Any], me: dict[str, Any]) -> int:
    """Called once a tick. Edit this: it heads for the oldest food, and looks out for nothing."""
    x, y = me["body"][0]
    food_x, food_y = state["foods"][0] if state["foods"] else (x, y)
    ways = [way for way in range(4) if way != (me["dir"] + 2) % 4]
    return min(ways, key=lambda w: abs(x + STEPS[w][0] - food_x) + abs(y + STEPS[w][1] - food_y))


def play(address: str, name: str) -> None:
    with connect(address, proxy=None) as server:
        server.send(json.dumps({"type": "join", "username": name}))
        for message in map(json.loads, server):
            match message["type"]:
                case "joined":
                    print(f"Playing as {name}")
                case "error":
                    sys.exit(f"The server says: {message['hint']}")
                case "death" if message["name"] == name:
                    server.send(json.dumps({"type": "respawn"}))
                case "state":
                    for snake in message["snakes"]:
                        if snake["name"] == name and snake["alive"]:
                            server.send(json.dumps({"type": "turn", "dir": move(message, snake)}))


if __name__ == "__main__":
    address = sys.argv[1] if len(sys.argv) > 1 else "{{ADDRESS}}"
    try:
        play(address, sys.argv[2] if len(sys.argv) > 2 else "{{NAME}}")
    except ConnectionClosed:
        pass
    except (OSError, WebSocketException) as error:
        sys.exit(f"Cannot reach {address}. Is the server running? ({error})")
    sys.exit("The server closed the connection.")
