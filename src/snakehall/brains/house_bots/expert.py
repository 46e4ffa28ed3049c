"""A brain that searches. It uses only what any brain can, so it is there to be copied.

It tries each of its moves against each reply of the rivals nearby, assumes the worst reply,
and looks one tick deeper for as long as its budget of positions lasts.
"""

import math
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from snakehall import Direction, Game

POSITIONS = 160  # the budget for one move
MOST_DEPTH = 8
MOST_RIVALS = 8  # whose moves are foreseen at all
FLOOD_STEPS = 22

# What each thing is worth, in cells of territory.
WON = 10_000.0
LOST = -10_000.0
DRAWN = -500.0
LENGTH = 70.0  # for each cell by which we are longer than the longest rival
TRAPPED = 12.0  # for each cell of room that a snake lacks
HAZARD = 0.7  # taken off for each cell of territory that is a hazard
HEALTH = 1.0  # for each point of health, once there are hazards to take it
LINK = 0.5  # for each two cells side by side, since open room is easier to fill than dead ends
EDGE = 3.0  # for a head beside a wall
HUNGER = 10  # for each point of health that we lack to reach food in comfort

SAFE_LEAD = 6  # in length; any more is worth only a share
SHARE_PAST_SAFE_LEAD = 0.2
FOOD = 0.6  # what food beside a head is worth, in length
NEARNESS = 0.88  # how much of that worth is left after each step
SPARE_HEALTH = 10


class OutOfPositionsError(Exception):
    pass


def move(game: Game) -> Direction | None:
    moves = game.safe_moves()
    if len(moves) < 2 or not game.bodies_collide:
        return game.toward(game.food)
    search = Search(game)
    with suppress(OutOfPositionsError):
        for depth in range(1, MOST_DEPTH + 1):
            best = -math.inf
            for way in list(moves):
                value = search.worst_reply(game, way, depth, best, math.inf)
                if value > best:
                    best = value
                    # The best so far is kept at the front, and is tried first next time.
                    moves.remove(way)
                    moves.insert(0, way)
    return moves[0]


class Search:
    """Minimax with alpha-beta pruning. `floor` and `ceiling` are what each side can force."""

    def __init__(self, game: Game) -> None:
        self.positions_left = POSITIONS
        self.board = Bitboard(game)
        self.had_rivals = bool(game.others)

    def best_move(self, game: Game, depth: int, floor: float, ceiling: float) -> float:
        """Return the value of our best move."""
        beat_them_all = self.had_rivals and not game.others
        # `depth` counts down, so this prefers to die late and to win soon.
        if not game.alive:
            return (DRAWN if beat_them_all else LOST) - depth
        if beat_them_all:
            return WON + depth
        if depth == 0:
            return judge_room(game, self.board) if game.always_grows else judge(game, self.board)
        for way in game.safe_moves() or [game.direction]:
            floor = max(floor, self.worst_reply(game, way, depth, floor, ceiling))
            if floor >= ceiling:
                break
        return floor

    def worst_reply(
        self, game: Game, way: Direction, depth: int, floor: float, ceiling: float
    ) -> float:
        """Return the value of one of our moves, if the rivals answer it as well as they can."""
        for reply in replies(game, depth):
            if self.positions_left == 0:
                raise OutOfPositionsError
            self.positions_left -= 1
            later = game.after({**reply, game.me.name: way})
            ceiling = min(ceiling, self.best_move(later, depth - 1, floor, ceiling))
            if ceiling <= floor:
                break
        return ceiling


def replies(game: Game, depth: int) -> list[dict[str, Direction]]:
    """List what the rivals may do. The nearest two may try anything; the rest go for food."""
    rivals = sorted(game.others, key=lambda snake: game.distance(snake.head))[:MOST_RIVALS]
    threatening_within = [2 * depth + 2, 2]  # for the nearest, and for the next
    options = []
    for place, rival in enumerate(rivals):
        theirs = game.seen_by(rival.name)
        if place < 2 and game.distance(rival.head) <= threatening_within[place]:
            options.append(theirs.safe_moves() or [rival.direction])
        else:
            options.append([theirs.toward(theirs.food) or rival.direction])
    names = [rival.name for rival in rivals]
    return [dict(zip(names, ways, strict=True)) for ways in product(*options)]


