"""A tournament's report: marks.csv, a Markdown page for each entrant, and their lost games."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import get_args

from ...games.snake.causes import Cause
from ...match.player import Report
from ...mistakes import MistakeError
from ...ratings.model import CENTRE
from ...storage.replay_folder import SUFFIX
from ...wording.quoting import printable
from ...wording.spreadsheets import rows_as_csv
from ..standings import Loss, Standing
from ..submissions.submission import Submission
from .feedback import Block, Heading, Paragraph, sum_up, tell_conduct, tell_games
from .folder import ReportFolder, file_stems
from .ledger import FILE_NAME as LEDGER
from .markdown import as_markdown
from .of_class import FEEDBACK

_FIGURES = ("rank", "name", "rating", "uncertainty", "games", "wins", "faults")
_CAUSES = get_args(Cause)
_COLUMNS = (*_FIGURES, *_CAUSES, "file", "problem")


class TournamentReport:
    def __init__(
        self,
        path: Path,
        entrants: Mapping[str, Submission],
        preset: str,
        replay_options: Sequence[str],
        tell: Report,
    ) -> None:
        self._entrants = entrants
        self._preset = preset
        self._replay_options = replay_options
        names = sorted(entrants)
        self._pages = {
            name: f"{stem}.md" for name, stem in zip(names, file_stems(names), strict=True)
        }
        self._folder = ReportFolder(path, ["marks.csv", *self._pages.values()], tell)
        if FEEDBACK in self._folder.earlier_files() or (path / LEDGER).exists():
            raise MistakeError(
                f"{printable(str(path))} has a class's marks. Give --report another folder."
            )

    def write(self, ranked: list[Standing]) -> None:
        standings = {standing.name: standing for standing in ranked}
        names = [*standings, *(name for name in self._entrants if name not in standings)]
        rows = [_row(self._entrants[name], standings.get(name)) for name in names]
        self._folder.write("marks.csv", rows_as_csv(_COLUMNS, rows))
        for name in names:
            blocks = self._page(self._entrants[name], standings.get(name), len(ranked))
            page = as_markdown(blocks, self._replay_options)
            self._folder.write(self._pages[name], page.encode(errors="replace"))
        replays = {loss.replay_id: loss.replay for each in ranked for loss in each.losses}
        for id, replay in replays.items():
            self._folder.write(f"replays/{id}{SUFFIX}", replay)
        self._folder.finish()

    def _page(self, entrant: Submission, standing: Standing | None, ranked: int) -> Iterator[Block]:
        yield Heading(1, entrant.name)
        if entrant.problem:
            yield Paragraph(entrant.problem)
        if standing is None:
            return
        if standing.loaded:
            yield Paragraph(
                f"Place {standing.rank} of {ranked}, "
                f"rated {standing.rating:.1f} ± {standing.uncertainty:.1f}; "
                f"the average is {CENTRE}. "
                f"You won {standing.wins} of {standing.games} games. "
                f"Your slowest move took {standing.conduct.slowest_ms:.1f} ms."
            )
        else:
            yield Paragraph(
                "Your brain could not be loaded, so it played no game and is ranked last."
            )
        yield from tell_conduct(standing)
        yield from tell_games(standing, not entrant.is_program, self._preset, _title_of)


def _title_of(loss: Loss) -> str:
    return f"Place {loss.rank} of {len(loss.rivals) + 1}" if loss.rank > 1 else "A draw"


def _row(entrant: Submission, standing: Standing | None) -> list[object]:
    if standing:
        figures = [getattr(standing, column) for column in _FIGURES]
        figures += [standing.deaths[cause] for cause in _CAUSES]
    else:
        figures = [entrant.name if column == "name" else None for column in _FIGURES + _CAUSES]
    return [*figures, entrant.file, sum_up(entrant.note_to_teacher, standing)]
