"""The libraries that the build has fetched, our own Python, and the examples."""

import io
import zipfile
from functools import cache
from pathlib import Path

_HERE = Path(__file__).parent
MISSING = (
    "The editor at /code is missing, since npm's registry could not be reached when Snakehall was "
    "installed. With the internet, run `make editor` in its folder or install it again. "
    "Then restart."
)
_FOR_THE_BROWSER = (
    "__init__.py",
    "cached.py",
    "numbering.py",
    "quoting.py",
    "suggestions.py",
    "games/**/*.py",
    "brains/**/*.py",
    "match/*.py",
    "players/__init__.py",
    "players/house_bot.py",
    "replays/__init__.py",
    "replays/snapshot.py",
    "editor/*.py",
)


@cache
def libraries() -> dict[str, Path]:
    """Each gzipped file by its address, such as "pyodide-314.0.8/pyodide.mjs"."""
    return {f"{path.parent.name}/{path.stem}": path for path in _HERE.glob("libraries/*-*/*.gz")}


def folders() -> dict[str, str] | None:
    """Each library's folder, which has its version in it. None unless both are there."""
    found = {address.partition("-")[0]: address.partition("/")[0] for address in libraries()}
    return found if found.keys() == {"pyodide", "codemirror"} else None


@cache
def download_bytes() -> int:
    """Of the two files that take the time, unpacked. A gzip file ends with that size."""
    large = (path for address, path in libraries().items() if address.endswith((".wasm", ".zip")))
    return sum(int.from_bytes(path.read_bytes()[-4:], "little") for path in large)


@cache
def own_python() -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for pattern in _FOR_THE_BROWSER:
            for path in sorted(_HERE.parent.glob(pattern)):
                archive.write(path, path.relative_to(_HERE.parent.parent))
    return packed.getvalue()


@cache
def examples() -> dict[str, str]:
    """By the title in each one's first line."""
    sources = (path.read_text("utf-8") for path in sorted(_HERE.glob("examples/*.py")))
    return {source.partition("\n")[0].strip("# ."): source for source in sources}
