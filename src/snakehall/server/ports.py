"""Binding the ports, and finding the address that other machines should use."""

import errno
import logging
import socket
from contextlib import ExitStack, suppress
from dataclasses import dataclass

import ifaddr
from msgspec.structs import replace

from ..mistakes import MistakeError
from ..protocols import PROTOCOLS
from .config import Config, Listener

log = logging.getLogger(__name__)

BACKLOG = 4096
# Windows refuses access to a port that another program holds for itself alone.
_TAKEN = errno.EADDRINUSE, getattr(errno, "WSAEADDRINUSE", None), getattr(errno, "WSAEACCES", None)
_EVERY_ADDRESS = ("0.0.0.0", "::", "")


@dataclass(frozen=True)
class Ports:
    main: socket.socket
    health: socket.socket | None
    listeners: dict[Listener, socket.socket]  # each with the port that it really got


def port_of(listening: socket.socket) -> int:
    return int(listening.getsockname()[1])


def bind_ports(config: Config) -> Ports:
    host = config.server.host
    skipped = []
    with ExitStack() as opened:

        def bind(port: int, purpose: str, required: bool) -> socket.socket | None:
            try:
                return opened.enter_context(_listen(host, port))
            except (OSError, ValueError, TypeError) as error:
                taken = isinstance(error, OSError) and error.errno in _TAKEN
                problem = f"Port {port} ({purpose}) is already in use"
                if not taken:
                    problem = f"Cannot listen on {host} port {port} ({purpose}): {error}"
                if required:
                    advice = " Stop the program that has it, or choose another." if taken else ""
                    raise MistakeError(f"{problem}.{advice}") from None
                skipped.append(problem)
                return None

        main = bind(config.server.port, "the main port, set by --port", required=True)
        assert main
        listeners = {}
        for listener in config.listeners:
            if listening := bind(listener.port, listener.protocol, config.listeners_named):
                listeners[replace(listener, port=port_of(listening))] = listening
        health = None
        if config.server.health_port != port_of(main):
            health = bind(config.server.health_port, "health_port", config.health_port_named)
        opened.pop_all()

    for problem in skipped:
        log.warning("%s, so it is skipped.", problem)
    for listener in listeners:
        if caveat := PROTOCOLS[listener.protocol].server.caveat(config.rooms[listener.room].rules):
            log.warning("%s on port %d: %s.", listener.protocol, listener.port, caveat)
    return Ports(main, health, listeners)


def _listen(host: str, port: int) -> socket.socket:
    if host in _EVERY_ADDRESS and socket.has_dualstack_ipv6():
        return socket.create_server(
            ("", port), family=socket.AF_INET6, dualstack_ipv6=True, backlog=BACKLOG
        )
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    return socket.create_server((host, port), family=family, backlog=BACKLOG)


def lan_host(host: str) -> str:
    """This machine, as it is written in a URL on the local network."""
    if host not in _EVERY_ADDRESS:
        return f"[{host}]" if ":" in host else host
    # Connecting a UDP socket sends nothing: it only picks the default route's address.
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(("198.51.100.1", 9))
        return str(probe.getsockname()[0])
    # A switch with no router has no default route.
    addresses = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips)
    return next((a for a in addresses if isinstance(a, str) and a[:4] != "127."), "localhost")
