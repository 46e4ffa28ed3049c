"""What a run counts, and the report that it adds up to."""

import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec import Struct


@dataclass
class Counts:
    """All of a run's visitors add to one set of counts."""

    measuring: bool = False
    connected: int = 0
    reconnections: int = 0
    refusals: Counter[str] = field(default_factory=Counter)
    round_trips_s: list[float] = field(default_factory=list)
    frames: int = 0
    frame_gaps_s: list[float] = field(default_factory=list)
    ticks_skipped: int = 0  # where frames carry a tick
    # Where frames carry no tick: each unbroken streak of them, as (seconds, gaps between frames).
    streaks: list[tuple[float, int]] = field(default_factory=list)

    def frames_missed(self) -> int:
        """Count the ticks that were skipped, and estimate them where frames carry no tick."""
        if not self.frame_gaps_s:
            return 0
        usual_gap_s = statistics.median(self.frame_gaps_s)
        if usual_gap_s == 0:
            usual_gap_s = 1
        missed = self.ticks_skipped
        for seconds, gaps in self.streaks:
            expected_gaps = round(seconds / usual_gap_s)
            missed += max(expected_gaps - gaps, 0)
        return missed

    def jitter_s(self) -> list[float]:
        """Return how far each gap between frames is from the usual one."""
        if not self.frame_gaps_s:
            return []
        usual_gap_s = statistics.median(self.frame_gaps_s)
        return [abs(gap_s - usual_gap_s) for gap_s in self.frame_gaps_s]


class Spread(Struct):
    mean: int
    p50: int
    p99: int
    max: int

    def __str__(self) -> str:
        return f"mean {self.mean:,}  p50 {self.p50:,}  p99 {self.p99:,}  max {self.max:,}"


def in_microseconds(seconds: Sequence[float]) -> Spread | None:
    """Summarise some durations in microseconds, or return None if there are none."""
    if not seconds:
        return None
    ordered = sorted(seconds)
    return Spread(
        mean=_microseconds(statistics.fmean(ordered)),
        p50=_microseconds(_percentile(ordered, 0.5)),
        p99=_microseconds(_percentile(ordered, 0.99)),
        max=_microseconds(ordered[-1]),
    )


def _percentile(ordered: list[float], share: float) -> float:
    return ordered[int(share * len(ordered))]


def _microseconds(seconds: float) -> int:
    return round(seconds * 1e6)


class Report(Struct):
    protocol: str
    clients: int
    successful_connections: int
    reconnections: int
    refusals: dict[str, int]
    total_requests: int
    total_time_s: float
    throughput_rps: float
    round_trip: str
    latency_us: Spread | None
    frames: int
    frames_missed: int
    tick_jitter_us: Spread | None
    warnings: list[str]

    def rows(self) -> list[tuple[str, str]]:
        """Return the report for people to read, as (label, value)."""
        refusals = ", ".join(f"{cause}: {count}" for cause, count in self.refusals.items())
        return [
            ("Clients", f"{self.clients:,} on {self.protocol}"),
            ("Successful connections", f"{self.successful_connections:,}"),
            ("Reconnections", f"{self.reconnections:,}"),
            ("Refusals", refusals or "none"),
            ("Total requests", f"{self.total_requests:,}"),
            ("Total time", f"{self.total_time_s:.2f} s"),
            ("Throughput", f"{self.throughput_rps:,.1f} requests/s"),
            ("Round trip timed", self.round_trip),
            ("Latency, microseconds", str(self.latency_us or "nothing was answered")),
            ("Frames", f"{self.frames:,} received, {self.frames_missed:,} missed"),
            ("Tick jitter, microseconds", str(self.tick_jitter_us or "no ticks")),
        ]
