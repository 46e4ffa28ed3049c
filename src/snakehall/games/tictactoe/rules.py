"""Everything that can differ between two tic-tac-toe rooms."""

from typing import Annotated

from msgspec import Meta, Struct


class TicTacToeRules(Struct, frozen=True, kw_only=True, tag_field="game", tag="tictactoe"):
    max_players: Annotated[int, Meta(ge=1, le=100_000)] = 10_000
    move_timeout_s: Annotated[float, Meta(ge=0, le=86_400)] = 300
    disconnect_timeout_s: Annotated[float, Meta(ge=0, le=86_400)] = 60
    max_held_seats: Annotated[int, Meta(ge=0, le=10_000)] = 256
