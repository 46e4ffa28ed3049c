"""Reading the `{"type": ...}` maps of `oxidar` and `native`, and explaining the wrong ones.

Clients are written by beginners, with every kind of encoder, so reading has two steps. The bytes
are first decoded with no schema, and the harmless quirks of encoders are undone. The map is then
converted to its message's Struct. If either step fails, the refusal says what came, what was
expected, and gives an example of the message that was probably meant.
"""

import json
import re
from collections.abc import Container, Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import FieldInfo, replace

from ..games.snake.board import HEADING_NAMES
from ..rooms.notices import JOIN_REFUSALS, Refusal, RefusedError
from ..validation import expected
from ..wording.quoting import quote
from ..wording.suggestions import closest, one_of, suggest

MessageT = TypeVar("MessageT", bound=Struct)

# What msgspec may raise for data that it cannot decode.
_UNREADABLE = (ValueError, TypeError, OverflowError, RecursionError)
_MSGPACKR_RECORD = b"\xd4\x72"

# The first byte of a MessagePack map whose size follows in 2 or 4 bytes, and the header's length.
# A smaller map has its size in its first byte.
_MAP_HEADER_BYTES = {0xDE: 3, 0xDF: 5}

# The hints of these refusals end with an example of a join, or of a move.
_NEEDS_A_JOIN = {*JOIN_REFUSALS, "not_joined"}
_NEEDS_A_MOVE = {"already_joined", "wrong_game", "illegal_move", "too_fast", "too_big"}

_MOST_KEYS_SHOWN = 5
_LONGEST_REASON = 100
# This much of a message that cannot be decoded is searched for a sign of what was meant.
_SEARCHED_LENGTH = 200
_SINGLE_QUOTED = re.compile(r"[{\[,:]\s*'")


