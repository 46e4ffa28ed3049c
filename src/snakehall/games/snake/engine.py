"""The snake game. A tick costs the same whatever the snakes' lengths and the board's size.

Each snake is a deque of cells, and the board counts the living segments on each cell. A move
therefore touches only a head and a tail. While it moves the snakes, the engine notes the few to
which something may have happened, and the later stages of the tick look only at those:

- the *eaters*, whose heads are on food;
- the *suspects*, whose heads entered a covered cell;
- the *strays*, whose heads are off the board.

The order in which the dice are rolled is part of the rules, since a seed must keep its game.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from . import coiled
from .board import HEADING_NAMES, HEADINGS, STEPS, Board, Cell, Heading
from .causes import Cause
from .collisions import find_collisions, find_losers
from .dice import DICE, STATES
from .food import Food
from .hazards import Border, Hazards
from .rules import SnakeRules
from .snake import FrozenSnake, MovingSnake, has_doubled_tail
from .spawning import Spawner, Spot, centre_spot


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
    border: Border = field(default_factory=Border)


class SnakeGame:
    def __init__(self, rules: SnakeRules, seed: int) -> None:
        self.rules = rules
        self.board = Board(rules.board_width, rules.board_height)
        self.snakes: dict[int, MovingSnake] = {}  # the living
        self.corpses: dict[int, MovingSnake] = {}  # still drawn, not solid
        self.restart_ms: int | None = None  # what is left of the pause after a win
        self._corpse_cells: Counter[Cell] = Counter()
        self._players: dict[int, Heading | None] = {}  # with the heading each must start in
        self._dice = DICE[rules.dice](seed % STATES)
        self._spawner = Spawner(rules, self.board, self._dice)
        self.food = Food(rules, self.board, self._dice, self.snakes, self._corpse_cells)
        self.hazards = Hazards(rules, self._dice)

    # A tick

    def step(self, elapsed_ms: int) -> Outcome:
        """Advance every snake at once, so that join order never decides a collision."""
        self._spawner.count_time(elapsed_ms)
        if self.restart_ms is not None:
            return self._rest_until_restart(self.restart_ms - elapsed_ms)
        eaters, suspects, strays = self._move_snakes()
        deaths = self._kill_snakes(eaters, suspects, strays)
        fed = self._feed_survivors(eaters, deaths)
        if self.rules.always_grows:
            self._grow_everyone()
        winners = self._crown_winners(fed)
        self.hazards.count_tick()
        played_ms = elapsed_ms if self.snakes else 0
        self.food.restock(played_ms)
        return Outcome(deaths, fed, winners)

    def _rest_until_restart(self, left_ms: int) -> Outcome:
        self.restart_ms = left_ms
        left_out = self.restart() if left_ms <= 0 else {}
        return Outcome(deaths=left_out, fed=[], winners=[])

    def _move_snakes(self) -> tuple[list[MovingSnake], list[MovingSnake], list[MovingSnake]]:
        """Move each snake one cell, and return the eaters, the suspects and the strays.

        This is the engine's hot loop, so it works on the grid directly.
        """
        grid = self.board.grid
        width = self.board.width
        height = self.board.height
        foods = self.food.cells
        wraps = self.rules.edges == "wrap"
        keeps_tail = self.rules.growth == "keep-tail"
        eaters = []
        suspects = []
        strays = []
        for snake in self.snakes.values():
            if snake.turns:
                snake.heading = snake.turns.pop(0)
            body = snake.body
            x, y = body[0]
            dx, dy = STEPS[snake.heading]
            x += dx
            y += dy
            if wraps:
                x %= width
                y %= height
            head = (x, y)
            body.appendleft(head)

            eats = head in foods
            if eats:
                eaters.append(snake)
            if eats and (keeps_tail or len(body) == 2):  # a lone head has no tail to double
                snake.vacated = None
            else:
                tail = body.pop()
                snake.vacated = tail
                tail_x, tail_y = tail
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

    def _kill_snakes(
        self, eaters: list[MovingSnake], suspects: list[MovingSnake], strays: list[MovingSnake]
    ) -> dict[int, Cause]:
        """Bury those who die in this tick, and return their causes in id order."""
        deaths: dict[int, Cause] = {}
        for snake in strays:
            deaths[snake.id] = "wall"
        if self.rules.max_health:
            deaths |= self._starve(eaters)
            if self.hazards.layers:
                deaths |= self._hurt_by_hazards()
        if not deaths and not suspects:
            return deaths

        # Those who are buried before collisions are judged are no obstacle to the rest.
        longer_wins = self.rules.head_on == "longer-wins"
        for id, cause in deaths.items():
            if longer_wins or cause != "wall":
                self._bury(id)
        if self.rules.bodies_collide and suspects:
            deaths |= self._judge_collisions(suspects)
        for id in deaths:
            if id in self.snakes:
                self._bury(id)
        return dict(sorted(deaths.items()))

    def _starve(self, eaters: list[MovingSnake]) -> dict[int, Cause]:
        """Make everyone hungrier but the eaters, and return those whose health has run out."""
        for snake in self.snakes.values():
            snake.health -= 1
        for snake in eaters:
            snake.health = self.rules.max_health
        return {id: "hunger" for id, snake in self.snakes.items() if not snake.health}

    def _hurt_by_hazards(self) -> dict[int, Cause]:
        """Take health from the heads that are on a hazard with no food, and return the dead."""
        deaths: dict[int, Cause] = {}
        for id, snake in self.snakes.items():
            head = snake.body[0]
            layers = self.hazards.layers.get(head)
            if layers and head not in self.food.cells:
                snake.health = max(snake.health - layers * self.rules.hazard_damage, 0)
                if not snake.health:
                    deaths[id] = "hazard"
        return deaths

    def _judge_collisions(self, suspects: list[MovingSnake]) -> dict[int, Cause]:
        unburied = [snake for snake in suspects if snake.id in self.snakes]
        if self.rules.head_on == "longer-wins":
            return find_losers(self.board, self.snakes.values(), unburied)
        return find_collisions(self.board, self.snakes.values(), unburied)

    def _bury(self, id: int) -> None:
        """Take a dead snake off the grid, and lay it where it was before the move."""
        snake = self.snakes.pop(id)
        head = snake.body.popleft()
        if self.board.contains(head):
            self.board.uncover([head])
        self.board.uncover(snake.body)
        if snake.vacated:
            snake.body.append(snake.vacated)
        if self.rules.dead_snakes == "stay":
            self.corpses[id] = snake
            self._corpse_cells.update(snake.body)
        if self.rules.growth == "double-tail":
            self.food.cells.pop(head, None)  # it had eaten before it was judged

    def _feed_survivors(self, eaters: list[MovingSnake], deaths: dict[int, Cause]) -> list[int]:
        """Let the eaters that are still alive score and grow, and return their ids in order."""
        fed = []
        for snake in eaters:
            if snake.id in deaths:
                continue
            fed.append(snake.id)
            snake.score += 1
            self.food.cells.pop(snake.body[0], None)
            if snake.vacated:  # it has not kept its tail, so it grows by doubling the new one
                self._double_tail(snake)
        fed.sort()
        return fed

    def _grow_everyone(self) -> None:
        """Fill every snake's health, and see that no tail will move in the next tick."""
        self.food.cells.clear()
        for snake in self.snakes.values():
            snake.health = self.rules.max_health
            if not has_doubled_tail(snake.body):
                self._double_tail(snake)

    def _double_tail(self, snake: MovingSnake) -> None:
        tail = snake.body[-1]
        snake.body.append(tail)
        self.board.cover([tail])

    def _crown_winners(self, fed: list[int]) -> list[int]:
        """Return those who have reached the goal. Either they or all the snakes start again."""
        winners = [id for id in fed if len(self.snakes[id].body) >= self.rules.goal]
        if not winners:
            return winners
        if self.rules.on_win == "restart" or self.rules.last_snake_wins:
            self.restart_ms = self.rules.restart_pause_ms
        else:
            for id in winners:
                self._renew(id)
        return winners

    def _renew(self, id: int) -> None:
        """Give a winner a new snake. If there is no room for one, cut the old one short."""
        old = self.snakes[id]
        self._lift(id)
        if not self.spawn(id):
            front = list(old.body)[: self.rules.snake_start_length]
            self._place(MovingSnake(id, front, old.heading))

    # Coming and going

    def enrol(self, id: int, heading: Heading | None) -> None:
        """Take in a player without giving it a snake. Its snakes will start in this heading."""
        self._players[id] = heading

    def add(self, id: int, heading: Heading | None, saved: FrozenSnake | None = None) -> bool:
        """Take in a player with its saved snake, or else a new one. Tell whether there was room."""
        self.enrol(id, heading)
        is_back = saved is not None and self.put_back(id, saved)
        if not is_back and not self.spawn(id):
            del self._players[id]
            return False
        self.food.restock(played_ms=0)
        return True

    def put_back(self, id: int, saved: FrozenSnake) -> bool:
        """Put a snake where it was, and tell whether its cells were still to be had."""
        for cell in saved.body:
            if not self.board.contains(cell):
                return False
            if self.rules.bodies_collide and self.board.count(cell):
                return False
        self._place(MovingSnake.thaw(id, saved))
        return True

    def remove(self, id: int) -> None:
        del self._players[id]
        self._lift(id)

    def spawn(self, id: int, place: Cell | None = None) -> bool:
        """Give a player who has no living snake a new one, and tell whether there was room.

        A coiled snake starts on `place`, if one is given.
        """
        headings = self._starting_headings(id)
        if self.rules.spawn == "coiled":
            spot = self._find_coiled_spot(headings, place)
        else:
            spot = self._find_straight_spot(headings)
        if spot is None:
            return False
        self._lift(id)
        self._place(MovingSnake(id, spot.body, spot.heading))
        return True

    def restart(self) -> dict[int, Cause]:
        """Clear the board and give everyone a new snake. Return those who are left without one."""
        self.restart_ms = None
        self.food.clear()
        self.hazards.place(Border())
        self._spawner.clear()
        for id in self._players:
            self._lift(id)

        ids = sorted(self._players)
        has_layout = self.rules.spawn == "coiled"
        places = coiled.starting_places(self.board, len(ids), self._dice) if has_layout else []
        left_out: dict[int, Cause] = {}
        for id, place in zip_longest(ids, places):
            if not self.spawn(id, place):
                left_out[id] = "no-room"

        if has_layout and self.rules.food_count:
            self._lay_out_food()
        self.food.restock(played_ms=0)
        return left_out

    def _starting_headings(self, id: int) -> Sequence[Heading]:
        """Return the headings in which this player's new snake may start."""
        own_heading = self._players[id]
        if own_heading is not None:
            return (own_heading,)
        if self.rules.first_heading == "random":
            return HEADINGS
        return (HEADING_NAMES[self.rules.first_heading],)

    def _find_coiled_spot(self, headings: Sequence[Heading], place: Cell | None) -> Spot | None:
        if place is None:
            place = coiled.free_place(self.board, self.food.cells, self._dice)
        if place is None:
            return None
        heading = headings[self._dice.below(len(headings))]
        return Spot([place] * self.rules.snake_start_length, heading)

    def _find_straight_spot(self, headings: Sequence[Heading]) -> Spot | None:
        if self.rules.spawn == "center":
            spot = centre_spot(self.board, self.rules.snake_start_length, headings[0])
            if spot:
                return spot
        return self._spawner.find_spot(self.food.cells, headings)

    def _lay_out_food(self) -> None:
        heads = [snake.body[0] for snake in self.snakes.values()]
        foods = coiled.starting_food(self.board, heads, self._dice)
        if foods is None:
            self.food.scatter(len(heads))
        else:
            self.food.cells.update(dict.fromkeys(foods))

    def _place(self, snake: MovingSnake) -> None:
        """Put a snake on the board, in place of any food that is under it."""
        # A new snake has no health yet, and a saved one may have more than these rules allow.
        if not snake.health or snake.health > self.rules.max_health:
            snake.health = self.rules.max_health
        self.snakes[snake.id] = snake
        self.board.cover(snake.body)
        for cell in snake.body:
            self.food.cells.pop(cell, None)

    def _lift(self, id: int) -> None:
        """Take a player's snake off the board, whether it is alive or dead."""
        snake = self.snakes.pop(id, None)
        if snake:
            self.board.uncover(snake.body)
        corpse = self.corpses.pop(id, None)
        if corpse:
            for cell in corpse.body:
                self._corpse_cells[cell] -= 1
                if not self._corpse_cells[cell]:
                    del self._corpse_cells[cell]

    # Checkpoints

    def save_snake(self, id: int) -> FrozenSnake | None:
        snake = self.snakes.get(id)
        return snake.freeze() if snake else None

    def save(self) -> SavedGame:
        return SavedGame(
            dice=self._dice.state,
            foods=tuple(self.food.cells),
            food_wait_ms=self.food.wait_ms,
            restart_ms=self.restart_ms,
            border=self.hazards.border,
        )

    def restore(self, saved: SavedGame) -> None:
        """Take up a saved game, as far as it fits: the rules may have changed since."""
        foods = [cell for cell in saved.foods if self.board.contains(cell)]
        if not self.rules.extra_food_percent:
            foods = foods[: self.rules.food_count]
        self.food.cells.update(dict.fromkeys(foods))
        self.food.wait_ms = saved.food_wait_ms
        self.restart_ms = saved.restart_ms
        if self.rules.shrink_every_ticks:
            self.hazards.place(saved.border)
        self._dice.state = saved.dice
