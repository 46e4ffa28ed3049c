import random
from dataclasses import replace
from typing import get_args

import pytest

from snakehall.brains.game import Game
from snakehall.brains.house_bots import HOUSE_BOTS, careful, expert, master
from snakehall.cli.rules import resize
from snakehall.games.snake.rules import PRESETS
from snakehall.games.tictactoe.board import EMPTY, play, whose_turn, winning_line
from snakehall.games.tictactoe.perfect import best_cell
from snakehall.match.match import Match
from snakehall.players.house_bot import HouseBot
from snakehall.rooms.commands import Disconnect, Leave
from snakehall.rooms.config import BotName
from snakehall.rooms.tictactoe.messages import Again, AskForBot, Click
from tests.in_process import TICKS
from tests.rooms.table import Table


def play_out(rules, names, seed, ticks=600, move_ms=0):
    players = {name: HouseBot(name, random.Random(seed)) for name in names}
    return Match(rules, names, seed, max_ticks=ticks, move_ms=move_ms).play(players)


def score(name, seed):
    return play_out(resize(PRESETS["solo"], 12, 8), [name], seed).finishes[name].food


@pytest.mark.parametrize(
    ("preset", "changes", "names", "moves"),
    [
        ("battle", {}, "ab", "dlululuuuuurrrdrddlullllllllurrurrrrrdll"),
        ("royale", {"shrink_every_ticks": 5}, "abc", "ruluuuuull"),
        ("constrictor", {}, "ab", "lluuuuuuullldrrddlulddrrdlldrddlull"),
        ("battle", {"edges": "wrap"}, "ab", "ldluuuurrruuluuuuuuuuuruuuluurrrululluuu"),
    ],
)
def test_expert_makes_the_moves_that_it_was_released_with(preset, changes, names, moves):
    """Every mark that has been given depends on them."""
    match = Match(replace(PRESETS[preset], **changes), names, seed=1)
    players = {name: HouseBot("expert" if name == "a" else "greedy", None) for name in names}
    for move in moves:
        answers = match.ask(players)
        assert answers["a"][0] == move
        match.step(answers)


def test_expert_beats_careful():
    rules = resize(PRESETS["battle"], 7, 7)
    assert (
        sum(play_out(rules, ["expert", "careful"], seed).winner == "expert" for seed in range(6))
        >= 5
    )


@pytest.mark.parametrize("bot", ["expert", "master"])
@pytest.mark.parametrize("preset", ["crowns", "race", "arena", "survival", "battle"])
def test_a_searching_bot_plays_any_preset(bot, preset):
    game = play_out(resize(PRESETS[preset], 9, 9), [bot, "greedy"], 1, ticks=40, move_ms=3)
    assert game.finishes[bot].food
    assert not game.finishes[bot].deaths


def test_master_counts_its_positions_by_the_time_that_it_has(monkeypatch):
    judged = []
    monkeypatch.setattr(master.Search, "judge", lambda *_: judged.append(1) or 0)
    counts = []
    for move_ms in 5, 20, 5:
        master.move(Game(Match(PRESETS["battle"], "ab", 1, move_ms=move_ms).position, "a"))
        counts.append(len(judged) - sum(counts))
    assert counts[0] == counts[2]
    assert 2 * counts[0] < counts[1] <= 20 * master.POSITIONS_PER_MS


def test_master_shuts_a_rival_in_against_the_wall():
    """Only `left` leaves the rival, who runs up the left wall, no way out."""
    me = [(2, 3), (2, 4), (1, 4), (1, 5), (1, 6), (1, 7), (1, 8), (1, 9)]
    rival = [(0, 5), (0, 6), (0, 7), (0, 8)]
    assert master.move(Game.from_position({"me": me, "rival": rival}, [(3, 3)])) == "left"


def test_master_leaves_food_to_a_longer_snake_that_is_not_the_nearest():
    snakes = {
        "me": [(5, 5), (5, 6), (5, 7), (5, 8)],
        "nearest": [(4, 5), (4, 6)],
        "longer": [(7, 5), (8, 5), (9, 5), (10, 5), (10, 6)],
    }
    assert master.move(Game.from_position(snakes, [(6, 5)])) == "up"


def test_master_heads_for_food_that_is_further_than_it_searches():
    game = Game.from_position({"me": [(2, 2), (3, 2), (4, 2)]}, [(2, 50)], width=60, height=60)
    assert master.move(game) == "down"


def test_careful_takes_a_head_on_only_if_it_wins_or_would_starve():
    def moves_right(mine, health):
        snakes = {"me": [(4, 5), (3, 5), (2, 5), (1, 5)][:mine], "rival": [(6, 5), (7, 5), (8, 5)]}
        return careful.move(Game.from_position(snakes, [(5, 5)], {"me": health})) == "right"

    assert [moves_right(4, 50), moves_right(3, 50), moves_right(3, 1)] == [True, False, True]


def test_expert_beats_careful_on_a_board_that_closes_in():
    rules = replace(resize(PRESETS["royale"], 7, 7), shrink_every_ticks=5)
    winners = [play_out(rules, ["expert", "careful"], seed).winner for seed in range(3)]
    assert winners.count("expert") >= 2


