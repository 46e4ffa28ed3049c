"""What the runtime is asked, and what it answers and publishes."""

import math
from bisect import bisect_left
from typing import Any

from msgspec import Struct, field

from ..rooms.commands import Proof
from ..rooms.config import RoomConfig, Rules
from ..rooms.orders import Order
from ..rooms.outputs import Output
from ..sheets.sheet import Listed
from ..storage.lockers import Label, Version
from ..storage.replay_reading import ReplaySummary
from ..storage.store import AllTime


class _Message(Struct, frozen=True, tag=True):
    pass


# News, from the runtime to every gateway


class Bulletin(_Message, frozen=True):
    room: str
    outputs: list[Output]


class Directory(_Message, frozen=True):
    """The directory holds what a gateway must know to let a connection in."""

    rooms: dict[str, RoomConfig]
    blocked: frozenset[str] = frozenset()  # addresses
    closed: frozenset[str] = frozenset()  # the names of rooms that have been closed
    removed: frozenset[str] = frozenset()  # the keys of names that the host has removed
    shelved: dict[str, RoomConfig] = {}  # the closed rooms that keep all that they had


News = Bulletin | Directory


# Requests to whichever process runs a room, each with its reply


class Describe(_Message, frozen=True):
    room: str


class RoomInfo(Struct, frozen=True, omit_defaults=True, tag="room"):
    name: str
    game: str
    preset: str
    rules: Rules
    players: int
    bots: list[str]
    held: list[str]
    kept: list[str]
    status: Any  # the kind's own
    problem: str | None = None  # for the host
    broken: bool = False  # it kept failing, and lets nobody in


class Look(_Message, frozen=True):
    room: str
    view: str = ""  # with no view, the answer is the room's state
    query: dict[str, str] = {}


class Seen(_Message, frozen=True):
    state: Any  # the kind's own


class Measure(_Message, frozen=True):
    room: str


BUCKETS_S = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0)


class Histogram(Struct):
    """Counts durations by `BUCKETS_S`. The last count is of those that are longer than any."""

    counts: list[int] = field(default_factory=lambda: [0] * (len(BUCKETS_S) + 1))
    total: float = 0

    def observe(self, seconds: float) -> None:
        self.counts[bisect_left(BUCKETS_S, seconds)] += 1
        self.total += seconds


class TickTimes(_Message, frozen=True):
    taken: Histogram
    late: Histogram


class Control(_Message, frozen=True):
    """Give a room one of the host's orders. The reply is a RoomInfo."""

    room: str
    order: Order


class SearchRoom(_Message, frozen=True):
    """Ask for the names in a room that are like this text."""

    room: str
    text: str


class Names(_Message, frozen=True):
    keys: list[str]


class Claimant(Struct, frozen=True):
    """Whom a request says that it is from."""

    name: str
    proof: Proof | None
    address: str


class OpenLocker(_Message, frozen=True):
    """Ask whose code a name and its secret open in a room."""

    room: str
    claimant: Claimant
    to_save: bool  # then a free name is taken, and is given a locker


class Owner(_Message, frozen=True):
    member: str
    name: str
    lockers: dict[str, str]  # all of hers, by room
    id_here: str  # by which this room knows her, if it does
    deadline: float


class HandIn(_Message, frozen=True):
    """Try a brain, and make it a member's entry. This and the next two answer with her entry."""

    room: str
    member: str  # as the room knows her
    address: str
    files: dict[str, bytes]
    asked_at: float  # by the calendar


class Withdraw(_Message, frozen=True):
    room: str
    member: str


class ReadEntry(_Message, frozen=True):
    room: str
    member: str


class TryChallenge(_Message, frozen=True):
    room: str
    member: str
    address: str
    challenge: str
    code: str
    has_passed_in_the_page: bool  # which is believed only by a server that has no sandbox
    asked_at: float