class Vocabulary(Generic[MessageT]):
    """The messages that a client may send, each given by a correct example."""

    def __init__(self, *examples: MessageT) -> None:
        self.examples = {str(example.__struct_config__.tag): example for example in examples}

    def example(self, tag: str) -> str:
        """Return the example of a type of message, as JSON."""
        return json.dumps(msgspec.to_builtins(self.examples[tag]))

    def read_json(self, text: str) -> MessageT:
        """Return the message in a text frame, or raise RefusedError."""
        try:
            return self._read(msgspec.json.decode(text))
        except _UNREADABLE as error:
            raise self.malformed(_explain_bad_json(text, error), self._find_tag(text)) from None

    def read_msgpack(self, data: bytes, json_advice: str) -> MessageT:
        """Return the message in a binary frame, or raise RefusedError.

        `json_advice` tells someone who has sent JSON here what to do instead.
        """
        if looks_like_json(data):
            raise self.malformed(
                f"JSON came in a binary frame, which is for MessagePack. {json_advice}",
                self._find_tag(data),
            )
        if data.startswith(_MSGPACKR_RECORD):
            raise self.malformed(
                "This is msgpackr's record extension, not a plain map. "
                "Encode with new Packr({ useRecords: false }).",
                self._find_tag(data),
            )
        try:
            return self._read(msgspec.msgpack.decode(data))
        except _UNREADABLE as error:
            raise self.malformed(_explain_bad_msgpack(data, error), self._find_tag(data)) from None

    def ignored_keys(self, data: str | bytes) -> Iterator[str]:
        """Yield a sentence for each part of a legal message that the server does not read."""
        value = msgspec.json.decode(data) if isinstance(data, str) else msgspec.msgpack.decode(data)
        tag, message = self._split(value)
        known = self.examples[tag].__struct_fields__
        if isinstance(value, list) and len(value) > 1 + len(known):
            yield f"As a list, {tag} ends at item {1 + len(known)}, so the server ignores the rest."
        for key in message:
            if key not in known:
                advice = suggest(_read_tag(key), known) if known else 'It needs only "type".'
                yield f"{tag} has no key {quote(key)}, so the server ignores that key. {advice}"

    def malformed(self, problem: str, tag: str) -> RefusedError:
        """Return the error for a problem, with an example of the message of type `tag`."""
        return RefusedError("malformed", f"{problem} Send {self.example(tag)}.")

    def with_example(self, refusal: Refusal, move: str) -> Refusal:
        """Add an example to the hint of a room, which knows no protocol.

        `move` is the type of this game's usual move.
        """
        if refusal.code in _NEEDS_A_JOIN:
            example = f"A join looks like {self.example('join')}."
        elif refusal.code in _NEEDS_A_MOVE:
            example = f"A move looks like {self.example(move)}."
        else:
            return refusal
        return replace(refusal, hint=f"{refusal.hint} {example}", reason=refusal.hint)

    def _read(self, value: object) -> MessageT:
        """Turn a decoded value into a message, or raise RefusedError."""
        return self._build(*self._split(value))

    def _split(self, value: object) -> tuple[str, dict[object, object]]:
        """Return a decoded value's type and its other keys, or raise RefusedError."""
        if isinstance(value, list) and value:
            # Some encoders write a struct as an array: its type, and then its fields in order.
            example = self.examples.get(_read_tag(value[0]))
            if example is not None:
                keys = ("type", *example.__struct_fields__)
                value = dict(zip(keys, value, strict=False))
        if isinstance(value, str) and value.lstrip().startswith("{"):
            raise self.malformed(
                "This is one string with JSON inside it, so it was encoded twice. Encode it once.",
                self._find_tag(value),
            )
        if not isinstance(value, dict):
            first = value[0] if isinstance(value, list) and value else value
            raise self.malformed(
                f'A message is a map with a "type", but this is {quote(value)}.',
                self._find_tag(_read_tag(first)),
            )

        message = {_plain(key): item for key, item in value.items()}
        if "type" not in message:
            raise self.malformed(
                f'A message needs "type" ({one_of(self.examples)}), '
                f"but this one has {_list_keys(message)}.",
                self._guess_tag(message),
            )
        tag = _read_tag(message.pop("type"))
        if tag.lower() in HEADING_NAMES:
            raise self.malformed(
                f'There is no message type {quote(tag)}. A direction goes in the "dir" of a turn.',
                "turn",
            )
        if tag not in self.examples:
            raise self.malformed(
                f"There is no message type {quote(tag)}. {suggest(tag, self.examples)}",
                closest(tag, self.examples) or self._guess_tag(message),
            )
        return tag, message

    def _guess_tag(self, keys: Container[object]) -> str:
        """Return the type of message that was probably meant, going by its keys."""
        for tag, example in self.examples.items():
            if any(name in keys for name in example.__struct_fields__):
                return tag
        return "join"

    def _find_tag(self, data: str | bytes) -> str:
        """Return the type that was probably meant by data that is no message, by its words."""
        start = data[:_SEARCHED_LENGTH]
        text = start if isinstance(start, str) else start.decode("latin-1")
        words: list[str] = re.findall(r"[a-z]+", text.lower())
        for word in words:
            if word in self.examples:
                return word
        if any(word in HEADING_NAMES for word in words):
            return "turn"
        return self._guess_tag(words)

    def _build(self, tag: str, message: Mapping[object, object]) -> MessageT:
        """Convert a map to the Struct of its type. Unknown keys are ignored."""
        struct_type = type(self.examples[tag])
        values = {}
        for name in struct_type.__struct_fields__:
            if name in message:
                values[name] = _plain(message[name])
        try:
            return msgspec.convert(values, struct_type)
        except msgspec.ValidationError:
            first_fault = next(_find_faults(tag, struct_type, values, message))
            raise self.malformed(first_fault, tag) from None


def looks_like_json(data: bytes) -> bool:
    return data.lstrip()[:1] in (b"{", b"[")


def as_written(data: bytes) -> list[Any]:
    """Return a list of the one message in the data, with the keys and values that it came with.

    The list is empty if JSON cannot show the message. An unknown key may hold anything.
    """
    decode = msgspec.json.decode if looks_like_json(data) else msgspec.msgpack.decode
    try:
        return [msgspec.to_builtins(decode(data), str_keys=True)]
    except _UNREADABLE:
        return []


