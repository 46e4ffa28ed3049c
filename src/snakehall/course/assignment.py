"""What a contest's teacher has chosen to mark, and the exam that `snakehall mark` would set."""

import hashlib
import json

import msgspec
from msgspec import Struct

from ..games.snake.rules import PRESETS
from ..players.limits import LONGEST_GAME
from ..players.sources import HouseSource
from ..rooms.config import RoomConfig
from ..rooms.contest.rules import ContestRules
from ..tournament.exam import Exam
from ..tournament.referee import Referee
from ..wording.commands import as_options


class Assignment(Struct):
    """It is stored as one of the room's documents, so that a marking outlasts a restart."""

    seed: str
    against: list[str]
    games: int
    challenges: int  # how many make full marks; with 0, the duels are played
    started_at: float
    test: str = ""  # a digest of all that a mark depends on, besides the work
    # By locker, as it began: when her entry was made, or 0 if she had none, and her deadline.
    terms: dict[str, tuple[float, float]] = {}
    is_finished: bool = False
    problem: str = ""  # why it has stopped
    # By locker: the locker of the classmate whose code is nearly the same, or else a known title.
    copies: dict[str, tuple[str, str]] = {}
    copies_among: str = ""  # a digest of the work in which those were found
    handed_back_at: float | None = None

    def exam_in(self, config: RoomConfig) -> Exam:
        rules = _rules_of(config)
        referee = Referee(rules.of_one_game(), LONGEST_GAME, rules.think_ms, rules.think_ms)
        opponents = {kind: HouseSource(kind, kind) for kind in self.against}
        return Exam(
            referee, _name_of_rules(config), config.preset, opponents, self.games, self.seed
        )

    def test_in(self, config: RoomConfig) -> str:
        facts = self.challenges or self.exam_in(config).test
        return hashlib.sha256(msgspec.json.encode(facts)).hexdigest()

    def command_for(self, config: RoomConfig) -> str:
        """Return the command that gives the collected code the same marks."""
        options = {
            "--rules": _name_of_rules(config),
            "--seed": self.seed,
            "--games": self.games,
            "--against": self.against,
            "--move-ms": _rules_of(config).think_ms,
        }
        return f"snakehall mark {config.name}.zip {as_options(options)}"


def config_for(config: RoomConfig) -> str:
    """Return the config.toml that the command needs, if the room has changed its preset."""
    changes = _rules_of(config).changes_to(PRESETS[config.preset])
    keys = {"contest": True, "rules": config.preset, "snakes_per_game": 2, **changes}
    lines = [f"{key} = {json.dumps(value)}" for key, value in keys.items()]
    return "\n".join([f"[rooms.{config.name}]", *lines]) if changes else ""


def _name_of_rules(config: RoomConfig) -> str:
    return config.name if config_for(config) else config.preset


def _rules_of(config: RoomConfig) -> ContestRules:
    assert isinstance(config.rules, ContestRules)
    return config.rules
