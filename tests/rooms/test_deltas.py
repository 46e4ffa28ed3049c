import msgspec
from hypothesis import given
from hypothesis import strategies as st

from snakehall.games.snake.board import HEADINGS
from snakehall.replays import deltas
from snakehall.rooms.commands import Disconnect, Join, Leave
from snakehall.rooms.snake.messages import Respawn, Turn
from tests.rooms.table import Table

actions = st.one_of(
    st.builds(Join, st.sampled_from(["a", "b", "c", " a"])),
    st.builds(Turn, st.sampled_from(HEADINGS)),
    st.sampled_from([Respawn(), Leave(), Disconnect()]),
)
steps = st.lists(st.tuples(st.integers(1, 3), actions, st.integers(1, 3)), min_size=10, max_size=60)


@given(
    st.sampled_from(["crowns", "race", "arena", "survival"]),
    st.integers(1, 7),
    st.integers(0, 99),
    steps,
)
def test_a_state_plus_its_deltas_is_the_later_state(preset, height, seed, steps):
    table = Table(
        preset,
        seed=seed,
        board_width=8,
        board_height=height,
        food_count=6,
        snake_start_length=1,
        snake_win_length=4,
        restart_pause_ms=400,
    )
    table.join(1, "a")
    table.join(2, "b")
    known = table.tick().state
    for number, action, ticks in steps:
        table.do(number, action)
        state = table.tick(ticks).state
        wire = msgspec.json.encode(deltas.diff(known, state))
        known = deltas.apply(known, msgspec.json.decode(wire, type=deltas.Delta))
        assert known == state


def test_a_delta_is_a_twentieth_of_a_state():
    table = Table(snake_start_length=10)
    for number in range(32):
        table.join(number + 1, f"p{number}")
    previous = table.tick().state
    for tick in range(200):
        for number in range(32):
            table.do(number + 1, Turn(HEADINGS[(number + tick // 7) % 4]))
        state = table.tick().state
        delta_bytes = len(msgspec.json.encode(deltas.diff(previous, state)))
        state_bytes = len(msgspec.json.encode(state))
        assert delta_bytes * 20 <= state_bytes
        previous = state
