"""Whatever people and the host do, nobody's crowns, rank or code is lost or given to another.

A real runtime on SQLite takes a seeded walk. After each step, all that it has acknowledged is
compared with what each person should have.
"""

import asyncio
import random
import tomllib
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import pytest

from snakehall.backplane.local import LocalBackplane
from snakehall.course.course import Course
from snakehall.games.snake.board import STEPS, Heading
from snakehall.members.locks import digest_of, prove
from snakehall.pool.crew import Crew
from snakehall.replays.state import State
from snakehall.rooms.commands import Command, Disconnect, Follow, Join, Rename, Unfollow
from snakehall.rooms.notices import Joined, Refusal, RenameAnswer
from snakehall.rooms.orders import Release
from snakehall.rooms.outputs import Notice
from snakehall.rooms.snake.messages import GameOver, Turn
from snakehall.runtime import messages as asked
from snakehall.runtime.runtime import Runtime
from snakehall.server.config import read_config
from snakehall.storage.sqlite import SqliteStore
from tests.fake_clock import FakeClock
from tests.in_process import until

CONTESTS = ["monday", "royale"]
CONFIG = read_config(
    tomllib.loads(
        "[game]\nfood_count = 0\nsnake_win_length = 5\n"
        + "".join(f"[rooms.{room}]\ncontest = true\nmax_ticks = 1\n" for room in CONTESTS)
    )
)
NAMES = ["Ana", "Bo", "Cy", "Di", "Ed"]


@dataclass
class Person:
    number: int
    names: list  # those that her devices have, with her present one last
    secret: str
    crowns: int = 0  # in main
    games: Counter = field(default_factory=Counter)  # by contest
    code: dict = field(default_factory=dict)  # by contest

    @property
    def name(self):
        return self.names[-1]

    @property
    def rooms(self):
        """The rooms in which she has something."""
        return [*(["main"] if self.crowns else []), *sorted({*+self.games, *self.code})]


class Server:
    """A runtime, with a gateway that only listens."""

    def __init__(self, folder):
        self.clock = FakeClock()
        self.store = SqliteStore(folder, 10**6)
        self.runtime = Runtime(CONFIG.rooms, 64, self.clock, self.store, Crew(0))
        self.runtime.course = Course(self.runtime, self.store, Crew(0), self.clock)
        self.backplane = LocalBackplane(self.runtime, self.store)
        self.ask = self.backplane.request
        self.heard = []

    def receive(self, news):
        for output in getattr(news, "outputs", []):
            if isinstance(output, Notice):
                self.heard.append(output.message)

    def send(self, room, action, number=1):
        self.backplane.send(Command(room, ("test", number), action))

    async def expect(self, kinds):
        await until(lambda: any(isinstance(message, kinds) for message in self.heard))
        return next(message for message in self.heard if isinstance(message, kinds))

    async def crash(self):
        """Stop with no last save. Only a transaction that has begun is finished."""
        for task in asyncio.all_tasks():
            if "snakehall" in task.get_coro().cr_code.co_filename:
                task.cancel()
        await asyncio.sleep(0)
        self.store.close()


