"""Requests as Battlesnake's engine writes them. Their (0, 0) is at the bottom left."""

import gzip
from pathlib import Path

VECTORS = Path(__file__).parent.parent / "vectors"


def game_file(ruleset):
    return VECTORS / f"battlesnake-game-{ruleset}.jsonl.gz"


def lines_of(ruleset):
    return gzip.decompress(game_file(ruleset).read_bytes()).splitlines(keepends=True)


def cells(*pairs):
    return [{"x": x, "y": y} for x, y in pairs]


def snake(id, *body, name=None, health=90):
    return {"id": id, "name": name or id, "health": health, "body": cells(*body)}


ANA = snake("ana", (5, 2), (5, 1), (5, 0))


def request(
    *snakes, you=None, id="g", timeout=20_000, ruleset="standard", damage=14, food=(), hazards=()
):
    snakes = list(snakes or [ANA])
    settings = {"hazardDamagePerTurn": damage}
    board = {
        "width": 11,
        "height": 11,
        "food": cells(*food),
        "hazards": cells(*hazards),
        "snakes": snakes,
    }
    return {
        "game": {"id": id, "timeout": timeout, "ruleset": {"name": ruleset, "settings": settings}},
        "turn": 7,
        "board": board,
        "you": you or snakes[0],
    }
