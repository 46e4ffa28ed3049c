import json
import socket

import pytest

from snakehall.client.address import read_address
from snakehall.protocols import PROTOCOLS
from snakehall.stress.report import Counts, in_microseconds
from snakehall.stress.run import bottleneck_warning, stress
from tests.in_process import listener
from tests.processes import run_forked

EVERYTHING = "".join(
    f"[rooms.{room}]\ntick_ms = 20\n" for room in ("main", "race", "arena", "survival")
) + "".join(map(listener, ("temper", "slash", "packet", "tictactoe")))


async def test_every_protocol_makes_requests(serve):
    server = serve(EVERYTHING)
    for protocol in PROTOCOLS:
        address = read_address(
            f"127.0.0.1:{server.ports.get(protocol, server.port)}", None, protocol
        )
        report = await stress(address, 6, 1, False, 20, lambda *_: None)
        assert (report.successful_connections, report.refusals) == (6, {}), protocol
        assert report.total_requests and report.latency_us.p50 <= report.latency_us.max, protocol
        assert bool(report.frames) == (protocol != "tictactoe")


def test_the_command_counts_refusals_by_cause(serve, tmp_path):
    server = serve(EVERYTHING)
    report = json.loads(
        run_forked("stress", server.address, "--seconds", 1, "--json", cwd=tmp_path).stdout
    )
    assert (report["clients"], report["refusals"]) == (100, {"server at capacity": 68})
    text = run_forked(
        "stress", server.address, "--seconds", 0.5, "--spectators", "--clients", 40, cwd=tmp_path
    ).stdout
    assert "Refusals:                  none" in text and "ping" in text


async def test_it_stops_by_itself_against_a_server_that_says_nothing():
    with socket.create_server(("127.0.0.1", 0)) as mute:
        address = read_address(f"127.0.0.1:{mute.getsockname()[1]}", None, "packet")
        report = await stress(address, 3, 0.2, False, 20, lambda *_: None)
    assert (report.total_requests, report.latency_us) == (0, None)


def test_the_arithmetic():
    spread = in_microseconds([n / 1e6 for n in range(1, 202)])
    assert (spread.mean, spread.p50, spread.p99, spread.max) == (101, 101, 199, 201)
    counts = Counts(frame_gaps_s=[0.2, 0.2, 0.6, 0.2], streaks=[(1.2, 4)], ticks_skipped=1)
    assert counts.frames_missed() == 3 and max(counts.jitter_s()) == pytest.approx(0.4)
    assert not bottleneck_warning(0.3, 0.01) and "bottleneck" in bottleneck_warning(0.95, 0.01)[0]
