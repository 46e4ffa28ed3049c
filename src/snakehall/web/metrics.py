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
from ..gateway.gateway import Gateway
from ..protocols import PROTOCOLS
from ..runtime.messages import BUCKETS_S, Histogram, Measure, TickTimes
from .room_requests import gateway_of


class _Snapshot(Collector):
    """This adds up what every gateway and room has reported, in the form that Prometheus takes."""

    def __init__(self, reports: list[GatewayReport], ticks: dict[str, TickTimes]) -> None:
        self._reports = reports
        self._ticks = ticks

    def collect(self) -> Iterable[Metric]:
        return [self._connections(), self._refusals(), *self._tick_times(), *self._frames()]

    def _connections(self) -> Metric:
        metric = GaugeMetricFamily(
            "snakehall_connections", "Players and spectators.", labels=["protocol"]
        )
        for protocol in PROTOCOLS:
            count = sum(report.connections.get(protocol, 0) for report in self._reports)
            metric.add_metric([protocol], count)
        return metric

    def _refusals(self) -> Metric:
        counts: Counter[str] = Counter()
        for report in self._reports:
            counts += Counter(report.refusals)
        metric = CounterMetricFamily("snakehall_refusals", "Refusals, by cause.", labels=["code"])
        for code, count in counts.items():
            metric.add_metric([code], count)
        return metric

    def _tick_times(self) -> list[Metric]:
        taken = HistogramMetricFamily(
            "snakehall_tick_seconds", "How long ticks take.", labels=["room"]
        )
        late = HistogramMetricFamily(
            "snakehall_tick_lateness_seconds", "How late ticks start.", labels=["room"]
        )
        for room, times in self._ticks.items():
            taken.add_metric([room], _buckets_of(times.taken), times.taken.total)
            late.add_metric([room], _buckets_of(times.late), times.late.total)
        return [taken, late]

    def _frames(self) -> list[Metric]:
        sent = CounterMetricFamily(
            "snakehall_frames_sent",
            "Frames handed to clients' sockets.",
            value=sum(report.frames_sent for report in self._reports),
        )
        skipped = CounterMetricFamily(
            "snakehall_frames_skipped",
            "Frames that a client was too slow for.",
            value=sum(report.frames_skipped for report in self._reports),
        )
        return [sent, skipped]


def _buckets_of(histogram: Histogram) -> list[tuple[str, int]]:
    """Return each bucket's upper bound, with the count of all that lies at or below it."""
    bounds = [*map(str, BUCKETS_S), "+Inf"]
    return list(zip(bounds, accumulate(histogram.counts), strict=True))


async def metrics(request: Request) -> Response:
    gateway = gateway_of(request)
    ticks = await _measure_rooms(gateway)
    reports = await gateway.backplane.survey(Survey())
    text = generate_latest(_Snapshot(reports, ticks))
    return Response(text, media_type=CONTENT_TYPE_LATEST)


async def _measure_rooms(gateway: Gateway) -> dict[str, TickTimes]:
    rooms = list(gateway.directory.rooms)
    requests = [gateway.backplane.request(Measure(room)) for room in rooms]
    replies = await asyncio.gather(*requests)
    return {
        room: reply
        for room, reply in zip(rooms, replies, strict=True)
        if isinstance(reply, TickTimes)
    }


ROUTES = [Route("/metrics", metrics)]
