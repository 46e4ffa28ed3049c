"""A member takes a new name, in each kind of room."""

import pytest

from snakehall.client.moments import Moments
from snakehall.gateway.seat_tracker import SeatTracker
from snakehall.members.limits import MAX_RENAMES_PER_ADDRESS, RENAME_WINDOW_S
from snakehall.replays import deltas
from snakehall.replays.state import State
from snakehall.rooms.commands import Disconnect, Join, Leave, Rename
from snakehall.rooms.contest.messages import SetEntries, StartFinal
from snakehall.rooms.notices import Joined, Refusal, RenameAnswer
from snakehall.rooms.snake.messages import GameStart
from snakehall.rooms.snake.orders import StartRound
from snakehall.rooms.tictactoe.messages import Click, Waiting
from tests.rooms.hall import Hall
from tests.rooms.table import Table

KEY = "key"


def win_a_crown(table, name):
    seat = table.room.seats.named(name)
    before = seat.won
    while seat.won == before:
        table.feed(seat.id)
        table.tick()


def test_she_keeps_her_snake_and_crowns_and_her_old_name_is_free_but_still_finds_her():
    table = Table(snake_win_length=6)
    table.join(1, "Ana", KEY)
    win_a_crown(table, "Ana")
    before = table.tick().state
    table.rename("Ana", "Anna")
    assert table.heard[1] == [RenameAnswer(Joined(0, "Anna"))]
    assert table.snake("Anna").body == before.snakes[0].body
    frame = table.tick()
    assert deltas.apply(before, deltas.diff(before, frame.state)) == frame.state
    assert [(row.name, row.crowns) for row in frame.leaderboard.players] == [("Anna", 1)]
    assert table.join(2, "Ana", "another") == Joined(1, "Ana")
    assert table.snake("Ana").crowns == 0
    assert table.join(3, "Ana", KEY) == Joined(0, "Anna")


def test_a_rename_changes_nothing_that_a_room_saves():
    hall = Contest(2)
    hall.obey(StartFinal(names=("e1", "e2"), id="f"))
    before = hall.room.checkpoint()
    hall.rename("e1", "Anna")
    assert hall.room.checkpoint() == before
    assert "Anna" in hall.ladder


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("bob", "name_taken"),
        ("b\u043eb", "name_taken"),
        ("held", "name_taken"),
        ("kept", "name_taken"),
        ("greedy-bot-1", "name_taken"),
        ("careful-1", "name_taken"),
        ("careful\u20101", "name_taken"),
        ("guest-7", "name_taken"),
        ("rude", "invalid_name"),
        ("rud\u0435", "invalid_name"),
        ("x" * 65, "invalid_name"),
        (" ", "empty_name"),
    ],
)
def test_a_refused_name_leaves_her_as_she_was(name, code):
    table = Table(bots=["greedy"])
    for number, each in enumerate(["ana", "bob", "held", "kept"], 1):
        table.join(number, each, KEY)
    table.do(3, Disconnect())
    table.remove_names("kept")
    table.remove_names("rude")
    before = table.saved()
    assert table.rename("ana", name) == code
    assert table.saved() == before


def test_it_needs_a_secret():
    table = Table()
    table.join(1, "open")
    assert table.rename("open", "Anna") == "wrong_secret"


def test_a_look_alike_of_ones_own_name_and_a_way_back_are_allowed():
    table = Table()
    table.join(1, "b\u043eb", KEY)
    seat = table.room.seats.by_id[0]
    for name in "bob", "bob", "bob ", "b\u043eb":
        assert table.rename(seat.name, name) is None
        assert seat.name == name


def test_renames_are_limited_even_across_members():
    table = Table()
    for number in range(MAX_RENAMES_PER_ADDRESS):
        table.join(1, "ana", KEY)
        assert table.rename("ana", f"ana{number}") is None
        table.do(1, Leave())
    table.join(1, "ana", KEY)
    assert table.rename("ana", "Anna") == "at_capacity"
    table.join(2, "bo", KEY)
    assert table.rename("bo", "Bob", address="elsewhere") is None
    table.now += RENAME_WINDOW_S
    assert table.rename("ana", "Anna") is None


def test_her_first_name_finds_her_however_many_she_has_had():
    table = Table()
    table.join(1, "name-0", KEY)
    for number in range(40):
        table.now += RENAME_WINDOW_S
        table.rename(f"name-{number}", f"name-{number + 1}")
    assert table.join(2, "name-0", KEY) == Joined(0, "name-40")
    assert len(table.roll.holder_of("t", "name-40").former_names) == 16


def test_a_rounds_tally_follows_her_and_nobody_gets_anothers():
    table = Table(snake_win_length=6)
    table.join(1, "Ana", KEY)
    table.join(2, "gone")
    table.obey(StartRound(seconds=60, countdown_s=0, id="r"))
    table.do(2, Leave())
    table.tick()
    win_a_crown(table, "Ana")
    assert table.rename("Ana", "gone") == "name_taken"
    table.rename("Ana", "Anna")
    table.tick(400)
    crowns = {placing.name: placing.crowns for placing in table.results[0].standings}
    assert crowns.keys() == {"Anna", "gone"}
    assert crowns["Anna"] >= 1
    assert table.rename("Anna", "gone") is None, "the round is over, so that name is forgotten"


