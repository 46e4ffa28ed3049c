"""The examples in the docs are real."""

import json
import logging
import re
import shlex
import subprocess
import sys
import tomllib
from functools import partial
from pathlib import Path

import msgspec
import pytest
import typer.main

from snakehall.cli import app
from snakehall.protocols import PROTOCOLS, native
from snakehall.rooms.kinds import decode_member
from snakehall.rooms.notices import Refusal
from snakehall.rooms.reading import ROOM_KEYS
from snakehall.server.config import ServerSettings, read_config
from snakehall.validation import keys_of
from tests.battlesnake.their_requests import lines_of
from tests.in_process import until
from tests.processes import running, running_forked

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def blocks(language):
    return [
        pytest.param(words.split(), body, id=f"{page.stem}-{n}")
        for page in PAGES
        for n, (words, body) in enumerate(
            re.findall(rf"(?ms)^```{language}\b(.*?)\n(.*?)^```", page.read_text())
        )
    ]


def heard(protocol, sender, data):
    wire = PROTOCOLS[protocol]
    side = (
        wire.server(read_config({}).rooms[wire.room], 65536)
        if sender == "client"
        else wire.client()
    )
    return [message for message in side.receive(data) if message]


@pytest.mark.parametrize(("words", "body"), blocks("toml"))
def test_configs_load(words, body):
    assert read_config(tomllib.loads(body)).rooms


@pytest.mark.parametrize(("words", "body"), blocks("hex"))
def test_bytes_decode(words, body):
    data = bytes.fromhex(re.sub(r"#.*", "", body))
    messages = heard(*words, data.decode() if words[0] == "temper" else data)
    assert messages and not any(isinstance(message, Refusal) for message in messages)


def native_examples():
    """Yield the sender and the text of each example of a `native` message."""
    for block in blocks("jsonl"):
        (_, sender), body = block.values
        for line in body.splitlines():
            yield sender, line
    for block in blocks("json native"):
        (sender,), body = block.values
        yield sender, body


def test_native_messages_decode_with_no_key_left_over():
    for sender, text in native_examples():
        kind = native.ClientMessage if sender == "client" else native.ServerMessage
        message = msgspec.json.decode(text, type=kind, dec_hook=decode_member)
        assert json.loads(text).keys() == msgspec.to_builtins(message).keys(), text


def test_every_config_key_is_documented():
    page = (ROOT / "docs/configuration.md").read_text()
    keys = ROOM_KEYS.union(keys_of(ServerSettings))
    assert [key for key in keys if f"`{key}`" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_manuals_unit_test_fails_the_first_brain_and_passes_the_second(tmp_path):
    sources = {
        words[0]: body for words, body in (block.values for block in blocks("python")) if words
    }
    (tmp_path / "test_brain.py").write_text(sources["test"])
    script = "import test_brain as t; [f() for n, f in vars(t).items() if n.startswith('test_')]"
    for brain, status in ("brain", 1), ("ahead", 0):
        (tmp_path / "brain.py").write_text(sources[brain])
        assert subprocess.run([sys.executable, "-Bc", script], cwd=tmp_path).returncode == status


def test_the_manual_tunes_a_weight_in_fifteen_lines(capsys):
    (block,) = blocks("python tune")
    assert len(block.values[1].splitlines()) <= 15
    exec(block.values[1], {})
    wins = dict(map(int, line.split()) for line in capsys.readouterr().out.splitlines())
    assert wins[3] > wins[-3]


def test_the_manual_shows_the_last_choice_in_a_game_of_battlesnakes(tmp_path):
    (block,) = blocks("python study")
    (tmp_path / "game.jsonl").write_bytes(b"".join(lines_of("royale")))
    (tmp_path / "brain.py").write_text("def move(game): return f'at tick {game.tick}'")
    shown = subprocess.check_output([sys.executable, "-Bc", block.values[1]], cwd=tmp_path)
    assert b"ana (you)" in shown
    assert b"at tick 54" in shown


@pytest.mark.parametrize(
    ("words", "body"), [b for b in blocks("sh") if re.search("(?m)^snakehall", b.values[1])]
)
def test_commands_have_real_options(words, body):
    commands = typer.main.get_command(app).commands
    for line in re.findall(r"(?m)^snakehall (.*?)(?: &| +#.*)?$", body):
        name, *arguments = shlex.split(line)
        assert commands[name].make_context(name, arguments).params


@pytest.mark.parametrize(
    ("words", "body"),
    [b for b in blocks("python") if b.values[0] not in (["test"], ["study"], ["tune"])],
)
async def test_every_bot_eats(serve, tmp_path, words, body):
    most_lines = {("brain",): 5, ("whole",): 29}.get(tuple(words), 20)
    assert len(body.splitlines()) <= most_lines
    (tmp_path / "ana.py").write_text(body)
    server = serve("[game]\ntick_ms = 20\nboard_width = 12\nboard_height = 8")
    watcher = await server.connect()
    is_a_brain = words in (["brain"], ["ahead"])
    run = partial(running_forked, "bot") if is_a_brain else partial(running, sys.executable)
    with run(tmp_path / "ana.py", f"ws://{server.address}/ws/main"):
        state = await watcher.expect(
            "state", where=lambda s: s["snakes"] and s["snakes"][0]["score"] > 3
        )
    assert state["snakes"][0]["name"][:3] in ("ana", "bot")


async def test_the_whole_bot_waits_for_food_and_respawns_in_race(host, tmp_path, caplog):
    caplog.set_level(logging.DEBUG, "snakehall.gateway.connection")
    (block,) = blocks("python whole")
    (tmp_path / "bot.py").write_text(block.values[1])
    server = await host("[rooms.race]\nboard_width = 20\nboard_height = 20\nseed = 1")
    url = f"ws://127.0.0.1:{server.port}/ws/race"

    async def play_a_tick():
        """Return the next state once the bot has answered it."""
        caplog.clear()
        server.tick(room="race")
        await until(lambda: "sent Turn" in caplog.text)
        return server.room("race").state()

    with running(sys.executable, "-u", tmp_path / "bot.py", url, stdout=subprocess.PIPE) as bot:
        await until(lambda: " joined" in caplog.text)
        state = await play_a_tick()
        assert not state.foods
        for _ in range(60):
            state = await play_a_tick()
        assert state.snakes[0].score > 0

        server.tick(20, room="race")  # The bot gets no chance to turn from the wall.
        await until(lambda: "sent Respawn" in caplog.text)
        assert server.room("race").state().snakes[0].alive
        assert bot.stdout.readline().startswith(b"Playing as bot-")
        assert bot.stdout.readline().startswith(b"Died: wall")
