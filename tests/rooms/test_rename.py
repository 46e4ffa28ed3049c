"""A seat takes a new name, in each kind of room."""

import pytest

from snakehall.client.moments import Moments
from snakehall.gateway.seat_tracker import SeatTracker
from snakehall.replays import deltas
from snakehall.replays.state import State
from snakehall.rooms.all_time import AllTimeCrowns
from snakehall.rooms.commands import Disconnect, Join, Leave, Rename
from snakehall.rooms.contest.messages import SetEntries, StartFinal
from snakehall.rooms.locks import hash_secret
from snakehall.rooms.notices import Joined, Refusal
from snakehall.rooms.renaming import MAX_RENAMES_PER_ADDRESS, RENAME_WINDOW_S
from snakehall.rooms.snake.messages import GameStart
from snakehall.rooms.snake.orders import StartRound
from snakehall.rooms.tictactoe.messages import Click, Waiting
from snakehall.runtime.name_search import names_in_room
from tests.rooms.hall import Hall
from tests.rooms.table import Table

KEY = "key"


def rename(table, number, name):
    """Return the answer, with a refusal as its code. Here a secret is the same for every name."""
    answer = table.do(number, Rename(name, KEY, proofs=(KEY,)))[0].message
    return answer.code if isinstance(answer, Refusal) else answer


def win_a_crown(table, name):
    seat = table.room.seats.named(name)
    before = seat.won
    while seat.won == before:
        table.feed(seat.id)
        table.tick()


def test_a_seat_keeps_its_snake_and_crowns_and_frees_its_old_name():
    table = Table(snake_win_length=6)
    table.join(1, "Ana", KEY)
    win_a_crown(table, "Ana")
    before = table.tick().state
    assert rename(table, 1, "Anna") == Joined(0, "Anna")
    assert table.snake("Anna").body == before.snakes[0].body
    frame = table.tick()
    assert deltas.apply(before, deltas.diff(before, frame.state)) == frame.state
    assert [(row.name, row.crowns) for row in frame.leaderboard.players] == [("Anna", 1)]
    assert table.join(2, "Ana", "another") == Joined(1, "Ana")
    assert table.snake("Ana").crowns == 0


def test_only_what_the_seat_has_won_moves_and_it_is_saved_first():
    table = Table(snake_win_length=6)
    table.room.all_time = AllTimeCrowns([("Ana", 40)])
    table.join(1, "Ana", KEY)
    win_a_crown(table, "Ana")
    effects = table.room.handle(("g", 1), Rename("Anna", KEY, (KEY,)), table.now)
    assert effects.moved_crowns == [("Ana", -1), ("Anna", 1)]
    assert effects.save_within_s == 0
    assert rename(table, 1, "Ana") == "name_taken"


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("bob", "name_taken"),
        ("b\u043eb", "name_taken"),
        ("held", "name_taken"),
        ("kept", "name_taken"),
        ("old  hand", "name_taken"),
        ("greedy-bot-1", "name_taken"),
        ("rude", "invalid_name"),
        ("rud\u0435", "invalid_name"),
        ("x" * 65, "invalid_name"),
        (" ", "empty_name"),
    ],
)
def test_a_refused_name_leaves_the_seat_as_it_was(name, code):
    table = Table(bots=["greedy"])
    table.room.all_time = AllTimeCrowns([("old hand", 1)])
    for number, each in enumerate(["ana", "bob", "held", "kept"], 1):
        table.join(number, each, KEY)
    table.do(3, Disconnect())
    table.room.remove_names(frozenset({"kept"}), 0)
    table.room.remove_names(frozenset({"rude"}), 0)
    before = table.room.checkpoint()
    assert rename(table, 1, name) == code
    assert table.room.checkpoint() == before


def test_it_needs_a_seat_and_that_seats_secret():
    table = Table()
    assert rename(table, 1, "Anna") == "not_joined"
    table.join(1, "open")
    assert rename(table, 1, "Anna") == "wrong_secret"
    table.join(2, "locked", "another")
    assert rename(table, 2, "Anna") == "wrong_secret"


