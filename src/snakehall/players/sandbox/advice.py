"""Telling a brain that the sandbox has stopped apart from one that is wrong."""

import sys
from functools import cache
from importlib.metadata import packages_distributions

from ...brains.battlesnake_style import WEB_SERVERS
from ..replies import Fault

# These count as libraries even on a computer that does not have them.
_WELL_KNOWN = {
    *("numpy", "scipy", "pandas", "sklearn", "numba", "networkx", "matplotlib"),
    *("torch", "tensorflow", "keras", "jax", "pygame", "requests"),
}
_HOME_OF_PLAY = "snakehall.players.play"
_NO_PLAY = "snakehall.play is for trying brains out. Take it out of one that you hand in."
_TRUST = "That may be no mistake. To run this brain outside the sandbox, read it and give --trust."


def advise(fault: Fault, is_one_file: bool) -> str | None:
    """Return what to add to a traceback, if the brain might have worked outside the sandbox."""
    match fault.kind:
        case "forbidden":
            return _TRUST
        case "no-module":
            return _advise_on_module(fault.missing, is_one_file)
        case "no-file" if is_one_file:
            return (
                "A brain that is given as one file can read no data file. Put it in a folder of "
                "its own, as brain.py with its data, and give that folder."
            )
        case "no-file":
            return "A brain can read only the files in its own folder."
    return None


def advise_entrant(fault: Fault) -> str | None:
    """Return what to add to a traceback, for a brain that a server plays."""
    match fault.kind:
        case "no-module" if fault.missing == _HOME_OF_PLAY:
            return _NO_PLAY
        case "no-module":
            return "An entry can import its own files, and most of Python's standard library."
        case "no-file":
            return "An entry can read only the files that were entered with it."
    return None


def _advise_on_module(module: str, is_one_file: bool) -> str | None:
    if module.startswith("snakehall.brains.house_bots"):
        return "The house bots cannot be imported in the sandbox."
    if module == _HOME_OF_PLAY:
        return _NO_PLAY
    name = module.partition(".")[0]
    if not name.isidentifier() or name in WEB_SERVERS:  # for that, the traceback has advice
        return None
    if name in _WELL_KNOWN or name in sys.stdlib_module_names or name in _installed():
        return f"The sandbox does not have {name}. {_TRUST}"
    if is_one_file:
        return (
            "A brain that is given as one file can import a module beside it only by an import "
            "statement, and only if that module has no move of its own."
        )
    return None


@cache
def _installed() -> set[str]:
    return set(packages_distributions())