def dissect(data: bytes) -> Iterator[tuple[bytes, str]]:
    """Cut data into labelled fields, for as long as it is a MessagePack map with text keys."""
    with suppress(*_UNREADABLE):
        fields = msgspec.msgpack.decode(data, type=dict[str, msgspec.Raw])
        start = _MAP_HEADER_BYTES.get(data[0], 1)
        yield data[:start], f"a map of {len(fields)}"
        for key, raw_value in fields.items():
            raw_key = key.encode()
            key_end = data.find(raw_key, start) + len(raw_key)
            end = data.find(bytes(raw_value), key_end) + len(raw_value)
            value = msgspec.msgpack.decode(raw_value)
            yield data[start:end], f"{key}: {quote(value)}"
            start = end


def _plain(value: object) -> object:
    """Undo the quirks of encoders: some have no integers, and some write text as bytes."""
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            pass
    return value


def _read_tag(value: object) -> str:
    """Return a message's type. One that is not text is quoted, and so matches no message."""
    plain = _plain(value)
    return plain if isinstance(plain, str) else quote(plain)


# Explaining mistakes


def _explain_bad_json(text: str, error: Exception) -> str:
    problem = f"The text {quote(text)} is not JSON ({_why(error)})."
    if text.strip() == "[object Object]":
        return f"{problem} In JavaScript, send JSON.stringify(message), not the message itself."
    if _SINGLE_QUOTED.search(text[:_SEARCHED_LENGTH]):
        return (
            f"{problem} JSON needs double quotes, not single quotes. "
            "In Python, send json.dumps(message), not str(message)."
        )
    return problem


def _explain_bad_msgpack(data: bytes, error: Exception) -> str:
    if _has_trailing_bytes(data):
        return (
            f"The frame has {len(data)} bytes, with trailing bytes after its first value. "
            "Send one message per frame; in JavaScript, send the encoded Uint8Array "
            "itself, not its .buffer."
        )
    return f"The frame ({quote(data)}) is not MessagePack ({_why(error)})."


class _FirstValue:
    """msgspec has no decoder for this class, so it calls a hook once it has read a value."""


def _has_trailing_bytes(data: bytes) -> bool:
    """Return whether the data is one whole MessagePack value followed by something more."""
    values_read = []

    def note_value(_: type, value: object) -> _FirstValue:
        values_read.append(value)
        return _FirstValue()

    try:
        msgspec.msgpack.decode(data, type=_FirstValue, dec_hook=note_value)
    except _UNREADABLE:
        return bool(values_read)
    return False


@cache
def _fields(struct_type: type[Struct]) -> tuple[FieldInfo, ...]:
    return msgspec.structs.fields(struct_type)


def _find_faults(
    tag: str,
    struct_type: type[Struct],
    values: Mapping[str, object],
    message: Mapping[object, object],
) -> Iterator[str]:
    """Yield a sentence for each field that is missing or has a wrong value."""
    for field in _fields(struct_type):
        if field.name in values:
            try:
                msgspec.convert(values[field.name], field.type)
            except msgspec.ValidationError:
                yield _explain_wrong_value(tag, field, values[field.name])
        elif field.required:
            yield f'{tag} needs "{field.name}", but this one has {_list_keys(message)}.'


def _explain_wrong_value(tag: str, field: FieldInfo, value: object) -> str:
    # Hints are logged, so they never repeat a secret.
    came = "something else" if field.name == "secret" else quote(value)
    if isinstance(value, bytes):
        came += ", which is not UTF-8"
    return f'"{field.name}" in {tag} must be {expected(field.type)}, but this one is {came}.'


def _list_keys(message: Mapping[object, object]) -> str:
    if not message:
        return "no other key"
    shown = list(message)[:_MOST_KEYS_SHOWN]
    return ", ".join(quote(key) for key in shown)


def _why(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "it is nested too deeply"
    return str(error)[:_LONGEST_REASON]
