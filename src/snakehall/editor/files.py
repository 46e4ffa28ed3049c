"""The libraries that the build has fetched, our own Python, and the examples."""

import io
import zipfile
from functools import cache
from pathlib import Path

_HERE = Path(__file__).parent
MISSING = (
    "The editor at /code is missing, since Node.js or npm's registry could not be had when "
    "Snakehall was installed. With both, run `make editor` in its folder or install it again. "
    "Then restart."
)
_FOR_THE_BROWSER = (
    "__init__.py",
    "cached.py",
    "wording/*.py",
    "games/**/*.py",
    "brains/**/*.py",
    "match/*.py",
    "players/__init__.py",
    "players/house_bot.py",
    "players/limits.py",
    "players/play.py",
    "replays/__init__.py",
    "replays/form.py",
    "replays/snapshot.py",
    "challenges/*.py",
    "editor/*.py",
)


@cache
def libraries() -> dict[str, Path]:
    """Return each gzipped file by its address, such as "pyodide-314.0.8/pyodide.mjs"."""
    return {f"{path.parent.name}/{path.stem}": path for path in _HERE.glob("libraries/*-*/*.gz")}


def folders() -> dict[str, str] | None:
    """Return each library's folder, whose name has its version, or None unless both are there."""
    found = {}
    for address in libraries():
        folder = address.partition("/")[0]
        found[folder.partition("-")[0]] = folder
    return found if found.keys() == {"pyodide", "codemirror"} else None


@cache
def download_bytes() -> int:
    """Add up the unpacked sizes of the two files that take the time to download."""
    total = 0
    for address, path in libraries().items():
        if address.endswith((".wasm", ".zip")):
            total += int.from_bytes(path.read_bytes()[-4:], "little")  # a gzip file ends with it
    return total


@cache
def own_python() -> bytes:
    """Zip the part of this package that runs in the browser."""
    package = _HERE.parent
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for pattern in _FOR_THE_BROWSER:
            for path in sorted(package.glob(pattern)):
                archive.write(path, path.relative_to(package.parent))
    return packed.getvalue()


@cache
def starter() -> str:
    """Return the code that a newcomer starts with."""
    return (_HERE / "starter.py").read_text("utf-8")


@cache
def examples() -> dict[str, str]:
    """Return each example's code by its title, which is the comment in its first line."""
    by_title = {}
    for path in sorted(_HERE.glob("examples/*.py")):
        source = path.read_text("utf-8")
        by_title[source.partition("\n")[0].strip("# .")] = source
    return by_title