def judge(game: Game, board: "Bitboard") -> float:
    """Say how good a position is, by length, food within reach, and room to move."""
    length = len(game.me.body)
    longest_rival = max((len(rival.body) for rival in game.others), default=0)
    mine, theirs = share_out(game, board, length - longest_rival)

    lead = length - longest_rival + FOOD * (mine.nourishment() - theirs.nourishment())
    value = LENGTH * (min(lead, SAFE_LEAD) + SHARE_PAST_SAFE_LEAD * max(lead - SAFE_LEAD, 0))
    edge = EDGE if board.bit(game.head) & board.walls else 0
    value += mine.worth(board) - theirs.worth(board) - edge
    value -= TRAPPED * mine.room_lacking(length)
    value += TRAPPED * theirs.room_lacking(longest_rival)
    if game.health is not None:
        steps_to_food = min(mine.foods, default=FLOOD_STEPS)
        value -= HUNGER * max(steps_to_food + SPARE_HEALTH - game.health, 0)
        if board.hazards:
            value += HEALTH * game.health
    return value


def judge_room(game: Game, board: "Bitboard") -> float:
    """Say how good a position is where snakes always grow, so that only room matters."""
    mine, theirs = share_out(game, board, lead=0)
    links = board.count_links(mine.cells) - board.count_links(theirs.cells)
    return mine.worth(board) - theirs.worth(board) + LINK * links


class Territory(NamedTuple):
    """The part of the board that one side can reach first."""

    cells: int  # a bit for each
    foods: list[int]  # the steps to each

    def worth(self, board: "Bitboard") -> float:
        """Count the cells, of which a hazard is worth only a part."""
        return self.cells.bit_count() - HAZARD * (self.cells & board.hazards).bit_count()

    def nourishment(self) -> float:
        return sum(NEARNESS**steps for steps in self.foods)

    def room_lacking(self, length: int) -> int:
        return max(min(length, FLOOD_STEPS) - self.cells.bit_count(), 0)


def share_out(game: Game, board: "Bitboard", lead: int) -> tuple[Territory, Territory]:
    """Flood from every head at once. A cell that both sides reach together is the longer's."""
    covered, freed_by_step = find_bodies(game, board)
    free = board.all & ~covered
    foods = sum(map(board.bit, game.foods))
    my_edge = board.bit(game.head)
    their_edge = sum(board.bit(snake.head) for snake in game.others)
    mine = 0
    theirs = 0
    my_foods = []
    their_foods = []
    for steps, freed in enumerate(freed_by_step):
        free |= freed
        my_edge = board.spread(my_edge) & free
        their_edge = board.spread(their_edge) & free
        if not (my_edge or their_edge):
            break
        free ^= my_edge | their_edge
        contested = my_edge & their_edge
        if lead <= 0:
            my_edge ^= contested
        if lead >= 0:
            their_edge ^= contested
        mine |= my_edge
        theirs |= their_edge
        if my_edge & foods:
            my_foods.append(steps)
        if their_edge & foods:
            their_foods.append(steps)
    return Territory(mine, my_foods), Territory(theirs, their_foods)


def find_bodies(game: Game, board: "Bitboard") -> tuple[int, list[int]]:
    """Return the cells that bodies cover now, and those that tails will leave at each step."""
    covered = 0
    freed_by_step = [0] * FLOOD_STEPS
    for snake in game.me, *game.others:
        step = len(snake.body)
        for x, y in snake.body:
            step -= 1
            bit = 1 << (y * board.width + x)
            if step < FLOOD_STEPS and not covered & bit:
                freed_by_step[step] |= bit
            covered |= bit
    if game.always_grows:
        return covered, [0] * FLOOD_STEPS
    return covered, freed_by_step


class Bitboard:
    """Holds a set of cells as one integer, with a bit for each, so that a flood is a few shifts."""

    def __init__(self, game: Game) -> None:
        self.width = game.width
        self.wraps = game.wraps
        self.last_row = game.width * (game.height - 1)  # the number of its first bit
        self.all = (1 << (game.width * game.height)) - 1
        top = (1 << game.width) - 1
        bottom = top << self.last_row
        self.left = self.all // top  # the first bit of every row
        self.right = self.left << (game.width - 1)
        self.walls = 0 if game.wraps else self.left | self.right | top | bottom
        self.hazards = sum(map(self.bit, set(game.hazards)))

    def bit(self, cell: tuple[int, int]) -> int:
        x, y = cell
        return 1 << (y * self.width + x)

    def count_links(self, cells: int) -> int:
        """Count the pairs of these cells that lie side by side, but not across an edge."""
        moved_left = (cells & ~self.left) >> 1
        moved_up = cells >> self.width
        return (cells & moved_left).bit_count() + (cells & moved_up).bit_count()

    def spread(self, cells: int) -> int:
        """Return every cell that is beside one of these."""
        width = self.width
        at_left = cells & self.left
        at_right = cells & self.right
        near = (cells ^ at_left) >> 1 | (cells ^ at_right) << 1
        near |= cells >> width | cells << width
        if self.wraps:
            near |= at_left << (width - 1) | at_right >> (width - 1)
            near |= cells >> self.last_row | cells << self.last_row
        return near
