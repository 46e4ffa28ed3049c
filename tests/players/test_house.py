import random
from typing import get_args

import pytest

from snakehall.brains.game import Game
from snakehall.brains.house_bots import HOUSE_BOTS, careful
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


def play_out(rules, names, seed, ticks=600):
    players = {name: HouseBot(name, random.Random(seed)) for name in names}
    return Match(rules, names, seed, max_ticks=ticks).play(players)


def score(name, seed):
    return play_out(resize(PRESETS["solo"], 12, 8), [name], seed).finishes[name].food


def test_expert_beats_careful():
    rules = resize(PRESETS["battle"], 7, 7)
    assert (
        sum(play_out(rules, ["expert", "careful"], seed).winner == "expert" for seed in range(6))
        >= 5
    )


@pytest.mark.parametrize("preset", ["crowns", "race", "arena", "survival"])
def test_expert_plays_any_preset(preset):
    game = play_out(resize(PRESETS[preset], 9, 9), ["expert", "greedy"], 1, ticks=40)
    assert game.finishes["expert"].food
    assert not game.finishes["expert"].deaths


def test_careful_takes_a_head_on_only_if_it_wins_or_would_starve():
    def moves_right(mine, health):
        snakes = {"me": [(4, 5), (3, 5), (2, 5), (1, 5)][:mine], "rival": [(6, 5), (7, 5), (8, 5)]}
        return careful.move(Game.from_position(snakes, [(5, 5)], {"me": health})) == "right"

    assert [moves_right(4, 50), moves_right(3, 50), moves_right(3, 1)] == [True, False, True]


def test_careful_outscores_greedy_which_outscores_random():
    careful, greedy, random = (
        sum(score(name, seed) for seed in range(10)) for name in get_args(BotName)
    )
    assert careful > 1.3 * greedy > 2 * random
    assert tuple(HOUSE_BOTS) == (*get_args(BotName), "expert")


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
