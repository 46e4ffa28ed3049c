"""Who a client is: its address, through any trusted proxies, and its country."""

import importlib.util
from collections.abc import Iterable, Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

Network = IPv4Network | IPv6Network

# Registries give these to ranges that belong to a region, or to nobody.
_NOT_COUNTRIES = {"EU", "AP", "ZZ"}


def client_address(peer: str, forwarded_for: Iterable[str], trusted: Sequence[Network]) -> str:
    """Each proxy appends the address that it saw, so only the right end can be believed."""
    address = parse_address(peer)
    hops = [hop.strip() for header in forwarded_for for hop in header.split(",")]
    while hops and any(address in network for network in trusted):
        try:
            address = parse_address(hops.pop())
        except ValueError:
            break
    return str(address)


def parse_address(text: str) -> IPv4Address | IPv6Address:
    address = ip_address(text.partition("%")[0])
    return address.ipv4_mapped or address if isinstance(address, IPv6Address) else address


def country_of(address: str) -> str | None:
    parsed = parse_address(address)
    # iptocc is installed only on platforms that it has wheels for.
    if not parsed.is_global or not importlib.util.find_spec("iptocc"):
        return None
    from iptocc.iptocc import country_code

    code = country_code(str(parsed))
    return None if code in _NOT_COUNTRIES else code
