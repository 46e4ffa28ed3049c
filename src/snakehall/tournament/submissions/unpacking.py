"""Copying one pupil's files into a folder of ours, as the pupil had them."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ...mistakes import MistakeError
from .download import DAMAGED, FOLDER_MARK, lies_in, list_zip
from .forms import FileName, code_of_pasted_text, read_name
from .layouts import PupilsFile
from .notebooks import read_notebook

# For one pupil, with what is in their zips, and without clutter such as virtual environments.
MOST_BYTES = 100_000_000
MOST_FILES = 2000
MOST_ZIP_DEPTH = 3
_MOST_ZIP_ENTRIES = 100_000  # with the clutter, since listing them all takes memory
_MOST_WRITTEN_FILES = 100  # by one notebook
_AT_ONCE_S = 120  # files whose times are this close were only zipped or copied together
_ZIP_ENTRY = b"PK\1\2"


class TooMuchError(Exception):
    """A pupil's work is past a limit. The text says which."""


class Copy(NamedTuple):
    path: Path  # of our copy
    origin: PupilsFile


@dataclass
class Unpacked:
    python: list[Copy] = field(default_factory=list)
    names: list[str] = field(default_factory=list)  # of all the files, as the pupil had them
    notes: list[str] = field(default_factory=list)  # on those that had to be left out
    older: list[str] = field(default_factory=list)  # Python files and zips that have a newer copy
    size: int = 0


def declared_size(files: list[PupilsFile]) -> int:
    return sum(file.handed.size for file in files)


def holds_other_files(file: PupilsFile) -> bool:
    """Tell whether this is a zip, or a notebook that writes files."""
    if _name_of(file).ending == ".ipynb" and not file.handed.refusal:
        with suppress(*DAMAGED), file.handed.open() as stream:
            return bool(read_notebook(stream.read(MOST_BYTES)).written_files)
    return _is_zip(file)


def unpack(
    files: list[PupilsFile], folder: Path, loose_stem: str | None, used: Collection[str]
) -> Unpacked:
    """Raise TooMuchError before any file is read that would go past a limit.

    A loose file lies among other pupils', so its copy is named `loose_stem`, and a number in its
    name does not make it a copy of anything. Among copies, one that the teacher has `used` is kept.
    """
    with ExitStack() as open_zips:
        unpacker = _Unpacker(folder, open_zips, used)
        everything = list(unpacker.open_zips(files, depth=1))
        unpacker.copy_all(everything, loose_stem)
    return unpacker.result