def test_a_look_alike_of_ones_own_name_and_a_way_back_are_allowed():
    table = Table(snake_win_length=6)
    table.join(1, "b\u043eb", KEY)
    win_a_crown(table, "b\u043eb")
    for name in "bob", "bob", "bob ", "b\u043eb":
        assert rename(table, 1, name) == Joined(0, name)
    assert table.room.all_time.of("b\u043eb") == 1


def test_renames_are_limited_even_across_seats():
    table = Table()
    for number in range(MAX_RENAMES_PER_ADDRESS):
        table.join(1, "ana", KEY)
        assert rename(table, 1, f"ana{number}") == Joined(0, f"ana{number}")
        table.do(1, Leave())
    table.join(1, "ana", KEY)
    assert rename(table, 1, "Anna") == "at_capacity"
    table.join(2, "bo", KEY, address="elsewhere")
    assert rename(table, 2, "Bob") == Joined(1, "Bob")
    table.now += RENAME_WINDOW_S
    assert rename(table, 1, "Anna") == Joined(0, "Anna")


def test_the_host_still_finds_the_old_name_after_a_restart():
    table = Table()
    table.join(1, "rude", KEY)
    rename(table, 1, "polite")
    reopened = Table(checkpoint=table.room.checkpoint())
    assert {"rude", "polite"} <= set(names_in_room(reopened.room))


def test_a_rounds_tally_moves_and_nobody_gets_anothers():
    table = Table(snake_win_length=6)
    table.join(1, "Ana", KEY)
    table.join(2, "gone")
    table.obey(StartRound(seconds=60, countdown_s=0, id="r"))
    table.do(2, Leave())
    table.tick()
    win_a_crown(table, "Ana")
    assert rename(table, 1, "gone") == "name_taken"
    rename(table, 1, "Anna")
    table.tick(400)
    crowns = {placing.name: placing.crowns for placing in table.results[0].standings}
    assert crowns.keys() == {"Anna", "gone"}
    assert crowns["Anna"] >= 1


def test_a_tictactoe_game_goes_on():
    table = Table("tictactoe")
    table.do(1, Join("Ana", KEY, keep=True))
    rename(table, 1, "Ann")
    assert table.heard[1][1:] == [Waiting()]
    table.do(2, Join("bo"))
    rename(table, 1, "Anne")
    assert table.heard[2][0].x == "Anne"
    table.do(1, Click(0))
    rename(table, 1, "Anna")
    assert 2 not in table.heard, "a program would take another `match` for another turn"
    for number, cell in (2, 3), (1, 1), (2, 4), (1, 2):
        table.do(number, Click(cell))
    (result,) = table.results
    assert [(each.name, each.crowns) for each in result.standings] == [("Anna", 1), ("bo", 0)]


class Contest(Hall):
    """Its entrants have secrets, and find their snakes as our Python clients do."""

    def __init__(self, entrants, **keys):
        super().__init__(**keys)
        for number in range(1, entrants + 1):
            self.enter(number, secret=KEY)

    def _answer(self, number, state):
        if isinstance(state, State):
            seat = self.room.seats.by_connection["g", number]
            moments = Moments(self.room.rules, playing=False)
            list(moments.hear(Joined(seat.id, seat.name)))
            (moment,) = moments.hear(state)
            if moment.game.alive:
                self._steer(number, moment.game, state)

    def is_playing(self, key):
        return key in self.room._games.by_entrant


def test_a_ladder_game_and_the_career_follow_the_entrant():
    hall = Contest(2)
    hall.run(until=lambda: hall.ladder["e1"].games >= 6 and hall.is_playing("e1"))
    before = hall.ladder["e1"]
    game = hall.told(1, GameStart)[-1].id
    rename(hall, 1, "Anna")
    assert "e1" not in hall.ladder
    assert hall.ladder["Anna"].rating == before.rating
    hall.steered[3] = hall.steered[1]
    hall.do(3, Join("e1"))
    careers = hall.room._ladder.careers
    hall.run(until=lambda: game in [note.id for note in careers["Anna"].recent])
    assert careers["Anna"].late_moves == 0
    assert careers["e1"].games == 0


