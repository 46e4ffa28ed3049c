"""Which room a WebSocket's path leads to."""

import pytest

from snakehall.protocols import PROTOCOLS
from snakehall.web.site import Site

SITE = Site("box", 9001, (), public_url="https://school.example/snake")


@pytest.mark.parametrize("path", ["/ws/race", "//ws/race/", "/snake/ws/race"])
def test_a_room_is_found_with_or_without_the_halls_prefix(path):
    assert SITE.route(9001, path) == (PROTOCOLS["native"], "race")


def test_a_room_that_was_taken_for_a_prefix_does_not_lead_to_main():
    assert "connect to /ws/main" in SITE.route(9001, "/contest/ws/main")
