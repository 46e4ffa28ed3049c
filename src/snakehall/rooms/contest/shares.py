"""How much of the workers' time each member has had, so that it is shared evenly."""

from collections.abc import Collection

# Checks and first games go before everyone else's, but each member has only so much of that.
_HURRY_S = 10
_HURRY_REGAINED = 1 / 60  # in each second


class Shares:
    """None of this is saved, and it outlasts any one entry. So entering again buys nothing."""

    def __init__(self) -> None:
        self._used_s: dict[str, float] = {}
        self._rested_at: dict[str, float] = {}  # when she will have regained all her hurry

    def used_s(self, member: str) -> float:
        return self._used_s.get(member, 0)

    def may_hurry(self, member: str, now: float) -> bool:
        owed_s = (self._rested_at.get(member, now) - now) * _HURRY_REGAINED
        return owed_s < _HURRY_S

    def join(self, member: str, others: Collection[str]) -> None:
        """Let a member start level with the `others` who want games: she has saved nothing up."""
        if not others:
            self._used_s.clear()  # time that nobody else wanted is not owed to anyone
        level_s = min(map(self.used_s, others), default=0)
        self._used_s[member] = max(self.used_s(member), level_s)

    def charge(self, member: str, cpu_s: float, was_hurried: bool, now: float) -> None:
        self._used_s[member] = self.used_s(member) + cpu_s
        if was_hurried:
            since = max(self._rested_at.get(member, now), now)
            self._rested_at[member] = since + cpu_s / _HURRY_REGAINED

    def forget(self, member: str) -> None:
        self._used_s.pop(member, None)
        self._rested_at.pop(member, None)
