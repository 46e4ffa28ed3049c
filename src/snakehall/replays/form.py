"""How a snapshot is made into a state: of structs on a server, and of dicts in a browser."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

StateT = TypeVar("StateT")


class Form(NamedTuple, Generic[StateT]):
    """What makes a state and its snakes from their fields."""

    state: Callable[..., StateT]
    snake: Callable[..., object]
    absent: object  # the value of a field that these rules do not have
