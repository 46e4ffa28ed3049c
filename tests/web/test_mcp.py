import asyncio
import base64
import json
import socket

import httpx2
import msgspec
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.in_process import until
from tests.processes import SNAKEHALL


async def call(server, tool, **arguments):
    # The SDK's own HTTP client would read every certificate on this computer, for each call.
    async with (
        httpx2.AsyncClient(verify=False, trust_env=False) as http,
        Client(
            streamable_http_client(f"http://127.0.0.1:{server.port}/mcp", http_client=http)
        ) as client,
    ):
        result = await client.call_tool(tool, arguments)
    return ("ERROR " if result.is_error else "") + result.content[0].text


async def test_the_tools_are_oxidars_six_and_two_more_all_read_only(host):
    async with Client(f"http://127.0.0.1:{(await host()).port}/mcp") as client:
        tools = (await client.list_tools()).tools
    assert {tool.name: tool.input_schema.get("required", []) for tool in tools} == {
        "get_protocol": [],
        "get_game_rules": [],
        "encode_example": ["message_type"],
        "decode_message": ["data"],
        "test_connection": [],
        "get_client_example": ["language"],
        "list_rooms": [],
        "get_state": [],
    }
    assert all(tool.annotations.read_only_hint for tool in tools)


async def test_answers_come_from_this_server(host):
    server = await host("[game]\nboard_width = 47\nseed = 987654321")
    await server.player("ana")
    rules = await call(server, "get_game_rules")
    assert "47x32" in rules and "987654321" not in rules
    assert f"ws://127.0.0.1:{server.port}/ " in await call(server, "get_protocol")
    assert f"ws://127.0.0.1:{server.port}/ws/race" in await call(
        server, "get_client_example", language="rust", room="race"
    )
    assert json.loads(await call(server, "list_rooms"))[0]["players"] == 1
    assert json.loads(await call(server, "get_state"))["snakes"][0]["name"] == "ana"
    assert 'Did you mean "main"?' in await call(server, "get_state", room="mian")


async def test_test_connection_reads_a_state(host):
    server = await host()
    testing = asyncio.create_task(call(server, "test_connection"))
    await until(lambda: server.gateway.connections)
    server.tick()
    assert json.loads(await testing)["state"]["tick"] == 1


@pytest.mark.parametrize(
    ("protocol", "types"),
    [
        ("oxidar", ["join", "turn", "state", "crown", "leaderboard", "error"]),
        ("native", ["ping", "death", "joined"]),
        ("temper", ["turn", "state"]),
        ("slash", ["turn", "state", "joined"]),
        ("packet", ["join", "state", "pong"]),
        ("tictactoe", ["click", "match"]),
    ],
)
async def test_every_example_decodes(host, protocol, types):
    server = await host()
    for type in types:
        example = json.loads(
            await call(server, "encode_example", message_type=type, protocol=protocol)
        )
        assert base64.b64decode(example["base64"]).hex() == example["hex"]
        assert example["error"] is None and example["messages"] and example["parts"], type


async def test_overrides_and_hints(host):
    server = await host()
    example = json.loads(
        await call(server, "encode_example", message_type="join", overrides='{"username": "zoë"}')
    )
    assert msgspec.msgpack.decode(bytes.fromhex(example["hex"])) == {
        "type": "join",
        "username": "zoë",
    }
    assert [part["field"] for part in example["parts"]] == [
        "a map of 2",
        'type: "join"',
        'username: "zoë"',
    ]
    assert "2f4100000001" in await call(
        server, "encode_example", message_type="turn", overrides='{"dir": "left"}', protocol="slash"
    )
    assert "JSON object" in await call(server, "encode_example", message_type="join", overrides="{")

    wrong = bytes.fromhex("d4724092a474797065a3646972a47475726e01")
    client = await server.connect("/")
    await client.socket.send(wrong)
    diagnosis = json.loads(
        await call(server, "decode_message", data=base64.b64encode(wrong).decode())
    )
    assert diagnosis["error"]["hint"] == (await client.receive())["hint"]


async def list_tools(server, **headers):
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    headers["accept"] = "application/json, text/event-stream"
    return await server.http.post("/mcp", json=request, headers=headers)


async def test_an_assistant_is_answered_at_any_address(host):
    server = await host()
    for address in "192.168.1.5:9001", "localhost:9001", "hall.school.example", "snakehall:9001":
        response = await list_tools(server, host=address)
        assert len(response.json()["result"]["tools"]) == 8, address


async def test_a_page_at_one_of_the_servers_own_addresses_is_answered(host, monkeypatch):
    monkeypatch.setattr(socket, "gethostname", lambda: "Lab-PC.school.example")
    server = await host('[server]\npublic_url = "https://Snake.example.org/hall/"')
    for address in (
        "localhost:9001",
        "hall.localhost:9001",
        "127.0.0.1:9001",
        "[::1]:9001",
        "192.168.1.5",
        "[fd00::5]:9001",
        "lab-pc:9001",
        "lab-pc.local:9001",
        "lab-pc.school.example:9001",
        "snake.example.org:9001",
    ):
        response = await list_tools(server, host=address, origin=f"http://{address}")
        assert response.status_code == 200, address
    # A proxy may put its own Host in place of the browser's.
    proxied = await list_tools(server, host="127.0.0.1:9001", origin="https://snake.example.org")
    assert proxied.status_code == 200


async def test_a_page_at_a_name_that_was_rebound_to_this_server_is_refused(host, monkeypatch):
    monkeypatch.setattr(socket, "gethostname", lambda: "lab-pc")
    server = await host('[server]\npublic_url = "https://snake.example.org"')
    for name in (
        "evil.example",
        "localhost.evil.example",
        "notlocalhost",
        "127.0.0.1.evil.example",
        "lab-pc.evil.example",
        "snake.example.org.evil.example",
    ):
        address = f"{name}:{server.port}"
        response = await list_tools(server, host=address, origin=f"http://{address}")
        assert response.status_code == 403, name
        assert "public_url" in response.text


async def test_a_page_from_another_server_is_refused(host):
    server = await host()
    for origin in "http://203.0.113.5:9001", "http://localhost:8080", "null", "http://[", "http://":
        response = await list_tools(server, host="localhost:9001", origin=origin)
        assert response.status_code == 403, origin


def test_the_sdk_is_imported_when_it_is_first_used(serve):
    server = serve(env={"PYTHONPROFILEIMPORTTIME": "1"}, command=SNAKEHALL)
    assert server.http.get("/").is_success and "mcp.server" not in server.output
    server.http.post("/mcp", json={})
    assert "mcp.server" in server.output
