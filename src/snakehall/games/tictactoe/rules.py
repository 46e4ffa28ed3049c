"""Everything that can differ between two tic-tac-toe rooms."""

from dataclasses import dataclass
from typing import Annotated, Literal

from ..bounds import Between


@dataclass(frozen=True, kw_only=True)
class TicTacToeRules:
    game: Literal["tictactoe"] = "tictactoe"
    max_players: Annotated[int, Between(1, 100_000)] = 10_000
    move_timeout_s: Annotated[float, Between(0, 86_400)] = 300
    disconnect_timeout_s: Annotated[float, Between(0, 86_400)] = 60
    max_held_seats: Annotated[int, Between(0, 10_000)] = 256

    def summary(self) -> str:
        return "Get three in a row against whoever comes next."

    def contradiction(self) -> None:
        return None
