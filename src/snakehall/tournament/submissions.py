"""From what a teacher typed to the entrants, each with a name of its own."""

import dis
import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ..brains.house_bots import HOUSE_BOTS
from ..players.sources import BrainSource, find_brain, unique_names

_NOT_SUBMISSIONS = (".", "__")  # .git, __MACOSX, __pycache__
Skip = Callable[[Path, str], None]  # told what is no submission, and why


def gather(arguments: Iterable[str], skip: Skip) -> dict[str, BrainSource]:
    brains: list[BrainSource] = []
    for argument in arguments:
        name, _, rest = argument.partition("=")
        if name and rest and "://" not in name and not os.path.exists(argument):
            brains.append(find_brain(rest)._replace(name=name))
        elif (
            argument not in HOUSE_BOTS
            and os.path.isdir(argument)
            and not os.path.isfile(Path(argument, "brain.py"))
        ):
            brains += _look_in(Path(argument), skip)
        else:
            brains.append(find_brain(argument))
    # Where names clash, as for ana/bot.py and bo/bot.py, the folder tells them apart.
    stems = Counter(brain.name for brain in set(brains))
    names = (
        f"{folder}/{brain.name}"
        if stems[brain.name] > 1 and (folder := _folder_of(brain))
        else brain.name
        for brain in brains
    )
    return dict(zip(unique_names(names), brains, strict=True))


def _folder_of(brain: BrainSource) -> str:
    path = Path(brain.place)
    return path.parent.name if brain.kind == "file" and path.stem == brain.name else ""


def _look_in(folder: Path, skip: Skip) -> Iterator[BrainSource]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith(_NOT_SUBMISSIONS):
            continue
        if path.is_dir() and (found := _brain_in(path)):
            yield BrainSource("file", str(found), path.name)
        elif path.is_dir():
            skip(path, "it has no brain.py, nor just one file with a move function")
        elif _has_move(path):
            yield BrainSource("file", str(path), path.stem)
        elif path.suffix == ".py":
            skip(path, "it has no move function")
        else:
            skip(path, "it is not a .py file")


def _brain_in(folder: Path) -> Path | None:
    """A zip often unpacks into a folder within the folder."""
    files = [
        path
        for pattern in ("*.py", "*/*.py")
        for path in sorted(folder.glob(pattern))
        if not any(part.startswith(_NOT_SUBMISSIONS) for part in path.relative_to(folder).parts)
    ]
    named = [path for path in files if path.name == "brain.py"]
    brains = named[:1] or [path for path in files if _has_move(path)]
    return brains[0] if len(brains) == 1 else None


def _has_move(path: Path) -> bool:
    """One that cannot be read may be a brain, whose author should be told what is wrong."""
    if path.suffix.lower() != ".py":
        return False
    try:
        with warnings.catch_warnings(action="ignore"):
            code = compile(path.read_bytes(), path, "exec")
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return True
    steps = dis.get_instructions(code)
    return any(step.opname == "STORE_NAME" and step.argval == "move" for step in steps)
