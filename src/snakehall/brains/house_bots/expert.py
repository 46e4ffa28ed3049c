"""A brain that searches. It uses only what any brain can, so it is there to be copied.

It tries each of its moves against each reply of the rivals nearby, assumes the worst reply,
and looks one tick deeper for as long as its budget of positions lasts.
"""

import math
from contextlib import suppress
from itertools import product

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
NEARNESS_AFTER = [NEARNESS**steps for steps in range(FLOOD_STEPS)]
SPARE_HEALTH = 10


class OutOfPositionsError(Exception):
    pass


def move(game: Game) -> Direction | None:
    moves = game.safe_moves()
    if len(moves) < 2 or not game.bodies_collide:
        return game.toward(game.food)
    search = Search(game)
    root = recall(game)
    with suppress(OutOfPositionsError):
        for depth in range(1, MOST_DEPTH + 1):
            best = -math.inf
            for way in list(moves):
                value = search.worst_reply(root, way, depth, best, math.inf)
                if value > best:
                    best = value
                    # The best so far is kept at the front, and is tried first next time.
                    moves.remove(way)
                    moves.insert(0, way)
    return moves[0]


Reply = tuple[tuple[str, Direction], ...]  # a move for each rival, with its name


class Node:
    """A position, with what is known of it. Each deeper look goes through the same ones again."""

    __slots__ = ("game", "later", "replies", "rival_distance", "value", "ways")

    def __init__(self, game: Game) -> None:
        self.game = game
        self.value: float | None = None  # as it stands, with no look ahead
        self.ways: list[Direction] = []
        self.replies: dict[bool, list[Reply]] = {}  # by whether the nearest rival is a threat
        self.rival_distance = -1
        self.later: dict[tuple[Direction, Reply], Node] = {}

    def replies_within(self, depth: int) -> list[Reply]:
        if self.rival_distance < 0:
            distances = [self.game.distance(rival.body[0]) for rival in self.game.others]
            self.rival_distance = min(distances, default=0)
        is_threat = self.rival_distance <= 2 * depth + 2
        if is_threat not in self.replies:
            self.replies[is_threat] = list_replies(self.game, is_threat)
        return self.replies[is_threat]


last_searched: list[Node] = []  # it holds one position, with all that was found to follow it


def recall(game: Game) -> Node:
    """Go on from the last search, if this position was in it. That changes no move."""
    foreseen = [node for before in last_searched for node in before.later.values()]
    root = next((node for node in foreseen if node.game == game), None) or Node(game)
    last_searched[:] = [root]
    return root


class Search:
    """Minimax with alpha-beta pruning. `floor` and `ceiling` are what each side can force."""

    def __init__(self, game: Game) -> None:
        self.positions_left = POSITIONS
        self.board = Bitboard(game)
        self.name = game.me.name
        self.had_rivals = bool(game.others)
        self.judge = judge_room if game.always_grows else judge

    def best_move(self, node: Node, depth: int, floor: float, ceiling: float) -> float:
        """Return the value of our best move."""
        game = node.game
        beat_them_all = self.had_rivals and not game.others
        # `depth` counts down, so this prefers to die late and to win soon.
        if not game.alive:
            return (DRAWN if beat_them_all else LOST) - depth
        if beat_them_all:
            return WON + depth
        if depth == 0:
            if node.value is None:
                node.value = self.judge(game, self.board)
            return node.value
        if not node.ways:
            node.ways = game.safe_moves() or [game.direction]
        for way in node.ways:
            value = self.worst_reply(node, way, depth, floor, ceiling)
            if value > floor:
                floor = value
            if floor >= ceiling:
                break
        return floor

    def worst_reply(
        self, node: Node, way: Direction, depth: int, floor: float, ceiling: float
    ) -> float:
        """Return the value of one of our moves, if the rivals answer it as well as they can."""
        for reply in node.replies_within(depth):
            if self.positions_left == 0:
                raise OutOfPositionsError
            self.positions_left -= 1
            later = node.later.get((way, reply))
            if later is None:
                later = Node(node.game.after(dict([*reply, (self.name, way)])))
                node.later[way, reply] = later
            value = self.best_move(later, depth - 1, floor, ceiling)
            if value < ceiling:
                ceiling = value
            if ceiling <= floor:
                break
        return ceiling


def list_replies(game: Game, nearest_is_threat: bool) -> list[Reply]:
    """List what the rivals may do. The nearest two may try anything; the rest go for food."""
    rivals = list(game.others)
    if len(rivals) > 1:
        rivals.sort(key=lambda snake: game.distance(snake.head))
    options = []
    for place, rival in enumerate(rivals[:MOST_RIVALS]):
        theirs = game.seen_by(rival.name)
        next_is_threat = place == 1 and game.distance(rival.head) <= 2
        if (place == 0 and nearest_is_threat) or next_is_threat:
            ways = theirs.safe_moves() or [rival.direction]
        else:
            ways = [theirs.toward(theirs.food) or rival.direction]
        options.append([(rival.name, way) for way in ways])
    return list(product(*options))


