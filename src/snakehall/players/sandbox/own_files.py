"""The files that one brain may read, as the sandbox serves them.

The folder that holds the brain's file is always "brain", whatever it is really called, so that the
same code plays the same games from anywhere. If that lies inside the pupil's own folder, as src/
may, then what lies beside it is served too.
"""

import os
from pathlib import Path

from ..limits import MEMORY_BYTES
from ..sources import BrainSource
from .guest import BRAIN_FOLDER

Listing = dict[str, int | None]  # each file's size by its name, and None for a folder

# A file is in the guest's memory more than once while it is being fetched.
MOST_FILE_BYTES = MEMORY_BYTES // 8
_HOME = BRAIN_FOLDER.lstrip("/")


class OwnFiles:
    """A path is served only if its folder's entries have it, so none can lead outside."""

    def __init__(self, brain: BrainSource) -> None:
        self._brain = brain
        self._place = Path(os.path.abspath(brain.place))
        self._name = brain.plays_as or self._place.name
        self.brain_path = f"{BRAIN_FOLDER}/{self._name}"
        self._entries: dict[str, dict[str, Path]] = {}  # each folder's, by its path in the sandbox

    def list_folder(self, path: str) -> Listing:
        """Raise OSError unless this is one of the brain's folders. The top one is ""."""
        entries = sorted(self._entries_of(path).items())
        return {name: None if real.is_dir() else real.stat().st_size for name, real in entries}

    def read_file(self, path: str) -> bytes:
        """Raise OSError unless this is one of the brain's files."""
        with self._find(path).open("rb") as file:
            return file.read(MOST_FILE_BYTES + 1)

    def read_brain(self) -> bytes | None:
        """Return the brain's own source, or None if there is something wrong with its file."""
        try:
            source = self.read_file(f"{_HOME}/{self._name}")
        except OSError:
            return None
        return source if len(source) <= MOST_FILE_BYTES else None

    def _find(self, path: str) -> Path:
        folder, _, name = path.rpartition("/")
        entries = self._entries_of(folder)
        if name not in entries:
            raise FileNotFoundError(path)
        return entries[name]

    def _entries_of(self, folder: str) -> dict[str, Path]:
        if folder not in self._entries:
            self._entries[folder] = self._scan(folder)
        return self._entries[folder]

    def _scan(self, folder: str) -> dict[str, Path]:
        home = self._place.parent
        if not folder:
            own_folder = self._brain.folder
            is_nested = own_folder and home != Path(os.path.abspath(own_folder))
            return (self._scan_disk(home.parent) if is_nested else {}) | {_HOME: home}
        real = self._find(folder)
        entries = self._scan_disk(real) if self._brain.folder else self._scan_neighbours(real)
        if folder == _HOME and (not self._brain.folder or self._place.name in entries):
            entries[self._name] = self._place
        return entries

    def _scan_neighbours(self, folder: Path) -> dict[str, Path]:
        entries = {}
        for neighbour in self._brain.neighbours:
            path = self._place.parent / neighbour
            if folder in path.parents:
                name = path.relative_to(folder).parts[0]
                entries[name] = folder / name
        return entries

    def _scan_disk(self, folder: Path) -> dict[str, Path]:
        """Leave out links that lead outside, and whatever is neither a file nor a folder."""
        own_folder = os.path.realpath(self._brain.folder or "")
        entries = {}
        for path in folder.iterdir():
            is_inside = Path(os.path.realpath(path)).is_relative_to(own_folder)
            is_ordinary = os.path.isdir(path) or os.path.isfile(path)
            if is_inside and is_ordinary and path.name != "__pycache__":
                entries[path.name] = path
        return entries
