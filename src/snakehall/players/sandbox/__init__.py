"""A Python brain in a sandbox: CPython compiled to WebAssembly, run by Wasmtime.

`build` makes the guest, which is that CPython with the standard library and our `guest` package
already imported. `compiled` turns it into machine code, once for each computer. Every brain then
gets a fresh `instance` of it for each match, which `player` drives.

What keeps a brain in is `instance` alone. WebAssembly can touch nothing outside its own memory,
and can call only the functions that it is given, and that file gives it very few. The `guest`
package guards nothing: a brain could undo all of it. It is there to make Python feel ordinary.
"""
