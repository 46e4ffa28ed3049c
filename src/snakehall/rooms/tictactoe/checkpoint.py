"""A tic-tac-toe room, as it is saved."""

from msgspec import Struct


class SavedMatch(Struct, frozen=True):
    id: int
    x: int
    o: int
    board: str
    rematch: set[int]
    bot: bool  # whether `o` is the house bot


class TicTacToeCheckpoint(Struct, frozen=True):
    games: int
    matches_made: int = 0
    matches: list[SavedMatch] = []  # only those that wait for their players
