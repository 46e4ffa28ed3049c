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
from ..match.player import Player
from ..mistakes import MistakeError
from ..players.console import Console
from ..players.sources import BrainSource
from ..players.watched import start_player
from ..protocols.wire import Hello, Outbound
from ..replays.state import Death
from ..rooms.snake.messages import GameOver
from ..rooms.tictactoe.messages import Again, Click, MatchState, OpponentLeft
from .address import Address
from .link import ConnectError
from .live_seat import LiveSeat
from .session import Session

# Half of a class has these, so they name nobody.
COMMON_STEMS = ("brain", "bot", "main", "snake")
_SPARE_MS = 5  # for our own work in a tick


def personal_name(brain: BrainSource) -> str:
    """The same on each run, and different on each computer and in each folder."""
    whereabouts = f"{socket.gethostname()} {uuid.getnode()} {os.path.abspath(brain.place)}"
    stem = "battlesnake" if brain.kind == "url" else brain.name[:40]
    return f"{stem}-{zlib.crc32(os.fsencode(whereabouts)) % 9000 + 1000}"


def numbered(name: str, count: int) -> list[str]:
    return [name] if count == 1 else [f"{name}-{n}" for n in range(1, count + 1)]


def play_snake(
    brain: BrainSource, address: Address, name: str | None, count: int, secret: str | None
) -> None:
    """Until Ctrl+C, or until the server sends one of them away."""
    if brain.kind == "url" and count > 1:
        raise MistakeError("A Battlesnake bot plays one game at a time. Leave --count out.")
    if name is None and brain.kind != "url" and brain.name not in COMMON_STEMS:
        try:
            return _play(brain, address, numbered(brain.name, count), secret)
        except ConnectError as error:
            if error.code not in ("name_taken", "wrong_secret"):
                raise
    return _play(
        brain, address, numbered(personal_name(brain) if name is None else name, count), secret
    )


def _play(brain: BrainSource, address: Address, names: list[str], secret: str | None) -> None:
    console, endings = Console(), [Future[None]() for _ in names]
    with ExitStack() as stack:
        for name, ending in zip(names, endings, strict=True):
            session = Session(address, name, secret)
            player = stack.enter_context(
                start_player(brain, console, None, partial(_margin_ms, session))
            )
            seat = stack.enter_context(
                closing(LiveSeat(session, partial(_tell_outcome, console, name)))
            )
            # Daemons, since a brain may never return.
            Thread(target=_think, args=(seat, player, ending), daemon=True).start()
        console.show(
            f"Playing as {', '.join(names)}. Watch at {address.url('http')}/watch/{address.room}"
        )
        if seat.in_contest:
            page = f"{address.url('http')}/play/{address.room}?{urlencode({'name': names[0]})}"
            console.show(f"Its rank, and replays of its games: {page}")
        while not (ended := wait(endings, 0.5, FIRST_EXCEPTION).done):
            pass
        ended.pop().result()


def _margin_ms(session: Session) -> float:
    return (session.latency_ms or 0) + _SPARE_MS


def _tell_outcome(console: Console, name: str, message: Outbound) -> None:
    if isinstance(message, Death) and message.name == name:
        console.show(f"{tell_death(name, message.cause)}.")
    elif isinstance(message, GameOver):
        console.show(f"{name} took place {message.rank} in the game {message.id}.")


def _think(seat: LiveSeat, player: Player, ending: Future[None]) -> None:
    try:
        for moment in seat:
            if moment.over:
                player.finish(moment)
            else:
                player.ask(moment)
                seat.turn(player.answer())
    except BaseException as error:
        ending.set_exception(error)


async def play_tictactoe(address: Address, names: list[str], secret: str | None) -> None:
    def answer(session: Session, message: Outbound) -> None:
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

    sessions = [Session(address, name, secret) for name in names]
    await asyncio.gather(*(session.run(partial(answer, session)) for session in sessions))
