"""A match with no server, a tick at a time: you or your brain, alone or against others."""

from collections.abc import Mapping, Sequence

from ..games.snake.board import Heading
from ..games.snake.causes import tell_death
from ..games.snake.rules import SnakeRules
from ..match.match import YOU, Match
from ..match.player import Moves, Player
from ..match.verdicts import explain_choice, tell_place
from ..mistakes import MistakeError
from ..replays.match_view import MatchView
from ..replays.state import Event, State


class Practice:
    """Unless `players` has one for YOU, that snake is steered by the keyboard."""

    def __init__(
        self, rules: SnakeRules, players: Mapping[str, Player], seed: int, move_ms: int
    ) -> None:
        self.rules = rules
        self.by_hand = YOU not in players
        self._players = players
        self._seed = seed
        self._move_ms = move_ms
        self.start()

    def start(self) -> None:
        """Start the game, or start the same game again."""
        names = [YOU, *self._players] if self.by_hand else list(self._players)
        self._match = Match(self.rules, names, self._seed, move_ms=self._move_ms)
        if not self._match.fits:
            raise MistakeError(f"This board has no room for {len(names)} snakes.")
        self._view = MatchView(self._match)
        self._moves: Moves = {}

    @property
    def state(self) -> State:
        return self._view.state

    @property
    def score(self) -> int:
        return self._match.result().finishes[YOU].food

    @property
    def alive(self) -> bool:
        return self._match.is_alive(YOU)

    @property
    def over(self) -> bool:
        return self._match.is_over_for(YOU)

    def press(self, key: Heading) -> None:
        self._match.steer(YOU, key, queued=True)

    def think(self) -> None:
        """Wait for the players' moves. Keys can be pressed meanwhile, from another thread."""
        self._moves = self._match.ask(self._players)

    def step(self) -> Sequence[Event]:
        self._match.step(self._moves)
        self._view.refresh()
        if self.over:
            self._match.finish(self._players)
        return self._view.events

    def outcome(self) -> str:
        """Say how it ended for you."""
        result = self._match.result()
        yours = result.finishes[YOU]
        sentences = [f"Tick {result.ticks}:"]
        if yours.cause:
            sentences.append(f"{tell_death(None, yours.cause)}.")
            if yours.last_choice:
                sentences.append(explain_choice(yours.last_choice, YOU))
        sentences.append(tell_place(result, YOU))
        return " ".join(sentences).rstrip()
