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
EVERY_ADDRESS = ("0.0.0.0", "::", "")
_BEYOND_THE_ROUTER = ("198.51.100.1", 9)  # reserved for examples, so it is nobody's address


@dataclass(frozen=True)
class Ports:
    main: socket.socket
    health: socket.socket | None
    listeners: dict[Listener, socket.socket]  # each with the port that it really got


def port_of(listening: socket.socket) -> int:
    return int(listening.getsockname()[1])


def bind_ports(config: Config) -> Ports:
    """Listen on every port. One that cannot be had is an error if the host named it."""
    server = config.server
    with ExitStack() as close_on_error:
        binder = _Binder(server.host, close_on_error)
        main = binder.bind(server.port, "the main port, set by --port", required=True)
        assert main
        listeners = {}
        for listener in config.listeners:
            listening = binder.bind(listener.port, listener.protocol, config.listeners_named)
            if listening:
                listeners[replace(listener, port=port_of(listening))] = listening
        health = None
        if server.health_port != port_of(main):
            health = binder.bind(server.health_port, "health_port", config.health_port_named)
        close_on_error.pop_all()

    for problem in binder.skipped:
        log.warning("%s, so it is skipped.", problem)
    for listener in listeners:
        rules = config.rooms[listener.room].rules
        for caveat in PROTOCOLS[listener.protocol].server.caveats(rules):
            log.warning("%s on port %d: %s.", listener.protocol, listener.port, caveat)
    return Ports(main, health, listeners)


def bind_port(host: str, port: int, purpose: str) -> socket.socket:
    """Listen on one port. Raise MistakeError if it cannot be had."""
    try:
        return _listen(host, port)
    except (OSError, ValueError, TypeError) as error:
        if isinstance(error, OSError) and error.errno in _TAKEN:
            advice = " Stop the program that has it, or choose another."
            raise _PortError(f"Port {port} ({purpose}) is already in use", advice) from None
        raise _PortError(f"Cannot listen on {host} port {port} ({purpose}): {error}") from None


class _PortError(MistakeError):
    def __init__(self, problem: str, advice: str = "") -> None:
        super().__init__(f"{problem}.{advice}")
        self.problem = problem


class _Binder:
    """This binds one port after another, and notes why any optional one was skipped."""

    def __init__(self, host: str, opened: ExitStack) -> None:
        self.skipped: list[str] = []
        self._host = host
        self._opened = opened

    def bind(self, port: int, purpose: str, required: bool) -> socket.socket | None:
        try:
            return self._opened.enter_context(bind_port(self._host, port, purpose))
        except _PortError as error:
            if required:
                raise
            self.skipped.append(error.problem)
            return None


def _listen(host: str, port: int) -> socket.socket:
    listener = _bind(host, port)
    # Connections inherit this. Without uvloop, each HTTP reply would wait 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _bind(host: str, port: int) -> socket.socket:
    if host in EVERY_ADDRESS and socket.has_dualstack_ipv6():
        return socket.create_server(
            ("", port), family=socket.AF_INET6, dualstack_ipv6=True, backlog=BACKLOG
        )
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    return socket.create_server((host, port), family=family, backlog=BACKLOG)


def lan_host(host: str) -> str:
    """Return this machine's address, as it is written in a URL on the local network."""
    if host not in EVERY_ADDRESS:
        return f"[{host}]" if ":" in host else host
    # Connecting a UDP socket sends nothing: it only picks the default route's address.
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(_BEYOND_THE_ROUTER)
        return str(probe.getsockname()[0])
    # A switch with no router has no default route.
    for adapter in ifaddr.get_adapters():
        for address in adapter.ips:
            # ifaddr gives an IPv4 address as text, and an IPv6 address as a tuple.
            if isinstance(address.ip, str) and not address.ip.startswith("127."):
                return address.ip
    return "localhost"
