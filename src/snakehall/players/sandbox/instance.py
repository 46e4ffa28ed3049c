"""One copy of the guest, and everything that it can reach. This file is the sandbox's wall.

The guest is given none of WASI, the system interface of WebAssembly: no files, sockets, streams or
environment. It gets only the functions in `_linker`, and calling any other stops it. Those answer
from the seed, the brain's own files and the instructions that it has run, so the same calls always
get the same replies.

Wasmtime counts instructions as fuel. A call is given so much, and is stopped when that runs out.
If that should ever fail, the pool ends the whole process: see `calls`.
"""

import json
import random
import threading
from binascii import b2a_base64
from collections.abc import Callable
from functools import cache
from types import SimpleNamespace

import wasmtime
from wasmtime.component import Component, Linker

from ...match.player import KEPT_OUTPUT
from ...mistakes import MistakeError
from ..limits import MEMORY_BYTES, MOST_IDLE_S, TOO_IDLE, OutError, TooSlowError
from . import compiled
from .calling import Export
from .calls import calls
from .own_files import OwnFiles

# What takes 1 ms in plain CPython on an ordinary laptop fits in this. See docs/performance.md.
FUEL_PER_MS = 32_000_000

# Our own work for the guest is paid for too, so that asking for it endlessly runs out of fuel.
_FUEL_PER_REQUEST = 100_000
_FUEL_PER_BYTE = 20
_FUEL_PER_RANDOM_BYTE = 4000
_MOST_RANDOM_BYTES = 4096  # Python asks for 256 at a time

_NS_PER_MS = 1_000_000
_NS_PER_S = 1_000_000_000
_START_OF_2026_S = 1_767_225_600
_WASI = "0.2.9"  # the version that the guest's imports are named with


class CrashError(OutError):
    """The guest's Python has stopped in a way that Python cannot catch."""


class Instance:
    def __init__(self, files: OwnFiles, seed: int, memory_bytes: int = MEMORY_BYTES) -> None:
        self.call_ms = 0.0  # what the fuel of the latest call stands for
        self.place = ""  # while it is tracing: where the brain last was, and what it has printed
        self.printed = ""
        self._files = files
        self._seed = seed
        self._calls = 0
        self._chance = random.Random(f"entropy/{seed}")
        self._started_ns = (_START_OF_2026_S + self._chance.randrange(30_000_000)) * _NS_PER_S
        self._slept_ns = 0
        self._earlier_fuel = 0  # used by the calls before the present one
        self._allowed_fuel = 0
        self._store = wasmtime.Store(compiled.engine())
        self._store.set_limits(memory_size=memory_bytes)
        self._allow(1000)
        self._guest = _linker().instantiate(self._store, _component())
        self._exports: dict[str, Export] = {}

    def call(self, export: str, most_ms: float, argument: bytes = b"") -> bytes:
        """Call one of the guest's exports. After an OutError it can never be called again."""
        if export not in self._exports:
            function = self._guest.get_func(self._store, export)
            assert function is not None
            self._exports[export] = Export(self._store, function)
        self._allow(most_ms)
        self._calls += 1
        _running.instance = self
        try:
            calls.begin(self._seed, self._calls, most_ms)
            return self._exports[export](argument)
        except OutError:
            raise
        except (wasmtime.WasmtimeError, OSError, ValueError, RecursionError):
            if self._store.get_fuel() == 0:
                raise TooSlowError from None
            raise CrashError from None
        finally:
            calls.end()
            _running.instance = None
            used = self._allowed_fuel - self._store.get_fuel()
            self._earlier_fuel += used
            self.call_ms = used / FUEL_PER_MS

    def close(self) -> None:
        self._store.close()

    def _allow(self, most_ms: float) -> None:
        self._allowed_fuel = round(most_ms * FUEL_PER_MS)
        self._store.set_fuel(self._allowed_fuel)

    def _charge(self, fuel: int) -> None:
        self._store.set_fuel(max(self._store.get_fuel() - fuel, 0))

    # What the guest can ask for

    def monotonic_ns(self) -> int:
        fuel = self._earlier_fuel + self._allowed_fuel - self._store.get_fuel()
        return fuel * _NS_PER_MS // FUEL_PER_MS + self._slept_ns

    def date(self) -> SimpleNamespace:
        return _as_date(self._started_ns + self.monotonic_ns())

    def sleep(self, nanoseconds: int) -> None:
        self._slept_ns += nanoseconds
        if self._slept_ns > MOST_IDLE_S * _NS_PER_S:
            raise OutError(TOO_IDLE)

    def random_bytes(self, count: int) -> bytes:
        if count > _MOST_RANDOM_BYTES:
            raise CrashError
        self._charge(count * _FUEL_PER_RANDOM_BYTE)
        return self._chance.randbytes(count)

    def list_folder(self, path: str) -> str:
        return self._paid_for(json.dumps(self._files.list_folder(path)), path)

    def read_file(self, path: str) -> str:
        return self._paid_for(b2a_base64(self._files.read_file(path)).decode(), path)

    def tell_place(self, stack: str, printed: str) -> None:
        self._charge((len(stack) + len(printed)) * _FUEL_PER_BYTE)
        self.place = stack[-KEPT_OUTPUT:]
        self.printed = (self.printed + printed)[-KEPT_OUTPUT:]

    def _paid_for(self, answer: str, request: str) -> str:
        self._charge((len(answer) + len(request)) * _FUEL_PER_BYTE)
        return answer


def _as_date(nanoseconds: int) -> SimpleNamespace:
    seconds, rest = divmod(nanoseconds, _NS_PER_S)
    return SimpleNamespace(seconds=seconds, nanoseconds=rest)


_running = threading.local()  # its `instance` is the one whose call is under way


@cache
def _linker() -> Linker:
    own: dict[str, Callable[..., object]] = {
        "list-folder": Instance.list_folder,
        "read-file": Instance.read_file,
        "sleep": Instance.sleep,
        "tell-place": Instance.tell_place,
    }
    wasi: dict[str, dict[str, Callable[..., object]]] = {
        "clocks/monotonic-clock": {"now": Instance.monotonic_ns, "resolution": lambda _: 1},
        "clocks/wall-clock": {"now": Instance.date, "resolution": lambda _: _as_date(1)},
        "random/random": {"get-random-bytes": Instance.random_bytes},
        "cli/environment": {"get-environment": lambda _: [], "get-arguments": lambda _: []},
        "filesystem/preopens": {"get-directories": lambda _: []},
    }
    linker = Linker(compiled.engine())
    with linker.root() as root:
        for name, function in own.items():
            root.add_func(name, _for_the_running_instance(function))
        for interface, functions in wasi.items():
            with root.add_instance(f"wasi:{interface}@{_WASI}") as namespace:
                for name, function in functions.items():
                    namespace.add_func(name, _for_the_running_instance(function))
    linker.define_unknown_imports_as_traps(_component())
    return linker


def _for_the_running_instance(function: Callable[..., object]) -> Callable[..., object]:
    def serve(_store: object, *arguments: object) -> object:
        instance: Instance = _running.instance
        instance._charge(_FUEL_PER_REQUEST)
        return function(instance, *arguments)

    return serve


@cache
def _component() -> Component:
    component = compiled.load()
    if component is None:
        raise MistakeError("The sandbox has changed while it was in use. Run the command again.")
    return component
