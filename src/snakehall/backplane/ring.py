"""A ring in shared memory, with one writer, any number of readers and no lock."""

import mmap

_HEADER_BYTES = 8


class Ring:
    """A ring is made before forking. It has no name, so it is gone when its last process is.

    An entry's sequence number is its position in all that has ever been written. The header holds
    the end of the newest entry, and is set before that entry is, so a reader can tell afterwards
    whether the writer has come round and touched what it read.
    """

    def __init__(self, size: int) -> None:
        self.size = size
        memory = memoryview(mmap.mmap(-1, _HEADER_BYTES + size))
        self._end = memory[:_HEADER_BYTES].cast("Q")
        self._data = memory[_HEADER_BYTES:]

    def write(self, entry: bytes) -> int:
        """Append an entry, and return its sequence number."""
        sequence = self._end[0]
        start = sequence % self.size
        if start + len(entry) > self.size:
            # An entry never straddles the seam, so this one skips to the start of the next lap.
            sequence += self.size - start
            start = 0
        self._end[0] = sequence + len(entry)
        self._data[start : start + len(entry)] = entry
        return sequence

    def read(self, sequence: int, length: int) -> bytes | None:
        """Return a copy of an entry, or None if it has been overwritten."""
        start = sequence % self.size
        entry = bytes(self._data[start : start + length])
        # This is checked after the copy, since the writer may come round during it.
        overwritten = self._end[0] > sequence + self.size
        return None if overwritten else entry
