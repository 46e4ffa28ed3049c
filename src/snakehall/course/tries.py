"""Running a pupil's brain while she waits, and the limits on how much of that she may ask for."""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from ..clock import Clock
from ..rooms.contest.shares import Allowance
from ..rooms.errands import Urgency
from ..runtime.errands import Pool
from ..runtime.messages import Failure
from .pupil import Pupil

T = TypeVar("T")

MOST_WAITING_PER_ADDRESS = 64
MOST_WAITING = 256
MOST_CPU_S = 60  # for each member, at a stretch
_CPU_REGAINED = 1 / 20  # in each second


class Tries:
    def __init__(self, pool: Pool, clock: Clock, most_a_minute: int) -> None:
        self._pool = pool
        self._clock = clock
        self._most_a_minute = most_a_minute
        self._waiting: dict[str, str] = {}  # the address of each member whose brain is being tried
        self._recent: deque[tuple[float, str]] = deque()  # each try's time and member
        self._cpu = Allowance(MOST_CPU_S, _CPU_REGAINED)

    def refusal(self, member: str, address: str) -> Failure | None:
        now = self._clock.now()
        while self._recent and now - self._recent[0][0] >= 60:
            self._recent.popleft()
        if member in self._waiting:
            return Failure(429, "Your last brain is still being tried. Wait for its answer.")
        if sum(other == member for _, other in self._recent) >= self._most_a_minute:
            return Failure(
                429, f"You can do that {self._most_a_minute} times a minute. Wait a little."
            )
        if not self._cpu.has_some(member, now):
            return Failure(429, "Your brains have had their share of the server. Wait a little.")
        is_crowded = Counter(self._waiting.values())[address] >= MOST_WAITING_PER_ADDRESS
        if is_crowded or len(self._waiting) >= MOST_WAITING:
            return Failure(429, "Too many brains are waiting to be tried. Try again in a moment.")
        return None

    @contextmanager
    def begin(self, member: str, address: str) -> Iterator[None]:
        self._recent.append((self._clock.now(), member))
        self._waiting[member] = address
        try:
            yield
        finally:
            del self._waiting[member]

    async def run(
        self, pupil: Pupil, work: Callable[[bool], tuple[T | None, float]], is_long: bool = False
    ) -> T:
        """Have a worker do this, ahead of everyone if it is quick and she has not had her share.

        `work` is told whether it is hurried. It returns its outcome, or None if it has given up for
        that reason, and the CPU time that it took.
        """
        member = pupil.person.id
        shares = pupil.room.shares
        is_hurried = not is_long and shares.may_hurry(member, self._clock.now())
        unhurried = Urgency.LADDER if is_long else Urgency.PATIENT
        outcome: T | None = None
        while outcome is None:
            urgency = Urgency.QUICK if is_hurried else unhurried
            asker = self._waiting[member]
            outcome, cpu_s = await self._pool.do(urgency, partial(work, is_hurried), asker)
            shares.charge(member, cpu_s, is_hurried, self._clock.now())
            self._cpu.spend(member, cpu_s, self._clock.now())
            is_hurried = False
        return outcome
