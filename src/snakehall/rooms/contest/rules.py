"""A contest's keys, on top of those of the game that it plays."""

import dataclasses
import hashlib
from dataclasses import dataclass
from typing import Annotated, Any

from ...games.bounds import Between
from ...games.snake.rules import PRESETS, SnakeRules
from ...match.match import Match
from ...mistakes import MistakeError
from ...validation import apply_table
from ...wording.quoting import quote

_Entrants = Annotated[int, Between(1, 1000)]
_MoveMs = Annotated[int, Between(5, 60_000)]
_MAX_ENTRANTS = 128
_MAX_TICKS = 1000
# These keys change how a contest is seated or shown, and not who wins its games.
_NO_PART_OF_THE_GAME = (
    "max_players",
    "max_held_seats",
    "disconnect_timeout_s",
    "tick_ms",
    "leaderboard_interval_ticks",
    "palette",
)


@dataclass(frozen=True, kw_only=True)
class ContestRules(SnakeRules):
    max_players: _Entrants = _MAX_ENTRANTS
    last_snake_wins: bool = True
    contest: bool = True
    snakes_per_game: Annotated[int, Between(2, 16)] = 4
    move_ms: _MoveMs = 500
    min_move_ms: _MoveMs = 50
    think_ms: Annotated[int, Between(1, 1000)] = 50

    def summary(self) -> str:
        return f"A contest for bots, with a ladder and a final. {super().summary()}"

    def game_played(self) -> str:
        """Return a digest that is the same for all rules under which ratings mean the same."""
        keys = dataclasses.asdict(self.of_one_game())
        game = sorted(
            (key, value) for key, value in keys.items() if key not in _NO_PART_OF_THE_GAME
        )
        return hashlib.sha256(repr(game).encode()).hexdigest()[:12]

    def changes_to(self, preset: SnakeRules) -> dict[str, object]:
        """Return the keys by which a duel under these rules differs from one under a preset."""
        usual = dataclasses.asdict(preset) | {"max_ticks": _MAX_TICKS}
        ignored = set(_NO_PART_OF_THE_GAME) - ({"tick_ms"} if self.food_max_interval_ms else set())
        keys = dataclasses.asdict(self.of_one_game())
        return {key: keys[key] for key in keys if key not in ignored and keys[key] != usual[key]}

    def contradiction(self) -> str | None:
        # Whoever dies must know their rank at once, to go on to their next game.
        if not self.last_snake_wins:
            return "a contest needs last_snake_wins = true, since it ranks by who died last"
        if not self.bodies_collide:
            return 'a contest needs rules whose bodies collide, such as "battle"'
        if self.min_move_ms > self.move_ms:
            return (
                f"min_move_ms ({self.min_move_ms}) must not be more than move_ms ({self.move_ms})"
            )
        if not self.max_ticks:
            return "a contest needs max_ticks of 1 or more"
        if problem := super().contradiction():
            return problem
        names = [str(place) for place in range(self.snakes_per_game)]
        if not Match(self, names, seed=0).fits:
            return f"the board has no room for {self.snakes_per_game} snakes (snakes_per_game)"
        return None


@dataclass(frozen=True)
class _OtherNames:
    max_entrants: _Entrants = _MAX_ENTRANTS


def prepare_table(table: dict[str, Any], where: str) -> dict[str, Any]:
    """Read `max_entrants` as `max_players`, and refuse a win that is no end."""
    if table.get("on_win") == "reborn":
        raise MistakeError(
            f'{where} on_win cannot be "reborn" in a contest, where a win ends the game.'
        )

    if "max_entrants" not in table:
        return table
    prepared = dict(table)
    given = {"max_entrants": prepared.pop("max_entrants")}
    seats = apply_table(_OtherNames(), given, where.removesuffix("'s")).max_entrants
    if prepared.setdefault("max_players", seats) != seats:
        raise MistakeError(
            f"{where} max_players ({quote(table['max_players'])}) and max_entrants ({seats}) are "
            "one limit in a contest. Keep one of them."
        )
    return prepared


def as_contest(rules: SnakeRules, move_ms: int) -> ContestRules:
    """Return a game's rules as they stand, with the keys that a contest would add."""
    return dataclasses.replace(ContestRules(**dataclasses.asdict(rules)), move_ms=move_ms)


def _contest_preset(preset: SnakeRules) -> ContestRules:
    return dataclasses.replace(
        ContestRules(**dataclasses.asdict(preset)),
        max_players=_MAX_ENTRANTS,
        last_snake_wins=True,
        max_ticks=_MAX_TICKS,
    )


# A kind's first preset is its usual one.
CONTEST_PRESETS = {name: _contest_preset(PRESETS[name]) for name in ("battle", *PRESETS)}
