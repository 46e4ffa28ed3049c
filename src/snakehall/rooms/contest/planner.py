"""Turning a heat into the plan of a game."""

import hashlib
import secrets
from collections.abc import Mapping
from random import Random

from ..config import RoomConfig
from ..roster import Roster
from .ladder import Ladder
from .ladder_stage import Heat
from .plan import Hosted, Plan
from .rules import ContestRules

_ID_BYTES = 5


class Planner:
    def __init__(
        self,
        config: RoomConfig,
        roster: Roster,
        ladder: Ladder,
        bots: Mapping[str, str],
        chance: Random,
    ) -> None:
        """`bots` has the kind of each house bot, by name."""
        assert isinstance(config.rules, ContestRules)
        self._room = config.name
        self._rules = config.rules
        self._roster = roster
        self._ladder = ladder
        self._bots = bots
        self._chance = chance

    def plan(self, id_prefix: str, heat: Heat) -> Plan:
        hosted = [
            self._hosted(member, is_guest=member in heat.guests)
            for member in [*heat.members, *heat.guests]
            if member in self._bots or self._ladder.has_entry(member)
        ]
        self._chance.shuffle(hosted)  # so that a snake's place does not tell what it is
        return Plan(
            id=f"{id_prefix}{self._room}-{secrets.token_hex(_ID_BYTES)}",
            room=self._room,
            rules=self._rules,
            seed=self._seed(),
            hosted=tuple(hosted),
            last_tick=min(heat.last_tick or self._rules.max_ticks, self._rules.max_ticks),
        )

    def _hosted(self, member: str, is_guest: bool) -> Hosted:
        name = self._roster.name_of(member)
        if member in self._bots:
            return Hosted(member, name, self._seed(), bot=self._bots[member], is_guest=True)
        document = self._ladder.entry_of(member).document
        return Hosted(member, name, self._seed(), document, is_guest=is_guest)

    def _seed(self) -> int:
        """Hash each one, since an entry can print its own, and enough would give the rest away."""
        digest = hashlib.sha256(self._chance.randbytes(16)).digest()
        return int.from_bytes(digest[:8]) >> 1
