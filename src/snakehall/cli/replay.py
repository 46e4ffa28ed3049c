from pathlib import Path


def replay(file: Path) -> None:
    """Play a replay file in this terminal."""
    import asyncio

    from ..terminal.app import show_when_ready
    from ..terminal.replay import KEYS, ReplaySource

    asyncio.run(show_when_ready(ReplaySource(file), KEYS))
