"""A ring in shared memory, with one writer, any number of readers and no lock."""

import mmap

_HEADER_BYTES = 8


class Ring:
    """Made before forking. It has no name, so it is gone when its last process is.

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
        sequence = self._end[0]
        if sequence % self.size + len(entry) > self.size:
            sequence += -sequence % self.size  # an entry never straddles the seam
        self._end[0] = sequence + len(entry)
        start = sequence % self.size
        self._data[start : start + len(entry)] = entry
        return sequence

    def read(self, sequence: int, length: int) -> bytes | None:
        """None if it has been overwritten."""
        start = sequence % self.size
        entry = bytes(self._data[start : start + length])
        return entry if self._end[0] <= sequence + self.size else None
