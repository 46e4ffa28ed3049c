"""Where the runtime's news goes."""

from typing import Protocol

from ..storage.store import Record, Save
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
