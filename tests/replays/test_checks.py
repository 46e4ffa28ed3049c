import gzip
import io
import json
from pathlib import Path

import pytest

from snakehall import read_replay
from snakehall.mistakes import MistakeError
from snakehall.replays import deltas
from snakehall.replays.files import play_back
from snakehall.replays.state import State, Status
from snakehall.rooms.snake.orders import StartRound
from snakehall.storage.store import pack_replays
from snakehall.terminal.replay import ReplaySource
from tests.rooms.table import Table

RELEASED = sorted((Path(__file__).parents[1] / "released").rglob("*.jsonl.gz"))
HUGE = 10**400


def header(version=1, **rules):
    rules = {"board_width": 8, "board_height": 6} | rules
    return {"type": "replay", "version": version, "id": "r", "room": "main", "rules": rules}


def snake(**fields):
    return {"id": 0, "name": "ana", "body": [[2, 1], [1, 1]], "dir": 1} | fields


def state(**fields):
    board = {"width": 8, "height": 6, "foods": [[7, 5]], "snakes": [snake()]}
    return {"type": "state", "tick": 1, "status": {"tick_ms": 200}} | board | fields


def delta(**fields):
    return {"type": "delta", "tick": 2, "moves": "r"} | fields


def pack(*lines):
    return gzip.compress("".join(json.dumps(line) + "\n" for line in lines).encode())


def states_in(data):
    return [message for message in play_back(io.BytesIO(data)) if isinstance(message, State)]


def assert_last_line_is_refused(lines, words):
    with pytest.raises(MistakeError) as refusal:
        states_in(pack(*lines))
    assert f"line {len(lines)} " in str(refusal.value)
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({"board_width": 0}, "the board is 0x6"),
        ({"board_height": -1}, "the board is 8x-1"),
        ({"board_width": 4097}, "a side is from 1 to 4096"),
        ({"board_height": 10**12}, "a side is from 1 to 4096"),
        ({"tick_ms": 0}, "a tick takes 0 ms"),
        ({"max_health": HUGE}, "too large"),
    ],
)
@pytest.mark.parametrize("before", [[], [header(), state()]])
def test_impossible_rules_are_refused(before, rules, words):
    assert_last_line_is_refused([*before, header(**rules)], words)


@pytest.mark.parametrize("make", [state, delta])
@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"snakes": [snake(body=[])]}, 'the snake "ana" has no body'),
        ({"snakes": [snake(body=[], alive=False)]}, "has no body"),
        ({"snakes": [snake(body=[[8, 0]])]}, "(8, 0), off the board of 8x6"),
        ({"snakes": [snake(body=[[0, 0], [0, -1]])]}, "(0, -1), off the board"),
        ({"snakes": [snake(), snake(name="bo")]}, "two snakes have the id 0"),
        ({"snakes": [snake(score=HUGE)]}, "too large"),
        ({"status": {"tick_ms": 0}}, "a tick takes 0 ms"),
        ({"tick": -HUGE}, "too large"),
    ],
)
def test_what_neither_a_state_nor_a_delta_may_hold(make, fields, words):
    assert_last_line_is_refused([header(), state(), make(**fields)], words)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (state(width=0), "the board is 0x6, but the header says 8x6"),
        (state(height=10**9), "but the header says 8x6"),
        (state(foods=[[0, 6]]), "a food is at (0, 6)"),
        (state(foods=[[1, 1], [1, 1]]), "two foods"),
        (delta(foods_new=[[-1, 0]]), "a food is at (-1, 0)"),
        (delta(foods_new=[[7, 5]]), "two foods"),
        (delta(moves="x"), "does not fit"),
        (delta(moves="rr"), "does not fit"),
        ({"type": "death", "name": "ana", "cause": "wall", "wait_ms": HUGE}, "too large"),
        ({"type": "restart", "winners": [], "pause_ms": HUGE}, "too large"),
    ],
)
def test_other_impossible_lines_are_refused(line, words):
    assert_last_line_is_refused([header(), state(), line], words)


def test_a_delta_cannot_carry_a_state_past_a_new_header():
    lines = [header(), state(), header(board_width=2), delta()]
    assert_last_line_is_refused(lines, "a delta before any state")


def test_a_later_header_of_another_version_is_refused():
    with pytest.raises(MistakeError, match="format 2"):
        states_in(pack(header(), state(), header(version=2)))


def test_both_readers_name_the_line_of_a_snake_with_no_body(tmp_path):
    path = tmp_path / "r.jsonl.gz"
    path.write_bytes(pack(header(), state(snakes=[snake(body=[])]), delta()))
    with pytest.raises(ValueError, match=r"line 2 .*has no body"):
        list(read_replay(path, "ana"))
    with pytest.raises(MistakeError, match=r"line 2 .*has no body"):
        ReplaySource(path)


def test_foods_are_taken_away_without_comparing_every_pair():
    comparisons = []

    class CountedCell(tuple):
        __hash__ = tuple.__hash__

        def __eq__(self, other):
            comparisons.append(other)
            return super().__eq__(other)

    foods = tuple(CountedCell((x, 0)) for x in range(100))
    before = State(1, 100, 1, foods, (), Status(200))
    assert deltas.apply(before, deltas.Delta(2, "", foods_gone=foods)).foods == ()
    assert len(comparisons) <= len(foods)


def test_a_round_opens_that_went_on_with_a_smaller_board_and_left_its_dead():
    first = Table("arena")
    first.join(1, "ana")
    first.obey(StartRound(600, 0, "r"))
    first.tick(3)
    second = Table("arena", first.saved(), board_width=9, board_height=7)
    second.join(1, "ana")
    second.tick(12)

    pieces = [pack_replays([lines])[0].data for lines in first.replays + second.replays]
    states = states_in(b"".join(pieces))
    assert {(each.width, each.height) for each in states} == {(80, 30), (9, 7)}
    assert any(not snake.alive for each in states for snake in each.snakes)


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.name)
def test_every_released_replay_opens(path):
    assert states_in(path.read_bytes())


def test_a_hazard_off_the_board_is_refused():
    assert_last_line_is_refused([header(), state(hazards=[[8, 0]])], "a hazard is at (8, 0)")
    lines = [header(), state(hazards=[]), delta(hazards=[[0, -1]])]
    assert_last_line_is_refused(lines, "a hazard is at (0, -1)")
