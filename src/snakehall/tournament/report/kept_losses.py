"""The worst losses of a comparison, as replays and as what the new brain printed in them."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ...client.replays import read_replay
from ...storage.privacy import make_folder, write_privately
from ...storage.replay_folder import ReplayFolder
from ...wording.quoting import printable
from ..comparing import Comparison


class KeptLoss(NamedTuple):
    replay_id: str
    last_tick: int  # at which the brain last chose a move
    printed: Path | None


def keep_losses(comparison: Comparison, replays: ReplayFolder, texts: Path) -> list[KeptLoss]:
    """Store them, and list the quickest first. Raise OSError."""
    kept = []
    for loss in comparison.new.losses:
        if loss.rank == 1:
            continue
        replays.put(loss.replay_id, loss.replay)
        path = None
        if printed := comparison.printed[loss.replay_id]:
            text = _with_boards(printed, replays.path(loss.replay_id), comparison.new.name)
            path = texts / f"{loss.replay_id}.txt"
            make_folder(texts)
            write_privately(path, text.encode())
        kept.append(KeptLoss(loss.replay_id, loss.last_choice.position.tick, path))
    return kept


def _with_boards(printed: Mapping[int, str], replay: Path, name: str) -> str:
    """Put what was printed at each tick under the board that the brain saw."""
    lines = []
    for game in read_replay(replay, name):
        if game.tick in printed:
            lines += [f"--- tick {game.tick} ---", *str(game).splitlines()]
            lines += [*printed[game.tick].expandtabs().splitlines(), ""]
    return "\n".join(map(printable, lines))
