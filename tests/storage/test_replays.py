import gzip
import io
import os

import pytest

from snakehall.mistakes import MistakeError
from snakehall.replays.files import play_back
from snakehall.replays.state import State
from snakehall.rooms.snake.orders import StartRound
from snakehall.storage.replay_folder import ReplayFolder
from snakehall.storage.store import pack_replays
from tests.rooms.table import Table


def record(ticks=30):
    """In pieces, with the room reopened halfway as after a crash."""
    table, lines, states = Table("survival", edges="wrap"), [], []
    table.join(1, "ana")
    table.obey(StartRound(600, 0, "r"))
    states.append(table.room.state())
    for tick in range(1, ticks):
        if tick == ticks // 2:
            lines += table.replays
            table = Table("survival", table.saved(), edges="wrap")
            table.join(1, "ana")
        states.append(table.tick().state)
    return b"".join(pack_replays([each])[0].data for each in lines + table.replays), states


def test_a_replay_plays_back_every_state():
    data, states = record()
    assert [
        message for message in play_back(io.BytesIO(data)) if isinstance(message, State)
    ] == states
    assert gzip.decompress(data).count(b'"type":"state"') == 2


LINES = gzip.decompress(record()[0]).splitlines(keepends=True)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "no game"),
        (b"not JSON", "line 1 is not part of a replay"),
        (record()[0][:-5], "not a whole replay"),
        (gzip.compress(b'{"type":"replay","version":2}\n'), "format 2"),
        (gzip.compress(LINES[0] + LINES[2]), "before any state"),
        (
            gzip.compress(
                LINES[0] + LINES[1] + b'{"type":"delta","tick":2,"moves":"u","gone":[9]}\n'
            ),
            "line 3",
        ),
        (gzip.compress(bytes(20 << 20), 1), "line 1 has over"),
    ],
    ids=range(7),
)
def test_files_that_are_refused(data, words):
    with pytest.raises(MistakeError, match=words):
        list(play_back(io.BytesIO(data)))


def test_the_folder_deletes_the_oldest_and_never_starts_a_file_in_the_middle(tmp_path):
    folder = ReplayFolder(tmp_path, max_bytes=25)
    for age, id in enumerate("abc"):
        folder.put(id, bytes(10))
        os.utime(folder.path(id), (age, age))
    assert [each.id for each in folder.listing()] == ["c", "b"]
    with folder.appending([("a", b"rest", False), ("c", b"rest", False)]):
        pass
    assert (
        [each.id for each in folder.listing()],
        len(folder.read("c", 0)),
        folder.read("../c", 0),
    ) == (
        ["c", "b"],
        14,
        b"",
    )
