"""The range of a rule, as an annotation. Whoever reads a config enforces it."""

from typing import NamedTuple


class Between(NamedTuple):
    """Both ends are allowed."""

    low: int
    high: int
