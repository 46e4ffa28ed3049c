"""`snakehall.play`: one whole game in the caller's own process, with no limit on any brain."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from ..brains.directions import Direction, read_direction
from ..brains.from_position import read_rules
from ..brains.game import Game
from ..brains.house_bots import HOUSE_BOTS
from ..match.match import Match, player_seed
from ..match.player import Moment, Player
from ..wording.quoting import quote
from ..wording.suggestions import suggest
from .limits import LONGEST_GAME, USUAL_MOVE_MS

MoveFunction = Callable[[Game], Direction | str | None]
History = list[tuple[Game, Direction | None]]


@dataclass(frozen=True)
class GameResult:
    """How a game has gone. A draw has no `winner`."""

    winner: str | None
    ticks: int
    ranks: dict[str, int]
    history: dict[str, History] = field(repr=False)  # each Game that a snake saw, with its move


def play(
    brains: Mapping[str, MoveFunction | str],
    rules: str = "battle",
    seed: int = 1,
    *,
    ticks: int = LONGEST_GAME,
    move_ms: int = USUAL_MOVE_MS,
) -> GameResult:
    """Play one game. `brains` has a `move` function or a house bot's name, by each snake's name.

    Whatever a brain raises is raised here. `move_ms` is only what `game.tick_ms` says.
    """
    if not isinstance(brains, Mapping) or not brains:
        raise ValueError('a game needs brains, as in {"ana": move, "rival": "careful"}')
    if not isinstance(seed, int):
        raise ValueError(f"seed must be a whole number, not {quote(seed)}")
    for title, number in ("ticks", ticks), ("move_ms", move_ms):
        if not isinstance(number, int) or number < 1:
            raise ValueError(f"{title} must be a whole number from 1 up, not {quote(number)}")
    preset = read_rules(rules, width=None, height=None, wraps=None)
    match = Match(preset, list(brains), seed, max_ticks=ticks, move_ms=move_ms)
    if not match.fits:
        raise ValueError(f"the rules {quote(rules)} have no room for {len(brains)} snakes")
    players = {
        name: _OwnBrain(name, _as_function(name, brain, player_seed(seed, place)))
        for place, (name, brain) in enumerate(brains.items())
    }

    # A brain's luck is part of the game, but the caller's own luck must not be disturbed.
    callers_luck = random.getstate()
    random.seed(player_seed(seed, 0))
    try:
        result = match.play(players)
    finally:
        random.setstate(callers_luck)
    history = {name: player.history for name, player in players.items()}
    return GameResult(result.winner, result.ticks, result.ranks, history)


def _as_function(name: str, brain: MoveFunction | str, seed: int) -> MoveFunction:
    if callable(brain):
        return brain
    if not isinstance(brain, str):
        raise ValueError(
            f"the brain of {quote(name)} is {brain!r:.40}, and not a function or a house bot. "
            "Write move, with no brackets"
        )
    if brain not in HOUSE_BOTS:
        raise ValueError(f"there is no house bot {quote(brain)}. {suggest(brain, HOUSE_BOTS)}")
    return HOUSE_BOTS[brain](random.Random(seed))


class _OwnBrain(Player):
    def __init__(self, name: str, brain: MoveFunction) -> None:
        super().__init__()
        self.history: History = []
        self._name = name
        self._brain = brain

    def ask(self, moment: Moment) -> None:
        self._game = moment.game

    def answer(self) -> Direction | None:
        game = self._game
        try:
            move = self._brain(game)
            if move is not None and not isinstance(move, Direction):
                move = read_direction(move)
        except Exception as error:
            error.add_note(
                f"That was the brain of {quote(self._name)}, at tick {game.tick}:\n{game}"
            )
            raise
        self.history.append((game, move))
        return move
