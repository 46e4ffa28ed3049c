"""A brain that searches. It uses only what any brain can, so it is there to be copied.

It tries each of its moves against each reply of the rivals nearby, assumes the worst reply,
and looks one tick deeper for as long as its budget of positions lasts.
"""

import math
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from .directions import Direction
from .game import Game

POSITIONS = 160
LOST, WON = -10_000.0, 10_000.0
MOST_RIVALS = 2
FLOOD_STEPS = 22
# What each advantage is worth, in cells of territory.
LENGTH, SAFE_LEAD, FOOD, NEARNESS, TRAPPED, EDGE = 70.0, 6, 0.6, 0.88, 12.0, 3.0


class OutOfPositionsError(Exception):
    pass


def expert(game: Game) -> Direction | None:
    moves = game.safe_moves()
    if len(moves) < 2 or not game.bodies_collide:
        return game.toward(game.food)
    search = Search(game)
    with suppress(OutOfPositionsError):
        for depth in range(1, 9):
            best = -math.inf
            for way in list(moves):
                if (value := search.worst_reply(game, way, depth, best, math.inf)) > best:
                    best = value
                    moves.insert(0, moves.pop(moves.index(way)))  # it is tried first next time
    return moves[0]


class Search:
    """Minimax with alpha-beta pruning. `floor` and `ceiling` are what each side can force."""

    def __init__(self, game: Game) -> None:
        self.left = POSITIONS
        self.board = Bitboard(game)
        self.had_rivals = bool(game.others)

    def best_move(self, game: Game, depth: int, floor: float, ceiling: float) -> float:
        if not game.alive:
            # Later is better, and so is taking the last rival along.
            return (LOST if game.others or not self.had_rivals else LOST / 20) - depth
        if self.had_rivals and not game.others:
            return WON + depth
        if not depth:
            return judge(game, self.board)
        for way in game.safe_moves() or [game.direction]:
            floor = max(floor, self.worst_reply(game, way, depth, floor, ceiling))
            if floor >= ceiling:
                break
        return floor

    def worst_reply(
        self, game: Game, way: Direction, depth: int, floor: float, ceiling: float
    ) -> float:
        for reply in replies(game, depth):
            if (left := self.left) == 0:
                raise OutOfPositionsError
            self.left = left - 1
            later = game.after({**reply, game.me.name: way})
            ceiling = min(ceiling, self.best_move(later, depth - 1, floor, ceiling))
            if ceiling <= floor:
                break
        return ceiling


def replies(game: Game, depth: int) -> list[dict[str, Direction]]:
    """Rivals nearby try everything. The rest are expected to go for food."""
    rivals = sorted(game.others, key=lambda snake: game.distance(snake.head))[:8]
    options = []
    for n, rival in enumerate(rivals):
        theirs = game.seen_by(rival.name)
        if n < MOST_RIVALS and game.distance(rival.head) <= (2 * depth + 2 if n == 0 else 2):
            options.append(theirs.safe_moves() or [rival.direction])
        else:
            options.append([theirs.toward(theirs.food) or rival.direction])
    names = [rival.name for rival in rivals]
    return [dict(zip(names, ways, strict=True)) for ways in product(*options)]


def judge(game: Game, board: "Bitboard") -> float:
    """How good a position is: length, food within reach, and room to move."""
    me = game.me
    longest = max((len(rival.body) for rival in game.others), default=0)
    mine, theirs = share_out(game, board, len(me.body) - longest)
    lead = (
        len(me.body)
        - longest
        + FOOD * (sum(NEARNESS**n for n in mine.foods) - sum(NEARNESS**n for n in theirs.foods))
    )
    value = LENGTH * (min(lead, SAFE_LEAD) + 0.2 * max(lead - SAFE_LEAD, 0))
    value += mine.cells - theirs.cells - EDGE * bool(board.bit(me.head) & board.walls)
    value -= TRAPPED * max(min(len(me.body), FLOOD_STEPS) - mine.cells, 0)
    value += TRAPPED * max(min(longest, FLOOD_STEPS) - theirs.cells, 0)
    if me.health is not None:
        value -= 10 * max(min(mine.foods, default=FLOOD_STEPS) + 10 - me.health, 0)
    return value


class Territory(NamedTuple):
    cells: int
    foods: list[int]  # the steps to each


def share_out(game: Game, board: "Bitboard", lead: int) -> tuple[Territory, Territory]:
    """Floods from every head at once. A cell that both sides reach together is the longer's."""
    tails = [0] * FLOOD_STEPS  # the cells that bodies have left after so many steps
    taken, width = 0, board.width
    for snake in game.me, *game.others:
        for n, (x, y) in enumerate(snake.body):
            if not taken & (bit := 1 << y * width + x) and len(snake.body) - n <= FLOOD_STEPS:
                tails[len(snake.body) - n - 1] |= bit
            taken |= bit
    free, foods = board.all & ~taken, sum(map(board.bit, game.foods))
    my_edge, their_edge = board.bit(game.head), sum(board.bit(snake.head) for snake in game.others)
    mine = theirs = 0
    my_foods, their_foods = [], []
    for steps, freed in enumerate(tails):
        free |= freed
        my_edge, their_edge = board.spread(my_edge) & free, board.spread(their_edge) & free
        if not (my_edge or their_edge):
            break
        free ^= my_edge | their_edge
        both = my_edge & their_edge
        my_edge, their_edge = my_edge ^ both * (lead <= 0), their_edge ^ both * (lead >= 0)
        mine, theirs = mine | my_edge, theirs | their_edge
        if my_edge & foods:
            my_foods.append(steps)
        if their_edge & foods:
            their_foods.append(steps)
    return Territory(mine.bit_count(), my_foods), Territory(theirs.bit_count(), their_foods)


class Bitboard:
    """A set of cells as one integer, with a bit for each, so that a flood is a few shifts."""

    def __init__(self, game: Game) -> None:
        self.width, self.wraps = game.width, game.wraps
        self.last_row = game.width * (game.height - 1)
        self.all = (1 << game.width * game.height) - 1
        self.left = self.all // ((1 << game.width) - 1)
        self.right = self.left << (game.width - 1)
        top = (1 << game.width) - 1
        self.walls = 0 if game.wraps else self.left | self.right | top | top << self.last_row

    def bit(self, cell: tuple[int, int]) -> int:
        return 1 << (cell[1] * self.width + cell[0])

    def spread(self, cells: int) -> int:
        """Every cell that is beside one of these."""
        width, left, right = self.width, cells & self.left, cells & self.right
        near = (cells ^ left) >> 1 | (cells ^ right) << 1 | cells >> width | cells << width
        if self.wraps:
            near |= left << (width - 1) | right >> (width - 1)
            near |= cells >> self.last_row | cells << self.last_row
        return near
