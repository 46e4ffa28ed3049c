"""From what a teacher typed to a tournament's entrants, each with a name of its own."""

import os
from collections import Counter
from collections.abc import Collection, Container, Iterable
from dataclasses import replace
from pathlib import Path

from ..brains.house_bots import HOUSE_BOTS
from ..mistakes import MistakeError
from ..players.languages import language_in
from ..players.python_file import PythonFile
from ..players.sources import BrainSource, unique_names
from ..programs.any_brain import RUN, AnyBrain, find_brain
from ..wording.quoting import printable
from .submissions.reading import read_class
from .submissions.submission import Submission


def gather(
    arguments: Iterable[str], workspace: Path, left_out: Container[Path] = ()
) -> dict[str, Submission]:
    """Return everyone by name, with those who have nothing that can be played."""
    found: list[Submission | AnyBrain] = []
    for argument in arguments:
        name, rest = _split_name(argument)
        if name:
            found.append(replace(find_brain(rest), name=name))
        elif pupils := _read_if_a_class(argument, workspace, left_out):
            found += pupils
        else:
            found.append(find_brain(argument))
    brains = iter(side_by_side([each for each in found if not isinstance(each, Submission)]))
    entrants = [each if isinstance(each, Submission) else _entered(next(brains)) for each in found]
    names = unique_names(_tell_apart(entrants))
    return {name: replace(each, name=name) for name, each in zip(names, entrants, strict=True)}


def read_pupils(
    argument: str, workspace: Path, used: Collection[str], left_out: Container[Path]
) -> list[Submission]:
    """Find whom `mark` is to mark. That is a class, unless it is a URL or is given a name."""
    name, rest = _split_name(argument)
    if rest.lower().startswith(("http://", "https://")):
        bot = find_brain(rest)
        return [Submission(name or bot.name, bot)]
    return read_class(Path(rest), workspace, used, left_out, only_pupil=name)


def _split_name(argument: str) -> tuple[str, str]:
    """Return the NAME of NAME=BRAIN, or "" if it has none, and the rest."""
    name, _, rest = argument.partition("=")
    is_named = name and rest and "://" not in name and not argument.startswith(RUN)
    return (name, rest) if is_named and not os.path.exists(argument) else ("", argument)


def side_by_side(brains: list[AnyBrain]) -> list[AnyBrain]:
    """Note which single files lie in one folder with another, and so are among others' work."""
    files = {os.path.abspath(each.path) for each in brains if isinstance(each, PythonFile)}
    files_in = Counter(map(os.path.dirname, files))
    noted = []
    for brain in brains:
        if isinstance(brain, PythonFile) and brain.folder is None:
            has_company = files_in[os.path.dirname(os.path.abspath(brain.path))] > 1
            brain = replace(brain, among_others=has_company)
        noted.append(brain)
    return noted


def as_trusted_as(is_trusted: bool, brain: BrainSource, option: str) -> BrainSource:
    """Return a brain as it is to be played. Raise MistakeError if it needs more trust."""
    playable = brain if is_trusted else brain.untrusted()
    if playable is None:
        raise needs_trust(brain.name, option)
    return playable


def needs_trust(program: str, option: str) -> MistakeError:
    return MistakeError(
        f"{printable(program)} is a program, which cannot run in the sandbox, and can do "
        f"whatever you can. If you trust it, add {option}."
    )


def _entered(brain: AnyBrain) -> Submission:
    file = str(brain.path) if isinstance(brain, PythonFile) else ""
    return Submission(brain.name, brain, file)


def _read_if_a_class(argument: str, workspace: Path, left_out: Container[Path]) -> list[Submission]:
    """Return no pupils if the argument is one brain."""
    is_folder = os.path.isdir(argument) and argument not in HOUSE_BOTS
    is_zip = os.path.isfile(argument) and argument.lower().endswith(".zip")
    if language_in(argument) or not (is_folder or is_zip):
        return []
    pupils = read_class(Path(argument), workspace, left_out=left_out)
    if not os.path.isfile(Path(argument, "brain.py")):
        return pupils
    if len(pupils) > 1:
        folder = printable(argument)
        count = sum(pupil.work is not None for pupil in pupils)
        raise MistakeError(
            f"{folder} has a brain.py and other brains, so it could be one brain or {count}. "
            f"For one, write NAME={folder}. For {count}, write {os.path.join(folder, '*')}, "
            "or give brain.py its author's name."
        )
    return []


def _tell_apart(entrants: list[Submission]) -> list[str]:
    """Name each entrant. Namesakes get their ids, and ana/bot.py and bo/bot.py their folders."""
    uses = Counter(name for name, _ in {(each.name, each.id or each.file) for each in entrants})
    names = []
    for entrant in entrants:
        file = Path(entrant.file)
        if uses[entrant.name] > 1 and entrant.id:
            names.append(f"{entrant.name} ({entrant.id})")
        elif uses[entrant.name] > 1 and file.stem == entrant.name and file.parent.name:
            names.append(f"{file.parent.name}/{entrant.name}")
        else:
            names.append(entrant.name)
    return names