class NoteTrouble(_Message, frozen=True):
    """Keep the latest error in a member's page for her teacher, and count a failed challenge."""

    room: str
    member: str
    error: str
    challenge: str


class ReadClass(_Message, frozen=True):
    room: str


class ReadPupilsWork(_Message, frozen=True):
    """Ask, for the host, for all the code that one member has in a contest."""

    room: str
    name: str


class GiveClassList(_Message, frozen=True):
    room: str
    pupils: list[Listed]
    digests: list[str]  # of a secret for each, which is used if she is new
    text: str  # of the teacher's file
    answers: dict[str, str]
    is_preview: bool


class CopyClassList(_Message, frozen=True):
    room: str
    other_room: str
    is_preview: bool


class Question(_Message, frozen=True):
    """The host must say which of these she means, under this key."""

    key: str
    text: str
    choices: list[str]


class LinkPupil(_Message, frozen=True):
    room: str
    listed_name: str
    own_name: str


class RenewSlips(_Message, frozen=True):
    """Give new secrets, in order, to those on the list who have not used theirs."""

    room: str
    digests: list[str]


class StartMarking(_Message, frozen=True):
    room: str
    against: list[str]
    games: int
    challenges: int  # how many make full marks; with 0, the duels are played


class ReadMarking(_Message, frozen=True):
    room: str


class ReadGradebook(_Message, frozen=True):
    room: str


class WriteComment(_Message, frozen=True):
    room: str
    name: str
    text: str


class ReadPage(_Message, frozen=True):
    """Ask, for the host, for a pupil's page as it would be handed back now."""

    room: str
    name: str


class HandBack(_Message, frozen=True):
    room: str


class ReadFeedback(_Message, frozen=True):
    room: str
    member: str


class Page(_Message, frozen=True):
    html: bytes
    path: str = ""  # where her course site wants it


class LongRequest(_Message, frozen=True):
    """Begin a request that may take minutes or, with no `request`, ask how that one has gone."""

    room: str
    id: str
    request: HandIn | TryChallenge | None = None


class NotYet(_Message, frozen=True):
    is_known: bool  # if not, the room has moved or restarted, and the request must be sent again


PupilsRequest = HandIn | Withdraw | ReadEntry | TryChallenge | NoteTrouble | ReadFeedback
ClassRequest = ReadClass | ReadPupilsWork | GiveClassList | CopyClassList | LinkPupil | RenewSlips
MarkingRequest = StartMarking | ReadMarking | ReadGradebook | WriteComment | ReadPage | HandBack
ContestRequest = PupilsRequest | ClassRequest | MarkingRequest
RoomRequest = (
    OpenLocker | Describe | Look | Measure | Control | SearchRoom | ContestRequest | LongRequest
)


# Requests that any runtime can answer


class CheckHealth(_Message, frozen=True):
    """Ask whether all is well. The reply is Done, or a Failure that says what is wrong."""


class CreateRoom(_Message, frozen=True):
    config: RoomConfig


class CloseRoom(_Message, frozen=True):
    name: str


class DeleteRoom(_Message, frozen=True):
    """Delete all that a closed room has kept."""

    name: str


class Block(_Message, frozen=True):
    address: str
    blocked: bool


class RemoveName(_Message, frozen=True):
    key: str
    removed: bool


class ReadStandings(_Message, frozen=True):
    pass


class Standings(_Message, frozen=True):
    by_room: dict[str, list[AllTime]]


class ReadResults(_Message, frozen=True):
    games: tuple[str, ...]


class SearchStore(_Message, frozen=True):
    """Ask for the names in the all-time standings and the results that are like this text."""

    text: str


class ListReplays(_Message, frozen=True):
    start: int
    most: int
    described: bool  # if false, only the replays' ids are filled in


class Replays(_Message, frozen=True):
    total: int
    summaries: list[ReplaySummary]


class ReadReplay(_Message, frozen=True):
    id: str
    start: int


class ReadCast(_Message, frozen=True):
    id: str


