import sys
from ipaddress import ip_network

import pytest

from snakehall.gateway import addresses
from snakehall.gateway.addresses import client_address, country_of

TRUSTED = [ip_network("10.0.0.0/8")]


@pytest.mark.parametrize(
    ("peer", "headers", "client"),
    [
        ("10.0.0.1", ["192.0.2.1, 198.51.100.7"], "198.51.100.7"),
        ("::ffff:10.0.0.1", ["192.0.2.1", "198.51.100.7, 10.0.0.2"], "198.51.100.7"),
        ("203.0.113.9", ["192.0.2.1, 198.51.100.7"], "203.0.113.9"),
        ("10.0.0.1", ["192.0.2.1, <script>"], "10.0.0.1"),
        ("fe80::1%eth0", [], "fe80::1"),
    ],
)
def test_the_clients_address(peer, headers, client):
    assert client_address(peer, headers, TRUSTED) == client


@pytest.mark.parametrize(
    ("address", "country"),
    [("::ffff:8.8.8.8", "US"), ("139.191.0.1", None), ("192.168.1.5", None), ("::1", None)],
)
def test_countries(address, country):
    assert country_of(address) == country


def test_without_the_countries_extra_only_ipv4_is_known(monkeypatch):
    monkeypatch.setitem(sys.modules, "iptocc", None)
    monkeypatch.setattr(addresses, "_country_table", addresses._country_table.__wrapped__)
    assert [country_of("8.8.8.8"), country_of("2001:4860:4860::8888")] == ["US", None]
