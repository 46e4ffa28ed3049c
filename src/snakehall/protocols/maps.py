"""Reading the `{"type": ...}` maps of `oxidar` and `native`, and explaining the wrong ones."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import Annotated, Any, Generic, TypeVar

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import FieldInfo, replace

from ..quoting import quote
from ..rooms.notices import JOIN_REFUSALS, Refusal, RefusedError
from ..suggestions import one_of, suggest
from ..validation import expected

MessageT = TypeVar("MessageT", bound=Struct)

_UNREADABLE = (ValueError, TypeError, OverflowError, RecursionError)
_MSGPACKR_RECORD = b"\xd4\x72"


Secret = Annotated[str, Meta(max_length=1024, extra={"expected": "text, 1,024 characters at most"})]


class Vocabulary(Generic[MessageT]):
    """The messages that a client may send, each given by a correct example."""

    def __init__(self, *examples: MessageT) -> None:
        self.examples = {str(example.__struct_config__.tag): example for example in examples}

    def example(self, tag: str) -> str:
        return json.dumps(msgspec.to_builtins(self.examples[tag]))

    def read_json(self, text: str) -> MessageT:
        try:
            return self._read(msgspec.json.decode(text))
        except _UNREADABLE as error:
            raise self.malformed(f"The text {quote(text)} is not JSON ({_why(error)}).") from None

    def read_msgpack(self, data: bytes, json_advice: str) -> MessageT:
        if looks_like_json(data):
            raise self.malformed(
                f"JSON came in a binary frame, which is for MessagePack. {json_advice}"
            )
        if data.startswith(_MSGPACKR_RECORD):
            raise self.malformed(
                "This is msgpackr's record extension, not a plain map. "
                "Encode with new Packr({ useRecords: false })."
            )
        try:
            return self._read(msgspec.msgpack.decode(data))
        except _UNREADABLE as error:
            problem = f"The frame ({quote(data)}) is not MessagePack ({_why(error)})."
            if _has_trailing_bytes(data):
                problem = (
                    f"The frame has {len(data)} bytes, with trailing bytes after its first value. "
                    "Send one message per frame; in JavaScript, send the encoded Uint8Array "
                    "itself, not its .buffer."
                )
            raise self.malformed(problem) from None

    def malformed(self, problem: str, tag: str = "join") -> RefusedError:
        return RefusedError("malformed", f"{problem} Send {self.example(tag)}.")

    def with_example(self, refusal: Refusal, move: str) -> Refusal:
        """Complete a room's hint, which knows no protocol. `move` is this game's usual message."""
        if refusal.code in JOIN_REFUSALS or refusal.code == "not_joined":
            example = f"A join looks like {self.example('join')}."
        elif refusal.code in (
            "already_joined",
            "wrong_game",
            "illegal_move",
            "too_fast",
            "too_big",
        ):
            example = f"A move looks like {self.example(move)}."
        else:
            return refusal
        return replace(refusal, hint=f"{refusal.hint} {example}", reason=refusal.hint)

    def _read(self, value: object) -> MessageT:
        if isinstance(value, list) and value and self._tag(value[0]) in self.examples:
            names = (field.name for field in _fields(type(self.examples[self._tag(value[0])])))
            value = dict(zip(("type", *names), value, strict=False))
        if not isinstance(value, dict):
            raise self.malformed(f'A message is a map with a "type", but this is {quote(value)}.')
        message = {_plain(key): item for key, item in value.items()}
        if "type" not in message:
            raise self.malformed(
                f'A message needs "type" ({one_of(self.examples)}), '
                f"but this one has {_keys(message)}.",
                self._likeliest(message),
            )
        tag = self._tag(message.pop("type"))
        if tag not in self.examples:
            raise self.malformed(
                f"There is no message type {quote(tag)}. {suggest(tag, self.examples)}",
                self._likeliest(message),
            )
        return self._build(tag, message)

    def _likeliest(self, message: Mapping[object, object]) -> str:
        """The type that was meant, going by its keys."""
        for tag, example in self.examples.items():
            if any(field.name in message for field in _fields(type(example))):
                return tag
        return "join"

    def _build(self, tag: str, message: Mapping[object, object]) -> MessageT:
        kind = type(self.examples[tag])
        values = {name: _plain(message[name]) for name in kind.__struct_fields__ if name in message}
        try:
            return msgspec.convert(values, kind)
        except msgspec.ValidationError:
            raise self.malformed(next(_faults(tag, kind, values, message)), tag) from None

    @staticmethod
    def _tag(value: object) -> str:
        plain = _plain(value)
        return plain if isinstance(plain, str) else quote(plain)


def looks_like_json(data: bytes) -> bool:
    return data.lstrip()[:1] in (b"{", b"[")


def as_written(data: bytes) -> list[Any]:
    """Nothing if JSON cannot show it: an unknown key, which is ignored, may hold anything."""
    decode = msgspec.json.decode if looks_like_json(data) else msgspec.msgpack.decode
    with suppress(*_UNREADABLE):
        return [msgspec.to_builtins(decode(data), str_keys=True)]
    return []


def dissect(data: bytes) -> Iterator[tuple[bytes, str]]:
    """As far as it is a MessagePack map with text keys."""
    with suppress(*_UNREADABLE):
        fields = msgspec.msgpack.decode(data, type=dict[str, msgspec.Raw])
        start = 1 if data[0] < 0x90 else 3 if data[0] == 0xDE else 5
        yield data[:start], f"a map of {len(fields)}"
        for key, value in fields.items():
            key_end = data.find(key.encode(), start) + len(key.encode())
            end = data.find(bytes(value), key_end) + len(value)
            yield data[start:end], f"{key}: {quote(msgspec.msgpack.decode(value))}"
            start = end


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
def _fields(kind: type[Struct]) -> tuple[FieldInfo, ...]:
    return msgspec.structs.fields(kind)


def _faults(
    tag: str, kind: type[Struct], values: Mapping[str, object], message: Mapping[object, object]
) -> Iterator[str]:
    for field in _fields(kind):
        if field.name in values:
            try:
                msgspec.convert(values[field.name], field.type)
            except msgspec.ValidationError:
                yield _wrong_value(tag, field, values[field.name])
        elif field.required:
            yield f'{tag} needs "{field.name}", but this one has {_keys(message)}.'


def _plain(value: object) -> object:
    """Some encoders have no integers, and some write strings as bin."""
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            pass
    return value


def _wrong_value(tag: str, field: FieldInfo, value: object) -> str:
    came = "something else" if field.name == "secret" else quote(value)
    if isinstance(value, bytes):
        came += ", which is not UTF-8"
    return f'"{field.name}" in {tag} must be {expected(field.type)}, but this one is {came}.'


def _keys(message: Mapping[object, object]) -> str:
    return ", ".join(quote(key) for key in list(message)[:5]) or "no other key"


def _why(error: Exception) -> str:
    return "it is nested too deeply" if isinstance(error, RecursionError) else str(error)[:100]