def judge(game: Game, board: "Bitboard") -> float:
    """Say how good a position is, by length, food within reach, and room to move."""
    me = game.me
    length = len(me.body)
    longest_rival = 0
    for rival in game.others:
        if len(rival.body) > longest_rival:
            longest_rival = len(rival.body)
    mine, theirs, my_foods, their_foods = share_out(game, board, length - longest_rival)

    lead = length - longest_rival + FOOD * (nourishment(my_foods) - nourishment(their_foods))
    if lead > SAFE_LEAD:
        lead = SAFE_LEAD + SHARE_PAST_SAFE_LEAD * (lead - SAFE_LEAD)
    value = LENGTH * lead
    edge = EDGE if board.bits[me.body[0]] & board.walls else 0
    value += board.worth(mine) - board.worth(theirs) - edge
    value -= TRAPPED * room_lacking(mine, length)
    value += TRAPPED * room_lacking(theirs, longest_rival)
    if me.health is not None:
        steps_to_food = my_foods[0] if my_foods else FLOOD_STEPS
        health_lacking = steps_to_food + SPARE_HEALTH - me.health
        if health_lacking > 0:
            value -= HUNGER * health_lacking
        if board.hazards:
            value += HEALTH * me.health
    return value


def judge_room(game: Game, board: "Bitboard") -> float:
    """Say how good a position is where snakes always grow, so that only room matters."""
    mine, theirs, _, _ = share_out(game, board, lead=0)
    links = board.count_links(mine) - board.count_links(theirs)
    return board.worth(mine) - board.worth(theirs) + LINK * links


def nourishment(steps_to_foods: list[int]) -> float:
    return sum(map(NEARNESS_AFTER.__getitem__, steps_to_foods))


def room_lacking(territory: int, length: int) -> int:
    lacking = (length if length < FLOOD_STEPS else FLOOD_STEPS) - territory.bit_count()
    return lacking if lacking > 0 else 0


def share_out(game: Game, board: "Bitboard", lead: int) -> tuple[int, int, list[int], list[int]]:
    """Flood from every head at once. A cell that both sides reach together is the longer's.

    Return the cells that we reach first and those that the rivals do, and then the steps in which
    each side comes to food.
    """
    free, freed_by_step = find_free(game, board)
    bits = board.bits
    foods = sum(map(bits.__getitem__, game.foods))
    my_edge = bits[game.me.body[0]]
    their_edge = 0
    for rival in game.others:
        their_edge += bits[rival.body[0]]
    # A cell's four neighbours are the one above it, moved along neither, either or both diagonals.
    row = board.row
    down_left = row - 1
    down_right = row + 1
    wraps = board.wraps
    mine = 0
    theirs = 0
    my_foods = []
    their_foods = []
    for steps, freed in enumerate(freed_by_step):
        if freed:
            free |= freed
        if my_edge:
            half = my_edge | my_edge << down_left
            near = (half | half << down_right) >> row
            my_edge = (near | board.across_edges(my_edge) if wraps else near) & free
        if their_edge:
            half = their_edge | their_edge << down_left
            near = (half | half << down_right) >> row
            their_edge = (near | board.across_edges(their_edge) if wraps else near) & free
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
                my_foods.append(steps)
            if their_edge & foods:
                their_foods.append(steps)
    return mine, theirs, my_foods, their_foods


def find_free(game: Game, board: "Bitboard") -> tuple[int, list[int]]:
    """Return the cells that no body covers now, and those that tails will leave at each step."""
    free = board.all
    freed_by_step = [0] * FLOOD_STEPS
    for snake in game.me, *game.others:
        step = len(snake.body)
        for bit in map(board.bits.__getitem__, snake.body):
            step -= 1
            if free & bit:
                free ^= bit
                if step < FLOOD_STEPS:
                    freed_by_step[step] |= bit
    return free, [0] * FLOOD_STEPS if game.always_grows else freed_by_step


class Bits(dict[tuple[int, int], int]):
    """The bit of each cell that has been asked for."""

    def __init__(self, row: int) -> None:
        self.row = row

    def __missing__(self, cell: tuple[int, int]) -> int:
        x, y = cell
        self[cell] = 1 << (y * self.row + x)
        return self[cell]


class Bitboard:
    """Holds a set of cells as one integer, with a bit for each, so that a flood is a few shifts.

    Each row ends in a spare bit that is no cell, so a shift cannot run on into the next row.
    """

    def __init__(self, game: Game) -> None:
        self.width = game.width
        self.row = game.width + 1
        self.wraps = game.wraps
        self.bits = Bits(self.row)
        self.last_row = self.row * (game.height - 1)  # the number of its first bit
        top = (1 << game.width) - 1
        bottom = top << self.last_row
        self.left = (1 << self.row * game.height) // ((1 << self.row) - 1)  # each row's first bit
        self.right = self.left << (game.width - 1)
        self.all = self.left * top
        self.walls = 0 if game.wraps else self.left | self.right | top | bottom
        self.hazards = sum(self.bits[cell] for cell in set(game.hazards))

    def worth(self, cells: int) -> float:
        """Count the cells, of which a hazard is worth only a part."""
        return cells.bit_count() - HAZARD * (cells & self.hazards).bit_count()

    def count_links(self, cells: int) -> int:
        """Count the pairs of these cells that lie side by side, but not across an edge."""
        return (cells & cells >> 1).bit_count() + (cells & cells >> self.row).bit_count()

    def across_edges(self, cells: int) -> int:
        """Return every cell that is beside one of these by way of an edge."""
        span = self.width - 1
        sideways = (cells & self.left) << span | (cells & self.right) >> span
        return sideways | cells >> self.last_row | cells << self.last_row
