"""Every starter is generated, built and run by the commands in its README."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from queue import SimpleQueue
from threading import Event, Thread

import pytest
import websockets.sync.server
from msgspec import msgpack

from snakehall.client.secret_file import secret_path
from snakehall.games.snake.board import HEADING_NAMES, Heading
from snakehall.games.snake.causes import CAUSE_WORDS, tell_death
from snakehall.games.snake.rules import PRESETS
from snakehall.players.languages import MAIN_FILES
from snakehall.starters import STARTERS
from tests.processes import closed_port, run, running, wait_for
from tests.test_docs import blocks

pytestmark = pytest.mark.timeout(900)
CONFIG = """
[game]
tick_ms = 30
board_width = 16
board_height = 12
edges = "kill"
max_health = 40
[rooms.contest]
contest = true
min_move_ms = 5
max_ticks = 10
"""
# The first line of each `move`, and what makes it slow.
SLOWLY = {
    "python": ("    moves = safe", '    __import__("time").sleep(0.15)\n'),
    "javascript": ("  let best =", "  for (const end = Date.now() + 150; Date.now() < end; );\n"),
    "rust": ("    let moves =", "    std::thread::sleep(std::time::Duration::from_millis(150));\n"),
    "go": ("\tmoves :=", "\tfor n := 0; n < 4e8; n++ {\n\t}\n"),
    "java": (
        "        List<Direction> moves =",
        "        java.util.concurrent.locks.LockSupport.parkNanos(150_000_000);\n",
    ),
    "csharp": ("    var moves =", "    Thread.Sleep(150);\n"),
    "lua": ("  local best =", "  require('cqueues').sleep(0.15)\n"),
}
# What makes each `move` fail, when it is put before that first line.
FAILING = {
    "python": '    raise OSError("OOPS".lower(), game.tick)\n',  # a traceback quotes this line
    "javascript": '  throw new Error("oops " + game.tick);\n',
    "rust": '    assert!(game.width < 0, "oops {}", game.tick);\n',
    "go": '\tif game.Width > 0 {\n\t\tpanic([]any{"oops", game.Tick})\n\t}\n',
    "java": '        if (game.width() > 0) throw new RuntimeException("oops " + game.tick());\n',
    "csharp": '    if (game.Width > 0) throw new Exception($"oops {game.Tick}");\n',
    "lua": '  error("oops " .. game.tick)\n',
}
# What makes each `move` go left if the first hazard has an x of 9.
HEEDING = {
    "python": '    if game.hazards and game.hazards[0][0] == 9:\n        return "left"\n',
    "javascript": '  if (game.hazards[0]?.x === 9) return "left";\n',
    "rust": "    if let [(9, _), ..] = game.hazards[..] { return Direction::Left; }\n",
    "go": "\tif len(game.Hazards) > 0 && game.Hazards[0][0] == 9 {\n\t\treturn Left\n\t}\n",
    "java": "if (game.hazards().indexOf(new Cell(9, 0)) == 0) return Direction.LEFT;\n",
    "csharp": "    if (game.Hazards is [{ X: 9 }, ..]) return Direction.Left;\n",
    "lua": "  if game.hazards[1] and game.hazards[1].x == 9 then return 'left' end\n",
}
# What makes each `move` go right at the start of a game.
OPENING = {
    "python": '    if game.tick == 0:\n        return "right"\n',
    "javascript": '  if (game.tick === 0) return "right";\n',
    "rust": "    if game.tick == 0 { return Direction::Right; }\n",
    "go": "\tif game.Tick == 0 {\n\t\treturn Right\n\t}\n",
    "java": "if (game.tick() == 0) return Direction.RIGHT;\n",
    "csharp": "    if (game.Tick == 0) return Direction.Right;\n",
    "lua": "  if game.tick == 0 then return 'right' end\n",
}
# What makes `move` return no direction, in the languages that allow it.
AIMLESS = {
    "python": "    return None\n",
    "javascript": "  return 2;\n",
    "lua": "  do return 'north' end\n",
}
# Where a compiled starter says for how many seconds, 15, it bears silence.
PATIENCE = {
    "rust": ("src/connection.rs", "from_secs({})"),
    "go": ("connection.go", "{} * time.Second"),
    "java": ("src/main/java/Connection.java", "ofSeconds({})"),
    "csharp": ("Connection.cs", "FromSeconds({})"),
}
LANGUAGES = [
    pytest.param(language, marks=pytest.mark.needs(starter.command.split()[0]))
    for language, starter in STARTERS.items()
]
AWKWARD_NAME = "Zoë*🐍-" + "Ab" * 20 + "蛇" * 18


class Project:
    def __init__(self, folder):
        self.folder, self.log = folder, folder / "log.txt"
        readme = (folder / "README.md").read_text()
        self.plain, self._with_arguments = re.findall(r"(?m)^    (.*)", readme)

    def given(self, arguments):
        return self._with_arguments.replace("ADDRESS NAME", arguments)

    @contextmanager
    def running(self, command):
        options = {"shell": True, "cwd": self.folder, "start_new_session": True}
        with (
            self.log.open("w") as log,
            subprocess.Popen(command, stdout=log, stderr=log, **options) as bot,
        ):
            try:
                yield bot
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(bot.pid, signal.SIGKILL)

    def finish(self, arguments):
        """Run the bot until it stops, and return its exit status and its output."""
        with self.running(self.given(arguments)) as bot:
            return bot.wait(), self.log.read_text()

    def begin_move_with(self, language, statement):
        source = self.folder / MAIN_FILES[language]
        first_line, _ = SLOWLY[language]
        assert first_line in source.read_text()
        source.write_text(source.read_text().replace(first_line, statement + first_line, 1))

    def says(self, words, times=1):
        return wait_for(lambda: self.log.read_text().count(words) >= times, 60)


@pytest.mark.parametrize("language", LANGUAGES)
async def test_a_starter_does_all_that_its_readme_says(language, serve, tmp_path):
    server = serve(CONFIG, routine=["death"])
    assert run("new", language, "my bot", "--server", server.address, cwd=tmp_path).returncode == 0
    project, nowhere = Project(tmp_path / "my bot"), f"127.0.0.1:{closed_port()}"
    with project.running(project.given(f"{nowhere} ana")) as bot:
        assert bot.wait() != 0
    assert f"Cannot reach ws://{nowhere}/ws/main" in project.log.read_text()

    watcher = await server.connect()
    with project.running(project.plain) as bot:
        project.says(f"Playing as {language}-")
        await watcher.expect("state", where=lambda s: s["snakes"] and s["snakes"][0]["score"] >= 3)
        os.killpg(bot.pid, signal.SIGINT)
        bot.wait()
    assert not re.search("(?i)traceback|exception", project.log.read_text())

    with project.running(project.given(f"http://localhost:{server.port}/play/contest ana s3cret")):
        project.says("Game over: place", 2)
        server.kill()
        server = serve(CONFIG, port=server.port, routine=["death"])
        project.says("Playing as ana in contest", 2)
    assert (await (await server.connect("/ws/contest")).join("ana"))["code"] in (
        "wrong_secret",
        "name_taken",
    )

    _, pause = SLOWLY[language]
    project.begin_move_with(language, pause)
    server.stop()
    server = serve(CONFIG, "--trace", port=server.port)
    with project.running(project.given("slow")):
        answered = wait_for(
            lambda: len(t := re.findall(r"sent Turn.*tick=(\d+)", server.output)) > 8 and t, 60
        )
    assert int(answered[8]) - int(answered[0]) > 16


@contextmanager
def refusing_server(first_messages):
    """Yield an address, and a list of the joins that come to it. Each is refused in the end."""
    joins = []
    refusal = {"type": "error", "code": "wrong_secret", "hint": "It is held."}

    def handle(socket):
        join = socket.recv()
        is_text = isinstance(join, str)
        joins.append(json.loads(join) if is_text else msgpack.decode(join))
        for message in *first_messages, refusal:
            say(socket, message)
        with suppress(websockets.ConnectionClosed):
            socket.recv()

    with websockets.sync.server.serve(handle, "127.0.0.1", 0) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.socket.getsockname()[1]}", joins


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_starter_keeps_a_secret_and_tells_of_sitting_out(
    language, tmp_path, secrets_folder, monkeypatch
):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    counted = {"type": "game_over", "id": "game", "rank": 2}
    sat_out = counted | {"sitting_out": True}
    with refusing_server([counted, sat_out, sat_out, counted, sat_out]) as (address, joins):
        run("new", language, ".", "--server", address, cwd=tmp_path)
        project = Project(tmp_path)

        def play(arguments):
            with project.running(project.given(arguments)) as bot:
                assert bot.wait() != 0
            return joins.pop().get("secret"), project.log.read_text()

        secret, output = play(address)
        assert not secret
        assert "Anyone may use this name" in output
        assert re.findall("Game over|sits out", output) == [
            *("Game over", "Game over", "sits out"),
            *("Game over", "Game over", "Game over", "sits out"),
        ]
        assert play("ana s3cret")[0] == "s3cret"
        assert not secrets_folder.exists()

        path = secret_path(AWKWARD_NAME)
        secret, output = play(shlex.quote(AWKWARD_NAME))
        assert re.fullmatch("[0-9a-f]{12}", secret)
        assert path.read_text() == f"{secret}\n"
        assert path.stat().st_mode & 0o777 == 0o600
        assert f"is kept in {path}\n" in output
        assert f"save that secret in {path}\n" in output
        assert secret not in output

        secret_path("ana").write_text("copied by hand\r\n")
        assert play("ana")[0] == "copied by hand"

        monkeypatch.setenv("SNAKEHALL_SECRETS_DIR", str(path / "it's no folder"))
        secret, output = play("ana")
        assert not secret
        assert f"Cannot keep a secret in {secret_path('ana')}" in output


def only(table):
    return [language for language in LANGUAGES if language.values[0] in table]


@contextmanager
def scripted_server():
    """Yield an address, and a function that waits for the next connection to it."""
    sockets = SimpleQueue()
    finished = Event()

    def handle(socket):
        sockets.put(socket)
        finished.wait()

    with websockets.sync.server.serve(handle, "127.0.0.1", 0, ping_interval=None) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"127.0.0.1:{server.socket.getsockname()[1]}", lambda: sockets.get(timeout=300)
        finally:
            finished.set()


def encode_for(socket, message):
    if "encoding=msgpack" in socket.request.path:
        return msgpack.encode(message)
    return json.dumps(message)


def say(socket, message):
    socket.send(encode_for(socket, message))


def hear(socket):
    data = socket.recv(timeout=60)
    return json.loads(data) if isinstance(data, str) else msgpack.decode(data)


def welcome(socket, rules="battle"):
    """Let a bot in as ana, whose snake has the id 7."""
    assert hear(socket)["type"] == "join"
    hello = {"type": "hello", "protocol": 1, "room": "den", "game": "snake"}
    say(socket, hello | {"rules": asdict(PRESETS[rules])})
    say(socket, {"type": "joined", "id": 7, "name": "ana"})


def state_of(heading, body, food, rival=(), is_rival_alive=True):
    """Return a state of an 11x11 board. The rival is called ana too, so only ids tell."""
    snake = {"name": "ana", "score": 0, "crowns": 0, "color": "#3DDC84", "bot": False}
    snakes = [snake | {"id": 7, "body": body, "dir": HEADING_NAMES[heading], "alive": True}]
    if rival:
        snakes.insert(0, snake | {"id": 1, "body": rival, "dir": 0, "alive": is_rival_alive})
    board = {"width": 11, "height": 11, "foods": [food] if food else [], "snakes": snakes}
    return {"type": "state", "tick": 5, "unheard_of": [1], **board}


GOING_UP = [(5, 5), (5, 6), (5, 7)]
AT_THE_TOP = [(0, 0), (0, 1), (0, 2)]
CURLED_AT_THE_TOP = [(5, 0), (6, 0), (6, 1), (5, 1), (5, 1)]
ACROSS_THE_WAY = [(7, 4), (6, 4), (5, 4), (4, 4), (3, 4)]
# The rules, and for each a list of positions with the directions that are right in them.
POSITIONS = {
    "battle": [
        ("a wall", state_of("up", AT_THE_TOP, None), {"right"}),
        ("coiled", state_of("up", [(5, 5)] * 3, (5, 9)), {"down"}),
        ("its neck", state_of("up", GOING_UP[:2], (5, 9)), {"up", "left", "right"}),
        ("a body", state_of("up", GOING_UP, (5, 0), ACROSS_THE_WAY), {"left", "right"}),
        ("a corpse", state_of("up", GOING_UP, (5, 0), ACROSS_THE_WAY, False), {"up"}),
        ("a tail", state_of("up", GOING_UP, (5, 0), ACROSS_THE_WAY[:3]), {"up"}),
        (
            "a fed tail",
            state_of("up", GOING_UP, (5, 0), [(7, 4), (6, 4), (5, 4), (5, 4)]),
            {"left", "right"},
        ),
        ("an equal", state_of("up", GOING_UP, (5, 4), [(5, 3), (5, 2), (5, 1)]), {"left", "right"}),
        ("a shorter one", state_of("up", GOING_UP, (5, 4), [(5, 3), (5, 2)]), {"up"}),
    ],
    "royale": [
        ("no hazards yet", state_of("up", GOING_UP, (5, 0)) | {"hazards": []}, {"up"}),
        ("hazards", state_of("up", GOING_UP, (5, 0)) | {"hazards": [(9, 0), (10, 0)]}, {"left"}),
    ],
    "constrictor": [
        ("its own tail", state_of("left", CURLED_AT_THE_TOP, None), {"left"}),
    ],
    "survival": [("a lone head", state_of("up", [(5, 5)], (5, 9)), {"up", "left", "right"})],
    "crowns": [
        ("wrapping", state_of("up", AT_THE_TOP, (9, 0)), {"left"}),
        ("a harmless body", state_of("up", GOING_UP, (5, 0), ACROSS_THE_WAY), {"up"}),
    ],
}


@pytest.mark.parametrize("language", only(FAILING))
def test_a_starter_reads_addresses_plays_safely_and_outlives_errors(language, serve, tmp_path):
    """These are one test so that each starter is built as few times as can be."""
    server = serve(CONFIG, "--trace")
    run("new", language, ".", "--server", server.address, cwd=tmp_path)
    project = Project(tmp_path)
    project.begin_move_with(language, HEEDING[language] + OPENING[language])
    check_options(project)
    with scripted_server() as (address, accept):
        check_addresses(project, address, accept)
        with project.running(project.given(f"{address} ana")):
            check_moves(accept)
            check_ticks(accept())
            check_words(project, accept())

    project.begin_move_with(language, FAILING[language])
    if language in PATIENCE:
        check_silence(project, *PATIENCE[language])
    with project.running(project.given("ana")):
        project.says("oops")
        began = time.monotonic()
        project.says("You hit the wall", 2)
    output = project.log.read_text()
    times_allowed = 1 + (time.monotonic() - began + 1) // 10
    assert output.count("oops") <= times_allowed
    assert re.search(rf"{Path(MAIN_FILES[language]).name}\D{{1,9}}\d+", output)
    assert "sent Join" in server.output
    assert "sent Turn" not in server.output


def check_silence(project, file, seconds):
    connection = project.folder / file
    connection.write_text(connection.read_text().replace(seconds.format(15), seconds.format(2)))
    with scripted_server() as (address, accept), project.running(project.given(address)):
        socket = accept()
        welcome(socket)
        assert hear(socket) == {"type": "ping"}
        assert hear(accept())["type"] == "join"


def check_options(project):
    status, output = project.finish("--help")
    assert status == 0
    assert "[ADDRESS] [NAME] [SECRET]" in output
    status, output = project.finish("ana --fast")
    assert status != 0
    assert "--fast" in output
    assert "Playing" not in output


def check_addresses(project, address, accept):
    paths = {
        f"{address}/contest": "/ws/contest",
        f"http://{address}/hall/watch/race/?a=b#c/d": "/hall/ws/race",
        f"http://{address}/hall/#top": "/hall/ws/main",
    }
    for given, path in paths.items():
        with project.running(project.given(shlex.quote(given))):
            assert accept().request.path.removesuffix("?encoding=msgpack") == path


def check_moves(accept):
    """Each state comes in fragments, and each connection ends with a Close frame."""
    for rules, positions in POSITIONS.items():
        socket = accept()
        welcome(socket, rules)
        for title, state, right in positions:
            text = encode_for(socket, state)
            socket.send([text[:20], text[20:40], text[40:]])
            turn = hear(socket)
            heading = HEADING_NAMES.get(turn["dir"], turn["dir"])
            assert Heading(heading).name.lower() in right, title
            assert turn["tick"] == state["tick"]
        socket.close()
        assert socket.protocol.close_rcvd


def check_ticks(socket):
    """A brain counts from its game's start, and its turn has the server's tick."""
    welcome(socket)
    start = {"id": "g", "names": ["ana"], "move_ms": 500, "first_tick": 557}
    say(socket, {"type": "game_start", **start})
    for tick, heading in (557, Heading.RIGHT), (558, Heading.UP):
        say(socket, state_of("up", GOING_UP, (5, 0)) | {"tick": tick})
        turn = hear(socket)
        assert HEADING_NAMES.get(turn["dir"], turn["dir"]) == heading
        assert turn["tick"] == tick
    socket.close()


def check_words(project, socket):
    welcome(socket)
    say(socket, {"type": "unheard_of", "name": "ana"})
    for cause in *CAUSE_WORDS, "meteor":
        say(socket, {"type": "death", "name": "ana", "cause": cause})
        assert hear(socket)["type"] == "respawn"
    project.says("meteor")
    lines = project.log.read_text().splitlines()
    assert "Playing as ana in den" in lines
    for cause in CAUSE_WORDS:
        assert any(line.startswith(tell_death(None, cause)) for line in lines), cause


@pytest.mark.parametrize("language", only(AIMLESS))
def test_a_starter_tells_of_no_direction_and_leaves_a_silent_server(language, tmp_path):
    with scripted_server() as (address, accept):
        run("new", language, ".", "--server", address, cwd=tmp_path)
        project = Project(tmp_path)
        project.begin_move_with(language, AIMLESS[language])
        (connection,) = tmp_path.glob("connection.*")
        impatient = connection.read_text().replace("PING_AFTER_S = 10", "PING_AFTER_S = 1")
        connection.write_text(impatient.replace("GIVE_UP_AFTER_S = 30", "GIVE_UP_AFTER_S = 2"))
        with project.running(project.plain):
            socket = accept()
            welcome(socket)
            say(socket, state_of("up", GOING_UP, None))
            assert hear(socket) == {"type": "ping"}
            assert hear(accept())["type"] == "join"
    assert 'but it must return "up", "right", "down" or "left"' in project.log.read_text()


@pytest.mark.needs("npm")
def test_the_quick_starts_move_works_in_the_javascript_starter(tmp_path):
    (example,) = [block.values[1] for block in blocks("js") if "quick-start" in block.id]
    with scripted_server() as (address, accept):
        run("new", "javascript", ".", "--server", address, cwd=tmp_path)
        bot = tmp_path / "bot.js"
        bot.write_text(re.sub(r"(?ms)^function move.*?^}\n", example, bot.read_text()))
        project = Project(tmp_path)
        with project.running(project.plain):
            socket = accept()
            welcome(socket)
            socket.send(json.dumps(state_of("up", GOING_UP, (5, 0))))
            assert hear(socket)["dir"] == "right"


@pytest.mark.needs("npm")
def test_npm_start_says_what_is_wrong_when_offline(tmp_path):
    run("new", "javascript", ".", cwd=tmp_path)
    offline = {
        "npm_config_registry": f"http://127.0.0.1:{closed_port()}",
        "npm_config_cache": str(tmp_path / "cache"),
    }
    result = subprocess.run(
        ["npm", "start"], cwd=tmp_path, env=os.environ | offline, capture_output=True, text=True
    )
    assert "needs the internet" in result.stdout and "could not be installed" in result.stderr


def test_python_lasts_through_a_breakpoint_with_no_library(serve, tmp_path):
    server = serve("[game]\ntick_ms = 5", server="keepalive_s = 0.2")
    run("new", "python", ".", "--server", server.address, cwd=tmp_path)
    bot = tmp_path / "bot.py"
    pause = "    print('awake', __import__('time').sleep(1.5), flush=True)\n"
    bot.write_text(bot.read_text().replace("    moves = safe", pause + "    moves = safe"))
    with running(sys.executable, "-S", bot, stdout=subprocess.PIPE, text=True) as process:
        assert [process.stdout.readline().split()[0] for _ in range(4)] == [
            "Anyone",
            "Playing",
            "awake",
            "awake",
        ]