def test_a_tictactoe_game_goes_on():
    table = Table("tictactoe")
    table.do(1, Join("Ana", KEY, keep=True))
    table.rename("Ana", "Ann")
    assert table.heard[1][1:] == [Waiting()]
    table.do(2, Join("bo"))
    table.rename("Ann", "Anne")
    assert table.heard[2][0].x == "Anne"
    table.do(1, Click(0))
    table.rename("Anne", "Anna")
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

    def is_playing(self, name):
        return self.room.roster.named(name).id in self.room._games.by_entrant

    def record(self, name):
        return self.room.view("entrant", {"name": name})


def test_a_ladder_game_and_the_career_follow_the_entrant():
    hall = Contest(2)
    hall.run(until=lambda: hall.ladder["e1"].games >= 6 and hall.is_playing("e1"))
    before = hall.ladder["e1"]
    game = hall.told(1, GameStart)[-1].id
    hall.rename("e1", "Anna")
    assert "e1" not in hall.ladder
    assert hall.ladder["Anna"].rating == before.rating
    hall.steered[3] = hall.steered[1]
    hall.do(3, Join("e1"))
    hall.run(until=lambda: game in [note.id for note in hall.record("Anna")["recent"]])
    assert hall.record("Anna")["late_moves"] == 0
    assert game not in [note.id for note in hall.record("e1")["recent"]]


def test_a_place_in_the_queue_is_kept():
    hall = Contest(2)
    hall.rename("e1", "Anna")
    hall.run(until=lambda: hall.told(2, GameStart))
    assert hall.told(1, State)[0].tick < hall.told(2, State)[0].tick
    assert "Anna" in hall.told(1, GameStart)[0].names


@pytest.mark.parametrize("removed", ["e1", "Anna"])
def test_removing_either_name_takes_the_game_off_the_screen(removed):
    hall = Contest(1)
    hall.run(until=lambda: hall.is_playing("e1"))
    hall.rename("e1", "Anna")
    hall.remove_names(removed)
    assert not hall.room._games.running


def test_a_contest_refuses_an_absent_entrants_name_but_allows_a_rename_while_closed():
    hall = Contest(2)
    hall.run(until=lambda: hall.ladder["e2"].games)
    hall.do(2, Leave())
    assert hall.rename("e1", "e2") == "name_taken"
    hall.obey(SetEntries(open=False))
    assert hall.rename("e1", "Anna") is None


def test_finalists_keep_their_places_in_the_middle_of_a_duel():
    hall = Contest(2)
    hall.obey(StartFinal(names=("e1", "e2"), id="f"))
    hall.run(until=lambda: hall.is_playing("e1"))
    hall.rename("e1", "Anna")
    hall.rename("e2", "e1")
    hall.run(until=lambda: hall.final["champion"])
    ((duel,),) = hall.final["rounds"]
    assert duel["names"] == ["Anna", "e1"]
    assert not duel["forfeit"]
    assert {placing.name for placing in hall.results[0].standings} == {"Anna", "e1"}


@pytest.mark.parametrize(
    ("answer", "name"),
    [(None, "Ana"), (Joined(0, "Anna"), "Anna"), (Refusal("name_taken", "", ""), "Ana")],
    ids=["unanswered", "granted", "refused"],
)
def test_a_gateway_repeats_the_first_join_and_any_rename_that_has_no_answer(answer, name):
    tracker = SeatTracker()
    join = tracker.ask(Join("Ana", "raw"), "127.0.0.1")
    assert "raw" not in repr(join)
    tracker.note(Joined(0, "Ana"))
    tracker.ask_to_rename(Rename("Anna"))
    if answer:
        tracker.note_rename(RenameAnswer(answer))
    assert tracker.seat == Joined(0, name)
    repeated, *renames = tracker.repeat()
    assert (repeated.name, repeated.proof.digest) == ("Ana", join.proof.digest)
    assert repeated.proof.has_worked
    assert renames == ([] if answer else [Rename("Anna")])


async def test_a_rename_needs_a_seat_but_need_not_wait_for_the_answer_to_a_join(host):
    server = await host()
    ana = await server.connect()
    await ana.send("rename", username="Ana")
    assert (await ana.expect("error"))["code"] == "not_joined"

    await ana.send("join", username="Ana", secret=KEY)
    for name in "Ann", "", "Anna", "Anna":
        await ana.send("rename", username=name)
    answers = [await ana.expect("joined", "error") for _ in range(5)]
    assert [each.get("name") for each in answers] == ["Ana", "Ann", None, "Anna", "Anna"]


async def test_the_server_counts_renames_by_the_address_of_the_seat(host):
    server = await host('[server]\ntrusted_proxies = ["127.0.0.1"]')

    async def join_from(address, name):
        player = await server.connect(additional_headers={"X-Forwarded-For": address})
        await player.join(name, secret=KEY)
        return player

    async def rename(player, name):
        await player.send("rename", username=name)
        return await player.expect("joined", "error")

    ana = await join_from("192.0.2.1", "ana")
    for number in range(MAX_RENAMES_PER_ADDRESS):
        await rename(ana, f"ana{number}")
    assert (await rename(ana, "Anna"))["code"] == "at_capacity"
    bo = await join_from("192.0.2.2", "bo")
    assert (await rename(bo, "Bob"))["name"] == "Bob"