class _Unpacker:
    def __init__(self, folder: Path, open_zips: ExitStack, used: Collection[str]) -> None:
        self.result = Unpacked()
        self._folder = folder
        self._open_zips = open_zips
        self._used = used
        self._count = 0

    def open_zips(self, files: list[PupilsFile], depth: int) -> Iterator[PupilsFile]:
        """Yield the files that can be read, with each zip replaced by a folder of what it holds."""
        files = [file for file in files if file.parts[-1] != FOLDER_MARK]
        self._charge(files)
        for file in self._without_older_zips(files):
            if file.handed.refusal:
                self._leave_out(file, file.handed.refusal)
            elif not _is_zip(file):
                yield file
            elif depth > MOST_ZIP_DEPTH:
                self._leave_out(file, f"is inside {MOST_ZIP_DEPTH} other zips")
            else:
                yield from self.open_zips(self._list_inner_zip(file), depth + 1)

    def copy_all(self, files: list[PupilsFile], loose_stem: str | None) -> None:
        self.result.names = ["/".join(file.parts) for file in files if not file.handed.is_hidden]
        copies: defaultdict[tuple[tuple[str, ...], str, str], list[PupilsFile]] = defaultdict(list)
        for file in files:
            name = _name_of(file)
            copies[file.parts[:-1], loose_stem or name.stem, name.ending].append(file)
        # A real .py file comes first, so that it has the first claim to its name.
        for key in sorted(copies, key=lambda key: key[2] != ".py"):
            way, stem, _ = key
            newest = _newest(copies[key])
            if _name_of(newest).is_python:
                self._copy_python(self._pick_copy(copies[key]), way, stem)
            else:
                self._copy_data(copies[key], newest, way)

    def _without_older_zips(self, files: list[PupilsFile]) -> list[PupilsFile]:
        copies = defaultdict(list)
        for file in filter(_is_zip, files):
            copies[file.parts[:-1], _name_of(file).stem].append(file)
        others = [file for file in files if not _is_zip(file)]
        return others + [self._pick_copy(zips) for zips in copies.values()]

    def _pick_copy(self, copies: list[PupilsFile]) -> PupilsFile:
        used = [
            file for file in copies if any(lies_in(path, file.handed.path) for path in self._used)
        ]
        picked = _newest(used or copies)
        self.result.older += [file.handed.path for file in copies if file is not picked]
        return picked

    def _charge(self, files: list[PupilsFile]) -> None:
        self._count += len(files)
        self.result.size += declared_size(files)
        if self._count > MOST_FILES:
            raise TooMuchError(f"It has over {MOST_FILES:,} files.")
        if self.result.size > MOST_BYTES:
            raise TooMuchError(f"It unpacks to over {MOST_BYTES // 1_000_000} MB.")

    def _list_inner_zip(self, file: PupilsFile) -> list[PupilsFile]:
        try:
            data = _read(file)
            if data.count(_ZIP_ENTRY) > _MOST_ZIP_ENTRIES:
                raise TooMuchError(f"It has a zip of over {_MOST_ZIP_ENTRIES:,} files.")
            archive = self._open_zips.enter_context(zipfile.ZipFile(io.BytesIO(data)))
            inside = list_zip(archive, prefix=f"{file.handed.path}/")
        except (*DAMAGED, MistakeError):
            self._leave_out(file, "is not a whole zip")
            return []
        way = (*file.parts[:-1], read_name(file.parts[-1]).stem)
        return [file._replace(handed=each, parts=way + each.parts) for each in inside]

    def _copy_python(self, file: PupilsFile, way: tuple[str, ...], stem: str) -> None:
        path = self._folder.joinpath(*way, f"{stem}.py")
        if any(each.path == path for each in self.result.python):
            path = path.with_stem(stem + _name_of(file).ending.replace(".", "_"))
        if self._copy(file, path):
            self.result.python.append(Copy(path, file))

    def _copy_data(self, files: list[PupilsFile], newest: PupilsFile, way: tuple[str, ...]) -> None:
        """Keep every one, since level-1.txt and level-2.txt may both be wanted."""
        for file in sorted(files, key=lambda file: file is newest):
            self._copy(file, self._folder.joinpath(*file.parts))
        name = _name_of(newest)
        plain_path = self._folder.joinpath(*way, name.stem + name.ending)
        if name.copy and all(_name_of(file).copy for file in files):
            self._copy(newest, plain_path)

    def _copy(self, file: PupilsFile, path: Path) -> bool:
        try:
            data = _read(file)
            if file.is_pasted:
                data = code_of_pasted_text(data)
            elif _name_of(file).ending == ".ipynb":
                notebook = read_notebook(data)
                data = notebook.code.encode()
                self._add_written_files(file, path.parent, notebook.written_files)
            self._write(path, data)
        except (*DAMAGED, AssertionError):
            self._leave_out(file, "is damaged, or cannot be copied under its name")
            return False
        return True

    def _add_written_files(self, notebook: PupilsFile, folder: Path, texts: dict[str, str]) -> None:
        """Add what a notebook would write. A file that was handed in has the first claim."""
        for name, text in list(texts.items())[:_MOST_WRITTEN_FILES]:
            path = folder / name.removeprefix("/content/")  # which is where Colab works
            if not path.exists():
                self._write(path, text.encode())
                if path.suffix == ".py":
                    origin = notebook._replace(parts=(*notebook.parts[:-1], path.name))
                    self.result.python.append(Copy(path, origin))

    def _write(self, path: Path, data: bytes) -> None:
        # On Windows, a name such as "C:" would lead elsewhere.
        if not path.resolve().is_relative_to(self._folder.resolve()):
            raise ValueError(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)

    def _leave_out(self, file: PupilsFile, why: str) -> None:
        self.result.notes.append(f"{file.handed.path} {why}, so it was left out.")


def _name_of(file: PupilsFile) -> FileName:
    return FileName("pasted", 0, ".py.txt") if file.is_pasted else read_name(file.parts[-1])


def _newest(copies: list[PupilsFile]) -> PupilsFile:
    """Go by the order of uploading, then by the files' times, and then by a number in a name."""
    last_upload = max(file.upload for file in copies)
    uploaded_last = [file for file in copies if file.upload == last_upload]
    last_saved = max(file.handed.saved_at for file in uploaded_last)
    saved_last = [file for file in uploaded_last if last_saved - file.handed.saved_at < _AT_ONCE_S]
    return max(saved_last, key=lambda file: _name_of(file).copy)


def _is_zip(file: PupilsFile) -> bool:
    return file.parts[-1].lower().endswith(".zip") and not file.handed.is_hidden


def _read(file: PupilsFile) -> bytes:
    """Read no more than the file was said to hold."""
    with file.handed.open() as stream:
        return stream.read(file.handed.size)
