"""Feedback as one HTML page, which needs no server, no network and no other file."""

import base64
import hashlib
import html
import io
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from ...brains.game import Game
from ...games.snake.causes import tell_death
from ...replays.files import play_back
from ...replays.state import Death, State
from ...wording.quoting import printable
from .feedback import Block, Replay

_HERE = Path(__file__).parent
_MOST_SHOWN_TICKS = 300  # the last of a game; on a large board, each takes much space


def as_html(blocks: Iterable[Block], **summary: object) -> str:
    """`summary` is what the template shows above the blocks."""
    script = (_HERE / "replay.js").read_text("utf-8")
    # The page lets no script run but this one.
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    named_blocks = [(type(block).__name__, block) for block in blocks]
    return _template().render(blocks=named_blocks, script=script, digest=digest, **summary)


def with_comment(page: bytes, comment: str) -> bytes:
    """Put the teacher's own words under the mark."""
    if not comment:
        return page
    quoted = f"<blockquote><b>From your teacher</b>\n{html.escape(_as_lines(comment))}</blockquote>"
    return page.replace(b"<!--comment-->", quoted.encode(), 1)


@cache
def _template() -> Template:
    environment = Environment(
        loader=FileSystemLoader(_HERE),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(lines=_as_lines, film=_as_film, picture=_as_picture)
    return environment.get_template("page.html")


def _as_lines(text: str) -> str:
    return "\n".join(map(printable, text.expandtabs(4).splitlines()))


def _as_picture(replay: Replay) -> str:
    return str(Game(replay.loss.last_choice.position, replay.name))


def _as_film(replay: Replay) -> dict[str, Any]:
    """Describe a replay for replay.js, where the type Film says what this has."""
    rules = replay.loss.last_choice.position.rules
    frames = []
    deaths = []
    for message in play_back(io.BytesIO(replay.loss.replay)):
        if isinstance(message, Death):
            who = None if message.name == replay.name else message.name
            deaths.append(f"{tell_death(who, message.cause)}.")
        elif isinstance(message, State):
            frames.append(_as_frame(message, replay.name, " ".join(deaths)))
            deaths = []
    last_tick = replay.loss.last_choice.position.tick
    shown = [frame for frame in frames if -_MOST_SHOWN_TICKS < frame["tick"] - last_tick <= 1]
    return {
        "width": rules.board_width,
        "height": rules.board_height,
        "hunger": rules.has_hunger,
        "frames": shown,
        "start": [frame["tick"] for frame in shown].index(last_tick),
    }


def _as_frame(state: State, name: str, news: str) -> dict[str, Any]:
    snakes = [
        {
            "name": snake.name,
            "yours": snake.name == name,
            "health": snake.health or 0,
            "body": [y * state.width + x for x, y in snake.body],
        }
        for snake in state.snakes
        if snake.alive
    ]
    foods = [y * state.width + x for x, y in state.foods]
    hazards = [y * state.width + x for x, y in state.hazards or ()]
    return {"tick": state.tick, "snakes": snakes, "foods": foods, "hazards": hazards, "news": news}
