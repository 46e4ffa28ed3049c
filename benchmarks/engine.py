"""What needs no sockets: the engine's tick, a picture, and starting the command."""

import random
import subprocess
import time
from collections.abc import Callable, Sequence
from functools import partial
from statistics import median

from snakehall.games.snake.board import HEADINGS
from snakehall.protocols import native, temper
from snakehall.rooms.snake.frames import SnakeFrame
from snakehall.rooms.snake.orders import Step
from snakehall.rooms.snake.room import SnakeRoom

from .seating import Seating
from .servers import SNAKEHALL, Server, spread

CROWDED = {"board_width": 512, "board_height": 512, "max_players": 1000, "snake_start_length": 10}


def _milliseconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return (time.perf_counter() - began) * 1000


def _room(preset: str, snakes: int, **keys: object) -> SnakeRoom:
    return _seating(preset, snakes, **keys).room


def _seating(preset: str, snakes: int, **keys: object) -> Seating:
    seating = Seating(rules=preset, seed=1, **keys)
    for number in range(snakes):
        seating.join(("bench", number), f"player{number}")
    return seating


def _steer(room: SnakeRoom) -> None:
    for id in room.seats.by_id:
        if id in room.game.snakes or room.game.spawn(id):
            snake = room.game.snakes[id]
            snake.turn(HEADINGS[(snake.heading + random.choice((1, 3))) % 4])


async def engine(peers: Sequence[Server]) -> None:
    """a tick of 1,000 snakes of length 10, all turning, on 512x512"""
    for preset in "crowns", "survival":
        small, large = _room(preset, 100, **CROWDED), _room(preset, 1000, **CROWDED)
        medians: dict[SnakeRoom, list[float]] = {small: [], large: []}
        for _ in range(5):
            for room, results in medians.items():
                times = []
                for _ in range(60):
                    _steer(room)
                    times.append(_milliseconds(lambda game=room.game: game.step(200)))  # type: ignore[misc]
                results.append(median(times))
        ratios = [many / few for few, many in zip(medians[small], medians[large], strict=True)]
        print(
            f"{preset}: {spread(medians[large])} ms; {spread(ratios, 1)} times that of 100 snakes"
        )

    room, encoder = _room("crowns", 1000, **CROWDED), native.ENCODERS["json", "delta"]
    frames = [SnakeFrame(room.state())]

    def whole_tick() -> None:
        frames.append(next(o for o in room.obey(Step(), 0).outputs if isinstance(o, SnakeFrame)))
        encoder.state(frames[-1], frames.pop(0))

    times = [(_steer(room), _milliseconds(whole_tick))[1] for _ in range(100)]  # type: ignore[func-returns-value]
    print(f"with its state and its encoded delta: {median(times):.2f} ms")


async def joins(peers: Sequence[Server]) -> None:
    """finding room in `race` with 250 players, beside a whole tick of that room"""
    seating = _seating("race", 250)
    room, rows = seating.room, []
    for _ in range(21):
        restart = _milliseconds(room.game.restart)
        tick = _milliseconds(partial(room.obey, Step(), 0))
        join = _milliseconds(lambda: seating.join(("bench", 250), "passer-by"))
        seating.leave(("bench", 250))
        rows.append((restart, join, tick))
    for n, label in enumerate(("a restart", "a join")):
        print(
            f"{label}: {spread([row[n] for row in rows])} ms;",
            spread([row[n] / row[2] for row in rows]),
            "ticks",
        )


async def picture(peers: Sequence[Server]) -> None:
    """temper's picture, 80x30, 64 snakes"""
    state = _room("arena", 64).state()
    print(f"{median([_milliseconds(lambda: temper.picture(state)) for _ in range(2000)]):.3f} ms")


async def start(peers: Sequence[Server]) -> None:
    """snakehall --help"""
    times = [
        _milliseconds(lambda: subprocess.check_output([*SNAKEHALL, "--help"])) for _ in range(11)
    ]
    print(spread(times, 0), "ms")
