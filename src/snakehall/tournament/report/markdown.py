"""Feedback as Markdown, in which a replay is a picture and the command that plays it."""

import re
from collections.abc import Iterable, Sequence

from ...brains.game import Game
from ...wording.commands import as_command
from ...wording.quoting import printable
from .feedback import Block, Code, Heading, Items, Paragraph, Replay


def as_markdown(blocks: Iterable[Block], replay_options: Sequence[str]) -> str:
    """`replay_options` are what `snakehall replay` needs to find a replay."""
    return "\n\n".join(_write(block, replay_options) for block in blocks) + "\n"


def _write(block: Block, replay_options: Sequence[str]) -> str:
    match block:
        case Heading(level, text):
            return f"{'#' * level} {_as_text(text)}"
        case Paragraph(text):
            return _as_text(text)
        case Items(texts):
            return "\n".join(f"- {_as_text(text)}" for text in texts)
        case Code(text, language, title):
            return f"{title}:\n\n{_fenced(text, language)}" if title else _fenced(text, language)
        case Replay(loss, name):
            position = loss.last_choice.position
            options = ["--tick", str(position.tick), "--follow", name, *replay_options]
            command = as_command(["snakehall", "replay", loss.replay_id, *options])
            picture = _fenced(str(Game(position, name)), "text")
            return f"{picture}\n\nWatch it:\n\n{_fenced(command, 'sh')}"


def _as_text(text: str) -> str:
    return re.sub(r"([\\`*_<>\[\]#&~|!$])", r"\\\1", printable(text))


def _fenced(text: str, language: str) -> str:
    longest_run = max(map(len, re.findall(r"`+", text)), default=0)
    fence = "`" * max(3, longest_run + 1)
    lines = map(printable, text.expandtabs().splitlines())
    return "\n".join([fence + language, *lines, fence])
