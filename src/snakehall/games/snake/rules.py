"""Everything that can differ between two snake rooms, and the presets."""

import dataclasses
import re
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from ...cached import cached
from ...wording.quoting import quote
from ..bounds import Between
from .board import Neighbours, neighbours_on

MAX_SIDE = 4096
_MOST_CELLS_WITH_A_BORDER = 10_000  # every state lists each of its hazards

Side = Annotated[int, Between(1, MAX_SIDE)]
TickMs = Annotated[int, Between(5, 60_000)]
Millis = Annotated[int, Between(0, 3_600_000)]
Seconds = Annotated[float, Between(0, 86_400)]

# Ordered so that the first few are the furthest apart. All are legible on a dark ground.
PALETTE = (
    "#3DDC84", "#4DA3FF", "#FF9F1C", "#F15BB5", "#FFE14D", "#22E0E0", "#A98BFF", "#FF5A52",
    "#B6F23A", "#F2F2F2", "#00A88F", "#FFB3C7", "#C98B4B", "#6C74FF", "#A8E6FF", "#D63CFF",
    "#8FAE3C", "#FFD3A1", "#E8336F", "#9AA7B8", "#B8FFCF", "#1FB82E", "#E6661A", "#E2C4FF",
    "#2E9CC4", "#C9A800", "#FF8F7A", "#B56FB8", "#7DFF6B", "#FFF7AD", "#7FC4A8", "#C4707A",
    "#FF8CF5", "#9DB8FF", "#BDB27F", "#00FFC2", "#9B5CFF", "#5C9E63", "#FF2BC7", "#7F8FD1",
)  # fmt: skip


