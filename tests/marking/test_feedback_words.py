"""What a report says of a lost game."""

from collections import Counter
from dataclasses import replace

import pytest

from snakehall.brains.directions import Direction
from snakehall.brains.game import Game, unwrap
from snakehall.games.snake.rules import PRESETS
from snakehall.match.result import Choice
from snakehall.programs.any_brain import find_brain
from snakehall.tournament.referee import Heat, Referee
from snakehall.tournament.report.feedback import Code, Paragraph, tell_games
from snakehall.tournament.report.next_step import next_step
from snakehall.tournament.standings import Loss, Standing


def first_loss(preset, ticks=1000, **changes):
    """Play `random` against `careful`. Return the position, the words and the code of a loss."""
    referee = Referee(replace(PRESETS[preset], **changes), ticks, move_ms=500, url_ms=500)
    brains = {"ana": find_brain("random"), "bo": find_brain("careful")}
    standing = Standing("ana")
    while not standing.losses:
        standing.note_game(referee.play(Heat(0, standing.games, brains, (1, 2))))
    blocks = list(tell_games(standing, True, preset, str))
    words = " ".join(block.text for block in blocks if isinstance(block, Paragraph))
    (code,) = [block.text for block in blocks if isinstance(block, Code)]
    return standing.losses[0].last_choice.position, words, code


@pytest.mark.parametrize(
    ("preset", "changes", "key"),
    [("royale", {"shrink_every_ticks": 1}, "~ hazard"), ("constrictor", {}, "A ana")],
)
def test_the_code_makes_the_position_again(preset, changes, key):
    position, _, code = first_loss(preset, **changes)
    names = {}
    exec(code, names)
    played = Game(position, "ana")
    assert key in str(played)
    assert str(names["game"]) == str(played)
    assert str(names["game"].after({})) == str(played.after({}))


def test_the_code_names_a_rule_that_it_cannot_set():
    _, _, code = first_loss("royale", hazard_damage=50)
    assert code.endswith("# Here hazard_damage is 14, but in the real game it was 50.")


@pytest.mark.parametrize(
    ("preset", "ranking"), [("battle", "The longest snake then wins"), ("crowns", "most food")]
)
def test_a_loss_at_the_tick_limit_blames_no_move(preset, ranking):
    _, words, _ = first_loss(preset, ticks=20)
    assert "You were still alive when the game reached its limit of 20 ticks." in words
    assert ranking in words
    assert "safe moves" not in words


def test_someone_who_had_a_safe_move_is_not_told_to_count_room():
    def advice(body):
        position, name = unwrap(Game.from_position({"you": body}))
        loss = Loss("id", b"", 2, ["rival"], 9, "self", Choice(position, Direction.DOWN))
        return next_step(Standing(name, games=1, deaths=Counter(["self"]), losses=[loss]))

    assert "safe_moves" in advice([(5, 5), (5, 6), (5, 7)])
    assert "Count the room" in advice([(0, 0), (1, 0), (1, 1), (0, 1), (0, 2)])