def test_expert_beats_careful_in_constrictor():
    for seed in range(2):
        assert play_out(PRESETS["constrictor"], ["expert", "careful"], seed).winner == "expert"


GOING_UP = [(5, 5), (5, 6), (5, 7)]
TOP_ROWS = [(x, y) for x in range(11) for y in range(5)]


def royale(body, foods, hazards, health=100):
    return Game.from_position({"me": body}, foods, {"me": health}, "royale", hazards=hazards)


@pytest.mark.parametrize("bot", [careful, expert, master])
def test_a_bot_keeps_out_of_hazards_that_hold_no_food(bot):
    assert bot.move(royale(GOING_UP, [], TOP_ROWS)) != "up"


@pytest.mark.parametrize("bot", [careful, expert, master])
def test_a_bot_takes_the_shortest_way_out_of_hazards(bot):
    hazards = [(x, y) for x in range(4, 11) for y in range(11)]
    assert bot.move(royale(GOING_UP, [], hazards)) == "left"


def test_careful_goes_round_a_hazard_to_food():
    assert careful.move(royale(GOING_UP, [(5, 2)], [])) == "up"
    assert careful.move(royale(GOING_UP, [(5, 2)], [(5, 4), (4, 4)])) == "right"


def test_careful_prefers_food_that_is_not_on_a_hazard():
    assert careful.move(royale(GOING_UP, [(5, 3), (9, 5)], TOP_ROWS)) == "right"


def test_careful_crosses_hazards_to_food_only_if_it_would_arrive_alive():
    assert careful.move(royale(GOING_UP, [(5, 2)], TOP_ROWS, health=31)) == "up"
    assert careful.move(royale(GOING_UP, [(5, 2)], TOP_ROWS, health=30)) != "up"


@pytest.mark.parametrize("bot", [careful, expert, master])
def test_a_bot_does_not_wait_for_a_tail_that_never_moves(bot):
    """The snake cuts the board in two. The part on the left is the larger."""
    body = [(6, y) for y in range(11)] + [(6, 10)]
    assert bot.move(Game.from_position({"me": body}, rules="constrictor")) == "left"


def test_careful_heads_for_the_room_that_a_rival_could_take():
    snakes = {"me": [(2, 2), (2, 3), (2, 3)], "rival": [(8, 2), (8, 3), (8, 3)]}
    assert careful.move(Game.from_position(snakes, rules="constrictor")) == "right"


def test_careful_outscores_greedy_which_outscores_random():
    careful, greedy, random = (
        sum(score(name, seed) for seed in range(10)) for name in get_args(BotName)
    )
    assert careful > 1.3 * greedy > 2 * random
    assert tuple(HOUSE_BOTS) == (*get_args(BotName), "expert", "master")


def test_the_perfect_player_never_loses_and_takes_a_win():
    def losses(board, mark):
        if winning_line(board) or "." not in board:
            return bool(winning_line(board)) and whose_turn(board) == mark
        cells = [best_cell(board)] if whose_turn(board) == mark else range(9)
        return sum(losses(play(board, cell), mark) for cell in cells if board[cell] == ".")

    assert losses(EMPTY, "x") == losses(EMPTY, "o") == 0
    assert best_cell("xx.oo.x..") == 5


def test_bots_give_their_seats_up_and_come_back():
    table = Table(bots=2, max_players=2)
    table.join(1, "ana")
    table.join(2, "bo")
    assert table.join(3, "cy") == "at_capacity"
    table.do(1, Leave())
    assert [(s.name, s.bot) for s in table.tick().state.snakes] == [
        ("careful-bot-1", True),
        ("bo", False),
    ]


def test_a_rooms_seed_governs_its_house_bots():
    def snakes_after_a_while():
        table = Table(bots=["random", "random"], seed=5)
        return table.tick(30).state.snakes

    assert snakes_after_a_while() == snakes_after_a_while()


async def test_the_server_steers_its_bots(host):
    server = await host(
        '[game]\nbots = ["greedy"]\nsnake_win_length = 7\n[server]\nkeepalive_s = 0'
    )
    watcher = await server.connect()
    server.tick(200)
    assert (await watcher.expect("crown", past=TICKS))["name"] == "greedy-bot-1"


def test_someone_waiting_for_tictactoe_can_ask_for_the_bot():
    table = Table("tictactoe")
    table.join(1, "ana")
    assert table.do(1, AskForBot())[0].bot
    assert table.do(1, AskForBot()) == ["illegal_move"]
    matches = [table.do(1, Click(cell))[-1] for cell in (0, 1, 3)]
    assert (matches[0].board, matches[-1].winner) == ("x...o....", "o")
    assert table.do(1, Again())[-1].board == EMPTY
    table.do(1, Disconnect())
    assert table.room.seats.playing == 0


def test_a_tictactoe_room_with_bots_offers_one_after_a_wait():
    table = Table("tictactoe", bots=1)
    table.join(1, "ana")
    table.tick(31)
    assert table.heard[1][0].bot
    table.join(2, "bo")
    table.tick(100)
    assert table.heard == {}
