"""A brain that searches as deeply as its time allows. It uses only what any brain can.

It plays a duel with the nearest rival in its head: each of its moves against each reply, one tick
deeper at a time. `game.after` would be the plain way to do that, and `expert` shows how. This one
reads the game once, and then plays on a board of its own, which is several times as quick. There,
a cell is one bit of an integer, and a set of cells is an integer too.

It counts positions and reads no clock, so the same game always gets the same move.
"""

import math
from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise

from snakehall import Direction, Game, Point, Snake

POSITIONS_PER_MS = 55  # on a board of the usual size; the positions of a larger one cost more
USUAL_CELLS = 11 * 11
CELLS_THAT_DOUBLE_THE_COST = 1000
MOST_DEPTH = 30
FLOOD_STEPS = 20
FAR = 12  # steps
FULL_HEALTH = 100

# What each thing is worth, in cells of territory.
WON = 10_000.0
DRAWN = -200.0
RISK = 1000.0  # taken off for a cell where a third snake could beat us head-on
STRAYING = 50.0  # taken off for a step away from food that is too far for the search to feel
LENGTH = 65.0  # for each cell by which we are longer
LONGER = 13.0  # for being longer at all, which wins a head-on
TRAPPED = 17.0  # for each cell of room that a snake lacks
HAZARD = 0.7  # taken off for each cell of territory that is a hazard
HUNGER = 10.0  # for each point of health that we lack to reach food in comfort
HEALTH = 1.0  # for each point of health, once there are hazards to take it

SAFE_LEAD = 4.3  # in length; any more is worth only a share
SHARE_PAST_SAFE_LEAD = 0.15
FOOD = 0.7  # what food beside a head is worth, in length
NEARNESS = 0.82  # how much of that worth is left after each step
FOOD_AFTER = [FOOD * NEARNESS**steps for steps in range(FLOOD_STEPS)]
SPARE_HEALTH = 10

# A body is its cells, head first. Where its tail is doubled, the second is 0, which is no cell.
Body = tuple[int, ...]
Side = tuple[Body, int]  # with its health
NOBODY: Side = ((0, 0), 0)


class OutOfPositionsError(Exception):
    pass


def move(game: Game) -> Direction | None:
    moves = game.safe_moves()
    if len(moves) < 2 or not game.bodies_collide:
        return game.toward(game.food)
    with suppress(OutOfPositionsError):
        Search(game).put_best_first(moves)
    return moves[0]


