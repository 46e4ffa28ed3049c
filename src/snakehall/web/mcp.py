"""The MCP server at /mcp. Every answer comes from the live config, the codecs or the docs.

Assistants are shown each tool's name, arguments and docstring, so those are written for them.
"""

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
from ..players.languages import MAIN_FILES
from ..protocols import examples, inspection
from ..protocols.wire import Outbound
from ..replays.state import State
from ..rooms.tictactoe.messages import Matches
from ..runtime.messages import Look, Seen
from ..wording.suggestions import one_of
from . import api
from .inspector import MAX_REQUEST_BYTES, find_pairing, inspect_pasted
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
    request = _request(ctx)
    wire, _ = find_pairing(request, protocol, None)
    places = []
    for room in await api.list_rooms(request):
        for way_in in room["addresses"]:
            if way_in["protocol"] == protocol:
                places.append(f"- {way_in['address']} (room {room['name']})")
    if not places:
        places.append("It has no listener.")
    specification = for_this_server(f"protocols/{wire.name}", request)
    return "\n".join([specification, "## On this server\n", *places])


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
    data = examples.encode_example(wire, config, message_type, _read_overrides(overrides))
    explained = msgspec.structs.asdict(inspection.inspect(wire, config, data))
    return _json({"hex": data.hex(), "base64": base64.b64encode(data).decode(), **explained})


def _read_overrides(overrides: str | dict[str, Any]) -> dict[str, Any]:
    if isinstance(overrides, dict):
        return overrides
    try:
        return msgspec.json.decode(overrides or "{}", type=dict[str, Any])
    except (ValueError, RecursionError) as error:
        raise MistakeError(
            f'overrides must be a JSON object, such as {{"dir": 2}}: {error}'
        ) from None


async def decode_message(
    ctx: Context,
    data: str,
    protocol: str = "oxidar",
    room: str | None = None,
    sender: inspection.Sender = "auto",
    frame: inspection.FrameKind = "auto",
) -> str:
    """Decode a message, given as text, hex or base64, or say what is refused or ignored in it.

    sender: who sent it. Give "client" to check a message of your own.
    frame: the kind of WebSocket frame. By default a client's text is text, and its bytes binary.
    """
    wire, config = find_pairing(_request(ctx), protocol, room)
    return _json(inspect_pasted(_request(ctx), wire, config, data, "auto", sender, frame))


async def test_connection(ctx: Context, room: str = "main", protocol: str | None = None) -> str:
    """Connect to this server as a spectator and read one state.

    protocol: by default oxidar for the room main if it can show it, and otherwise native.
    """
    request = _request(ctx)
    site = site_of(request)
    config = find_room(gateway_of(request), room)
    addresses = dict(site.addresses(config, site.url_for(request)))
    if not protocol:
        protocol = "oxidar" if room == "main" and "oxidar" in addresses else "native"
    wire, _ = find_pairing(request, protocol, room)
    if wire.name not in addresses:
        raise MistakeError(f"The room {room} is served on {one_of(addresses)}, not {wire.name}.")
    # The socket that this request came in on is surely ours, whatever its headers say.
    own_host, _ = request.scope["server"]
    address = Address(wire, own_host, site.port_for(wire, room), secure=False, room=room)
    state = await _read_one_state(address)
    return _json({"connected": True, "address": addresses[wire.name], "state": state})


async def _read_one_state(address: Address) -> Outbound:
    first_state: asyncio.Future[Outbound] = asyncio.Future()

    def receive(message: Outbound) -> None:
        if isinstance(message, State | Matches) and not first_state.done():
            first_state.set_result(message)

    watching = asyncio.create_task(Session(address, name=None).run(receive))
    try:
        either: list[asyncio.Future[Any]] = [watching, first_state]
        await asyncio.wait(either, timeout=_STATE_TIMEOUT_S, return_when=asyncio.FIRST_COMPLETED)
        if first_state.done():
            return first_state.result()
        if watching.done():
            raise MistakeError(str(watching.exception()))
        raise MistakeError("No state came in time.")
    finally:
        watching.cancel()


async def get_client_example(ctx: Context, language: str, room: str = "main") -> str:
    """A whole bot that points at this server, on the native protocol.

    language: python, javascript, rust, go, java, csharp or lua.
    """
    files = project_for(_request(ctx), language, room)
    main_file = MAIN_FILES[language]
    other_files = [name for name in files if name != main_file]
    sections = [f"## {name}\n\n```\n{files[name]}```\n" for name in [main_file, *other_files]]
    return "\n".join(sections)


async def list_rooms(ctx: Context) -> str:
    """Every room, with its rules, its number of players and its addresses."""
    return _json(await api.list_rooms(_request(ctx)))


async def get_state(ctx: Context, room: str = "main") -> str:
    """A room's state right now, as the native protocol gives it.

    A cell is [x, y], from the top left. If there is a list of `hazards`, a move onto one of those
    cells takes the rules' `hazard_damage` from a snake's health, unless there is food on it.
    """
    seen = await ask(gateway_of(_request(ctx)), Look(room), Seen)
    return _json(seen.state)


def make_mcp_app() -> Starlette:
    server = MCPServer(
        "snakehall",
        instructions="Helps to write clients and bots for this Snakehall game server.",
        log_level=None,
    )
    read_only = ToolAnnotations(read_only_hint=True)
    for tool in _TOOLS:
        server.add_tool(_with_tool_errors(tool), annotations=read_only, structured_output=False)
    return server.streamable_http_app(
        # With no sessions, any worker or node can answer any request.
        stateless_http=True,
        json_response=True,
        max_request_body_size=MAX_REQUEST_BYTES,
        # The SDK's check admits only a fixed list of addresses. McpRoute checks the origin.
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


def _with_tool_errors(tool: Callable[P, Awaitable[str]]) -> Callable[P, Awaitable[str]]:
    """Turn a tool's errors into ToolErrors, the only ones whose text the SDK shows the caller."""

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