@dataclass(frozen=True, kw_only=True)
class SnakeRules:
    """The defaults are the `crowns` preset. docs/configuration.md explains each key."""

    game: Literal["snake"] = "snake"
    board_width: Side = 64
    board_height: Side = 32
    edges: Literal["wrap", "kill"] = "wrap"
    tick_ms: TickMs = 200
    max_players: Annotated[int, Between(1, 10_000)] = 32
    snake_start_length: Side = 4
    snake_win_length: Annotated[int, Between(0, 1_000_000)] = 16
    first_heading: Literal["up", "right", "down", "left", "random"] = "right"
    spawn: Literal["random", "center", "coiled"] = "random"
    bodies_collide: bool = False
    dead_snakes: Literal["vanish", "stay"] = "vanish"
    food_count: Annotated[int, Between(0, 10_000)] = 1
    food_min_interval_ms: Millis = 0
    food_max_interval_ms: Millis = 0
    on_win: Literal["reborn", "restart"] = "reborn"
    restart_pause_ms: Millis = 3000
    dice: Literal["hash", "temper"] = "hash"
    disconnect_timeout_s: Seconds = 60
    max_held_seats: Annotated[int, Between(0, 10_000)] = 256
    leaderboard_interval_ticks: Annotated[int, Between(1, 1_000_000)] = 25
    palette: tuple[str, ...] = PALETTE
    max_health: Annotated[int, Between(0, 1_000_000)] = 0
    growth: Literal["keep-tail", "double-tail"] = "keep-tail"
    head_on: Literal["both-die", "longer-wins"] = "both-die"
    can_reverse: bool = False
    extra_food_percent: Annotated[int, Between(0, 100)] = 0
    food_beside_heads: bool = True
    last_snake_wins: bool = False
    max_ticks: Annotated[int, Between(0, 1_000_000)] = 0
    shrink_every_ticks: Annotated[int, Between(0, 1_000_000)] = 0
    hazard_damage: Annotated[int, Between(0, 1_000_000)] = 14
    always_grows: bool = False

    @cached
    def neighbours(self) -> Neighbours:
        return neighbours_on(self.board_width, self.board_height, self.edges == "wrap")

    @property
    def has_hunger(self) -> bool:
        """Whether health can fall. A snake that always grows has health, but it stays full."""
        return self.max_health > 0 and not self.always_grows

    @property
    def goal(self) -> int:
        """The length that wins. With none set, filling the board does."""
        if self.snake_win_length:
            return self.snake_win_length
        return self.board_width * self.board_height

    def of_one_game(self) -> "SnakeRules":
        """Return these rules without the keys that a subclass adds."""
        keys = [field.name for field in dataclasses.fields(SnakeRules)]
        return SnakeRules(**{key: getattr(self, key) for key in keys})

    def summary(self) -> str:
        """Describe the game to a player, in a sentence or two."""
        size = f"{self.board_width}x{self.board_height}"
        summary = f"{self._describe_goal()}, on a board of {size} where {self._describe_dangers()}."
        if self.always_grows:
            summary += " Every snake grows with every move."
        elif self.max_health:
            summary += " Eat, or starve."
        if self.shrink_every_ticks:
            summary += " Hazards close in from the sides."
        return summary

    def contradiction(self) -> str | None:
        """Say why these rules cannot be played, or return None if they can."""
        if self.spawn != "coiled" and self.snake_start_length > self._longest_straight_start():
            return (
                f"snake_start_length ({self.snake_start_length}) does not fit on a "
                f"{self.board_width}x{self.board_height} board heading {self.first_heading}"
            )
        if self.goal <= self.snake_start_length:
            return (
                f"snake_win_length ({self.goal}) must be more than snake_start_length "
                f"({self.snake_start_length})"
            )
        if self.food_min_interval_ms > self.food_max_interval_ms:
            return "food_min_interval_ms must not be more than food_max_interval_ms"
        if self.max_ticks and not self.last_snake_wins:
            return "max_ticks needs last_snake_wins = true"
        if problem := self._contradiction_of_border() or self._contradiction_of_growing():
            return problem
        if not self.palette:
            return 'palette needs at least one colour, such as ["#FF5733"]'
        for color in self.palette:
            if not re.fullmatch(r"#[0-9A-Fa-f]{6}", color):
                return f'palette must be a list, each item like "#FF5733", not {quote(color)}'
        return None

    def _contradiction_of_border(self) -> str | None:
        if not self.shrink_every_ticks:
            return None
        if not self.last_snake_wins:
            return "shrink_every_ticks needs last_snake_wins = true, so that the border opens again"
        if not self.max_health:
            return "shrink_every_ticks needs a max_health, since hazards take health"
        if self.board_width * self.board_height > _MOST_CELLS_WITH_A_BORDER:
            return f"shrink_every_ticks needs a board of {_MOST_CELLS_WITH_A_BORDER} cells or fewer"
        return None

    def _contradiction_of_growing(self) -> str | None:
        if not self.always_grows:
            return None
        if not (self.last_snake_wins and self.bodies_collide):
            return "always_grows needs last_snake_wins = true and bodies_collide = true"
        if self.food_count or self.extra_food_percent:
            return "always_grows has no food, so food_count and extra_food_percent must be 0"
        if self.snake_win_length:
            return "always_grows needs snake_win_length = 0, since all would reach it at once"
        return None

    def _describe_goal(self) -> str:
        if self.last_snake_wins:
            return "Be the last snake alive"
        if not self.snake_win_length:
            return "Grow as long as you can"
        if self.on_win == "restart":
            return f"Be the first to length {self.snake_win_length}"
        return f"Reach length {self.snake_win_length} for a crown"

    def _describe_dangers(self) -> str:
        if self.edges == "kill":
            return "walls and snakes kill" if self.bodies_collide else "only the walls kill"
        if self.bodies_collide:
            return "edges wrap but snakes kill"
        return "edges wrap and nothing can hurt you"

    def _longest_straight_start(self) -> int:
        if self.first_heading == "random":
            return max(self.board_width, self.board_height)
        if self.first_heading in ("up", "down"):
            return self.board_height
        return self.board_width


_DEADLY = SnakeRules(
    edges="kill", bodies_collide=True, snake_start_length=3, snake_win_length=0, on_win="restart"
)

_BATTLE = replace(
    _DEADLY,
    board_width=11,
    board_height=11,
    max_players=8,
    first_heading="up",
    spawn="coiled",
    max_health=100,
    growth="double-tail",
    head_on="longer-wins",
    can_reverse=True,
    extra_food_percent=14,  # what Battlesnake's "15" comes to
    food_beside_heads=False,
    last_snake_wins=True,
)

PRESETS = {
    "crowns": SnakeRules(),
    "race": replace(
        _DEADLY,
        board_width=99,
        board_height=79,
        tick_ms=160,
        max_players=256,
        first_heading="up",
        food_count=20,
        food_min_interval_ms=1000,
        food_max_interval_ms=3000,
        snake_win_length=15,
    ),
    "arena": replace(
        _DEADLY,
        board_width=80,
        board_height=30,
        max_players=64,
        first_heading="random",
        dead_snakes="stay",
    ),
    "survival": replace(
        _DEADLY,
        board_width=38,
        board_height=38,
        max_players=100,
        snake_start_length=1,
        food_count=20,
    ),
    "solo": replace(
        _DEADLY,
        board_width=20,
        board_height=10,
        max_players=1,
        spawn="center",
        dead_snakes="stay",
        dice="temper",
    ),
    "battle": _BATTLE,
    "royale": replace(_BATTLE, shrink_every_ticks=25),
    "constrictor": replace(_BATTLE, always_grows=True, food_count=0, extra_food_percent=0),
}
