"""The files that one brain may read, as the sandbox serves them."""

from collections import defaultdict

from ..contents import Files
from ..limits import MEMORY_BYTES, OutError

Listing = dict[str, int | None]  # each file's size by its name, and None for a folder

# A file is in the guest's memory more than once while it is being fetched.
MOST_FILE_BYTES = MEMORY_BYTES // 8


class OwnFiles:
    """A path is only looked up among the brain's own, and so none can lead anywhere else."""

    def __init__(self, files: Files) -> None:
        self._files = files
        listings: defaultdict[str, Listing] = defaultdict(dict)
        for path, content in sorted(files.items()):
            *folders, name = path.split("/")
            for depth, folder in enumerate(folders):
                listings["/".join(folders[:depth])][folder] = None
            listing = listings["/".join(folders)]
            if name:
                listing[name] = len(content)
        self._listings = dict(listings)

    def list_folder(self, path: str) -> Listing:
        """Raise OSError unless this is one of the brain's folders. The top one is ""."""
        if path not in self._listings:
            raise FileNotFoundError(path)
        return self._listings[path]

    def read_file(self, path: str) -> bytes:
        """Raise OSError unless this is one of the brain's files."""
        if path not in self._files:
            raise FileNotFoundError(path)
        if len(self._files[path]) > MOST_FILE_BYTES:
            raise OutError(f"it opened a file of over {MOST_FILE_BYTES >> 20} MB")
        return bytes(self._files[path])
