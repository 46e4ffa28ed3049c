"""The one thing that a pupil should do next."""

from ...brains.game import Game
from ...games.snake.causes import Cause
from ...match.result import Choice
from ..standings import Standing

_MEND_IT = "Mend the problem under “What went wrong”. Until then, your snake only goes straight on."
_AFTER: dict[Cause, str] = {
    "wall": "Most often, you hit the wall. Ask game.is_safe about a cell before you go there.",
    "self": (
        "Most often, you ran into yourself. Count the room behind each move, and keep out of any "
        "space that is smaller than you."
    ),
    "snake": (
        "Most often, you ran into another snake. Count the room behind each move, and use "
        "game.after to see whether a rival can shut you in."
    ),
    "head-on": (
        "Most often, you lost when two heads met. Keep away from the cells next to a longer "
        "snake's head, and eat early, so that you are the longer one."
    ),
    "hunger": "Most often, you starved. When game.health is low, go for the nearest food.",
    "hazard": "Most often, a hazard took your health. Give fewer points to a cell in game.hazards.",
    "no-room": "Most often, the board had no room for you. That is not your code's fault.",
}
_INTO_A_BODY = "self", "snake"
_LOOK_FIRST = (
    "You ran into a body when another move was safe. Choose your move from game.safe_moves()."
)
_NEVER_DIED = "You never died. To win more, get longer than your rival, and take its room away."


def next_step(standing: Standing) -> str:
    fails_often = 2 * standing.faults > standing.games
    if not standing.loaded or standing.never_steers or fails_often:
        return _MEND_IT
    if not standing.deaths:
        return _NEVER_DIED
    ((cause, _),) = standing.deaths.most_common(1)
    crashes = [loss.last_choice for loss in standing.losses if loss.cause in _INTO_A_BODY]
    if cause in _INTO_A_BODY and any(_was_needless(each, standing.name) for each in crashes):
        return _LOOK_FIRST
    return _AFTER[cause]


def _was_needless(choice: Choice, name: str) -> bool:
    game = Game(choice.position, name)
    safe_moves = game.safe_moves()
    return bool(safe_moves) and (choice.move or game.direction) not in safe_moves
