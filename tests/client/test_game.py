from dataclasses import replace

import pytest

from snakehall import Direction, Game
from snakehall.client.address import read_address
from snakehall.games.snake.board import Heading
from snakehall.games.snake.position import Position
from snakehall.games.snake.rules import PRESETS
from snakehall.games.snake.snake import FrozenSnake
from snakehall.mistakes import MistakeError


def game(preset, foods, *bodies):
    snakes = {f"s{n}": FrozenSnake(body, Heading.RIGHT) for n, body in enumerate(bodies)}
    rules = replace(PRESETS[preset], board_width=10, board_height=10)
    return Game(Position(rules, snakes, foods, 1, 200), "s0")


def test_helpers_know_whether_edges_wrap():
    layout = ((0, 0), (5, 0)), ((9, 0), (8, 0)), ((9, 1), (8, 1))
    wrapping, walled = game("crowns", *layout), game("arena", *layout)
    assert (wrapping.food, wrapping.next_cell("right"), wrapping.distance((0, 9))) == (
        (0, 0),
        (0, 0),
        2,
    )
    assert wrapping.safe_moves() == [Direction.RIGHT, Direction.DOWN, Direction.UP]
    assert (walled.food.x, walled.safe_moves(), walled.toward(walled.food)) == (5, [], None)
    assert [other.head for other in walled.others] == [(9, 1)]


def test_a_direction_is_its_name():
    seen = game("arena", (), ((1, 1), (0, 1)))
    assert seen.direction == f"{seen.direction}" == "right" and "up" in seen.safe_moves()
    assert {"left": 1}[seen.direction.opposite] and all(Direction)


def test_a_tail_is_safe_unless_its_snake_may_eat():
    bodies = ((1, 1), (0, 1)), ((3, 1), (2, 1))
    assert game("arena", (), *bodies).is_safe((2, 1))
    assert not game("arena", ((4, 1),), *bodies).is_safe((2, 1))


@pytest.mark.parametrize("name", ["head", "food", "width", "anything"])
def test_it_is_read_only(name):
    with pytest.raises(AttributeError):
        setattr(game("arena", (), ((1, 1),)), name, None)


@pytest.mark.parametrize(
    ("text", "protocol", "meaning"),
    [
        ("box", "native", "ws://box:9001 main"),
        ("box:81", "native", "ws://box:81 main"),
        ("::1", "slash", "ws://[::1]:7070 race"),
        ("http://10.0.0.2:9001/play/arena", "native", "ws://10.0.0.2:9001 arena"),
        ("10.0.0.2:9001/play/arena", "native", "ws://10.0.0.2:9001 arena"),
        ("box:81/contest", "native", "ws://box:81 contest"),
        ("box/contest/#top", "native", "ws://box:9001 contest"),
        ("box:81/code", "native", "ws://box:81 main"),
        ("box:81/hall/play/race", "native", "ws://box:81/hall race"),
        ("http://box:81/hall", "native", "ws://box:81/hall main"),
        ("https://snake.example/", "native", "wss://snake.example:443 main"),
    ],
)
def test_addresses(text, protocol, meaning):
    address = read_address(text, protocol=protocol)
    assert f"{address.url('ws')} {address.room}" == meaning


@pytest.mark.parametrize(
    "text", ["", "box:port", "box:99999", "ftp://box", 'a"b', "[", "box/ws/A B"]
)
def test_what_is_not_an_address(text):
    with pytest.raises(MistakeError):
        read_address(text)
