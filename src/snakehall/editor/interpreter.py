"""Putting Python back as it was, so that one run of a brain leaves nothing for the next.

A new Python takes seconds to start, so every run shares one. What a brain can change by a slip,
such as `random.choice = ["up"]`, is copied beforehand: the names in each module and in its
classes, and the lists, dicts and sets that those names hold. One such dict is `sys.modules`, so a
module that a brain has imported is forgotten, and the next run imports it afresh.
"""

import builtins
from operator import is_
from os import chdir, getcwd
from sys import getrecursionlimit, modules, setrecursionlimit
from types import ModuleType
from typing import Any

_IMMUTABLE_TYPE = 1 << 8  # Py_TPFLAGS_IMMUTABLETYPE, which `int` and its like have
_ABSENT = object()

# Functions take their builtins from here. This copy works whatever a brain has done to Python's.
__builtins__ = dict(vars(builtins))  # type: ignore[assignment]


class InterpreterState:
    """Python as it is at the moment when this is made."""

    def __init__(self) -> None:
        self._recursion_limit = getrecursionlimit()
        self._folder = getcwd()
        self._seen: set[int] = set()
        self._classes: list[tuple[type, dict[str, Any]]] = []
        self._containers: list[tuple[Any, Any]] = []
        for module in list(modules.values()):
            if issubclass(type(module), ModuleType):
                self._keep(vars(module))
                self._keep_each(vars(module))

    def restore(self) -> None:
        setrecursionlimit(self._recursion_limit)
        for container, copy in self._containers:
            _restore_container(container, copy)
        for kept_class, names in self._classes:
            _restore_class(kept_class, names)
        chdir(self._folder)

    def _keep_each(self, names: dict[str, Any]) -> None:
        for value in list(names.values()):
            self._keep(value)

    def _keep(self, value: Any) -> None:
        if id(value) in self._seen:
            return
        if type(value) in (dict, list, set):
            self._seen.add(id(value))
            self._containers.append((value, value.copy()))
        elif issubclass(type(value), type) and not value.__flags__ & _IMMUTABLE_TYPE:
            self._seen.add(id(value))
            names = dict(vars(value))
            self._classes.append((value, names))
            self._keep_each(names)


def _restore_container(container: Any, copy: Any) -> None:
    if isinstance(container, list):
        container[:] = copy
    elif isinstance(container, set):
        container.intersection_update(copy)
        container.update(copy)
    else:
        # It is never emptied, since it may hold the names that this very code runs on.
        container.update(copy)
        # It now has all of its old keys, so it has others only if it is longer.
        if len(container) > len(copy):
            for key in container.keys() - copy.keys():
                del container[key]


def _restore_class(kept_class: type, names: dict[str, Any]) -> None:
    """Put back the names in a class, whatever rules it has about setting them, as an enum does."""
    now = vars(kept_class)
    if len(now) == len(names) and all(map(is_, now.values(), names.values())):
        return
    for name in now.keys() - names.keys():
        type.__delattr__(kept_class, name)
    for name, value in names.items():
        if now.get(name, _ABSENT) is not value:
            type.__setattr__(kept_class, name, value)
