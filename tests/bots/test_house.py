from typing import get_args

from snakehall.bots.brains import open_brain
from snakehall.brains.house_bots import HOUSE_BOTS
from snakehall.client.solo import Solo
from snakehall.games.tictactoe.board import EMPTY, play, whose_turn, winning_line
from snakehall.games.tictactoe.perfect import best_cell
from snakehall.rooms.commands import Disconnect, Leave
from snakehall.rooms.config import BotName
from snakehall.rooms.tictactoe.messages import Again, AskForBot, Click
from tests.in_process import TICKS
from tests.rooms.table import Table


def score(name, seed):
    solo, brain = Solo(seed, 12, 8), open_brain(name, seed=seed)
    while not solo.over and solo.state.tick < 600:
        solo.turn(brain(solo.game))
        solo.step()
    return solo.score


def test_careful_outscores_greedy_which_outscores_random():
    careful, greedy, random = (sum(score(name, seed) for seed in range(10)) for name in HOUSE_BOTS)
    assert careful > 1.3 * greedy > 2 * random
    assert tuple(HOUSE_BOTS) == get_args(BotName)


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
    table.join(1, "ana"), table.join(2, "bo")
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
    table.join(1, "ana"), table.tick(31)
    assert table.heard[1][0].bot
    table.join(2, "bo"), table.tick(100)
    assert table.heard == {}
