"""The difference between two states. Applying one takes no knowledge of the rules.

Nearly every snake just moves one cell, and a delta says so in one letter: the first of its
direction, as a capital if the snake has also grown. A dot is a snake that has not moved. Any snake
that a letter cannot describe is sent whole.
"""

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from ..games.snake.board import HEADINGS, STEPS, Cell
from .state import SnakeState, State, Status

_SLIDE = "urdl"  # by heading
_GROW = "URDL"
_STAY = "."


class Change(Struct, frozen=True, omit_defaults=True):
    id: int
    score: int | UnsetType = UNSET
    crowns: int | UnsetType = UNSET
    health: int | UnsetType = UNSET


class Delta(Struct, frozen=True, omit_defaults=True, tag="delta"):
    """`moves` has one letter for each snake of the previous state, in its order."""

    tick: int
    moves: str
    changes: tuple[Change, ...] = ()
    gone: tuple[int, ...] = ()
    snakes: tuple[SnakeState, ...] = ()  # new ones, and any that a letter cannot describe
    foods_gone: tuple[Cell, ...] = ()
    foods_new: tuple[Cell, ...] = ()
    status: Status | None = None
    hazards: tuple[Cell, ...] | UnsetType = UNSET  # all of them, when they have changed


def diff(old: State, new: State) -> Delta:
    """Return the delta that turns the old state into the new one."""
    undescribed = {snake.id: snake for snake in new.snakes}
    moves = []
    changes = []
    gone = []
    for before in old.snakes:
        after = undescribed.get(before.id)
        if after is None:
            moves.append(_STAY)
            gone.append(before.id)
            continue
        move = _move_between(before, after, new)
        if move is None:
            moves.append(_STAY)
            continue
        moves.append(move)
        del undescribed[before.id]
        if (
            before.score != after.score
            or before.crowns != after.crowns
            or before.health != after.health
        ):
            changes.append(_change_between(before, after))

    foods_gone, foods_new = _diff_foods(old.foods, new.foods)
    return Delta(
        tick=new.tick,
        moves="".join(moves),
        changes=tuple(changes),
        gone=tuple(gone),
        snakes=tuple(undescribed.values()),
        foods_gone=foods_gone,
        foods_new=foods_new,
        status=new.status if new.status != old.status else None,
        hazards=(new.hazards or ()) if new.hazards != old.hazards else UNSET,
    )


def apply(state: State, delta: Delta) -> State:
    """Return the next state. Raise ValueError if the delta was not made from this one."""
    try:
        snakes = _snakes_after(state, delta)
    except (LookupError, ValueError, ZeroDivisionError):
        raise ValueError("the delta does not fit the state before it") from None
    return replace(
        state,
        tick=delta.tick,
        foods=_foods_after(state, delta),
        snakes=snakes,
        status=state.status if delta.status is None else delta.status,
        hazards=state.hazards if delta.hazards is UNSET else delta.hazards,
    )


def _move_between(old: SnakeState, new: SnakeState, board: State) -> str | None:
    """Return the letter for what a snake has done, or None if no letter describes it."""
    if (
        old.name != new.name
        or old.alive != new.alive
        or old.color != new.color
        or old.country != new.country
        or old.bot != new.bot
    ):
        return None
    if new.body[0] == _ahead(old.body[0], new.dir, board):
        behind = new.body[1:]
        if behind == old.body[:-1]:
            return _SLIDE[new.dir]
        if behind == old.body:
            return _GROW[new.dir]
    if new.body == old.body and new.dir == old.dir:
        return _STAY
    return None


def _change_between(old: SnakeState, new: SnakeState) -> Change:
    score = UNSET if old.score == new.score else new.score
    crowns = UNSET if old.crowns == new.crowns else new.crowns
    return Change(new.id, score, crowns, new.health)


def _diff_foods(
    old: tuple[Cell, ...], new: tuple[Cell, ...]
) -> tuple[tuple[Cell, ...], tuple[Cell, ...]]:
    """Return the foods that have gone, and the new ones. Both states list theirs oldest first."""
    kept = 0
    gone = []
    for food in old:
        if kept < len(new) and new[kept] == food:
            kept += 1
        else:
            gone.append(food)
    return tuple(gone), new[kept:]


def _snakes_after(state: State, delta: Delta) -> tuple[SnakeState, ...]:
    snakes = {}
    for snake, move in zip(state.snakes, delta.moves, strict=True):
        snakes[snake.id] = _moved(snake, move, state)
    for change in delta.changes:
        snakes[change.id] = _changed(snakes[change.id], change)
    for id in delta.gone:
        del snakes[id]
    for snake in delta.snakes:
        snakes[snake.id] = snake
    return tuple(snakes[id] for id in sorted(snakes))


def _foods_after(state: State, delta: Delta) -> tuple[Cell, ...]:
    foods = state.foods
    if delta.foods_gone:
        gone = set(delta.foods_gone)
        foods = tuple(food for food in foods if food not in gone)
    return foods + delta.foods_new


def _moved(snake: SnakeState, move: str, board: State) -> SnakeState:
    if move == _STAY:
        return snake
    heading = HEADINGS[_SLIDE.index(move.lower())]
    head = _ahead(snake.body[0], heading, board)
    behind = snake.body if move in _GROW else snake.body[:-1]
    return replace(snake, body=(head, *behind), dir=heading)


def _changed(snake: SnakeState, change: Change) -> SnakeState:
    return replace(
        snake,
        score=snake.score if change.score is UNSET else change.score,
        crowns=snake.crowns if change.crowns is UNSET else change.crowns,
        health=snake.health if change.health is UNSET else change.health,
    )


def _ahead(cell: Cell, heading: int, board: State) -> Cell:
    """Return the next cell that way. It always wraps, since no state has a snake past a wall."""
    dx, dy = STEPS[heading]
    return (cell[0] + dx) % board.width, (cell[1] + dy) % board.height
