"""The guest as machine code, which is made once for each computer and kept in the user's cache.

`python -m snakehall.players.sandbox.compiled` makes it. A command does that in a process of its
own, since compiling takes much memory and cannot be interrupted.
"""

import gzip
import hashlib
import os
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path

import platformdirs
import wasmtime
from filelock import FileLock
from wasmtime.component import Component

from ...mistakes import MistakeError
from .build import build, guest_file

# The most that Wasmtime allows. A thread that runs a brain needs a stack larger than this.
WASM_STACK_BYTES = 2 << 20
_FIRST_MEMORY_BYTES = 96 << 20
_GUARD_BYTES = 64 << 10
_KEPT_FILES = 4  # of about 60 MB each; several copies of Snakehall may share the cache


@cache
def engine() -> wasmtime.Engine:
    config = wasmtime.Config()
    config.consume_fuel = True
    config.max_wasm_stack = WASM_STACK_BYTES
    config.cranelift_nan_canonicalization = True  # so that no result depends on the processor
    if _has_few_addresses():
        # Usually each brain is given 4 GiB of addresses, which spares it a check at every access.
        config.memory_reservation = _FIRST_MEMORY_BYTES
        config.memory_reservation_for_growth = _FIRST_MEMORY_BYTES
        config.memory_guard_size = _GUARD_BYTES
    return wasmtime.Engine(config)


def _has_few_addresses() -> bool:
    """Tell whether this process is under `ulimit -v`, as on a university's shared computer."""
    if sys.platform == "win32":
        return False
    import resource

    return resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY


def load() -> Component | None:
    """Return the compiled guest, or None if this computer does not have one that it can run."""
    try:
        if sys.platform == "win32":  # there, a mapped file could not be replaced or deleted
            return Component.deserialize(engine(), _compiled_file().read_bytes())
        return Component.deserialize_file(engine(), str(_compiled_file()))
    except (OSError, wasmtime.WasmtimeError):
        return None


def _cache_folder() -> Path:
    """Return a folder that only this user can write to, since what is in it is run unchecked."""
    folder = platformdirs.user_cache_path("snakehall", appauthor=False) / "sandbox"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        status = folder.stat()
    except OSError as error:
        raise MistakeError(f"The sandbox cannot be kept in {folder}: {error.strerror}.") from None
    if sys.platform != "win32" and (status.st_uid != os.geteuid() or status.st_mode & 0o022):
        raise MistakeError(f"Others can write to {folder}, where the sandbox is kept. Delete it.")
    return folder


def name_of_build() -> bytes:
    """Return what tells this sandbox from any other, in which a brain could use other fuel."""
    path = guest_file()
    with path.open("rb") as guest:
        guest.seek(-8, os.SEEK_END)
        checksum = guest.read()  # gzip's own; two builds from the same sources differ
    return path.name.encode() + checksum + version("wasmtime").encode()


def _compiled_file() -> Path:
    key = hashlib.sha256(name_of_build() + f" {_has_few_addresses()}".encode())
    return _cache_folder() / f"{key.hexdigest()[:16]}.cwasm"


def _compile() -> None:
    component = Component(engine(), gzip.decompress(guest_file().read_bytes()))
    unfinished = _compiled_file().with_suffix(".part")
    unfinished.write_bytes(component.serialize())
    unfinished.replace(_compiled_file())
    newest_first = sorted(_cache_folder().glob("*.cwasm"), key=os.path.getmtime, reverse=True)
    for older in newest_first[_KEPT_FILES:]:
        older.unlink(missing_ok=True)


if __name__ == "__main__":
    with FileLock(_cache_folder() / "lock"):
        if not guest_file().exists():
            build()
        if load() is None:
            _compile()
        if load() is None:
            sys.exit(f"{_compiled_file()} was compiled, but cannot be loaded.")
