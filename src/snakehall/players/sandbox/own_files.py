"""The files that one brain may read, as the sandbox serves them."""

import os
from pathlib import Path

from ..limits import MEMORY_BYTES
from ..sources import BrainSource

Listing = dict[str, int | None]  # each file's size by its name, and None for a folder

# A file is in the guest's memory twice while it is fetched, and Wasmtime bounds what it is sent.
MOST_FILE_BYTES = MEMORY_BYTES // 8


class OwnFiles:
    """A path is served only if the listing of its folder has it, so none can lead outside."""

    def __init__(self, brain: BrainSource) -> None:
        place = Path(os.path.abspath(brain.place))
        self._root = Path(os.path.abspath(brain.folder)) if brain.folder else place.parent
        self.brain_path = place.relative_to(self._root).as_posix()
        self._is_single_file = not brain.folder
        self._named_paths = {self.brain_path, *brain.neighbours}
        self._listings: dict[str, Listing] = {}

    def list_folder(self, path: str) -> Listing:
        """Raise OSError unless this is one of the brain's folders. The top one is ""."""
        if path not in self._listings:
            if path and self._size_of(path) is not None:
                raise NotADirectoryError(path)
            scan = self._list_named_paths if self._is_single_file else self._list_on_disk
            self._listings[path] = dict(sorted(scan(path).items()))
        return self._listings[path]

    def read_file(self, path: str) -> bytes:
        """Raise OSError unless this is one of the brain's files."""
        if self._size_of(path) is None:
            raise IsADirectoryError(path)
        with (self._root / path).open("rb") as file:
            return file.read(MOST_FILE_BYTES + 1)

    def read_brain(self) -> bytes | None:
        """Return the brain's own source, or None if there is something wrong with its file."""
        try:
            source = self.read_file(self.brain_path)
        except OSError:
            return None
        return source if len(source) <= MOST_FILE_BYTES else None

    def _size_of(self, path: str) -> int | None:
        folder, _, name = path.rpartition("/")
        listing = self.list_folder(folder)
        if name not in listing or path.startswith("/"):
            raise FileNotFoundError(path)
        return listing[name]

    def _list_named_paths(self, folder: str) -> Listing:
        prefix = f"{folder}/" if folder else ""
        listing: Listing = {}
        for path in self._named_paths:
            if path.startswith(prefix):
                name, is_deeper, _ = path.removeprefix(prefix).partition("/")
                listing[name] = None if is_deeper else (self._root / path).stat().st_size
        return listing

    def _list_on_disk(self, folder: str) -> Listing:
        """Leave out links that lead outside, and whatever is neither a file nor a folder."""
        root = os.path.realpath(self._root)
        listing: Listing = {}
        for path in (self._root / folder).iterdir():
            if path.name == "__pycache__" or not Path(os.path.realpath(path)).is_relative_to(root):
                continue
            if os.path.isdir(path):
                listing[path.name] = None
            elif os.path.isfile(path):
                listing[path.name] = path.stat().st_size
        return listing
