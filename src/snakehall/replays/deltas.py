"""The difference between two states. Applying one takes no knowledge of the rules."""

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from ..games.snake.board import HEADINGS, STEPS, Cell
from .state import SnakeState, State, Status

_SLIDE, _GROW, _STAY = "urdl", "URDL", "."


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


def diff(old: State, new: State) -> Delta:
    unmatched = {snake.id: snake for snake in new.snakes}
    moves, changes, gone = [], [], []
    for before in old.snakes:
        after = unmatched.get(before.id)
        move = after and _move_between(before, after, new)
        moves.append(move or _STAY)
        if after is None:
            gone.append(before.id)
        elif move:
            del unmatched[before.id]
            if (
                before.score != after.score
                or before.crowns != after.crowns
                or before.health != after.health
            ):
                score = UNSET if before.score == after.score else after.score
                crowns = UNSET if before.crowns == after.crowns else after.crowns
                changes.append(Change(after.id, score, crowns, after.health))

    kept, foods_gone = 0, []
    for food in old.foods:
        if kept < len(new.foods) and new.foods[kept] == food:
            kept += 1
        else:
            foods_gone.append(food)

    return Delta(
        tick=new.tick,
        moves="".join(moves),
        changes=tuple(changes),
        gone=tuple(gone),
        snakes=tuple(unmatched.values()),
        foods_gone=tuple(foods_gone),
        foods_new=new.foods[kept:],
        status=new.status if new.status != old.status else None,
    )


def apply(state: State, delta: Delta) -> State:
    """Raises ValueError if the delta was not made from this state."""
    try:
        return _apply(state, delta)
    except (LookupError, ValueError, ZeroDivisionError):
        raise ValueError("the delta does not fit the state before it") from None


def _apply(state: State, delta: Delta) -> State:
    snakes = {
        snake.id: _moved(snake, move, state)
        for snake, move in zip(state.snakes, delta.moves, strict=True)
    }
    for change in delta.changes:
        snake = snakes[change.id]
        snakes[change.id] = replace(
            snake,
            score=snake.score if change.score is UNSET else change.score,
            crowns=snake.crowns if change.crowns is UNSET else change.crowns,
            health=snake.health if change.health is UNSET else change.health,
        )
    for id in delta.gone:
        del snakes[id]
    snakes.update((snake.id, snake) for snake in delta.snakes)
    foods = state.foods
    if delta.foods_gone:
        gone = set(delta.foods_gone)
        foods = tuple(food for food in foods if food not in gone)
    return replace(
        state,
        tick=delta.tick,
        foods=foods + delta.foods_new,
        snakes=tuple(snakes[id] for id in sorted(snakes)),
        status=delta.status or state.status,
    )


def _move_between(old: SnakeState, new: SnakeState, board: State) -> str | None:
    if (old.name, old.alive, old.color, old.country, old.bot) != (
        new.name, new.alive, new.color, new.country, new.bot,
    ):  # fmt: skip
        return None
    if new.body[0] == _ahead(old.body[0], new.dir, board):
        behind = new.body[1:]
        if behind == old.body[:-1]:
            return _SLIDE[new.dir]
        if behind == old.body:
            return _GROW[new.dir]
    return _STAY if (new.body, new.dir) == (old.body, old.dir) else None


def _moved(snake: SnakeState, move: str, board: State) -> SnakeState:
    if move == _STAY:
        return snake
    direction = HEADINGS[_SLIDE.index(move.lower())]
    behind = snake.body if move in _GROW else snake.body[:-1]
    return replace(snake, body=(_ahead(snake.body[0], direction, board), *behind), dir=direction)


def _ahead(cell: Cell, direction: int, board: State) -> Cell:
    dx, dy = STEPS[direction]
    return (cell[0] + dx) % board.width, (cell[1] + dy) % board.height
