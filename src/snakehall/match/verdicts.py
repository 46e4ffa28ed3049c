"""How a match went, in words for a brain's author."""

from ..brains.directions import Direction
from ..brains.game import Game
from .result import Choice, Result


def tell_place(result: Result, name: str) -> str:
    """Say where a snake finished. There is nothing to say if it had no rival."""
    snakes = len(result.finishes)
    rank = result.finishes[name].rank
    if snakes == 1:
        return ""
    if rank > 1:
        return f"Place {rank} of {snakes}."
    return "You win!" if result.winner == name else "It is a draw."


def explain_choice(choice: Choice, name: str) -> str:
    """Say what a brain did in a position, and what it might have done."""
    game = Game(choice.position, name)
    longer_wins = choice.position.rules.head_on == "longer-wins"
    moves = game.safe_moves()
    if game.health == 1:
        moves = [way for way in moves if game.next_cell(way) in game.foods]
    threats = {way: _find_threats(game, way, longer_wins) for way in moves}
    options = ", ".join(_describe_move(game, way, rivals) for way, rivals in threats.items())

    if choice.move:
        sentences = [f"You chose {choice.move}."]
    else:
        sentences = ["Your brain returned no move, so you went straight on."]
    cause = game.after({name: choice.move}).deaths.get(name)
    cost = game.hazard_damage + 1
    if cause == "hazard":
        sentences.append(f"A move onto a hazard takes {cost} health, and you had {game.health}.")
    elif cause == "hunger" and game.hazards:
        sentences.append(
            f"Any earlier move onto a hazard took {cost} health, unless you ate there."
        )
    if game.health == 1 and cause != "hazard":
        sentences.append("You had 1 health left, so only food could save you.")
    sentences.append(f"Your safe moves: {options or 'none, so the mistake came earlier'}.")
    if longer_wins and any(threats.values()):
        sentences.append("Only the longer snake survives a head-on.")
    return " ".join(sentences)


def _describe_move(game: Game, way: Direction, rivals: list[str]) -> str:
    """Name a move that `safe_moves()` lists, with whatever is wrong with it."""
    cell = game.next_cell(way)
    drawbacks = []
    if cell in game.hazards and cell not in game.foods:
        drawbacks.append("onto a hazard")
    if rivals:
        drawbacks.append(f"risks a head-on with {' or '.join(rivals)}")
    return f"{way} ({'; '.join(drawbacks)})" if drawbacks else way


def _find_threats(game: Game, way: Direction, longer_wins: bool) -> list[str]:
    """Name the rivals who can reach the same cell, and would kill us there."""
    if not game.bodies_collide:
        return []
    names = []
    for rival in game.others:
        can_reach = game.distance(rival.head, game.next_cell(way)) == 1
        would_lose = longer_wins and len(rival.body) < len(game.body)
        if can_reach and not would_lose:
            names.append(rival.name)
    return names
