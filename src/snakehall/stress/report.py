"""What a run counts, and the report that it adds up to."""

import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec import Struct


@dataclass
class Counts:
    measuring: bool = False
    connected: int = 0
    reconnections: int = 0
    refusals: Counter[str] = field(default_factory=Counter)
    round_trips_s: list[float] = field(default_factory=list)
    frames: int = 0
    frame_gaps_s: list[float] = field(default_factory=list)
    ticks_skipped: int = 0
    # Where frames carry no tick: each unbroken run of them, as (seconds, gaps).
    runs: list[tuple[float, int]] = field(default_factory=list)

    def frames_missed(self) -> int:
        if not self.frame_gaps_s:
            return 0
        period = statistics.median(self.frame_gaps_s) or 1
        return self.ticks_skipped + sum(
            max(round(span / period) - gaps, 0) for span, gaps in self.runs
        )

    def jitter_s(self) -> list[float]:
        """How far each gap between frames is from the usual one."""
        period = statistics.median(self.frame_gaps_s or [0])
        return [abs(gap - period) for gap in self.frame_gaps_s]


class Spread(Struct):
    mean: int
    p50: int
    p99: int
    max: int

    def __str__(self) -> str:
        return f"mean {self.mean:,}  p50 {self.p50:,}  p99 {self.p99:,}  max {self.max:,}"


def in_microseconds(seconds: Sequence[float]) -> Spread | None:
    if not seconds:
        return None
    ordered = sorted(seconds)
    points = (ordered[min(int(share * len(ordered)), len(ordered) - 1)] for share in (0.5, 0.99, 1))
    return Spread(*(round(value * 1e6) for value in (statistics.fmean(ordered), *points)))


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