class Cast(_Message, frozen=True):
    present_names: dict[str, str]  # by id; there are none if nobody in the replay was renamed


class SignIn(_Message, frozen=True):
    claimant: Claimant
    seats: list[tuple[str, Proof]] = []  # what a browser kept for her name, room by room


class SignedIn(_Message, frozen=True):
    member: str
    name: str
    ticket: str
    rooms: list[str]
    rooms_with_code: list[str]  # that this secret opens, with the newest code first
    finding_seat: int | None  # which of the seats' secrets is hers, if she gave no other


class RenameMember(_Message, frozen=True):
    claimant: Claimant
    name: str


class GiveSecret(_Message, frozen=True):
    room: str
    name: str
    digest: str


class SaveCode(_Message, frozen=True):
    """Store a version. The reply has the newest, which is not this if `base` is out of date."""

    room: str
    locker: str
    name: str
    code: str
    base: int | None
    keep_base: bool = False
    deadline: float = math.inf


class ReadLocker(_Message, frozen=True):
    room: str
    locker: str


class Versions(_Message, frozen=True):
    oldest_first: list[Version]


class ReadNewest(_Message, frozen=True):
    lockers: dict[str, str]  # by room


class NewestCode(_Message, frozen=True):
    found: list[tuple[str, Version]]  # one version and its room, or nothing


class ListLockers(_Message, frozen=True):
    room: str


class Work(Struct, frozen=True):
    locker: str
    name: str
    is_freed: bool  # it is no member's any more
    label: Label


class Works(_Message, frozen=True):
    by_name: list[Work]


class ListHandedIn(_Message, frozen=True):
    """Ask what each member has handed in to a contest, which may be closed."""

    room: str


class HandedIn(Struct, frozen=True):
    """A member's entry or, if she has none, her saved code as it stood at her deadline."""

    name: str
    locker: str
    document: str  # her entry's, if she has one
    deadline: float


class AllHandedIn(_Message, frozen=True):
    by_name: list[HandedIn]


class ReadHandedIn(_Message, frozen=True):
    room: str
    work: HandedIn


class BrainFiles(_Message, frozen=True):
    by_path: dict[str, bytes]  # there are none if she had saved nothing in time


class ReadPasses(_Message, frozen=True):
    """Ask which challenges the owner of these lockers has passed."""

    lockers: dict[str, str]  # by room


class CountPasses(_Message, frozen=True):
    room: str


class DeleteFreedCode(_Message, frozen=True):
    room: str


class Deleted(_Message, frozen=True):
    count: int


class Stored(_Message, frozen=True):
    """This reply holds results as JSON, or a piece of a replay."""

    items: list[bytes]


class Done(_Message, frozen=True):
    pass


class Failure(_Message, frozen=True):
    status: int  # as in HTTP
    reason: str
    line: int | None = None  # of her brain.py, if that is where the fault is


MOVING = Failure(503, "The room is moving to another node. Try again.")

Change = CreateRoom | CloseRoom | DeleteRoom | Block | RemoveName
Query = ReadStandings | ReadResults | SearchStore | ListReplays | ReadReplay | ReadCast
MemberRequest = SignIn | RenameMember | GiveSecret
LockerRequest = SaveCode | ReadLocker | ReadNewest | ListLockers | DeleteFreedCode
CourseRequest = ContestRequest | ListHandedIn | ReadHandedIn | ReadPasses | CountPasses
Request = RoomRequest | CheckHealth | Change | Query | MemberRequest | LockerRequest | CourseRequest
Reply = (
    Owner
    | NotYet
    | Question
    | Page
    | AllHandedIn
    | BrainFiles
    | SignedIn
    | Versions
    | NewestCode
    | Works
    | Deleted
    | Cast
    | RoomInfo
    | Seen
    | TickTimes
    | Names
    | Standings
    | Replays
    | Stored
    | Done
    | Failure
)
