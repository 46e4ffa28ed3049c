"""Whether the sandbox can be used here, and making it so. Importing this needs no Wasmtime."""

import subprocess
import sys
from importlib import import_module

from ...mistakes import MistakeError
from .build import TOOL_FOLDER, guest_file

MISSING = (
    "This copy of Snakehall has no sandbox, since the tool that builds it could not be installed "
    "with it. Install it again with the internet, on Windows, macOS or Linux with glibc, or "
    "install a wheel that was built on one of those. Or read the brains, and give --trust to run "
    "them with no sandbox."
)


def could_be_ready() -> bool:
    """Tell, without loading anything, whether there is a guest or the means to build one."""
    return TOOL_FOLDER.exists() or guest_file().exists()


def find_obstacle() -> str:
    """Say why the sandbox can never be used here, or return "" if it can."""
    try:
        import_module(f"{__package__}.compiled")
    except (ImportError, OSError, RuntimeError) as error:
        return (
            f"The sandbox needs Wasmtime, which does not run on this computer ({error}). Use "
            "another, or read the brains and give --trust to run them with no sandbox."
        )
    return "" if could_be_ready() else MISSING


def is_ready() -> bool:
    """Tell whether a brain can play now. Raise MistakeError if `make_ready` could not mend that."""
    if obstacle := find_obstacle():
        raise MistakeError(obstacle)
    from . import compiled

    return compiled.load() is not None


def make_ready() -> None:
    """Compile the guest. In a checkout whose sources have changed, build it first."""
    command = [sys.executable, "-P", "-m", f"{__package__}.compiled"]
    process = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if process.returncode:
        details = "\n".join(process.stderr.splitlines()[-5:])
        raise MistakeError(f"The sandbox could not be made ready:\n{details}")
