"""Decides when a room is saved, and gathers what goes into each save."""

import time

from ..rooms import checkpoints
from ..rooms.frames import Frame
from ..rooms.room import Output, Room, Scores
from ..rooms.snake.frames import State
from ..rooms.snake.replays import Recorder
from ..rooms.snake.room import SnakeRoom
from ..storage.store import Record, Save

SAVE_EVERY_S = 1


class PendingSave:
    def __init__(self, room: Room, now: float) -> None:
        self._room = room
        self._recorder: Recorder | None = None
        self._pieces: list[tuple[str, bytes, bool]] = []
        self._saved_at = now
        self._saved_seats = room.seats.changes

    def note(self, outputs: list[Output], now: float, ticked: bool) -> Save | None:
        """Scores are saved at once. Seats wait for a tick, and positions for a second."""
        framed = False
        for output in outputs:
            if isinstance(output, Frame):
                self._record(output)
                framed = True
        scores = self._room.scores
        if scores.crowns or scores.results:
            return self.save(now, urgent=True)
        stale = framed and now - self._saved_at >= SAVE_EVERY_S
        if ticked and (stale or self._room.seats.changes != self._saved_seats):
            return self.save(now, urgent=False)
        return None

    def save(self, now: float, urgent: bool) -> Save:
        room, config = self._room, self._room.config
        scores, room.scores = room.scores, Scores()
        pieces, self._pieces = self._pieces, []
        self._saved_at, self._saved_seats = now, room.seats.changes
        ended_at = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        return Save(
            room=config.name,
            checkpoint=checkpoints.pack(room.checkpoint()),
            crowns=scores.crowns,
            records=[
                Record(r.id, config.name, config.game, ended_at, r.standings)
                for r in scores.results
            ],
            replays=pieces + (self._recorder.take() if self._recorder else []),
            urgent=urgent or bool(scores.crowns or scores.results),
        )

    def _record(self, frame: Frame) -> None:
        """From a round's countdown to the first frame of its podium."""
        clock = frame.state.status.round if isinstance(frame.state, State) else None
        if clock and clock.phase != "over" and not self._recorder:
            assert isinstance(self._room, SnakeRoom)
            self._recorder = Recorder(clock.id, self._room.config.name, self._room.rules)
        if self._recorder:
            self._recorder.add(frame)
            if not clock or clock.phase == "over":
                self._pieces += self._recorder.take()
                self._recorder = None
