"""Calling one of the guest's exports, with a string or nothing each way.

Wasmtime's own `Func.__call__` asks for the function's type and converts by it on every call, which
takes as long as a simple brain's move. This calls the same C function directly. It relies on the
package's private names, so the package's version is bounded.
"""

import ctypes
from typing import Any

from wasmtime import Store, _ffi
from wasmtime.component import Func
from wasmtime.component._enter import enter_wasm

from ..replies import MOST_REPLY_BYTES

_ffi_any: Any = _ffi
_BYTES = ctypes.POINTER(_ffi_any.wasm_byte_t)


class Export:
    def __init__(self, store: Store, function: Func) -> None:
        kind = function.type(store)
        self._argument = _ffi_any.wasmtime_component_val_t()
        self._argument.kind = _ffi_any.WASMTIME_COMPONENT_STRING
        self._text = self._argument.of.string
        self._result = _ffi_any.wasmtime_component_val_t()
        self._has_result = kind.result is not None
        self._c_arguments = (
            ctypes.byref(function._func),
            store._context(),
            ctypes.byref(self._argument),
            len(kind.params),
            ctypes.byref(self._result),
            int(self._has_result),
        )

    def __call__(self, argument: bytes) -> bytes:
        """Raise WasmtimeError, or what a function that the guest has called has raised."""
        self._text.size = len(argument)
        self._text.data = ctypes.cast(argument, _BYTES)  # type: ignore[arg-type]
        enter_wasm(self._call)
        if not self._has_result:
            return b""
        text = self._result.of.string
        try:
            # One that is too long is cut short, and so is no reply.
            return ctypes.string_at(text.data, min(text.size, MOST_REPLY_BYTES))
        finally:
            _ffi_any.wasm_byte_vec_delete(ctypes.byref(text))

    def _call(self) -> Any:
        return _ffi_any.wasmtime_component_func_call(*self._c_arguments)
