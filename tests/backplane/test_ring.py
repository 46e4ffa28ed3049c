from hypothesis import given
from hypothesis import strategies as st

from snakehall.backplane.ring import Ring


@given(st.lists(st.binary(min_size=1, max_size=20), max_size=30))
def test_an_entry_reads_back_whole_or_not_at_all(entries):
    ring, written = Ring(64), []
    for entry in entries:
        written.append((ring.write(entry), entry))
        read = [ring.read(sequence, len(entry)) for sequence, entry in written]
        assert all(got in (None, entry) for got, (_, entry) in zip(read, written, strict=True))
        assert None not in read[-2:]
        assert sum(len(got) for got in read if got) <= 64
