"""A copy of a data folder, taken while its server runs."""

import sqlite3
import tempfile
import zipfile
from contextlib import closing, suppress
from pathlib import Path
from typing import IO

from .sqlite import FILE
from .store import StorageError

_FOLDER_IN_THE_ZIP = "snakehall-data"


def write_backup(folder: Path, target: IO[bytes]) -> None:
    """Write a zip of the database, as it was at one moment, and of the replays. It has no token."""
    try:
        with zipfile.ZipFile(target, "w", strict_timestamps=False) as archive:
            _add_database(folder, archive)
            for path in sorted(folder.glob("replays/**/*.gz")):
                with suppress(FileNotFoundError):  # a ladder deletes its old ones all the time
                    archive.write(path, _FOLDER_IN_THE_ZIP / path.relative_to(folder))
    except (sqlite3.Error, OSError) as error:
        raise StorageError(str(error)) from error


def _add_database(folder: Path, archive: zipfile.ZipFile) -> None:
    with (
        tempfile.TemporaryDirectory() as private,
        closing(sqlite3.connect(folder / FILE)) as database,
    ):
        copy = Path(private, FILE)
        database.execute("VACUUM INTO ?", [str(copy)])
        copy.chmod(0o600)
        archive.write(copy, f"{_FOLDER_IN_THE_ZIP}/{FILE}", zipfile.ZIP_DEFLATED)