class Board(dict[int, list[int]]):
    """It gives the cells beside a cell. Each row ends in a spare bit, where a shift falls off."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.row = game.width + 1
        self.last_row = self.row * (game.height - 1)  # the number of its first bit
        self.left = (1 << self.row * game.height) // ((1 << self.row) - 1)  # each row's first bit
        self.right = self.left << (game.width - 1)
        self.all = self.left * ((1 << game.width) - 1)

    def __missing__(self, cell: int) -> list[int]:
        y, x = divmod(cell.bit_length() - 1, self.row)
        near = [self.game.next_cell(way, (x, y)) for way in Direction]
        self[cell] = [self.bit(each) for each in near if min(each) >= 0]
        return self[cell]

    def bit(self, cell: Point) -> int:
        return 1 << (cell.y * self.row + cell.x)

    def cells(self, cells: Iterable[Point]) -> int:
        return sum(map(self.bit, set(cells)))

    def side(self, snake: Snake) -> Side:
        rest = [self.bit(cell) if cell != ahead else 0 for ahead, cell in pairwise(snake.body)]
        return (self.bit(snake.head), *rest), snake.health or FULL_HEALTH

    def across_edges(self, cells: int) -> int:
        """Return every cell that is beside one of these by way of an edge."""
        span = self.row - 2
        sideways = (cells & self.left) << span | (cells & self.right) >> span
        return sideways | cells >> self.last_row | cells << self.last_row


class Search:
    """Minimax with alpha-beta pruning. `floor` and `ceiling` are what each side can force.

    A position is the free cells, the foods and the two sides. Any other snake is only in the way.
    """

    def __init__(self, game: Game) -> None:
        self.game = game
        self.board = Board(game)
        self.wraps = game.wraps
        self.always_grows = game.always_grows
        self.hazards = self.board.cells(game.hazards)
        self.hazard_damage = game.hazard_damage
        # A Game does not say who wins a head-on. In each preset that has health, the longer does.
        self.is_a_battle = game.health is not None
        self.hunger = 1 if self.is_a_battle else 0

        nearest_first = sorted(game.others, key=lambda snake: game.distance(snake.head))
        self.rival = self.board.side(nearest_first[0]) if nearest_first else NOBODY
        self.bystanders = [self.board.side(snake)[0] for snake in nearest_first[1:]]

        self.deepest = 0
        extra_cells = max(game.width * game.height - USUAL_CELLS, 0)
        cost = 1 + extra_cells / CELLS_THAT_DOUBLE_THE_COST
        # On a large board, room is plentiful, and must not outweigh food.
        self.cell_worth = 1 / (1 + extra_cells / USUAL_CELLS)
        self.positions_left = int(game.tick_ms * POSITIONS_PER_MS / cost)
        # What was best with the heads in the same places is tried first, so that more is pruned.
        self.best_cells: dict[tuple[int, int], int] = {}
        self.best_replies: dict[tuple[int, int], int] = {}

    def put_best_first(self, moves: list[Direction]) -> None:
        """Look ever deeper. Whenever this is interrupted, the best move so far is the first."""
        game = self.game
        me = self.board.side(game.me)
        bodies = (cell for snake in (game.me, *game.others) for cell in snake.body[:-1])
        free = self.board.all ^ self.board.cells(bodies)
        foods = self.board.cells(game.foods)
        steps = {step[0][0]: step for step in self.steps(me, free, foods)}
        replies = self.steps(self.rival, free, foods) or [NOBODY]
        for depth in range(1, MOST_DEPTH + 1):
            self.deepest = depth
            best = -WON
            for way in list(moves):
                cell = self.board.bit(game.next_cell(way))
                if cell not in steps:
                    continue
                cost = self.cost_of(way)
                limits = best + cost, math.inf
                value = self.worst_reply(free, foods, steps[cell], replies, depth, *limits)
                if value > best + cost:
                    best = value - cost
                    moves.remove(way)
                    moves.insert(0, way)
            if abs(best) >= WON:
                return  # if all is lost, the move that puts it off longest is the first already

    def cost_of(self, way: Direction) -> float:
        """Weigh what the search cannot see."""
        game = self.game
        cell = game.next_cell(way)
        for body in self.bystanders:
            would_lose = len(body) >= len(game.body) or not self.is_a_battle
            if would_lose and self.board.bit(cell) in self.board[body[0]]:
                return RISK
        if game.food and game.distance(cell, game.food) > game.distance(game.food) > FAR:
            return STRAYING
        return 0

    def steps(self, side: Side, free: int, foods: int) -> list[Side]:
        """List what a snake may be after its next move, if it meets no other head."""
        if side is NOBODY:
            return [NOBODY]
        body, health = side
        rest = body[:-1] or (0,)
        steps = []
        for cell in self.board[body[0]]:
            if not cell & free:
                continue
            if cell & foods or self.always_grows:
                steps.append(((cell, *rest, 0), FULL_HEALTH))
                continue
            left = health - self.hunger - (self.hazard_damage if cell & self.hazards else 0)
            if left > 0:
                steps.append(((cell, *rest), left))
        return steps

    def best_move(
        self, free: int, foods: int, me: Side, rival: Side, depth: int, floor: float, ceiling: float
    ) -> float:
        """Return the value of our best move."""
        free |= me[0][-1] | rival[0][-1]
        if not self.always_grows:
            ticks_played = self.deepest - depth
            for body in self.bystanders:
                if ticks_played < len(body):
                    free |= body[-1 - ticks_played]
        steps = self.steps(me, free, foods)
        replies = self.steps(rival, free, foods)
        # `depth` counts down, so this prefers to die late and to win soon.
        if not steps:
            return -WON - depth if replies or self.bystanders else DRAWN
        if not replies and not self.bystanders:
            return WON + depth

        heads = me[0][0], rival[0][0]
        put_first(self.best_cells.get(heads), steps)
        for step in steps:
            value = self.worst_reply(free, foods, step, replies or [NOBODY], depth, floor, ceiling)
            if value > floor:
                floor = value
                self.best_cells[heads] = step[0][0]
                if floor >= ceiling:
                    break
        return floor

    def worst_reply(
        self,
        free: int,
        foods: int,
        me: Side,
        replies: list[Side],
        depth: int,
        floor: float,
        ceiling: float,
    ) -> float:
        """Return the value of one of our moves, if the rival answers it as well as it can."""
        my_head = me[0][0]
        heads = my_head, replies[0][0][1]  # the rival's head is its neck by now
        put_first(self.best_replies.get(heads), replies)
        for rival in replies:
            if self.positions_left == 0:
                raise OutOfPositionsError
            self.positions_left -= 1
            their_head = rival[0][0]
            untouched = ~(my_head | their_head)
            if my_head == their_head:
                value = self.judge_head_on(len(me[0]) - len(rival[0]), depth)
            elif depth == 1:
                value = self.judge(free & untouched, foods & untouched, me, rival)
            else:
                value = self.best_move(
                    free & untouched, foods & untouched, me, rival, depth - 1, floor, ceiling
                )
            if value < ceiling:
                ceiling = value
                self.best_replies[heads] = their_head
                if ceiling <= floor:
                    break
        return ceiling

    def judge_head_on(self, lead: int, depth: int) -> float:
        if lead > 0 and self.is_a_battle:
            return WON + depth
        is_a_draw = not self.bystanders and (lead == 0 or not self.is_a_battle)
        return DRAWN if is_a_draw else -WON - depth

    def judge(self, free: int, foods: int, me: Side, rival: Side) -> float:
        """Say how good a position is, by length, food within reach, and room to move."""
        my_body, health = me
        their_body, _ = rival
        lead = len(my_body) - len(their_body)
        mine, theirs, food_lead, steps_to_food = self.share_out(free, foods, my_body, their_body)

        value = self.worth(mine, len(my_body)) - self.worth(theirs, len(their_body))
        if lead:
            value += LONGER if lead > 0 else -LONGER
        likely_lead = lead + food_lead
        past_safety = abs(likely_lead) - SAFE_LEAD
        if past_safety > 0 and self.is_a_battle:
            likely_lead = math.copysign(SAFE_LEAD + SHARE_PAST_SAFE_LEAD * past_safety, likely_lead)
        value += LENGTH * likely_lead

        health_lacking = steps_to_food + SPARE_HEALTH - health
        if health_lacking > 0:
            value -= HUNGER * health_lacking
        if self.hazards:
            value += HEALTH * (health - rival[1])
        return value

    def worth(self, territory: int, length: int) -> float:
        """Say what its territory is worth to a snake."""
        cells = territory.bit_count()
        value = self.cell_worth * cells
        if self.hazards:
            value -= self.cell_worth * HAZARD * (territory & self.hazards).bit_count()
        if cells < length and cells < FLOOD_STEPS:
            value -= TRAPPED * (min(length, FLOOD_STEPS) - cells)
        return value

    def share_out(
        self, free: int, foods: int, my_body: Body, their_body: Body
    ) -> tuple[int, int, float, int]:
        """Flood the board from both heads. A cell is the territory of whoever gets there first.

        Return both territories, what our food is worth more than theirs, and the steps to ours.
        """
        lead = len(my_body) - len(their_body)
        my_edge = my_body[0]
        their_edge = their_body[0]
        my_tail = reversed(() if self.always_grows else my_body)
        their_tail = reversed(() if self.always_grows else their_body)
        # A cell's four neighbours are the one above it, moved along neither, either or both
        # diagonals.
        row = self.board.row
        down_left = row - 1
        down_right = row + 1
        wraps = self.wraps
        mine = 0
        theirs = 0
        food_lead = 0.0
        steps_to_food = FLOOD_STEPS
        for steps in range(FLOOD_STEPS):
            free |= next(my_tail, 0) | next(their_tail, 0)
            if my_edge:
                half = my_edge | my_edge << down_left
                near = (half | half << down_right) >> row
                my_edge = (near | self.board.across_edges(my_edge) if wraps else near) & free
            if their_edge:
                half = their_edge | their_edge << down_left
                near = (half | half << down_right) >> row
                their_edge = (near | self.board.across_edges(their_edge) if wraps else near) & free
            reached = my_edge | their_edge
            if not reached:
                break
            free ^= reached
            if contested := my_edge & their_edge:
                if lead <= 0:
                    my_edge ^= contested
                if lead >= 0:
                    their_edge ^= contested
            mine |= my_edge
            theirs |= their_edge
            if reached & foods:
                if my_edge & foods:
                    food_lead += FOOD_AFTER[steps]
                    if steps < steps_to_food:
                        steps_to_food = steps
                if their_edge & foods:
                    food_lead -= FOOD_AFTER[steps]
        return mine, theirs, food_lead, steps_to_food


def put_first(head: int | None, sides: list[Side]) -> None:
    """Move the one that has this head to the front, if there is one."""
    for place in range(1, len(sides)):
        if sides[place][0][0] == head:
            sides[0], sides[place] = sides[place], sides[0]
