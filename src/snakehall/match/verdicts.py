"""How a game went, in words for a brain's author."""

from ..brains.directions import Direction
from ..brains.game import Game
from ..games.snake.position import Position
from .match import HeadlessGame


def tell_place(game: HeadlessGame, id: int) -> str:
    """Empty for a snake that had no rival."""
    if len(game.names) == 1:
        return ""
    if (rank := game.ranks()[id]) > 1:
        return f"Place {rank} of {len(game.names)}."
    return "You win!" if game.winner == id else "It is a draw."


def explain_move(position: Position, name: str, way: Direction | None) -> str:
    """What a brain did in its last position, and what it might have done."""
    game = Game(position, name)
    did = f"You chose {way}." if way else "Your brain returned no move, so you went straight on."
    risks = {each: _rivals_for(position, game, each) for each in game.safe_moves()}
    moves = ", ".join(
        f"{each} (risks a head-on with {' or '.join(rivals)})" if rivals else each
        for each, rivals in risks.items()
    )
    words = f"{did} Your safe moves: {moves or 'none, so the mistake came earlier'}."
    if any(risks.values()) and position.rules.head_on == "longer-wins":
        return f"{words} Only the longer snake survives a head-on."
    return words


def _rivals_for(position: Position, game: Game, way: Direction) -> list[str]:
    """Those who can reach the same cell, and would kill us there."""
    longer_wins = position.rules.head_on == "longer-wins"
    return [
        rival.name
        for rival in game.others
        if game.bodies_collide
        and game.distance(rival.head, game.next_cell(way)) == 1
        and not (longer_wins and len(rival.body) < len(game.body))
    ]
