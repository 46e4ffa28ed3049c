"""A program as a player. It is started afresh for each match, and is timed by the clock."""

import time
from contextlib import ExitStack
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING

from ..brains.directions import DIRECTIONS, Direction
from ..games.snake.rules import SnakeRules
from ..match.player import KEPT_OUTPUT, Moment, Player
from ..mistakes import MistakeError
from ..players.console import Console
from ..players.limits import MOST_LATE_MOVES
from ..rooms.commands import Join
from ..rooms.contest.answering import Answering
from ..rooms.notices import Refusal
from ..rooms.snake.messages import Turn
from .game_messages import GameMessages
from .listener import Heard, Listener
from .process import Process

if TYPE_CHECKING:
    from .sources import ProgramSource

JOIN_S = 30
_WARM_UP_S = 1  # more for its first move, which a virtual machine spends on loading
_LAST_WORDS_S = 0.5  # in which it can tell its author how the game ended
_STATUS_S = 2
# Any secret will do here, and with one given, a starter makes no file for a name that it was lent.
_ENVIRONMENT = {"SNAKEHALL_SECRET": "offline"}


class Program(Player):
    """With a `console`, its author is watching, and sees its output and its faults as they come.

    With none it is being ranked. It then does its thinking within `ask`, so that its clock does
    not run while another player has the core, and it is out after a few late moves.
    """

    def __init__(
        self,
        brain: "ProgramSource",
        rules: SnakeRules,
        move_ms: int,
        console: Console | None = None,
    ) -> None:
        super().__init__(console.complain if console else None)
        self._brain = brain
        self._rules = rules
        self._move_ms = move_ms
        self._console = console
        self._resources = ExitStack()
        self._inbox = SimpleQueue[Heard | None]()  # None says that the process has ended
        self._name = ""  # the one that it joined with
        self._game: GameMessages | None = None
        self._answering = Answering()
        self._tick = 0  # of the latest state
        self._asked_at = 0.0
        self._deadline = 0.0
        self._move: Direction | None = None
        self._is_waiting = False
        self._late_moves = 0
        self._is_out = True
        self._printed = ""  # since it was last asked

    def start(self) -> bool:
        problem = self._brain.build_errors or self._launch()
        if not problem:
            self._is_out = False
            return True
        if self._console:
            self.close()
            raise MistakeError(f"{self._brain.name}: {problem}")
        self._fault(problem)
        return False

    def ask(self, moment: Moment) -> None:
        self._move = None
        if self._is_out:
            return
        self._printed = ""
        time_s = self._move_ms / 1000 + (_WARM_UP_S if self._game is None else 0)
        if self._game is None or self._game.id != moment.game_id:
            self._game = GameMessages(moment, self._name, self._tick + 1, self._move_ms)
            self._listener.send(self._game.start())
        self._answering.note_asked()
        self._asked_at = time.monotonic()
        self._deadline = self._asked_at + time_s
        self._send(self._game, moment)
        self._is_waiting = True
        if self._console is None:
            self._wait_for_move()

    def answer(self) -> Direction | None:
        if self._is_waiting:
            self._wait_for_move()
        return self._move

    def finish(self, moment: Moment) -> None:
        if self._game and not self._is_out:
            if moment.game.alive:
                self._answering.note_asked()  # a program that knows nothing of games will answer
            self._send(self._game, moment)
            if self._console:
                self._process.wait(_LAST_WORDS_S)

    def close(self) -> None:
        self._is_out = True
        self._resources.close()

    def _launch(self) -> str:
        """Run the command, and wait for it to join. Return what went wrong, if anything did."""
        self._listener = Listener(self._rules, self._move_ms, self._inbox)
        self._resources.callback(self._listener.close)
        self._process = self._resources.enter_context(
            Process(
                command=[*self._brain.command, self._listener.url, self._brain.name],
                folder=self._brain.folder,
                hear=self._note_output,
                on_end=lambda: self._inbox.put(None),
                environment=_ENVIRONMENT,
            )
        )
        deadline = time.monotonic() + JOIN_S
        try:
            while heard := self._next_heard(deadline):
                if isinstance(heard.message, Join):
                    self._name = heard.message.name or ""
                    return ""
        except Empty:
            return self._with_output(
                f"It did not join within {JOIN_S} s. It must connect to the address that is its "
                "first argument."
            )
        return self._with_output(f"It ended before it had joined, {self._status()}.")

    def _send(self, game: GameMessages, moment: Moment) -> None:
        self._tick = game.tick_of(moment)
        for message in game.tell(moment):
            self._listener.send(message)

    def _wait_for_move(self) -> None:
        self._is_waiting = False
        try:
            while heard := self._next_heard(self._deadline):
                if self._is_the_answer(heard):
                    self.conduct.note_time((heard.at - self._asked_at) * 1000)
                    self.conduct.note_answer(self._move)
                    return
        except Empty:
            if self._move is None:
                self._note_lateness()
            return
        if not self._is_out:  # or else it was we who ended it
            self._put_out(f"It ended in the middle of a game, {self._status()}.")

    def _next_heard(self, deadline: float) -> Heard | None:
        """Return None if the process has ended, and raise Empty if the time is up."""
        heard = self._inbox.get(timeout=max(deadline - time.monotonic(), 0))
        if heard and isinstance(heard.message, Refusal):
            self._fault(f"A message of its was refused. {heard.message.hint}")
        if heard and heard.at > deadline:
            if isinstance(heard.message, Turn):
                self._answering.note_turn(heard.message, tick=None)
            raise Empty
        return heard

    def _is_the_answer(self, heard: Heard) -> bool:
        turn = heard.message
        if not isinstance(turn, Turn) or not self._answering.note_turn(turn, self._tick):
            return False
        self._move = DIRECTIONS[turn.direction]
        return self._answering.answered

    def _note_lateness(self) -> None:
        self.conduct.note_time(self._move_ms)
        self.conduct.was_late = True
        self._late_moves += 1
        lateness = (
            f"It sent no move within {self._move_ms} ms, because it failed or was too slow. "
            "Its snake went straight on."
        )
        self._fault(self._with_output(lateness))
        if self._console is None and self._late_moves >= MOST_LATE_MOVES:
            self._put_out(f"It was stopped after {MOST_LATE_MOVES} missed moves in one game.")

    def _put_out(self, why: str) -> None:
        self._fault(self._with_output(why))
        self.close()

    def _status(self) -> str:
        return f"with status {self._process.wait(_STATUS_S)}"

    def _note_output(self, line: str) -> None:
        self.conduct.note_output(line)
        self._printed = (self._printed + line)[-KEPT_OUTPUT:]
        if self._console:
            self._console.show(line)

    def _with_output(self, problem: str) -> str:
        """Add what it has just printed, unless its author has seen that already."""
        if self._console or not self._printed.strip():
            return problem
        return f"{problem} It printed:\n{self._printed.rstrip()}"
