from dataclasses import replace

from snakehall.games.snake.rules import PRESETS
from snakehall.match.match import Match
from snakehall.match.player import Player
from snakehall.terminal.practice import Practice

BATTLE = PRESETS["battle"]


class Diarist(Player):
    def __init__(self, name, diary):
        super().__init__()
        self.name = name
        self.diary = diary

    def ask(self, moment):
        self.diary.append(f"ask {self.name}")

    def answer(self):
        self.diary.append(f"answer {self.name}")

    def finish(self, moment):
        self.diary.append(f"finish {self.name}")


def test_everyone_is_asked_before_anyone_is_waited_for():
    diary = []
    players = {name: Diarist(name, diary) for name in "ab"}
    Match(BATTLE, "ab", seed=1, max_ticks=1).play(players)
    assert diary == ["ask a", "ask b", "answer a", "answer b", "finish a", "finish b"]


def test_in_practice_too_the_players_think_at_once():
    diary = []
    players = {name: Diarist(name, diary) for name in ("you", "b")}
    Practice(BATTLE, players, seed=1, move_ms=0).think()
    assert diary == ["ask you", "ask b", "answer you", "answer b"]


def test_the_dead_are_not_asked_and_rank_by_when_they_died():
    diary = []
    match = Match(BATTLE, "abcd", seed=1)
    match.engine.snakes[0].health = 1
    match.step({})
    match.ask({name: Diarist(name, diary) for name in "ab"})
    assert diary == ["ask b", "answer b"]
    assert match.result().finishes["a"].rank == 4
    assert match.result().finishes["a"].cause == "hunger"


def test_a_snake_with_no_rival_wins_nothing():
    result = Match(BATTLE, "a", seed=1).play({})
    assert result.ranks == {"a": 1}
    assert result.winner is None


def test_a_position_keeps_the_crowns_that_it_had():
    rules = replace(PRESETS["crowns"], board_width=6, board_height=1, snake_win_length=5)
    match = Match(rules, "a", seed=1, max_ticks=20)
    first = match.position
    assert match.play({}).finishes["a"].crowns > 0
    assert first.crowns == {"a": 0}
