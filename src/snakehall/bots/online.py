"""Playing on a server with a brain."""

import asyncio
from concurrent.futures import FIRST_EXCEPTION, Future, wait
from contextlib import ExitStack
from threading import Thread

from ..brains.house_bots import Brain
from ..client.address import Address
from ..client.blocking import Client
from ..client.session import Session
from ..games.tictactoe.perfect import best_cell
from ..protocols.wire import Outbound
from ..rooms.tictactoe.messages import Again, Click, MatchState, OpponentLeft
from .brains import open_brain, report_to_stderr, timed


def play_snake(brain_name: str, address: Address, names: list[str], secret: str | None) -> None:
    """Until Ctrl+C, or until the server sends one of them away."""
    brains = [timed(open_brain(brain_name), report_to_stderr) for _ in names]
    endings: list[Future[None]] = []
    with ExitStack() as clients:
        for name, brain in zip(names, brains, strict=True):
            client = clients.enter_context(Client(Session(address, name, secret)))
            endings.append(Future())
            # Daemons, since a brain may never return.
            Thread(target=_think, args=(client, brain, endings[-1]), daemon=True).start()
        report_to_stderr(
            f"Playing as {', '.join(names)}. Watch at {address.url('http')}/watch/{address.room}"
        )
        while not (ended := wait(endings, 0.5, FIRST_EXCEPTION).done):
            pass
        ended.pop().result()


def _think(client: Client, brain: Brain, ending: Future[None]) -> None:
    try:
        for game in client:
            client.turn(brain(game))
    except Exception as error:
        ending.set_exception(error)


async def play_tictactoe(address: Address, names: list[str], secret: str | None) -> None:
    async def play(session: Session) -> None:
        def answer(message: Outbound) -> None:
            if isinstance(message, MatchState) and message.turn == message.you:
                session.send(Click(best_cell(message.board)))
            elif isinstance(message, OpponentLeft) or (
                # Waiting to be asked keeps two of these from playing each other for ever.
                isinstance(message, MatchState)
                and message.rematch
                and message.you not in message.rematch
            ):
                session.send(Again())

        await session.run(answer)

    await asyncio.gather(*(play(Session(address, name, secret)) for name in names))
