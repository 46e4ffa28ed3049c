import asyncio
import signal
import socket
import subprocess
import sys

import pytest

from snakehall.server.config import read_config
from snakehall.server.ports import bind_ports
from tests.in_process import listener, names
from tests.processes import SNAKEHALL, run_forked, wait_for


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
async def test_a_signal_closes_clients_and_exits_0(serve, number):
    server = serve("[game]\ntick_ms = 20\n" + listener("tictactoe"), command=SNAKEHALL)
    client = await server.player("ana")
    assert names(await client.expect("state")) == ["ana"]
    reader, _ = await asyncio.open_connection("127.0.0.1", server.ports["tictactoe"])
    with socket.create_connection(("127.0.0.1", server.port)):
        await client.expect("state")
        server.popen.send_signal(number)
        assert await client.close_code() == 1001
        assert b"stopping" in await reader.read()
        assert server.popen.wait(20) == 0


async def test_the_banner_the_listing_and_the_trace(serve):
    server = serve("", "--trace")
    assert f"Snakehall is open at {server.url}" in server.output
    assert f"oxidar    ws://{server.address}/\n" in server.output
    await server.player("ana", secret="hunter2")
    rooms = server.http.get("/api/rooms").json()
    assert [(room["name"], room["players"]) for room in rooms][:2] == [("main", 1), ("race", 0)]
    wait_for(lambda: "joined" in server.output)
    assert "sent Join(name='ana', secret='***'" in server.output


@pytest.mark.parametrize("flags", [(), ("--workers", "1")])
def test_the_banner_lists_the_rooms_as_the_host_left_them(serve, flags):
    server = serve()
    server.http.post("/api/rooms", json={"name": "finals"}).raise_for_status()
    server.http.delete("/api/rooms/race").raise_for_status()
    server.stop()
    banner = serve("", *flags).output
    assert "/ws/finals" in banner and "/ws/race" not in banner


def test_fit_terminal_sizes_the_arena(serve):
    server = serve("", "--fit-terminal", env={"COLUMNS": "120", "LINES": "50"})
    rules = server.http.get("/api/rooms").json()[2]["rules"]
    assert (rules["board_width"], rules["board_height"]) == (116, 42)


def test_a_mistake_is_one_line_and_no_traceback(tmp_path):
    (tmp_path / "config.toml").write_text("[game]\nboard_widht = 3")
    result = run_forked("serve", cwd=tmp_path)
    assert result.returncode == 1
    assert (
        result.stderr
        == 'config.toml: [game] has no key "board_widht". Did you mean "board_width"?\n'
    )
    assert (
        run_forked("serve", "nowhere.toml", cwd=tmp_path).stderr
        == "nowhere.toml: No such file or directory.\n"
    )


def test_a_taken_port_is_one_line_and_the_environment_beats_the_file(tmp_path):
    (tmp_path / "config.toml").write_text('[server]\nport = 0\nhost = "127.0.0.1"')
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run_forked("serve", cwd=tmp_path, env={"PORT": str(port)})
    assert result.returncode == 1 and result.stderr.count("\n") == 1
    assert f"Port {port}" in result.stderr and "in use" in result.stderr


def test_a_taken_port_that_nobody_named_is_skipped(caplog):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        flags = {"host": "127.0.0.1", "port": 0, "health_port": taken.getsockname()[1]}
        ports = bind_ports(read_config({"listeners": []}, flags))
    ports.main.close()
    assert ports.health is None and "skipped" in caplog.text


@pytest.mark.parametrize(("hard", "warned"), [(256, True), (4096, False)])
def test_the_open_file_limit_is_raised_or_reported(hard, warned):
    script = f"""
import resource
from snakehall.server.config import read_config
from snakehall.server.process import fit_to_open_file_limit
resource.setrlimit(resource.RLIMIT_NOFILE, (128, {hard}))
config = fit_to_open_file_limit(read_config({{"server": {{"max_connections": 1000}}}}))
print(resource.getrlimit(resource.RLIMIT_NOFILE)[0], config.server.max_connections)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout.split() == [str(hard), "160" if warned else "1000"]
    assert ("ulimit -n" in result.stderr) == warned


async def test_nobody_is_blamed_for_the_servers_own_silence(serve):
    server = serve("[rooms.tictactoe]\nmove_timeout_s = 3", server="keepalive_s = 1")
    ana = await server.player("ana")
    x, _ = [await server.player(name, "/ws/tictactoe", ["waiting"]) for name in "xo"]
    server.popen.send_signal(signal.SIGSTOP)
    await asyncio.sleep(4)
    server.popen.send_signal(signal.SIGCONT)
    await x.send("click", cell=4)
    await x.expect("match", where=lambda match: match["turn"] == "o")
    await ana.expect("state", where=lambda state: state["tick"] > 8, past=["crown"])
