"""Runs a command, and ends it and all that it has started once our standard input closes.

Input closes however the parent ends, even by `kill -9`. That matters, since a starter tries to
connect again for ever. The arguments are a folder to run in, and then the command.
"""

import ctypes
import os
import shutil
import subprocess
import sys
import threading

from ..players.process.system import exit_with_children

_NOT_STARTED = 127  # as a shell has it
_PR_SET_CHILD_SUBREAPER = 36


def _wait_for_the_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    exit_with_children(0)


def _advice(program: str) -> str:
    if os.path.isfile(program):
        return 'If it is a script, name what runs it too, as in "run:node bot.js".'
    return "Is it installed?"


def main() -> None:
    _, folder, program, *arguments = sys.argv
    if sys.platform == "linux":
        # Orphans then become our children, and so cannot slip away.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        os.chdir(folder)
        # On Windows, this is what finds mvn.cmd and npm.cmd.
        command = [shutil.which(program) or program, *arguments]
        child = subprocess.Popen(command, stdin=subprocess.DEVNULL)
    except OSError as error:
        print(f"Cannot run {program}: {error.strerror}. {_advice(program)}")
        sys.exit(_NOT_STARTED)
    threading.Thread(target=_wait_for_the_parent, daemon=True).start()
    status = child.wait()
    exit_with_children(status if status >= 0 else 128 - status)  # a shell's number for a signal


if __name__ == "__main__":
    main()
