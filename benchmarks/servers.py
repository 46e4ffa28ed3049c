"""Starting servers, and reading what they have used."""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

SNAKEHALL = (sys.executable, "-m", "snakehall")


@dataclass(frozen=True)
class Server:
    name: str
    port: int  # on loopback
    pids: tuple[int, ...]  # their children count too
    log: Path = Path()  # of a Snakehall

    @property
    def data(self) -> Path:
        return self.log.parent / "snakehall-data"

    def processes(self) -> list[Path]:
        found = [Path(f"/proc/{pid}") for pid in self.pids]
        for process in found:
            for children in process.glob("task/*/children"):
                found += (Path(f"/proc/{pid}") for pid in children.read_text().split())
        return found

    def cpu_s(self) -> float:
        threads = (
            path for process in self.processes() for path in process.glob("task/*/schedstat")
        )
        return sum(int(path.read_text().split()[0]) for path in threads) / 1e9

    def lifetime_cpu_s(self) -> float:
        """This is coarser than `cpu_s`, but it counts the children that have ended too."""
        stats = ((process / "stat").read_text() for process in self.processes())
        ticks = sum(int(field) for stat in stats for field in stat.rsplit(")")[-1].split()[11:15])
        return ticks / os.sysconf("SC_CLK_TCK")

    def resident_kib(self) -> int:
        total = 0
        for process in self.processes():
            with suppress(OSError):  # it has only just ended
                total += int((process / "statm").read_text().split()[1])
        return total * os.sysconf("SC_PAGE_SIZE") >> 10

    def stored_kb(self, pattern: str = "**/*") -> int:
        """Add up the sizes of what matches in the data folder."""
        total = 0
        for file in self.data.glob(pattern):
            with suppress(FileNotFoundError):  # it has only just been deleted
                total += file.stat().st_size
        return total // 1000


def peer(text: str) -> Server:
    """Any other server, as PORT:PID."""
    port, pid = text.split(":")
    return Server("peer", int(port), (int(pid),))


@contextmanager
def running(*command: str, **options: object) -> Iterator["subprocess.Popen[str]"]:
    with subprocess.Popen(command, text=True, **options) as process:  # type: ignore[call-overload]
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def snakehall(
    config: str, *flags: str, name: str = "snakehall", protocol: str = "oxidar"
) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder:
        listeners = "" if "[[listeners]]" in config else "listeners = []\n"
        Path(folder, "config.toml").write_text(f"{listeners}[server]\nhealth_port = 0\n{config}")
        log = Path(folder, "log")
        command = (*SNAKEHALL, "serve", "--host", "127.0.0.1", "--port", "0", *flags)
        with (
            log.open("w") as sink,
            running(*command, cwd=folder, stdout=sink, stderr=sink) as process,
        ):
            while not (
                found := re.search(rf"{protocol} +\w+://127.0.0.1:(\d+)/?\n", log.read_text())
            ):
                if process.poll() is not None:
                    sys.exit(log.read_text())
                time.sleep(0.05)
            yield Server(name, int(found[1]), (process.pid,), log)


def spread(values: Sequence[float], digits: int = 2) -> str:
    """The median, and the range."""
    low, middle, high = (
        f"{v:.{digits}f}" for v in (min(values), statistics.median(values), max(values))
    )
    return f"{middle} ({low}-{high})"
