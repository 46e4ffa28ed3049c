"""The snake game. A tick costs the same whatever the snakes' lengths and the board's size."""

from collections import Counter
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from . import coiled
from .board import HEADING_NAMES, HEADINGS, STEPS, Board, Cell, Heading
from .causes import Cause
from .collisions import find_collisions, find_losers
from .dice import DICE
from .food import Food
from .rules import SnakeRules
from .snake import FrozenSnake, MovingSnake
from .spawning import Spawner, centre_spot


class Outcome(NamedTuple):
    """What one tick did, by player id."""

    deaths: dict[int, Cause]
    fed: list[int]
    winners: list[int]


@dataclass(frozen=True, slots=True)
class SavedGame:
    """A game without its snakes, which are saved with their players."""

    dice: int
    foods: tuple[Cell, ...]
    food_wait_ms: int | None
    restart_ms: int | None


class SnakeGame:
    def __init__(self, rules: SnakeRules, seed: int) -> None:
        self.rules = rules
        self.board = Board(rules.board_width, rules.board_height)
        self._dice = DICE[rules.dice](seed % 2**63)
        self._spawner = Spawner(rules, self.board, self._dice)
        self.snakes: dict[int, MovingSnake] = {}  # the living
        self.food = Food(rules, self.board, self._dice, self.snakes)
        self.corpses: dict[int, MovingSnake] = {}  # still drawn, not solid
        self.restart_ms: int | None = None  # what is left of the pause after a win
        self._corpse_cells: Counter[Cell] = Counter()
        self._players: dict[int, Heading | None] = {}  # with the heading each must start in

    def step(self, elapsed_ms: int) -> Outcome:
        """Advance every snake at once, so that join order never decides a collision."""
        self._spawner.count_time(elapsed_ms)
        if self.restart_ms is not None:
            self.restart_ms -= elapsed_ms
            return Outcome(self.restart() if self.restart_ms <= 0 else {}, [], [])
        eaters, suspects, strays = self._move()
        deaths = self._judge(eaters, suspects, strays)
        fed = self._feed(eaters, deaths)
        winners = self._crown(fed)
        self.food.restock(elapsed_ms if self.snakes else 0, self._corpse_cells)
        return Outcome(deaths, fed, winners)

    def enrol(self, id: int, heading: Heading | None) -> None:
        """A player who has no snake yet."""
        self._players[id] = heading

    def add(self, id: int, heading: Heading | None, saved: FrozenSnake | None = None) -> bool:
        """Put a player's snake on the board, where it was if it can. False if there is no room."""
        self.enrol(id, heading)
        if not (saved and self.put_back(id, saved)) and not self.spawn(id):
            del self._players[id]
            return False
        self.food.restock(0, self._corpse_cells)
        return True

    def put_back(self, id: int, saved: FrozenSnake) -> bool:
        """False if its cells have been taken."""
        board, solid = self.board, self.rules.bodies_collide
        if fits := all(board.contains(c) and not (solid and board.count(c)) for c in saved.body):
            self._place(MovingSnake.thaw(id, saved))
        return fits

    def remove(self, id: int) -> None:
        del self._players[id]
        self._lift(id)

    def spawn(self, id: int, place: Cell | None = None) -> bool:
        """Give a player who has no living snake a new one. False if there is no room."""
        rules, heading = self.rules, self._players[id]
        if heading is None:
            heading = HEADING_NAMES.get(rules.first_heading)
        headings, length = HEADINGS if heading is None else (heading,), rules.snake_start_length
        if rules.spawn == "coiled":
            place = place or coiled.free_place(self.board, self.food.cells, self._dice)
            spot = place and ([place] * length, headings[self._dice.below(len(headings))])
        else:
            spot = centre_spot(self.board, length, headings[0]) if rules.spawn == "center" else None
            spot = spot or self._spawner.find_spot(self.food.cells, headings)
        if spot:
            self._lift(id)
            self._place(MovingSnake(id, *spot))
        return spot is not None

    def restart(self) -> dict[int, Cause]:
        """Clear the board and give everyone a new snake. Returns those left without one."""
        self.restart_ms = None
        self.food.clear()
        self._spawner.clear()
        for id in self._players:
            self._lift(id)
        ids, lays_out = sorted(self._players), self.rules.spawn == "coiled"
        places = coiled.starting_places(self.board, len(ids), self._dice) if lays_out else []
        left_out = [id for id, place in zip_longest(ids, places) if not self.spawn(id, place)]
        if lays_out and self.rules.food_count:
            self._lay_out_food()
        self.food.restock(0, self._corpse_cells)
        return dict.fromkeys(left_out, "no-room")

    def save_snake(self, id: int) -> FrozenSnake | None:
        snake = self.snakes.get(id)
        return snake.freeze() if snake else None

    def save(self) -> SavedGame:
        food = self.food
        return SavedGame(self._dice.state, tuple(food.cells), food.wait_ms, self.restart_ms)

    def restore(self, saved: SavedGame) -> None:
        """The rules may have changed since the game was saved."""
        foods = [cell for cell in saved.foods if self.board.contains(cell)]
        most = None if self.rules.extra_food_percent else self.rules.food_count
        self.food.cells.update(dict.fromkeys(foods[:most]))
        self.food.wait_ms = saved.food_wait_ms
        self.restart_ms = saved.restart_ms
        self._dice.state = saved.dice

    def _lay_out_food(self) -> None:
        heads = [snake.body[0] for snake in self.snakes.values()]
        if (foods := coiled.starting_food(self.board, heads, self._dice)) is None:
            self.food.scatter(len(heads), ())
        else:
            self.food.cells.update(dict.fromkeys(foods))

    def _move(self) -> tuple[list[MovingSnake], list[MovingSnake], list[MovingSnake]]:
        """Returns those on food, those that entered a covered cell and those off the board.

        This is the engine's hot loop, so it works on the grid directly.
        """
        grid, width, height = self.board.grid, self.board.width, self.board.height
        foods, wraps = self.food.cells, self.rules.edges == "wrap"
        keeps_tail = self.rules.growth == "keep-tail"
        eaters, suspects, strays = [], [], []
        for snake in self.snakes.values():
            if snake.turns:
                snake.heading = snake.turns.pop(0)
            body = snake.body
            x, y = body[0]
            dx, dy = STEPS[snake.heading]
            x, y = x + dx, y + dy
            if wraps:
                x, y = x % width, y % height
            head = (x, y)
            body.appendleft(head)
            if eats := head in foods:
                eaters.append(snake)
            if eats and (keeps_tail or len(body) == 2):  # a lone head has no tail to double
                snake.vacated = None
            else:
                tail_x, tail_y = snake.vacated = body.pop()
                grid[tail_y * width + tail_x] -= 1
            if 0 <= x < width and 0 <= y < height:
                index = y * width + x
                covered = grid[index]
                grid[index] = covered + 1
                if covered:
                    suspects.append(snake)
            else:
                strays.append(snake)
        return eaters, suspects, strays

    def _judge(
        self, eaters: list[MovingSnake], suspects: list[MovingSnake], strays: list[MovingSnake]
    ) -> dict[int, Cause]:
        rules, moved = self.rules, self.snakes.values()
        deaths: dict[int, Cause] = {snake.id: "wall" for snake in strays}
        if rules.max_health:
            deaths |= self._starve(eaters)
        if not (deaths or suspects):
            return deaths
        # Those who are buried now are no obstacle to the rest.
        longer_wins = rules.head_on == "longer-wins"
        self._bury([id for id, cause in deaths.items() if longer_wins or cause == "hunger"])
        if rules.bodies_collide and suspects:
            suspects = [snake for snake in suspects if snake.id in self.snakes]
            deaths |= (find_losers if longer_wins else find_collisions)(self.board, moved, suspects)
        self._bury([id for id in deaths if id in self.snakes])
        return dict(sorted(deaths.items()))

    def _starve(self, eaters: list[MovingSnake]) -> dict[int, Cause]:
        for snake in self.snakes.values():
            snake.health -= 1
        for snake in eaters:
            snake.health = self.rules.max_health
        return {id: "hunger" for id, snake in self.snakes.items() if not snake.health}

    def _bury(self, ids: list[int]) -> None:
        """A dead snake leaves the grid, and lies where it was before the move."""
        for snake in map(self.snakes.pop, ids):
            if self.board.contains(head := snake.body.popleft()):
                self.board.uncover([head])
            self.board.uncover(snake.body)
            if snake.vacated:
                snake.body.append(snake.vacated)
            if self.rules.dead_snakes == "stay":
                self.corpses[snake.id] = snake
                self._corpse_cells.update(snake.body)
            if self.rules.growth == "double-tail":
                self.food.cells.pop(head, None)  # it had eaten before it was judged

    def _feed(self, eaters: list[MovingSnake], deaths: dict[int, Cause]) -> list[int]:
        survivors = [snake for snake in eaters if snake.id not in deaths]
        for snake in survivors:
            snake.score += 1
            self.food.cells.pop(snake.body[0], None)
            if snake.vacated:
                snake.body.append(snake.body[-1])
                self.board.cover([snake.body[-1]])
        return sorted(snake.id for snake in survivors)

    def _crown(self, fed: list[int]) -> list[int]:
        winners = [id for id in fed if len(self.snakes[id].body) >= self.rules.goal]
        if winners and (self.rules.on_win == "restart" or self.rules.last_snake_wins):
            self.restart_ms = self.rules.restart_pause_ms
            return winners
        for id in winners:
            old = self.snakes[id]
            self._lift(id)
            if not self.spawn(id):
                self._place(
                    MovingSnake(id, list(old.body)[: self.rules.snake_start_length], old.heading)
                )
        return winners

    def _place(self, snake: MovingSnake) -> None:
        self.snakes[snake.id] = snake
        snake.health = min(snake.health, self.rules.max_health) or self.rules.max_health
        self.board.cover(snake.body)
        for cell in snake.body:
            self.food.cells.pop(cell, None)

    def _lift(self, id: int) -> None:
        if snake := self.snakes.pop(id, None):
            self.board.uncover(snake.body)
        if corpse := self.corpses.pop(id, None):
            for cell in corpse.body:
                self._corpse_cells[cell] -= 1
                if not self._corpse_cells[cell]:
                    del self._corpse_cells[cell]
