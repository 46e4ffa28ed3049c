"""One trial, played a tick at a time, and how it went in words for a beginner."""

import hashlib
from dataclasses import replace
from random import Random
from typing import NamedTuple

from ..brains.directions import Direction, heading_of
from ..brains.game import Game
from ..games.snake.causes import tell_death
from ..games.snake.look_ahead import advance
from ..games.snake.position import Position
from ..games.snake.rules import PALETTE, PRESETS
from ..match.match import YOU, Match
from ..match.player import Moment, Player
from ..players.house_bot import HouseBot
from .boards import RIVAL, lay_out
from .rivals import RIVALS
from .task import Task

# A small board makes a duel short, and a beginner can take it in.
_DUEL_RULES = replace(PRESETS["battle"], board_width=7, board_height=7)
_SHOWN_TICKS = 30  # before the wrong move
_FAULT = "Your code has a problem. The red text says what it is."


class Outcome(NamedTuple):
    is_won: bool
    why: str  # if it was lost
    states: list[dict[str, object]]  # the last of them, as the page draws them
    shown: int  # the index of the one from which the wrong move was made
    is_a_fault: bool = False


def luck_in(seed: int, number: int) -> int:
    """Return the seed for a brain's own luck, from which it cannot work out the trial's."""
    return int.from_bytes(hashlib.sha256(f"{seed}/{number}".encode()).digest()[:7])


class Trial:
    """Call `step` until there is an `outcome`. A subclass moves the rival, and judges."""

    def __init__(self, task: Task, first: Position) -> None:
        self.outcome: Outcome | None = None
        self.positions = [first]
        self._task = task
        self._moves: list[Direction | None] = []

    def step(self, player: Player) -> None:
        game = Game(self.positions[-1], YOU)
        answers_before = player.conduct.answers
        player.ask(Moment(game, "", game.tick))
        move = player.answer()
        # Many a good brain raises once it is trapped, and then the mistake came earlier.
        if player.conduct.answers == answers_before and game.safe_moves():
            self.give_up()
            return
        self._moves.append(move)
        self.positions.append(self._play(game, move))
        later = Game(self.positions[-1], YOU)
        self.outcome = self._judge(later) if later.alive else self._judge_death(later)

    def give_up(self) -> None:
        """End it here, since the brain has failed."""
        self.outcome = self._end(len(self.positions) - 1, _FAULT)._replace(is_a_fault=True)

    def _play(self, game: Game, move: Direction | None) -> Position:
        raise NotImplementedError

    def _judge(self, game: Game) -> Outcome | None:
        raise NotImplementedError

    def _end(self, wrong_at: int, why: str) -> Outcome:
        start = max(wrong_at - _SHOWN_TICKS, 0)
        states = [state_of(position) for position in self.positions[start:]]
        return Outcome(not why, why, states, wrong_at - start)

    def _won(self) -> Outcome:
        return self._end(len(self.positions) - 1, why="")

    def _lost_at(self, tick: int, what_followed: str) -> Outcome:
        move = self._moves[tick]
        choice = f'your code returned "{move}"' if move else "your code returned nothing"
        straight_on = "" if move else " So your snake went straight on."
        return self._end(tick, f"In this picture, {choice}.{straight_on} {what_followed}")

    def _judge_death(self, game: Game) -> Outcome:
        tick = game.tick - 1
        before = Game(self.positions[tick], YOU)
        if not before.safe_moves():
            while tick > 0 and len(Game(self.positions[tick], YOU).safe_moves()) < 2:
                tick -= 1
            return self._lost_at(tick, "After that, you had no way out.")
        cause = self.positions[-1].deaths[YOU]
        if cause == "head-on":
            return self._lost_at(tick, "The two heads hit each other, and you were not longer.")
        if cause == "self":
            return self._lost_at(tick, "You ran into your own body.")
        return self._lost_at(tick, f"{tell_death(None, cause)}.")


class _SetBoard(Trial):
    """Nothing new appears on it."""

    def __init__(self, task: Task, seed: int, number: int, move_ms: int) -> None:
        super().__init__(task, replace(lay_out(task, seed, number), tick_ms=move_ms))

    def _play(self, game: Game, move: Direction | None) -> Position:
        moves = {YOU: move}
        if game.others:
            moves[RIVAL] = RIVALS[self._task.rival](game.seen_by(RIVAL), move)
        turns = {name: int(heading_of(way)) for name, way in moves.items() if way}
        return advance(self.positions[-1], turns)

    def _judge(self, game: Game) -> Outcome | None:
        ticks_left = self._task.ticks - game.tick
        if self._task.goal == "live":
            return None if ticks_left else self._won()
        if game.me.score:
            return self._won()
        if game.food is None:
            return self._lost_at(game.tick - 1, "The other snake ate the food first.")
        if game.distance(game.food) > ticks_left:
            too_far = f"Then the food was too far away to eat in {self._task.ticks} moves."
            return self._lost_at(self._first_step_away(), too_far)
        return None

    def _first_step_away(self) -> int:
        """Return the first tick whose move took the snake away from the nearest food."""
        games = [Game(position, YOU) for position in self.positions]
        steps = [game.distance(game.food or game.head) for game in games]
        return next((tick for tick in range(len(steps) - 1) if steps[tick + 1] >= steps[tick]), 0)


class _Duel(Trial):
    def __init__(self, task: Task, seed: int, number: int, move_ms: int) -> None:
        chance = Random(f"{seed}/{number}")
        names = [YOU, RIVAL]
        self._match = Match(
            _DUEL_RULES, names, chance.getrandbits(62), max_ticks=task.ticks, move_ms=move_ms
        )
        self._rival = HouseBot(task.against, chance)
        super().__init__(task, self._match.position)

    def _play(self, game: Game, move: Direction | None) -> Position:
        self._match.step({YOU: move, **self._match.ask({RIVAL: self._rival})})
        return self._match.position

    def _judge(self, game: Game) -> Outcome | None:
        if not self._match.over:
            return None
        if self._match.result().winner == YOU:
            return self._won()
        why = f"After {game.tick} moves, the longer snake wins. You were not longer."
        return self._end(game.tick, why)


def open_trial(task: Task, seed: int, number: int, move_ms: int) -> Trial:
    kind = _Duel if task.against else _SetBoard
    return kind(task, seed, number, move_ms)


def state_of(position: Position) -> dict[str, object]:
    """Return as much of a state as the page needs to draw a board."""
    snakes = []
    for name, snake in position.living.items():
        id = 0 if name == YOU else 1
        looks = {"id": id, "name": name, "color": PALETTE[id], "alive": True, "crowns": 0}
        snakes.append(
            {**looks, "body": snake.body, "score": snake.score, "dir": int(snake.heading)}
        )
    return {
        "tick": position.tick,
        "width": position.rules.board_width,
        "height": position.rules.board_height,
        "foods": position.foods,
        "snakes": snakes,
        "status": {"tick_ms": position.tick_ms},
    }
