"""Commands that are printed for someone to paste."""

import shlex
import subprocess
import sys
from collections.abc import Iterable, Mapping


def as_command(words: Iterable[str]) -> str:
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def as_options(values: Mapping[str, object]) -> str:
    """Write each option that was given. One whose value is a list is repeated."""
    words = []
    for option, value in values.items():
        if value is True:
            words.append(option)
        elif value is not None and value is not False:
            for each in value if isinstance(value, list) else [value]:
                words += [option, str(each)]
    return as_command(words)