def test_a_place_in_the_queue_is_kept():
    hall = Contest(2)
    rename(hall, 1, "Anna")
    hall.run(until=lambda: hall.told(2, GameStart))
    assert hall.told(1, State)[0].tick < hall.told(2, State)[0].tick
    assert "Anna" in hall.told(1, GameStart)[0].names


@pytest.mark.parametrize("removed", ["e1", "Anna"])
def test_removing_either_name_takes_the_game_off_the_screen(removed):
    hall = Contest(1)
    hall.run(until=lambda: hall.is_playing("e1"))
    rename(hall, 1, "Anna")
    hall.room.remove_names(frozenset({removed}), hall.now)
    assert not hall.room._games.running


def test_a_contest_refuses_its_bots_its_records_and_any_name_while_closed():
    hall = Contest(2)
    hall.run(until=lambda: hall.ladder["e2"].games)
    hall.do(2, Leave())
    assert rename(hall, 1, "e2") == "name_taken"
    assert rename(hall, 1, next(iter(hall.room._bots))) == "name_taken"
    hall.obey(SetEntries(open=False))
    assert rename(hall, 1, "Anna") == "at_capacity"


def test_finalists_keep_their_places_in_the_middle_of_a_duel():
    hall = Contest(2)
    hall.obey(StartFinal(names=("e1", "e2"), id="f"))
    hall.run(until=lambda: hall.is_playing("e1"))
    rename(hall, 1, "Anna")
    rename(hall, 2, "e1")
    hall.run(until=lambda: hall.final["champion"])
    ((duel,),) = hall.final["rounds"]
    assert duel["names"] == ["Anna", "e1"]
    assert not duel["forfeit"]
    assert {placing.name for placing in hall.results[0].standings} == {"Anna", "e1"}


class Client:
    """One connection's tracker, wired to a table."""

    def __init__(self, table):
        self.table = table
        self.tracker = SeatTracker()

    def send(self, *actions):
        for action in actions:
            answer = self.table.do(1, action)[0]
            if isinstance(action, Rename):
                self.tracker.note_rename(answer)
            else:
                self.tracker.note(answer)


@pytest.mark.parametrize("fate", ["answered", "saved", "lost", "refused"])
def test_a_gateway_finds_the_seat_again_after_the_room_reopens(fate):
    client = Client(Table())
    tracker = client.tracker
    client.send(tracker.ask(Join("Ana", "raw"), "127.0.0.1"))
    client.table.room.seats.named("Ana").crowns = 3
    asked = tracker.ask_to_rename("" if fate == "refused" else "Anna")
    if fate == "saved":
        client.table.do(1, asked)
    elif fate != "lost":
        client.send(asked)
    client.table = Table(checkpoint=client.table.room.checkpoint())
    client.send(*tracker.repeat())
    name = "Ana" if fate == "refused" else "Anna"
    assert tracker.seat == Joined(0, name)
    seats = client.table.room.seats.by_id.values()
    assert [(seat.name, seat.crowns) for seat in seats] == [(name, 3)]
    assert client.table.join(2, name, hash_secret(name, "raw")) == Joined(0, name)


def test_a_join_and_renames_need_not_wait_for_their_answers():
    client = Client(Table())
    tracker = client.tracker
    join = tracker.ask(Join("Ana", "raw"), "127.0.0.1")
    client.send(join, *(tracker.ask_to_rename(name) for name in ("Ann", "", "Anna")))
    assert tracker.seat == Joined(0, "Anna")


def test_telling_of_a_rename_opens_nobody_elses_seat():
    table = Table()
    table.join(1, "Anna", KEY)
    assert table.join(2, "Ana", "guess", renaming=Rename("Anna", "guess")) == Joined(1, "Ana")
