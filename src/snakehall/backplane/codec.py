"""Messages as bytes, between processes."""

from collections.abc import Callable
from typing import Any

import msgspec

from ..rooms.kinds import decode_member

encode = msgspec.msgpack.Encoder().encode


def decoder(type: Any) -> Callable[[Any], Any]:
    """Return a function that decodes a `type`, and raises ValueError for any other bytes."""
    return msgspec.msgpack.Decoder(type, dec_hook=decode_member).decode
