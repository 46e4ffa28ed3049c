"""The MCP server at /mcp. Every answer comes from the live config, the codecs or the docs."""

import asyncio
import base64
import functools
from collections.abc import Awaitable, Callable
from typing import Any, ParamSpec

import msgspec
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.transport_security import TransportSecuritySettings
from mcp.types import ToolAnnotations
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request

from ..client.address import Address
from ..client.session import Session
from ..mistakes import MistakeError
from ..protocols import examples, inspection
from ..protocols.wire import Outbound
from ..replays.state import State
from ..rooms.tictactoe.messages import Matches
from ..runtime.messages import Look, Seen
from ..starters import STARTERS
from ..suggestions import one_of
from . import api
from .inspector import find_pairing, inspect_pasted
from .manual import for_this_server, sources
from .room_requests import ask, find_room, gateway_of
from .site import site_of
from .starter_zips import project_for

P = ParamSpec("P")

_STATE_TIMEOUT_S = 5


async def get_protocol(ctx: Context, protocol: str = "oxidar") -> str:
    """The specification of a wire protocol, and where this server speaks it.

    protocol: native (best for a new client), oxidar, temper, slash, packet or tictactoe.
    """
    wire, _ = find_pairing(_request(ctx), protocol, None)
    rooms = await api.list_rooms(_request(ctx))
    places = [
        f"- {way['address']} (room {room['name']})"
        for room in rooms
        for way in room["addresses"]
        if way["protocol"] == protocol
    ]
    return "\n".join(
        [
            for_this_server(f"protocols/{wire.name}", _request(ctx)),
            "## On this server\n",
            *(places or ["It has no listener."]),
        ]
    )


async def get_game_rules(ctx: Context, room: str = "main") -> str:
    """The rules of a room as it is configured now, then the manual's page on the games."""
    rules = find_room(gateway_of(_request(ctx)), room).rules
    return f"# The room {room}\n\n{rules.summary()}\n\n{_json(rules)}\n\n{sources()['games']}"


async def encode_example(
    ctx: Context,
    message_type: str,
    overrides: str | dict[str, Any] = "",
    protocol: str = "oxidar",
    room: str | None = None,
) -> str:
    """Encode a message, giving hex, base64 and a breakdown by field.

    message_type: join, turn, state, crown, leaderboard, error, or another of native's types.
    overrides: a JSON object of fields to change, such as '{"username": "alice"}'.
    """
    wire, config = find_pairing(_request(ctx), protocol, room)
    try:
        changes = (
            overrides
            if isinstance(overrides, dict)
            else msgspec.json.decode(overrides or "{}", type=dict[str, Any])
        )
    except (ValueError, RecursionError) as error:
        raise MistakeError(
            f'overrides must be a JSON object, such as {{"dir": 2}}: {error}'
        ) from None
    data = examples.encode_example(wire, config, message_type, changes)
    explained = msgspec.structs.asdict(inspection.inspect(wire, config, data))
    return _json({"hex": data.hex(), "base64": base64.b64encode(data).decode(), **explained})


async def decode_message(
    ctx: Context, data: str, protocol: str = "oxidar", room: str | None = None
) -> str:
    """Decode a client's or the server's message, given as hex or base64, or say what is wrong."""
    wire, config = find_pairing(_request(ctx), protocol, room)
    return _json(inspect_pasted(_request(ctx), wire, config, data, "auto"))


async def test_connection(ctx: Context, room: str = "main", protocol: str | None = None) -> str:
    """Connect to this server as a spectator and read one state.

    protocol: by default oxidar for the room main, and native for any other.
    """
    request, site = _request(ctx), site_of(_request(ctx))
    wire, _ = find_pairing(request, protocol or ("oxidar" if room == "main" else "native"), room)
    ways = dict(site.addresses(room, site.url_for(request)))
    if wire.name not in ways:
        raise MistakeError(f"The room {room} is served on {one_of(ways)}, not {wire.name}.")
    port = next(
        (extra.port for extra in site.extra_ports if (extra.wire, extra.room) == (wire, room)),
        site.port,
    )
    # The socket that this request came in on is surely ours, whatever its headers say.
    session = Session(Address(wire, request.scope["server"][0], port, False, room), name=None)
    first: asyncio.Future[Outbound] = asyncio.Future()

    def receive(message: Outbound) -> None:
        if isinstance(message, State | Matches) and not first.done():
            first.set_result(message)

    running = asyncio.create_task(session.run(receive))
    try:
        either: list[asyncio.Future[Any]] = [running, first]
        await asyncio.wait(either, timeout=_STATE_TIMEOUT_S, return_when="FIRST_COMPLETED")
        if not first.done():
            raise MistakeError(
                str(running.exception()) if running.done() else "No state came in time."
            )
    finally:
        running.cancel()
    return _json({"connected": True, "address": ways[wire.name], "state": first.result()})


async def get_client_example(ctx: Context, language: str, room: str = "main") -> str:
    """A whole bot that points at this server, on the native protocol.

    language: python, javascript, rust, go, java, csharp or lua.
    """
    files = project_for(_request(ctx), language, room)
    first = STARTERS[language].source
    return "\n".join(
        f"## {name}\n\n```\n{files[name]}```\n" for name in sorted(files, key=first.__ne__)
    )


async def list_rooms(ctx: Context) -> str:
    """Every room, with its rules, its number of players and its addresses."""
    return _json(await api.list_rooms(_request(ctx)))


async def get_state(ctx: Context, room: str = "main") -> str:
    """A room's state right now, as the native protocol gives it."""
    return _json((await ask(gateway_of(_request(ctx)), Look(room), Seen)).state)


def make_mcp_app() -> Starlette:
    server = MCPServer(
        "snakehall",
        instructions="Helps to write clients and bots for this Snakehall game server.",
        log_level=None,
    )
    for tool in _TOOLS:
        server.tool(annotations=ToolAnnotations(read_only_hint=True), structured_output=False)(
            _explaining(tool)
        )
    return server.streamable_http_app(
        # With no sessions, any worker or node can answer any request.
        stateless_http=True,
        json_response=True,
        max_request_body_size=8 * inspection.MAX_BYTES,
        # The default admits only localhost. McpRoute checks the origin.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )


_TOOLS: tuple[Callable[..., Awaitable[str]], ...] = (
    get_protocol,
    get_game_rules,
    encode_example,
    decode_message,
    test_connection,
    get_client_example,
    list_rooms,
    get_state,
)


def _explaining(tool: Callable[P, Awaitable[str]]) -> Callable[P, Awaitable[str]]:
    """The SDK shows the caller the text of a ToolError, and of nothing else."""

    @functools.wraps(tool)
    async def wrapper(*args: P.args, **kwargs: P.kwargs) -> str:
        try:
            return await tool(*args, **kwargs)
        except MistakeError as error:
            raise ToolError(str(error)) from None
        except HTTPException as error:
            raise ToolError(error.detail) from None

    return wrapper


def _request(ctx: Context) -> Request:
    request = ctx.request_context.request
    assert isinstance(request, Request)
    return request


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
