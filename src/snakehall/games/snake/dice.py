"""Random numbers whose whole state is one integer, so that a game can be saved mid-roll."""

from hashlib import blake2b

STATES = 2**63  # a state fits a signed 64-bit integer
_STRIDE = 0x9E3779B97F4A7C15  # it is odd, so the counter visits every state

_TEMPER_MULTIPLIER = 1664525
_TEMPER_INCREMENT = 1013904223
_TEMPER_STATES = 2**31


class Dice:
    """These dice hash a counter, so watching the food tells a client nothing about the seed."""

    def __init__(self, state: int) -> None:
        self.state = state

    def below(self, limit: int) -> int:
        """Roll a number from 0 to `limit - 1`."""
        self.state = (self.state + _STRIDE) % STATES
        digest = blake2b(self.state.to_bytes(8), digest_size=8).digest()
        return int.from_bytes(digest) % limit


class TemperDice(Dice):
    """These dice are Temper Snake's generator, for games that must match that program's."""

    def below(self, limit: int) -> int:
        self.state = (self.state * _TEMPER_MULTIPLIER + _TEMPER_INCREMENT) % _TEMPER_STATES
        return self.state % limit


DICE = {"hash": Dice, "temper": TemperDice}
