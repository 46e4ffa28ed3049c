"""Gathering a room's effects into saves, and where those go."""

import math
import time
from collections import Counter
from typing import Protocol

from ..results import Result
from ..rooms.config import RoomConfig
from ..rooms.effects import Effects, ReplayLines
from ..rooms.outputs import Output
from ..storage.store import Record, Save, iso_time, pack_replays
from .messages import News


class Publisher(Protocol):
    """Commit, then announce: on SQLite a CommitQueue, and on Redis the backplane itself."""

    problem: str | None  # why scores are not being saved

    def publish(self, news: News, save: Save | None = None) -> None:
        """Never waits. An urgent save is stored before this news, or any later from its room."""

    async def announced(self, room: str) -> bool:
        """Waits for the room's urgent saves so far. False if they were lost with the room."""

    def unsaved(self) -> list[Record]:
        """Results that had to be announced without their commit."""


class PendingSave:
    def __init__(self, config: RoomConfig) -> None:
        self.due = math.inf
        self.not_before = 0.0
        self.outputs: list[Output] = []  # that wait for an urgent save
        self._config = config
        self.urgent = False
        self._crowns: list[str] = []
        self._results: list[Result] = []
        self._replays: list[ReplayLines] = []
        self._stale_replays: list[str] = []

    def add(self, effects: Effects, now: float) -> None:
        self.due = min(self.due, max(now + effects.save_within_s, self.not_before))
        self.urgent |= not effects.save_within_s
        self._crowns += effects.crowns
        self._results += effects.results
        self._replays += effects.replays
        self._stale_replays += effects.stale_replays

    def take(self, checkpoint: bytes) -> Save:
        room, game = self._config.name, self._config.game
        ended_at = iso_time(time.time())
        save = Save(
            room=room,
            checkpoint=checkpoint,
            crowns=Counter(self._crowns),
            records=[Record(r.id, room, game, ended_at, r.standings) for r in self._results],
            replays=pack_replays(self._replays),
            urgent=self.urgent,
            stale_replays=self._stale_replays,
        )
        self.due, self.urgent, self._stale_replays = math.inf, False, []
        self.outputs, self._crowns, self._results, self._replays = [], [], [], []
        return save
