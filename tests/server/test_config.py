import pytest

from snakehall.mistakes import MistakeError
from snakehall.server.config import Listener, load_config, parse_toml

OXIDARS_KEYS = """
[game]
board_width = 64
board_height = 32
max_players = 32
tick_ms = 150
snake_start_length = 4
snake_win_length = 16
disconnect_timeout_s = 60
leaderboard_interval_ticks = 25
palette = ["#FF5733", "#33FF57"]
[server]
host = "0.0.0.0"
port = 9001
health_port = 9002
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(text, **flags):
        (tmp_path / "config.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_config(None, flags)

    return load


def test_the_defaults(load):
    config = load("")
    assert list(config.rooms) == ["main", "race", "arena", "survival", "tictactoe", "contest"]
    assert [(at.protocol, at.port, at.room) for at in config.listeners] == [
        ("temper", 8080, "arena"),
        ("slash", 7070, "race"),
        ("packet", 8888, "survival"),
        ("tictactoe", 7531, "tictactoe"),
    ]


def test_oxidars_keys_however_the_file_was_saved(load):
    clean = load(OXIDARS_KEYS)
    assert clean.rooms["main"].rules.palette == ("#FF5733", "#33FF57")
    assert load("\ufeff" + OXIDARS_KEYS.replace("\n", "\r\n")) == clean


def test_rooms_listeners_and_flags(load):
    config = load(
        '[server]\nport = 1\n[rooms.finals]\nrules = "race"\nboard_width = '
        '40\n[[listeners]]\nprotocol = "slash"\nroom = "finals"',
        port=2,
    )
    rules = config.rooms["finals"].rules
    assert (rules.board_width, rules.board_height, config.server.port) == (40, 79, 2)
    assert config.listeners == (Listener("slash", 7070, "finals"),)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[game]\nboard_widht = 3", '[game] has no key "board_widht". Did you mean "board_width"?'),
        ("[game]\nsead = 3", 'Did you mean "seed"?'),
        ('[game]\ntick_ms = "fast"', 'tick_ms must be a whole number from 5 to 60000, not "fast"'),
        ("[game]\ntick_ms = 0x" + "f" * 5000, "60000, not a very long number"),
        ("[game]\ntick_ms = 0", "tick_ms must be"),
        ("[game]\ndisconnect_timeout_s = nan", "disconnect_timeout_s must be"),
        ('[game]\nedges = "bounce"', '"kill" or "wrap"'),
        ('[game]\npalette = ["#FFFFFF", "red"]', 'like "#FF5733", not "red"'),
        ('[game]\nbots = ["careful", "clever"]', '"random", not "clever"'),
        ('[server]\ntrusted_proxies = ["::1", 7]', "each item text, not 7"),
        ("[game]\npalette = []", "at least one colour"),
        ("[game]\nboard_width = 1025", "max_board_side"),
        ("[game]\nboard_width = 3", "snake_start_length (4) does not fit"),
        ("[game]\nsnake_win_length = 4", "must be more than snake_start_length"),
        ('[game]\nrules = "rase"', 'Did you mean "race"?'),
        ('[game]\nrules = "tictactoe"', "must play snake"),
        ("[game]\n\ntick_ms = = 3", "line 3"),
        ('[game]\nrules = "', "line 2"),
        ("[game]\nmove_ms = 400ms\n\n#", 'line 2, "move_ms = 400ms", is not valid TOML. Something'),
        ("[game]\r\nrules = battle\r\n", 'line 2, "rules = battle", is not valid TOML. That is no'),
        (b"[game]\n# caf\xe9", "line 2 is not UTF-8"),
        ("[game]".encode("utf-16"), "Save the file as UTF-8"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("#" * (1 << 21), "over 1 MiB"),
        ("max_players = 48", '"max_players", which belongs under [game] or [rooms.NAME]'),
        ("[server]\nmax_held_seats = 10", "belongs under [game]"),
        ("[server]\nlisteners = []", "belongs at the top of the file"),
        ("[rooms.race]\nport = 1", '[rooms.race] has "port", which belongs under [server]'),
        ("[gmae]", 'Did you mean "game"?'),
        ("game = 3", "[game] must be a table"),
        ("[server]\nport = 70000", "port must be a whole number from 0 to 65535"),
        ('[server]\ntrusted_proxies = ["proxy"]', "trusted_proxies"),
        ("[server]\nmax_rooms = 5", "tictactoe, contest. Raise max_rooms to 6 or more."),
        ("[rooms.Finals]", "cannot name a room"),
        ("[rooms.tictactoe]\ntick_ms = 5", 'no key "tick_ms"'),
        ("[game]\n[rooms.main]", "Keep one"),
        ("[listeners]", "double brackets"),
        ('[[listeners]]\nprotocol = "slsh"', 'Did you mean "slash"?'),
        ('[[listeners]]\nprotocol = "slash"\nroom = "nowhere"', '"nowhere"'),
        ('[[listeners]]\nprotocol = "packet"\nroom = "main"', "38x38"),
        ('[rooms.royale]\n[[listeners]]\nprotocol = "slash"\nroom = "royale"', "show hazards"),
        ('[[listeners]]\nprotocol = "temper"\nroom = "tictactoe"', "plays snake"),
        ('[[listeners]]\nprotocol = "slash"\n' * 2, "port 7070, as an earlier one"),
    ],
    ids=lambda value: str(value[:30]),
)
def test_mistakes(load, text, words):
    with pytest.raises(MistakeError) as caught:
        load(text)
    assert str(caught.value).startswith("config.toml: ") and words in str(caught.value)


KEY_PLACES = ["{} = 1", "[{}]", "[[{}]]", "x = {{ y = 1, {} = 1 }}", "x = [{{ {} = 1 }}]"]


@pytest.mark.parametrize("place", KEY_PLACES)
@pytest.mark.parametrize("part", ["a", " a\t", '"a"', "'='", '"\\"#"', "'\\'", '""'])
def test_a_key_has_eight_parts_at_most(place, part):
    def line(parts):
        return ("# one\n" + place.format(".".join([part] * parts))).encode()

    assert parse_toml(line(8))
    for parts in 9, 20_000:
        with pytest.raises(MistakeError, match="line 2 has a key of more than 8 parts"):
            parse_toml(line(parts))


@pytest.mark.parametrize(
    "value",
    [
        '"DOTS"',
        '"\\"DOTS\\\\"',
        "'DOTS\\'",
        '"""\nDOTS""\\"\nDOTS""""',
        "'''\nDOTS''\nDOTS'''''",
        '1 # "DOTS',
        "[" + "0.5, " * 20 + "]",
    ],
)
def test_dots_in_values_and_comments_neither_count_nor_hide_a_long_key(value):
    dots = "a." * 20
    text = f"x = {value}\n".replace("DOTS", dots)
    assert list(parse_toml(text.encode())) == ["x"]
    with pytest.raises(MistakeError, match="more than 8 parts"):
        parse_toml(f"{text}{dots}a = 1".encode())


def test_a_file_has_fifty_thousand_dots_at_most():
    text = "".join(f"key{number}.a.a.a.a.a = 1\n" for number in range(10_000))
    assert len(parse_toml(text.encode())) == 10_000
    with pytest.raises(MistakeError, match="over 50,000 dots"):
        parse_toml(f"{text}one.more = 1".encode())


def test_a_file_that_is_full_of_listeners_is_checked_to_its_end(load):
    ports = [*range(1, 30_001), 1]
    tables = ",".join(f'{{protocol="slash",port={port}}}' for port in ports)
    with pytest.raises(MistakeError, match="number 30001 has port 1, as an earlier one does"):
        load(f"listeners = [{tables}]")