class Walk:
    def __init__(self, folder, seed):
        self.folder = folder
        self.chance = random.Random(seed)
        self.people = [Person(n, [self.chance.choice(NAMES)], f"secret {n}") for n in range(4)]
        self.closed = set()
        self.crowns_left_behind = Counter()  # by name
        self.freed_code = defaultdict(list)  # by contest
        self.done = Counter()

    async def start(self):
        self.server = Server(self.folder)
        await self.server.backplane.start(self.server)

    async def step(self):
        person = self.chance.choice(self.people)
        if not person.rooms:
            person.names = [person.name]  # she may have been forgotten, with her old names
        often = [self.win, self.play, self.save, self.rename_at_a_seat, self.rename]
        seldom = [self.lose_secret, self.release, self.close_or_reopen, self.crash, self.wait]
        action = self.chance.choice([*often, *often, *seldom])
        if await action(person):
            self.done[action.__name__] += 1
        self.server.clock.advance(10)  # so that no guesses are held against anyone

    def claimant(self, person):
        """Return who she says that she is, at any one of her devices."""
        name = self.chance.choice(person.names)
        return asked.Claimant(name, prove(name, person.secret), f"device {person.number}")

    def open_contest(self):
        return self.chance.choice([room for room in CONTESTS if room not in self.closed])

    async def join(self, person, room):
        server = self.server
        claimant = self.claimant(person)
        server.heard.clear()
        server.send(room, Follow(), 0)
        join = Join(claimant.name, keep=True, proof=claimant.proof, address=claimant.address)
        server.send(room, join)
        answer = await server.expect(Joined | Refusal)
        if isinstance(answer, Refusal):
            assert room not in person.rooms, f"{person} is locked out: {answer}"
            server.send(room, Unfollow(), 0)
            return None
        assert answer.name == person.name
        return server.runtime.runners[room].room.seats.by_id[answer.id]

    async def go(self, room):
        self.server.send(room, Disconnect())
        self.server.send(room, Unfollow(), 0)
        await self.server.runtime.runners[room].saved()

    async def win(self, person):
        seat = await self.join(person, "main")
        if seat is None:
            return False
        assert seat.crowns == person.crowns
        game = self.server.runtime.runners["main"].room.game
        while seat.crowns == person.crowns:
            snake = game.snakes[seat.id]
            (x, y), (dx, dy) = snake.body[0], STEPS[snake.heading]
            game.food.cells[(x + dx) % game.board.width, (y + dy) % game.board.height] = None
            self.server.clock.advance(0.2)
        person.crowns += 1
        await self.go("main")
        return True

    async def play(self, person):
        room = self.open_contest()
        server = self.server
        if await self.join(person, room) is None:
            return False
        server.clock.advance(0.3)
        state = await server.expect(State)
        server.send(room, Turn(Heading.UP, tick=state.tick))
        server.clock.advance(0.05)
        await server.expect(GameOver)
        await self.go(room)
        server.clock.advance(2)
        person.games[room] += 1
        return True

    async def save(self, person):
        room = self.open_contest()
        owner = await self.server.ask(asked.OpenLocker(room, self.claimant(person), to_save=True))
        if isinstance(owner, asked.Failure):
            assert room not in person.rooms, f"{person} is locked out: {owner}"
            return False
        code = f"# by {person.number}, {self.chance.random()}"
        await self.server.ask(asked.SaveCode(room, owner.lockers[room], owner.name, code, None))
        person.code[room] = code
        return True

    async def rename_at_a_seat(self, person):
        room = self.chance.choice(["main", self.open_contest()])
        if await self.join(person, room) is None:
            return False
        self.server.send(room, Rename(self.chance.choice(NAMES)))
        answer = (await self.server.expect(RenameAnswer)).message
        await self.go(room)
        if isinstance(answer, Joined):
            person.names.append(answer.name)
        return isinstance(answer, Joined)

    async def rename(self, person):
        wish = asked.RenameMember(self.claimant(person), self.chance.choice(NAMES))
        answer = await self.server.ask(wish)
        if isinstance(answer, asked.Failure):
            assert answer.status == 409 or not person.rooms
            return False
        person.names.append(answer.name)
        return True

    async def lose_secret(self, person):
        if not person.rooms:
            return False
        person.secret += "+"
        room = self.chance.choice(person.rooms)
        reply = await self.server.ask(asked.GiveSecret(room, person.name, digest_of(person.secret)))
        assert reply == asked.Done()
        return True

    async def release(self, person):
        rooms = [room for room in person.rooms if room not in self.closed]
        if not rooms:
            return False
        room = self.chance.choice(rooms)
        await self.server.ask(asked.Control(room, Release(person.name)))
        if room == "main":
            self.crowns_left_behind[person.name] += person.crowns
            person.crowns = 0
        del person.games[room]
        if room in person.code:
            self.freed_code[room].append((person.name, person.code.pop(room)))
        return True

    async def close_or_reopen(self, person):
        if self.closed:
            config = self.server.runtime.directory.shelved[self.closed.pop()]
            return await self.server.ask(asked.CreateRoom(config)) == asked.Done()
        self.closed.add(room := self.open_contest())
        return await self.server.ask(asked.CloseRoom(room)) == asked.Done()

    async def crash(self, person):
        await self.server.crash()
        await self.start()
        return True

    async def wait(self, person):
        self.server.clock.advance(100)
        return True

    async def check(self):
        standings = (await self.server.ask(asked.ReadStandings())).by_room["main"]
        crowns = self.crowns_left_behind.copy()
        for person in self.people:
            crowns[person.name] += person.crowns
        assert {row.name: row.crowns for row in standings} == +crowns
        for room in CONTESTS:
            await self.check_code(room)
            if room not in self.closed:
                await self.check_ladder(room)

    async def check_code(self, room):
        stored = []
        for work in (await self.server.ask(asked.ListLockers(room))).by_name:
            versions = await self.server.ask(asked.ReadLocker(room, work.locker))
            stored.append((work.name, versions.oldest_first[-1].code))
        owned = [(person.name, person.code[room]) for person in self.people if room in person.code]
        assert sorted(stored) == sorted(owned + self.freed_code[room])

        for person in self.people:
            if person.rooms and room not in self.closed:
                owner = await self.server.ask(asked.OpenLocker(room, self.claimant(person), False))
                if isinstance(owner, asked.Failure):
                    assert room not in person.rooms
                else:
                    assert (owner.name, owner.lockers.keys()) == (person.name, person.code.keys())

    async def check_ladder(self, room):
        ladder = (await self.server.ask(asked.Look(room, "contest"))).state["ladder"]
        games = {person.name: person.games[room] for person in self.people if person.games[room]}
        assert {row.name: row.games for row in ladder if not row.bot} == games


@pytest.mark.parametrize("seed", range(4))
async def test_nothing_is_lost_or_given_to_another(tmp_path, monkeypatch, caplog, seed):
    monkeypatch.setattr("snakehall.runtime.commits._BETWEEN_COMMITS_S", 0)
    walk = Walk(tmp_path, seed)
    await walk.start()
    for _ in range(150):
        await walk.step()
        await walk.check()
    await walk.server.crash()
    assert len(walk.done) == 10, "every kind of step should have happened"
    assert not [record for record in caplog.records if record.exc_info]
