"""Gathering a room's effects into saves, and where those go."""

import math
import time
from collections import Counter
from typing import Protocol

from ..rooms.config import RoomConfig
from ..rooms.effects import Effects, Ending, ReplayLines, ReplayPiece
from ..rooms.outputs import Output
from ..storage.store import Record, Save, iso_time, pack_replays
from .messages import News


class Publisher(Protocol):
    """A publisher commits, then announces. It is a CommitQueue, or the Redis backplane."""

    problem: str | None  # why scores are not being saved

    def publish(self, news: News, save: Save | None = None) -> None:
        """Send the news and store the save, without waiting for either.

        An urgent save is stored before this news goes out, or any later news from its room.
        """

    async def announced(self, room: str) -> bool:
        """Wait for the room's urgent saves so far. Return False if they were lost with the room."""

    def unsaved(self) -> list[Record]:
        """Return the results that had to be announced without their commit."""


class PendingSave:
    """Holds what a room has asked to have stored since its last save."""

    def __init__(self, config: RoomConfig) -> None:
        self.not_before = 0.0  # no save falls due earlier than this
        self._config = config
        self._clear()

    def _clear(self) -> None:
        self.due = math.inf
        self.urgent = False
        self.outputs: list[Output] = []  # these wait for the save, since it is urgent
        self._crowns = Counter[str]()
        self._results: list[Ending] = []
        self._replays: list[ReplayLines | ReplayPiece] = []
        self._stale_replays: list[str] = []

    def add(self, effects: Effects, crowns: Counter[str], now: float) -> None:
        """Gather the effects, and the changes to the all-time crowns that come with them."""
        wanted_at = max(now + effects.save_within_s, self.not_before)
        self.due = min(self.due, wanted_at)
        if effects.save_within_s == 0:
            self.urgent = True
        self._crowns.update(crowns)
        self._results += effects.results
        self._replays += effects.replays
        self._stale_replays += effects.stale_replays

    def take(self, checkpoint: bytes) -> Save:
        """Return all that has gathered as one save, and start gathering the next."""
        ended_at = iso_time(time.time())
        records = [
            Record(
                id=result.id,
                room=self._config.name,
                game=self._config.game,
                ended_at=ended_at,
                standings=result.standings,
                members=members,
                is_provisional=is_provisional,
            )
            for result, members, is_provisional in self._results
        ]
        save = Save(
            room=self._config.name,
            checkpoint=checkpoint,
            crowns=self._crowns,
            records=records,
            replays=pack_replays(self._replays),
            urgent=self.urgent,
            stale_replays=self._stale_replays,
        )
        self._clear()
        return save
