"""Reading a newer server's messages: a type or a value that we do not know is left out."""

import operator
import re
from functools import reduce
from typing import Any

import msgspec

from ..quoting import quote
from ..rooms.kinds import decode_member
from .wire import Data


def read_what_is_known(data: Data, known: Any) -> Any:
    """None if nothing is left. Raises ValueError for what is no message at all."""
    decode = msgspec.json.decode if isinstance(data, str) else msgspec.msgpack.decode
    message = decode(data)  # type: ignore[arg-type]
    if not (isinstance(message, dict) and isinstance(message.get("type"), str)):
        raise ValueError(f"{quote(data)} is not a map with a type")
    while True:
        try:
            return msgspec.convert(message, known, dec_hook=decode_member)
        except msgspec.ValidationError as error:
            path = "".join(re.findall(r" - at `\$([^`]*)`$", str(error)))
        if path == ".rules":
            raise ValueError("it plays a game that this Snakehall does not know")
        if path in ("", ".type"):
            return None
        *way, last = (key or int(n) for key, n in re.findall(r"\.(\w+)|\[(\d+)\]", path))
        del reduce(operator.getitem, way, message)[last]
