"""The process that one brain runs in.

It answers its setup with one reply, and each position with another.
"""

from typing import Any

from ..runner import BrainRunner, encode
from .channel import Channel, Tag


class Child:
    def __init__(self, channel: Channel, runner: BrainRunner) -> None:
        self._channel = channel
        self._runner = runner

    def serve(self) -> None:
        self._begin_call()
        self._reply(self._runner.load())
        self.play()

    def play(self) -> None:
        """Answer positions until the parent has gone, which raises EOFError."""
        while True:
            tag, payload = self._channel.receive()
            if tag == Tag.POSITION:
                self._begin_call()
                self._reply(self._runner.move(payload))
            elif tag == Tag.VIEWPOINT:
                self._runner.set_viewpoint(payload)

    def _begin_call(self) -> None:
        """Hear that the brain's own code is about to run."""

    def _reply(self, reply: dict[str, Any]) -> None:
        self._channel.send(Tag.FROM_BRAIN, encode(reply))
