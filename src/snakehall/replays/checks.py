"""Refusing the lines of a replay that decode, but that no game could have written.

Readers take a state on trust: they look at each snake's head, and index the board by its cells.
Each check here raises ValueError, in words that follow a line's number.

Some things look wrong and are not, so they pass. Snakes may overlap, and the dead lie under the
living. A snake that outlasted a change of rules may be longer than the goal, or lie across an edge
that no longer wraps.
"""

from collections.abc import Iterable

import msgspec
from msgspec import Struct

from ..games.snake.board import Cell
from ..games.snake.rules import MAX_SIDE, SnakeRules
from ..wording.quoting import quote
from .deltas import Delta
from .state import SnakeState, State


def check_numbers(message: Struct) -> None:
    """Refuse a number of over 64 bits, which JSON can hold and a reader's arithmetic cannot."""
    try:
        msgspec.msgpack.encode(message)  # the quickest way to visit every number
    except OverflowError:
        raise ValueError("it has a number that is too large") from None


def check_rules(rules: SnakeRules) -> None:
    width = rules.board_width
    height = rules.board_height
    if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
        raise ValueError(f"the board is {width}x{height}, but a side is from 1 to {MAX_SIDE}")
    _check_tick_ms(rules.tick_ms)


def check_state(state: State, rules: SnakeRules) -> None:
    """Check a whole state against the rules of the header before it."""
    if state.width != rules.board_width or state.height != rules.board_height:
        raise ValueError(
            f"the board is {state.width}x{state.height}, but the header says "
            f"{rules.board_width}x{rules.board_height}"
        )
    _check_snakes(state.snakes, state)
    _check_on_board("a food", state.foods, state)
    _check_foods_are_apart(state)
    _check_on_board("a hazard", state.hazards or (), state)
    _check_tick_ms(state.status.tick_ms)


def check_delta(delta: Delta, after: State) -> None:
    """Check what a delta has added. Its letters move a snake only to cells on the board."""
    _check_snakes(delta.snakes, after)
    if delta.foods_new:
        _check_on_board("a food", delta.foods_new, after)
        _check_foods_are_apart(after)
    _check_on_board("a hazard", delta.hazards or (), after)
    _check_tick_ms(after.status.tick_ms)


def _check_snakes(snakes: Iterable[SnakeState], state: State) -> None:
    ids = set()
    for snake in snakes:
        if snake.id in ids:
            raise ValueError(f"two snakes have the id {snake.id}")
        ids.add(snake.id)
        subject = f"the snake {quote(snake.name)}"
        if not snake.body:
            raise ValueError(f"{subject} has no body")
        _check_on_board(subject, snake.body, state)


def _check_on_board(subject: str, cells: Iterable[Cell], state: State) -> None:
    for x, y in cells:
        if not (0 <= x < state.width and 0 <= y < state.height):
            raise ValueError(
                f"{subject} is at ({x}, {y}), off the board of {state.width}x{state.height}"
            )


def _check_foods_are_apart(state: State) -> None:
    if len(set(state.foods)) < len(state.foods):
        raise ValueError("two foods are on one cell")


def _check_tick_ms(tick_ms: int) -> None:
    if tick_ms < 1:
        raise ValueError(f"a tick takes {tick_ms} ms")
