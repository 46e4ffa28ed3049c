"""The sandbox's guards, met through `brains/enter`.

Each brain makes one attempt, and then moves. So it is entered only if its attempt has worked.
"""

import socket
import subprocess
import sys
from itertools import count

import pytest

from tests.entries.hall import Hall
from tests.in_process import TOKEN
from tests.processes import start_process
from tests.sandbox import attempts
from tests.sandbox.attempts import attempting
from tests.submissions import contents, hand_in, moving

_numbers = count()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("walls")
    hand_in(folder, {"secret.txt": attempts.SECRET, "amelia/brain.py": attempts.SECRET})
    return folder


@pytest.fixture(scope="module")
def hall(folder):
    (folder / "server").mkdir()
    with start_process(
        folder / "server", "[rooms.contest]\nthink_ms = 20", own_workers=True
    ) as server:
        hall = Hall(server)
        hall.order("pause")
        yield hall


def refusal(hall, *lines):
    """Return why a brain that runs these lines is not entered."""
    answer = hall.enter(f"p{next(_numbers)}", attempting(*lines), 422)
    assert attempts.SECRET not in answer["error"]
    return answer["error"]


def test_a_brain_that_attempts_nothing_is_entered(hall):
    hall.enter("honest", attempting("open('brain.py').read()"))
    hall.enter("curious", attempting("posix.open, _io.FileIO"))


def test_it_reads_no_file_of_the_servers_and_no_other_entry(hall, folder):
    hall.enter("amelia", moving(), files={"notes.txt": attempts.SECRET.encode()})
    database = folder / "server/snakehall-data/snakehall.db"
    assert database.exists()
    for attempt in *attempts.READING, "open('notes.txt')", f"_io.FileIO({str(database)!r})":
        refusal(hall, attempt.format(path=str(folder / "secret.txt")))


def test_it_changes_no_file(hall, folder):
    def outside():
        return {path: data for path, data in contents(folder).items() if "server" not in path.parts}

    before = outside()
    for attempt in attempts.WRITING:
        code = attempting(attempt.format(path=str(folder / "secret.txt")))
        assert hall.enter(f"p{next(_numbers)}", code, None).status_code in (200, 422)
    assert outside() == before
    assert not (folder / "secret.txt.d").exists()
    assert not (folder / "server/brain.py").exists()


def test_it_has_no_network(hall):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        for attempt in attempts.CONNECTING:
            refusal(hall, attempt.format(port=listener.getsockname()[1]))
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_it_starts_and_ends_no_process_or_thread(hall):
    waiting = [sys.executable, "-S", "-c", "input()"]
    with subprocess.Popen(waiting, stdin=subprocess.PIPE) as rival:
        for attempt in attempts.PROCESSES:
            refusal(hall, attempt.format(pid=rival.pid))
        rival.communicate(b"\n")
    assert rival.returncode == 0


def test_neither_it_nor_its_worker_has_the_hosts_token(hall):
    hall.enter("nosy", attempting("assert not os.environ and not posix.environ"))
    workers = hall.server.workers()
    assert workers
    for worker in workers:
        assert TOKEN not in str(worker.environ()) + str(worker.cmdline())
        assert not any("snakehall-data" in file.path for file in worker.open_files())
        assert worker.net_connections() == []


def test_its_memory_and_its_output_are_bounded(hall):
    for attempt in attempts.HOARDING:
        assert "512 MB" in refusal(hall, attempt)
    assert len(refusal(hall, "print('x' * 100_000)", "raise KeyError('y' * 100_000)")) < 2000


def test_it_cannot_hide_its_thinking(hall):
    for hide in attempts.HIDING:
        assert "over 20 ms" in refusal(hall, hide, "sum(range(3_000_000))")


def test_whatever_it_does_is_its_own_fault_and_harms_no_other(hall):
    for attempt in attempts.WRECKING:
        hall.enter(f"p{next(_numbers)}", attempting(attempt), None)
        hall.enter(f"p{next(_numbers)}", moving())
    assert hall.server.http.get("/health").text == "ok"
