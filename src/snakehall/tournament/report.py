"""`--report DIR`: the marks, and a page for each entrant to hand back."""

import itertools
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import get_args

from ..brains.game import Game
from ..games.snake.causes import Cause, tell_death
from ..games.snake.position import Position
from ..games.snake.rules import PRESETS
from ..match.verdicts import explain_choice
from ..mistakes import MistakeError
from ..quoting import printable
from ..ratings.model import CENTRE
from ..spreadsheets import rows_as_csv
from ..storage.replay_folder import ReplayFolder
from .standings import Loss, Standing

_COLUMNS = ("rank", "name", "rating", "uncertainty", "games", "wins", "faults")
_NOT_IN_FILE_NAMES = r'[\x00-\x1f<>:"/\\|?*]|^[.\s-]|[.\s]$'
_WINDOWS_DEVICES = r"(?i)^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))"


@dataclass(frozen=True)
class Reporter:
    folder: Path
    replays: ReplayFolder
    preset: str
    replay_options: list[str]  # what `snakehall replay` needs to find one

    def prepare(self) -> None:
        """Before play, so that an hour's games are not lost to a wrong folder."""
        with self._explaining():
            self.folder.mkdir(parents=True, exist_ok=True)
            (self.folder / "marks.csv").open("a").close()

    def write(self, entries: list[Standing]) -> None:
        with self._explaining():
            self._write(entries)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise MistakeError(
                f"Cannot write {error.filename or self.folder}: {error.strerror}."
            ) from None

    def _write(self, entries: list[Standing]) -> None:
        rows = (
            [
                *(getattr(e, key) for key in _COLUMNS),
                *(e.deaths[cause] for cause in get_args(Cause)),
            ]
            for e in entries
        )
        (self.folder / "marks.csv").write_bytes(rows_as_csv((*_COLUMNS, *get_args(Cause)), rows))
        taken: set[str] = set()
        for entry in sorted(entries, key=lambda entry: entry.name):
            page = "\n\n".join(self._page(entry, len(entries))) + "\n"
            (self.folder / _file_name(entry.name, taken)).write_text(page, "utf-8")
            for loss in entry.losses:
                self._copy_replay(loss.replay)

    def _copy_replay(self, id: str) -> None:
        (self.folder / "replays").mkdir(exist_ok=True)
        with suppress(FileNotFoundError, shutil.SameFileError):
            shutil.copyfile(
                self.replays.path(id), self.folder / "replays" / self.replays.path(id).name
            )

    def _page(self, entry: Standing, entrants: int) -> Iterator[str]:
        yield f"# {_as_text(entry.name)}"
        if entry.loaded:
            yield (
                f"Place {entry.rank} of {entrants}, "
                f"rated {entry.rating:.1f} ± {entry.uncertainty:.1f}; "
                f"the average is {CENTRE}. You won {entry.wins} of {entry.games} games. "
                f"Your slowest move took {entry.conduct.slowest_ms:.1f} ms."
            )
            yield "## How you died"
            deaths = (
                f"- {n} {'time' if n == 1 else 'times'}: {tell_death(None, cause)} (`{cause}`)"
                for cause, n in entry.deaths.most_common()
            )
            yield "\n".join(deaths) or "You never did."
        else:
            yield "Your brain could not be loaded, so it played no game and is ranked last."
        if entry.conduct.faults:
            yield "## What went wrong"
            if entry.loaded:
                yield "Each time, your snake went straight on."
            for problem, count in entry.conduct.faults.most_common():
                yield f"{'Once' if count == 1 else f'{count} times'}:\n\n{_fenced(problem)}"
        if entry.conduct.output:
            yield f"## The end of what you printed\n\n{_fenced(entry.conduct.output)}"
        if entry.losses:
            yield "## Your worst losses"
        for loss in entry.losses:
            yield from self._loss(entry.name, loss)

    def _loss(self, name: str, loss: Loss) -> Iterator[str]:
        game, tick = Game(loss.last_choice.position, name), loss.last_choice.position.tick
        yield f"### Place {loss.rank} of {loss.snakes}" if loss.rank > 1 else "### A draw"
        ending = tell_death(None, loss.cause) if loss.cause else "The game ended"
        move = _as_text(explain_choice(loss.last_choice, name))
        yield f"{ending} after this position, at tick {tick}. {move}"
        yield _fenced(str(game))
        yield "Try your brain on it:"
        code = self._as_code(loss.last_choice.position, name)
        yield _fenced(f"from snakehall import Game\n\ngame = {code}", "python")
        yield "Watch it:"
        options = "--tick", str(tick), "--follow", name, *self.replay_options
        join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
        yield _fenced(join(["snakehall", "replay", loss.replay, *options]), "sh")

    def _as_code(self, position: Position, name: str) -> str:
        snakes, rules = {name: position.living[name], **position.living}, position.rules
        lines = ["{", *(f"    {n!r}: {list(snake.body)}," for n, snake in snakes.items()), "},"]
        lines.append(f"foods={list(position.foods)},")
        if rules.max_health and PRESETS[self.preset].max_health:
            lines.append(f"health={ {n: snake.health for n, snake in snakes.items()} },")
        size = f"width={rules.board_width}, height={rules.board_height}"
        lines.append(f"rules={self.preset!r}, {size}, wraps={rules.edges == 'wrap'},")
        return "\n    ".join(["Game.from_position(", *lines]) + "\n)"


def _file_name(name: str, taken: set[str]) -> str:
    """One that any system takes, and that is no other's even where case is ignored."""
    stem = re.sub(_WINDOWS_DEVICES, "_", re.sub(_NOT_IN_FILE_NAMES, "_", name))
    numbered = chain([stem], (f"{stem}-{n}" for n in itertools.count(2)))
    stem = next(each for each in numbered if each.casefold() not in taken)
    taken.add(stem.casefold())
    return f"{stem}.md"


def _as_text(text: str) -> str:
    return re.sub(r"([\\`*_<>\[\]#&~|!$])", r"\\\1", text)


def _fenced(text: str, language: str = "text") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`+", text))])
    return "\n".join([fence + language, *map(printable, text.expandtabs().splitlines()), fence])
