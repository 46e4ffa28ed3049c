"""/metrics, for Prometheus. Any process answers for the whole server."""

import asyncio
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate

from prometheus_client import CONTENT_TYPE_LATEST, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..backplane.surveys import GatewayReport, Survey
from ..protocols import PROTOCOLS
from ..runtime.messages import BUCKETS_S, Measure, TickTimes
from .room_requests import gateway_of


class _Snapshot(Collector):
    def __init__(self, reports: list[GatewayReport], ticks: dict[str, TickTimes]) -> None:
        self._reports = reports
        self._ticks = ticks

    def collect(self) -> Iterable[Metric]:
        reports = self._reports
        connections = GaugeMetricFamily(
            "snakehall_connections", "Players and spectators.", labels=["protocol"]
        )
        for protocol in PROTOCOLS:
            connections.add_metric([protocol], sum(c.connections.get(protocol, 0) for c in reports))
        refusals = CounterMetricFamily("snakehall_refusals", "Refusals, by cause.", labels=["code"])
        for code, count in sum((Counter(c.refusals) for c in reports), Counter[str]()).items():
            refusals.add_metric([code], count)
        taken = HistogramMetricFamily(
            "snakehall_tick_seconds", "How long ticks take.", labels=["room"]
        )
        late = HistogramMetricFamily(
            "snakehall_tick_lateness_seconds", "How late ticks start.", labels=["room"]
        )
        bounds = [*map(str, BUCKETS_S), "+Inf"]
        for room, times in self._ticks.items():
            for family, histogram in (taken, times.taken), (late, times.late):
                family.add_metric(
                    [room],
                    list(zip(bounds, accumulate(histogram.counts), strict=True)),
                    histogram.total,
                )
        sent = sum(c.frames_sent for c in reports)
        skipped = sum(c.frames_skipped for c in reports)
        return [
            connections,
            refusals,
            taken,
            late,
            CounterMetricFamily(
                "snakehall_frames_sent", "Frames handed to clients' sockets.", sent
            ),
            CounterMetricFamily(
                "snakehall_frames_skipped", "Frames that a client was too slow for.", skipped
            ),
        ]


async def metrics(request: Request) -> Response:
    backplane, rooms = gateway_of(request).backplane, list(gateway_of(request).directory.rooms)
    replies = await asyncio.gather(*(backplane.request(Measure(room)) for room in rooms))
    ticks = {room: r for room, r in zip(rooms, replies, strict=True) if isinstance(r, TickTimes)}
    snapshot = _Snapshot(await backplane.survey(Survey()), ticks)
    return Response(generate_latest(snapshot), media_type=CONTENT_TYPE_LATEST)


ROUTES = [Route("/metrics", metrics)]
