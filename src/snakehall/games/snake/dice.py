"""Random numbers whose whole state is one integer, so that a game can be saved mid-roll."""

from hashlib import blake2b


class Dice:
    """Hashes a counter: watching the food tells a client nothing about the seed."""

    def __init__(self, state: int) -> None:
        self.state = state

    def below(self, limit: int) -> int:
        self.state = (self.state + 0x9E3779B97F4A7C15) % 2**63
        return int.from_bytes(blake2b(self.state.to_bytes(8), digest_size=8).digest()) % limit


class TemperDice(Dice):
    """Temper Snake's generator, for games that must match that program's."""

    def below(self, limit: int) -> int:
        self.state = (self.state * 1664525 + 1013904223) % 2**31
        return self.state % limit


DICE = {"hash": Dice, "temper": TemperDice}
