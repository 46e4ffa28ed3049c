"""Where the last snake wins, a room plays one game after another.

Whoever is seated when a game starts is in it, and everyone else waits for the next.
A game's result is shown for all of `restart_pause_ms`, and the next start is held for as long.
"""

from ...games.snake.causes import Cause
from ...games.snake.engine import Outcome, SnakeGame
from ...games.snake.ranking import is_decided, rank_by_survival, winner_of
from ...messages import Message
from ...replays.state import State
from ..commands import Join
from ..seat import Seat
from .lives import Lives
from .messages import BattleNews, Draw, DroppedOut, GameOver, GameStart, SnakeOptions


class BattleLives(Lives):
    """Gives each seat one snake a game, and none in between."""

    def __init__(self, game: SnakeGame) -> None:
        super().__init__(game)
        self._half_pause_ms = game.rules.restart_pause_ms // 2
        self._start: GameStart | None = None  # of the present game, once it has been announced
        self._game_id = ""
        self._game_ticks = 0
        self._starters = 0  # how many snakes began this game; 0 between games
        self._untold_starters: list[int] = []
        self._untold_ranks: dict[int, int] = {}
        self._untold_news: list[BattleNews] = []

    def is_untold(self, news: BattleNews) -> bool:
        return news in self._untold_news

    def take_news(self) -> list[BattleNews]:
        news = self._untold_news
        self._untold_news = []
        return news

    def take_notices(self, room: str, state: State) -> list[tuple[int, Message]]:
        notices: list[tuple[int, Message]] = []
        for id, rank in self._untold_ranks.items():
            notices.append((id, GameOver(self._game_id, rank)))
        self._untold_ranks = {}

        if self._untold_starters:
            if self._start is None:
                self._game_id = f"{room}-{state.tick}"
                names = tuple(snake.name for snake in state.snakes)
                self._start = GameStart(self._game_id, names, state.status.tick_ms, state.tick)
            for id in self._untold_starters:
                notices.append((id, self._start))
            self._untold_starters = []
        return notices

    def enter(self, seat: Seat, join: Join, resumes: bool) -> Cause | None:
        if seat.id in self._options:
            # Another connection had the seat, and its snake plays on.
            is_in_the_game = self._starters and seat.id in self._game.snakes
            if is_in_the_game and seat.id not in self._untold_starters:
                self._untold_starters.append(seat.id)
            return None
        # Nobody waits for an empty board, or for a snake that plays alone.
        if not self._options or self._starters == 1:
            self._end_game()
            self._untold_news = []  # it is about a game that nobody here was in
        self._game.enrol(seat.id, None)
        self._options[seat.id] = SnakeOptions()
        if not resumes:
            self.causes.pop(seat.id, None)
            self.dropouts.discard(seat.id)
        return None

    def withdraw(self, seat: Seat) -> None:
        if self._starters > 1 and seat.id in self._game.snakes:
            self.dropouts.add(seat.id)
            self._untold_news.append(DroppedOut(seat.name))
        self._game.remove(seat.id)
        self._untold_ranks.pop(seat.id, None)
        if seat.id in self._untold_starters:
            self._untold_starters.remove(seat.id)
        del self._options[seat.id]

    def step(self, tick_ms: int) -> Outcome:
        if self._game.restart_ms is not None:
            self._game.restart_ms -= tick_ms
            if self._game.restart_ms <= 0:
                return self.restart()
        elif self._starters:
            return self._play_tick(tick_ms)
        return Outcome(deaths={}, fed=[], winners=[])

    def restart(self) -> Outcome:
        self._end_game()
        self.causes.clear()
        left_out = self._game.restart()
        self._start = None
        self._untold_starters = list(self._game.snakes)
        self.dropouts.difference_update(self._game.snakes)
        self._starters = len(self._game.snakes)
        self._game_ticks = 0
        self.hold_ms = self._game.rules.restart_pause_ms
        return Outcome(deaths=left_out, fed=[], winners=[])

    def _play_tick(self, tick_ms: int) -> Outcome:
        self._game_ticks += 1
        outcome = self._game.step(tick_ms)
        if outcome.deaths:
            self._rank_the_dead(outcome.deaths)
        winners = []
        if is_decided(self._game, self._starters, self._game_ticks):
            had_rivals = self._starters > 1
            winner = self._end_game()
            if winner is not None:
                winners.append(winner)
            elif had_rivals:
                self._untold_news.append(Draw())
            if had_rivals:
                self._game.restart_ms = self._game.rules.restart_pause_ms
        return Outcome(outcome.deaths, outcome.fed, winners)

    def _rank_the_dead(self, deaths: dict[int, Cause]) -> None:
        died_at = dict.fromkeys(deaths, self._game_ticks)
        ranks = rank_by_survival(self._game, died_at)
        for id, cause in deaths.items():
            self.causes[id] = cause
            self._untold_ranks[id] = ranks[id]

    def _end_game(self) -> int | None:
        """Rank the survivors and begin the pause. Return the winner, if there is one."""
        winner = None
        if self._starters:
            ranks = rank_by_survival(self._game, died_at={})
            self._untold_ranks.update(ranks)
            winner = winner_of(ranks, self._starters)
        self._starters = 0
        self._game.restart_ms = self._half_pause_ms
        return winner
