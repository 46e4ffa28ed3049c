"""Playing on a server with a brain."""

import asyncio
import os
import socket
import uuid
import zlib
from concurrent.futures import FIRST_EXCEPTION, Future, wait
from contextlib import ExitStack, closing
from functools import partial
from threading import Thread
from urllib.parse import urlencode

from ..games.snake.causes import tell_death
from ..games.tictactoe.perfect import best_cell
from ..match.player import Moment, Player
from ..mistakes import MistakeError
from ..players.console import Console
from ..players.languages import COMMON_STEMS
from ..players.python_file import PythonFile
from ..players.sources import HouseSource, UrlSource
from ..protocols.wire import Hello, Outbound
from ..replays.state import Death
from ..rooms.notices import Joined
from ..rooms.snake.messages import GameOver
from ..rooms.tictactoe.messages import Again, Click, MatchState, OpponentLeft
from ..wording.numbering import name_copies
from .address import Address
from .link import ConnectError
from .live_seat import LiveSeat
from .secret_file import Claim, advising_on_wrong_secret, claim_name
from .session import Session

_NAME_IS_ANOTHERS = ("name_taken", "wrong_secret", "too_many_guesses")
_SPARE_MS = 5  # for our own work in a tick

_Brain = HouseSource | UrlSource | PythonFile


def play_snake(
    brain: _Brain, address: Address, name: str | None, count: int, secret: str | None
) -> None:
    """Play until Ctrl+C, or until the server sends one of the bots away."""
    if isinstance(brain, UrlSource) and count > 1:
        raise MistakeError("A Battlesnake bot plays one game at a time. Leave --count out.")
    if name is not None:
        _play(brain, address, claim_name(name, secret), count)
        return
    # A house bot's name is everybody's, so no secret is made for it.
    claim = Claim if isinstance(brain, HouseSource) else claim_name
    if not isinstance(brain, UrlSource) and brain.name not in COMMON_STEMS:
        try:
            _play(brain, address, claim(brain.name, secret), count)
            return
        except ConnectError as error:
            if error.code not in _NAME_IS_ANOTHERS:
                raise
            if error.code != "name_taken":
                Console().show(f"{error}\nFor now, this bot takes another name.")
    _play(brain, address, claim(_personal_name(brain), secret), count)


def _personal_name(brain: _Brain) -> str:
    """Make a name that is the same on each run, but differs by computer and by folder."""
    match brain:
        case UrlSource(_, place):
            stem = "battlesnake"
        case HouseSource(stem, place):
            pass
        case PythonFile(stem, path):
            place = str(path)
    whereabouts = f"{socket.gethostname()} {uuid.getnode()} {os.path.abspath(place)}"
    four_digits = zlib.crc32(os.fsencode(whereabouts)) % 9000 + 1000
    return f"{stem[:40]}-{four_digits}"


def _play(brain: _Brain, address: Address, claim: Claim, count: int) -> None:
    console = Console()
    names = name_copies(claim.name, count)
    joined_as = []  # a name that has been changed since finds its owner, who has another now
    endings = []
    with advising_on_wrong_secret(claim.name), ExitStack() as stack:
        for name in names:
            session = Session(address, name, claim.secret)
            player = stack.enter_context(
                brain.watch(console, None, partial(_time_left_ms, session))
            )
            player.start()
            outcomes = _Outcomes(console, name)
            seat = LiveSeat(session, outcomes.hear)
            joined_as.append(outcomes.name)
            stack.enter_context(closing(seat))
            ending = Future[None]()
            endings.append(ending)
            # A daemon, since a brain may never return.
            Thread(target=_think, args=(seat, player, ending), daemon=True).start()
        _tell_where_to_look(console, address, joined_as, seat.in_contest)
        if claim.news:
            console.show(claim.news)
        _wait_for_any(endings)


def _tell_where_to_look(
    console: Console, address: Address, names: list[str], in_contest: bool
) -> None:
    site = address.url("http")
    console.show(f"Playing as {', '.join(names)}. Watch at {site}/watch/{address.room}")
    if in_contest:
        page = f"{site}/play/{address.room}?{urlencode({'name': names[0]})}"
        console.show(f"Its rank, and replays of its games: {page}")


def _wait_for_any(endings: list[Future[None]]) -> None:
    while True:
        # With a timeout, so that Ctrl+C gets through on Windows.
        ended, _ = wait(endings, timeout=0.5, return_when=FIRST_EXCEPTION)
        if ended:
            return ended.pop().result()


def _time_left_ms(session: Session, tick_ms: int) -> float:
    """Return what a Battlesnake bot has of a tick, once the way to the server is paid for."""
    return tick_ms - (session.latency_ms or 0) - _SPARE_MS


class _Outcomes:
    """Tells a bot's owner how its games end."""

    def __init__(self, console: Console, name: str) -> None:
        self._console = console
        self.name = name
        self._sitting_out = False

    def hear(self, message: Outbound) -> None:
        if isinstance(message, Joined):
            self.name = message.name
        elif isinstance(message, Death) and message.name == self.name:
            self._console.show(f"{tell_death(self.name, message.cause)}.")
        elif isinstance(message, GameOver):
            self._tell_game_over(message)

    def _tell_game_over(self, game: GameOver) -> None:
        if not game.sitting_out:
            self._console.show(f"{self.name} took place {game.rank} in the game {game.id}.")
        elif not self._sitting_out:
            self._console.show(
                f"{self.name} sent no move in time, so it sits out. "
                "Its games count when it answers."
            )
        self._sitting_out = game.sitting_out


def _think(seat: LiveSeat, player: Player, ending: Future[None]) -> None:
    try:
        for moment in seat:
            if moment.over:
                player.finish(moment)
            else:
                _answer(seat, player, moment)
    except BaseException as error:
        ending.set_exception(error)


def _answer(seat: LiveSeat, player: Player, moment: Moment) -> None:
    # A player gives None both to go straight on and when it has failed. Only one is an answer.
    answers_before = player.conduct.answers
    player.ask(moment)
    move = player.answer()
    if player.conduct.answers > answers_before:
        seat.turn(move)
    else:
        seat.stay_silent()


async def play_tictactoe(
    address: Address, name: str | None, count: int, secret: str | None
) -> None:
    """Play perfectly, against whoever comes."""
    claim = Claim("perfect", secret) if name is None else claim_name(name, secret)
    if claim.news:
        Console().show(claim.news)
    sessions = [Session(address, each, claim.secret) for each in name_copies(claim.name, count)]
    with advising_on_wrong_secret(claim.name):
        await asyncio.gather(*(each.run(partial(_answer_tictactoe, each)) for each in sessions))


def _answer_tictactoe(session: Session, message: Outbound) -> None:
    match message:
        case Hello(room=room, game=game) if game != "tictactoe":
            session.give_up(f'perfect plays tic-tac-toe, and the room "{room}" plays {game}.')
        case MatchState() if message.turn == message.you:
            session.send(Click(best_cell(message.board)))
        # Waiting to be asked keeps two of these from playing each other for ever.
        case MatchState() if message.rematch and message.you not in message.rematch:
            session.send(Again())
        case OpponentLeft():
            session.send(Again())
