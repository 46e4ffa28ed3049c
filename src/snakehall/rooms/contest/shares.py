"""How much of the workers' time each member has had, so that it is shared evenly."""

from collections.abc import Collection

# Checks and first games go before everyone else's, but each member has only so much of that.
_HURRY_S = 10
_HURRY_REGAINED = 1 / 60  # in each second


class Allowance:
    """Each member may use so many seconds at a stretch, and regains them slowly."""

    def __init__(self, most_s: float, regained: float) -> None:
        self._most_s = most_s
        self._regained = regained
        self._rested_at: dict[str, float] = {}  # when she will have regained it all

    def has_some(self, member: str, now: float) -> bool:
        owed_s = (self._rested_at.get(member, now) - now) * self._regained
        return owed_s < self._most_s

    def spend(self, member: str, seconds: float, now: float) -> None:
        since = max(self._rested_at.get(member, now), now)
        self._rested_at = {each: at for each, at in self._rested_at.items() if at > now}
        self._rested_at[member] = since + seconds / self._regained


class Shares:
    """None of this is saved, and it outlasts any one entry. So entering again buys nothing."""

    def __init__(self) -> None:
        self._used_s: dict[str, float] = {}
        self._hurry = Allowance(_HURRY_S, _HURRY_REGAINED)

    def used_s(self, member: str) -> float:
        return self._used_s.get(member, 0)

    def may_hurry(self, member: str, now: float) -> bool:
        return self._hurry.has_some(member, now)

    def join(self, member: str, others: Collection[str]) -> None:
        """Let a member start level with the `others` who want games: she has saved nothing up."""
        if not others:
            self._used_s.clear()  # time that nobody else wanted is not owed to anyone
        level_s = min(map(self.used_s, others), default=0)
        self._used_s[member] = max(self.used_s(member), level_s)

    def charge(self, member: str, cpu_s: float, was_hurried: bool, now: float) -> None:
        self._used_s[member] = self.used_s(member) + cpu_s
        if was_hurried:
            self._hurry.spend(member, cpu_s, now)

    def forget(self, member: str) -> None:
        self._used_s.pop(member, None)
