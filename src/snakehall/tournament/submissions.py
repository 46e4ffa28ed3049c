"""From what a teacher typed to the entrants, each with a name of its own."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ..brains.house_bots import HOUSE_BOTS
from ..players.neighbours import add_neighbours
from ..players.outlines import outline
from ..players.sources import BrainSource, find_brain, unique_names

_NOT_SUBMISSIONS = (".", "__")  # how .git, __MACOSX and __pycache__ begin

Skip = Callable[[Path, str], None]  # it is told what is no submission, and why


def gather(arguments: Iterable[str], skip: Skip) -> dict[str, BrainSource]:
    brains: list[BrainSource] = []
    for argument in arguments:
        name, _, rest = argument.partition("=")
        if name and rest and "://" not in name and not os.path.exists(argument):
            brains.append(find_brain(rest)._replace(name=name))
        elif _is_a_class(argument):
            brains += _look_in(Path(argument), skip)
        else:
            brains.append(find_brain(argument))
    brains = add_neighbours(_note_shared_folders(brains))
    return dict(zip(_name(brains), brains, strict=True))


def _is_a_class(argument: str) -> bool:
    if argument in HOUSE_BOTS:
        return False
    return os.path.isdir(argument) and not os.path.isfile(Path(argument, "brain.py"))


def _note_shared_folders(brains: list[BrainSource]) -> list[BrainSource]:
    """Mark single files that lie together as being among others, as `handed-in/*.py` are."""
    files = {os.path.abspath(each.place) for each in brains if each.kind == "file"}
    files_in = Counter(map(os.path.dirname, files))
    noted = []
    for brain in brains:
        is_single_file = brain.kind == "file" and not brain.folder
        if is_single_file and files_in[os.path.dirname(os.path.abspath(brain.place))] > 1:
            brain = brain._replace(among_others=True)
        noted.append(brain)
    return noted


def _name(brains: list[BrainSource]) -> list[str]:
    """Name each brain. Where files clash, as ana/bot.py and bo/bot.py do, add their folders."""
    uses = Counter(brain.name for brain in set(brains))
    names = []
    for brain in brains:
        path = Path(brain.place)
        is_named_after_its_file = brain.kind == "file" and path.stem == brain.name
        if uses[brain.name] > 1 and is_named_after_its_file and path.parent.name:
            names.append(f"{path.parent.name}/{brain.name}")
        else:
            names.append(brain.name)
    return unique_names(names)


def _look_in(folder: Path, skip: Skip) -> Iterator[BrainSource]:
    paths = sorted(folder.iterdir())
    outlines = outline(path for path in paths if path.suffix.lower() == ".py")
    for path in paths:
        if path.name.startswith(_NOT_SUBMISSIONS):
            continue
        if path.is_dir():
            if found := _find_brain_in(path):
                yield BrainSource("file", str(found), path.name, folder=str(path))
            else:
                skip(path, "it has no brain.py, nor just one file with a move function")
        elif path.suffix.lower() != ".py":
            skip(path, "it is not a .py file")
        elif outlines[path].may_be_a_brain:
            yield BrainSource("file", str(path), path.stem, among_others=True)
        else:
            skip(path, "it has no move function")


def _find_brain_in(folder: Path) -> Path | None:
    """Look one level down too, since a zip often unpacks into a folder within the folder."""
    files = []
    for path in sorted(folder.glob("*.py")) + sorted(folder.glob("*/*.py")):
        if not any(part.startswith(_NOT_SUBMISSIONS) for part in path.relative_to(folder).parts):
            files.append(path)
    for path in files:
        if path.name == "brain.py":
            return path
    brains = [path for path, each in outline(files).items() if each.may_be_a_brain]
    return brains[0] if len(brains) == 1 else None
