"""`--report DIR`: the marks, and a page for each entrant to hand back."""

import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from ..brains.game import Game
from ..games.snake.causes import Cause, tell_death
from ..games.snake.position import Position
from ..games.snake.rules import PRESETS
from ..match.verdicts import explain_choice
from ..mistakes import MistakeError
from ..numbering import number_repeats
from ..quoting import printable
from ..ratings.model import CENTRE
from ..spreadsheets import rows_as_csv
from ..storage.replay_folder import ReplayFolder
from .standings import Loss, Standing

_COLUMNS = ("rank", "name", "rating", "uncertainty", "games", "wins", "faults")
_CAUSES = get_args(Cause)
_NOT_IN_FILE_NAMES = r'[\x00-\x1f<>:"/\\|?*]|^[.\s-]|[.\s]$'
_WINDOWS_DEVICES = r"(?i)^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))"


@dataclass(frozen=True)
class Reporter:
    folder: Path
    replays: ReplayFolder
    preset: str
    replay_options: list[str]  # what `snakehall replay` needs to find one

    def prepare(self) -> None:
        """Try the folder before play, so that an hour's games are not lost to a wrong one."""
        with self._explaining_errors():
            self.folder.mkdir(parents=True, exist_ok=True)
            (self.folder / "marks.csv").open("a").close()

    def write(self, standings: list[Standing]) -> None:
        with self._explaining_errors():
            rows = map(_row, standings)
            (self.folder / "marks.csv").write_bytes(rows_as_csv((*_COLUMNS, *_CAUSES), rows))
            by_name = sorted(standings, key=lambda standing: standing.name)
            stems = number_repeats((_file_stem(each.name) for each in by_name), key=str.casefold)
            for standing, stem in zip(by_name, stems, strict=True):
                page = "\n\n".join(self._page(standing, len(standings))) + "\n"
                (self.folder / f"{stem}.md").write_text(page, "utf-8")
                for loss in standing.losses:
                    self._copy_replay(loss.replay)

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            path = error.filename or self.folder
            raise MistakeError(f"Cannot write {path}: {error.strerror}.") from None

    def _copy_replay(self, id: str) -> None:
        source = self.replays.path(id)
        (self.folder / "replays").mkdir(exist_ok=True)
        with suppress(FileNotFoundError, shutil.SameFileError):
            shutil.copyfile(source, self.folder / "replays" / source.name)

    def _page(self, standing: Standing, entrants: int) -> Iterator[str]:
        """Yield the paragraphs of one entrant's page."""
        yield f"# {_as_text(standing.name)}"
        if standing.loaded:
            yield _tell_result(standing, entrants)
            yield "## How you died"
            yield _list_deaths(standing)
        else:
            yield "Your brain could not be loaded, so it played no game and is ranked last."
        if standing.conduct.faults:
            yield "## What went wrong"
            if standing.loaded:
                yield "Each time, your snake went straight on."
            for fault, count in standing.conduct.faults.most_common():
                yield "Once:" if count == 1 else f"{count} times:"
                yield _fenced(fault)
        if standing.conduct.output:
            yield "## The end of what you printed"
            yield _fenced(standing.conduct.output)
        if standing.losses:
            yield "## Your worst losses"
        for loss in standing.losses:
            yield from self._tell_loss(standing.name, loss)

    def _tell_loss(self, name: str, loss: Loss) -> Iterator[str]:
        position = loss.last_choice.position
        yield f"### Place {loss.rank} of {loss.snakes}" if loss.rank > 1 else "### A draw"
        ending = tell_death(None, loss.cause) if loss.cause else "The game ended"
        choice = _as_text(explain_choice(loss.last_choice, name))
        yield f"{ending} after this position, at tick {position.tick}. {choice}"
        yield _fenced(str(Game(position, name)))
        yield "Try your brain on it:"
        yield _fenced(_as_code(position, name, self.preset), "python")
        yield "Watch it:"
        options = ["--tick", str(position.tick), "--follow", name, *self.replay_options]
        join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
        yield _fenced(join(["snakehall", "replay", loss.replay, *options]), "sh")


def _row(standing: Standing) -> list[object]:
    figures = [getattr(standing, column) for column in _COLUMNS]
    return figures + [standing.deaths[cause] for cause in _CAUSES]


def _tell_result(standing: Standing, entrants: int) -> str:
    return (
        f"Place {standing.rank} of {entrants}, "
        f"rated {standing.rating:.1f} ± {standing.uncertainty:.1f}; the average is {CENTRE}. "
        f"You won {standing.wins} of {standing.games} games. "
        f"Your slowest move took {standing.conduct.slowest_ms:.1f} ms."
    )


def _list_deaths(standing: Standing) -> str:
    lines = []
    for cause, count in standing.deaths.most_common():
        times = "1 time" if count == 1 else f"{count} times"
        lines.append(f"- {times}: {tell_death(None, cause)} (`{cause}`)")
    return "\n".join(lines) or "You never did."


def _as_code(position: Position, name: str, preset: str) -> str:
    """Write the Python that makes this position, with `name` as the first snake."""
    rules = position.rules
    snakes = {name: position.living[name], **position.living}
    lines = ["from snakehall import Game", "", "game = Game.from_position(", "    {"]
    for each, snake in snakes.items():
        lines.append(f"        {each!r}: {list(snake.body)},")
    lines.append("    },")
    lines.append(f"    foods={list(position.foods)},")
    if rules.max_health and PRESETS[preset].max_health:
        health = {each: snake.health for each, snake in snakes.items()}
        lines.append(f"    health={health},")
    size = f"width={rules.board_width}, height={rules.board_height}"
    lines.append(f"    rules={preset!r}, {size}, wraps={rules.edges == 'wrap'},")
    lines.append(")")
    return "\n".join(lines)


def _file_stem(name: str) -> str:
    """Make a name into one that any system takes for a file."""
    return re.sub(_WINDOWS_DEVICES, "_", re.sub(_NOT_IN_FILE_NAMES, "_", name))


def _as_text(text: str) -> str:
    return re.sub(r"([\\`*_<>\[\]#&~|!$])", r"\\\1", text)


def _fenced(text: str, language: str = "text") -> str:
    longest_run = max(map(len, re.findall(r"`+", text)), default=0)
    fence = "`" * max(3, longest_run + 1)
    lines = map(printable, text.expandtabs().splitlines())
    return "\n".join([fence + language, *lines, fence])
