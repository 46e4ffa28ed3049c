"""Which of one pupil's files is the brain. Where the rules leave a doubt, nothing is chosen."""

import re
from collections.abc import Container, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ...brains.battlesnake_style import NEEDS_A_WEB_SERVER, WEB_SERVERS
from ...brains.slips import mistyped_move
from ...mistakes import MistakeError
from ...players.outlines import Claim, imported_modules, read_source
from ...wording.quoting import printable
from ...wording.suggestions import first_few
from .unpacking import Copy, Unpacked

_MOST_NAMED = 20


class Verdict(NamedTuple):
    brain: Copy | None
    problem: str
    advice: str = ""  # what the teacher can do about it
    rivals: Sequence[Copy] = ()  # where several files could be the brain


def choose(work: Unpacked, claims: Mapping[Path, Claim], used: Container[str]) -> Verdict:
    """`used` has the files that the teacher has chosen, as the download names them."""
    verdict = _apply_rules(work, claims, used)
    return verdict._replace(problem=" ".join([verdict.problem, *work.notes[:_MOST_NAMED]]).strip())


def _apply_rules(work: Unpacked, claims: Mapping[Path, Claim], used: Container[str]) -> Verdict:
    chosen = [file for file in work.python if file.origin.handed.path in used]
    if len({file.origin.handed.path for file in chosen}) > 1:
        raise MistakeError(
            f"--use names more than one file of one pupil: {printable(_list(chosen))}"
        )
    if len(chosen) == 1:
        return Verdict(chosen[0], "")
    # Several are chosen only where a notebook has written some.
    candidates = [file for file in chosen or work.python if _is_candidate(file, claims[file.path])]
    if not candidates:
        # Such a brain cannot play, but its author is then shown her code and her slip.
        candidates = [file for file in work.python if _has_a_mistyped_move(file)]
    if not candidates:
        return _naming_older_copies(Verdict(None, _explain_absence(work)), work)

    def standing(file: Copy) -> tuple[int, ...]:
        """Order candidates: the surest, the latest attempt, the shallowest, and then by name."""
        name = file.path.name.casefold()
        claim = Claim.DEFINES if name == "brain.py" else claims[file.path]
        depth = len(file.origin.parts)
        return -claim, -file.origin.attempt, depth, name != "brain.py", name != "main.py"

    best_standing = min(map(standing, candidates))
    best = [file for file in candidates if standing(file) == best_standing]
    if len(best) > 1:
        doubt = f"More than one file could be the brain: {_list(best)}."
        return Verdict(None, doubt, "Choose the brain with --use PATH.", best)
    (brain,) = best
    imported = _find_imported(brain, work)
    others = [file for file in candidates if file is not brain and file not in imported]
    verdict = Verdict(brain, "")
    if others:
        doubt = f"Another file could be the brain: {_list(others)}."
        verdict = Verdict(brain, doubt, "To choose another, give --use PATH.", [brain, *others])
    return _naming_older_copies(verdict, work)


def _naming_older_copies(verdict: Verdict, work: Unpacked) -> Verdict:
    if not work.older:
        return verdict
    older = first_few(work.older, _MOST_NAMED)
    problem = f"{verdict.problem} What seems an older copy was left out: {older}."
    advice = verdict.advice or "To mark that copy, give --use PATH."
    return verdict._replace(problem=problem, advice=advice)


def _is_candidate(file: Copy, claim: Claim) -> bool:
    if file.origin.handed.is_hidden or file.path.name.startswith("test_"):
        return False
    if _is_python_starter(file):
        return False
    # Pasted text that does not parse is more likely a word to the teacher.
    return claim.has_move if file.origin.is_pasted else claim != Claim.NONE


def _has_a_mistyped_move(file: Copy) -> bool:
    functions = re.findall(r"(?m)^def +(\w+)\(\w+\)", read_source(file.path).decode())
    return _is_candidate(file, Claim.BROKEN) and mistyped_move(functions) is not None


def _is_python_starter(file: Copy) -> bool:
    with file.path.open("rb") as source:
        return bool(re.search(rb"(?m)^from connection import .*\bplay\b", source.read(100_000)))


def _find_imported(brain: Copy, work: Unpacked) -> set[Copy]:
    """Find the files that the brain imports, directly or through others."""
    found = {brain}
    waiting = [brain]
    while waiting:
        names = {module[0] for module in imported_modules(read_source(waiting.pop().path))}
        for file in work.python:
            if file not in found and _top_module(file, brain.path.parent) in names:
                found.add(file)
                waiting.append(file)
    return found


def _top_module(file: Copy, folder: Path) -> str | None:
    if not file.path.is_relative_to(folder):
        return None
    return file.path.relative_to(folder).parts[0].removesuffix(".py")


def _explain_absence(work: Unpacked) -> str:
    imported = (imported_modules(read_source(file.path)) for file in work.python)
    if any(module[0] in WEB_SERVERS for modules in imported for module in modules):
        return NEEDS_A_WEB_SERVER
    if python := [file for file in work.python if not file.origin.handed.is_hidden]:
        return (
            f"No file, tests aside, has a brain's def move(game): {_list(python)}. "
            "Such a file may be only a module."
        )
    if work.names:
        return f"It has no Python file, only {first_few(work.names, _MOST_NAMED)}."
    return "" if work.notes else "It has no files, outside hidden folders and virtual environments."


def _list(files: list[Copy]) -> str:
    return first_few([file.origin.handed.path for file in files], _MOST_NAMED)
