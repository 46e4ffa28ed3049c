"""A brain that searches. It uses only what any brain can, so it is there to be copied.

It tries each of its moves against each reply of the rivals nearby, assumes the worst reply,
and looks one tick deeper for as long as its budget of positions lasts.
"""

import math
from contextlib import suppress
from itertools import product

from .directions import Direction
from .game import Game

POSITIONS = 160
LOST, WON = -10_000.0, 10_000.0
MOST_RIVALS = 2
FLOOD_STEPS = 22
# What each advantage is worth, in cells of territory.
LENGTH, LEAD, FOOD, TRAPPED = 9.0, 4, 14.0, 12.0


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
    """How good a position is: room to move, length, and food within reach."""
    me, rivals = game.me, game.others
    longest = max((len(rival.body) for rival in rivals), default=0)
    mine, theirs, food_steps = share_out(game, board, wins_ties=len(me.body) > longest)
    lead = len(me.body) - longest
    value = mine - theirs + LENGTH * (min(lead, LEAD) + 0.3 * max(lead - LEAD, 0))
    value += LENGTH * FOOD / (FOOD + 2 * food_steps + 2) if food_steps < FLOOD_STEPS else 0
    value -= TRAPPED * max(min(len(me.body), 30) - mine, 0)
    value += TRAPPED * max(min(longest, 30) - theirs, 0)
    if me.health is not None:
        value -= 10 * max(food_steps + 8 - me.health, 0)
    return value


def share_out(game: Game, board: "Bitboard", wins_ties: bool) -> tuple[int, int, int]:
    """Floods from every head at once. Returns my cells, theirs, and my steps to food of my own."""
    tails = [0] * FLOOD_STEPS  # the cells that bodies have left after so many steps
    free = board.all
    for snake in game.me, *game.others:
        for steps, cell in enumerate(reversed(snake.body)):
            free &= ~(bit := board.bit(cell))
            if steps < FLOOD_STEPS and (not steps or cell != snake.body[-steps]):
                tails[steps] |= bit
    mine, theirs = board.bit(game.head), sum(board.bit(snake.head) for snake in game.others)
    foods, food_steps = sum(map(board.bit, game.foods)), FLOOD_STEPS
    for steps, freed in enumerate(tails):
        free |= freed
        my_edge, their_edge = board.spread(mine) & free, board.spread(theirs) & free
        if not (my_edge or their_edge):
            break
        free &= ~(my_edge | their_edge)
        mine |= my_edge if wins_ties else my_edge & ~their_edge
        theirs |= their_edge & ~mine
        if mine & foods:
            food_steps = min(food_steps, steps)
    return mine.bit_count(), theirs.bit_count(), food_steps


class Bitboard:
    """A set of cells as one integer, with a bit for each, so that a flood is a few shifts."""

    def __init__(self, game: Game) -> None:
        self.width, self.wraps = game.width, game.wraps
        self.last_row = game.width * (game.height - 1)
        self.all = (1 << game.width * game.height) - 1
        self.left = self.all // ((1 << game.width) - 1)
        self.right = self.left << (game.width - 1)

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
