"""The folder of a report. It never overwrites or deletes a file that it did not make.

It keeps a list of its files with their checksums, so a file that the teacher has since edited is
no longer its own either.
"""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path

from ...match.player import Report
from ...mistakes import MistakeError
from ...wording.numbering import number_repeats
from ...wording.quoting import printable

_LIST = ".snakehall-report"  # a JSON line for each file, written before the file is
_NOT_IN_FILE_NAMES = r'[\x00-\x1f<>:"/\\|?*\ud800-\udfff]|^[.\s-]|[.\s]$'
_WINDOWS_DEVICES = r"(?i)^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))"
_LONGEST_STEM = 60


def file_stems(names: Iterable[str]) -> list[str]:
    """Turn names into stems that any system takes, and that differ even where case is ignored."""
    stems = (re.sub(_NOT_IN_FILE_NAMES, "_", name[:_LONGEST_STEM]) or "_" for name in names)
    return number_repeats((re.sub(_WINDOWS_DEVICES, "_", stem) for stem in stems), key=str.casefold)


class ReportFolder:
    def __init__(self, path: Path, names: Iterable[str], tell: Report) -> None:
        """Check that files of these names can be written, so that no games are played in vain."""
        self.path = path
        self._tell = tell
        self._written: dict[str, str] = {}  # each one's checksum, by name
        self._told_of: set[str] = set()
        with self._explaining_errors():
            path.mkdir(parents=True, exist_ok=True)
            self._earlier = self._read_list()
            for name in names:
                if not self._may_replace(name):
                    raise MistakeError(
                        f"{printable(str(path / name))} is there already, and this report did not "
                        "make it as it is now. Move it, or give --report another folder."
                    )
            (path / _LIST).open("a").close()

    def write(self, name: str, data: bytes) -> None:
        """Write a file. If its name has been taken meanwhile, use another and say so."""
        stem, dot, ending = name.rpartition(".")
        names = chain([name], (f"{stem}-{number}{dot}{ending}" for number in count(2)))
        with self._explaining_errors():
            (self.path / name).parent.mkdir(exist_ok=True)
            used = next(each for each in names if self._try_to_write(each, data))
        if used != name and used not in self._told_of:
            self._told_of.add(used)
            self._tell(f"{self.path / name} could not be replaced, so see {self.path / used}.")

    def earlier_files(self) -> set[str]:
        """Return the names of those files of an earlier report that are still there."""
        return {name for name, _ in self._earlier if os.path.lexists(self.path / name)}

    def finish(self) -> None:
        """Delete what is left of an earlier report, which could be handed out by mistake.

        The files that have been written are then the earlier report, and another may follow.
        """
        with self._explaining_errors():
            for name in self.earlier_files() - self._written.keys():
                if self._may_replace(name):
                    with suppress(OSError):
                        (self.path / name).unlink()
            lines = [json.dumps(entry) + "\n" for entry in self._written.items()]
            self._put(_LIST, "".join(lines).encode())
        self._earlier = set(self._written.items())
        self._written = {}

    def _try_to_write(self, name: str, data: bytes) -> bool:
        path = self.path / name
        is_there = path.is_file() and path.read_bytes() == data
        if not self._may_replace(name):
            return is_there
        checksum = hashlib.sha256(data).hexdigest()
        if not is_there:
            with (self.path / _LIST).open("a", encoding="ascii") as own_files:
                # It starts a line of its own, even after one that a crash has cut short.
                print(f"\n{json.dumps([name, checksum])}", file=own_files)
            try:
                self._put(name, data)
            except PermissionError:
                if not path.exists():
                    raise
                return False  # on Windows, it is open in a spreadsheet
        self._written[name] = checksum
        return True

    def _put(self, name: str, data: bytes) -> None:
        unfinished = self.path / f"{_LIST}.part"
        unfinished.write_bytes(data)
        unfinished.replace(self.path / name)

    def _may_replace(self, name: str) -> bool:
        path = self.path / name
        if not os.path.lexists(path):
            return True
        if path.is_symlink() or not path.is_file():
            return False
        checksum = hashlib.sha256(path.read_bytes()).hexdigest()
        return (name, checksum) in self._earlier or self._written.get(name) == checksum

    def _read_list(self) -> set[tuple[str, str]]:
        entries = set()
        with suppress(FileNotFoundError), (self.path / _LIST).open("rb") as lines:
            for line in lines:
                with suppress(ValueError, TypeError):  # a crash may have cut the last one short
                    name, checksum = json.loads(line)
                    if (self.path / name).resolve().is_relative_to(self.path.resolve()):
                        entries.add((name, checksum))
        return entries

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            path = printable(str(error.filename or self.path))
            raise MistakeError(f"Cannot write {path}: {error.strerror}.") from None
