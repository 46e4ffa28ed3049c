"""Words for telling people what they sent and what was expected."""

import difflib
import json
import re
from collections.abc import Collection, Iterable
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

_QUOTE_LENGTH = 60

StructT = TypeVar("StructT", bound=msgspec.Struct)


class MistakeError(Exception):
    """Something that a person can put right. Its text says how, so it needs no traceback."""


def quote(value: object) -> str:
    """Show a value briefly, as JSON would. Hints get logged, so it stops short of any secret."""
    match value:
        case str():
            text = re.sub(r"(?is)(secret).+", r"\1...", value[: _QUOTE_LENGTH + 1])
            clipped = text if len(text) <= _QUOTE_LENGTH else text[:_QUOTE_LENGTH] + "..."
            return printable(json.dumps(clipped, ensure_ascii=False))
        case bytes():
            return f"the bytes {value[:8].hex(' ')}{' ...' if len(value) > 8 else ''}".strip()
        case list() | tuple():
            return f"a list of {len(value)}"
        case dict():
            return "a map"
        case bool() | int() | float() | None:
            return json.dumps(value)[:_QUOTE_LENGTH]
        case _:
            return f"a value of type {type(value).__name__}"


def printable(text: str) -> str:
    """Escape whatever could move the cursor, end the line or reorder the text around it."""
    return re.sub(
        r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]",
        lambda match: f"\\u{ord(match[0]):04x}",
        text,
    )


def one_of(choices: Iterable[object]) -> str:
    *others, last = [json.dumps(choice) for choice in choices] or ["nothing"]
    return f"{', '.join(others)} or {last}" if others else last


def suggest(wrong: str, choices: Collection[str]) -> str:
    close = difflib.get_close_matches(wrong[:_QUOTE_LENGTH].lower(), choices, n=1)
    return f'Did you mean "{close[0]}"?' if close else f"Use {one_of(choices)}."


def expected(annotation: object) -> str:
    """Describe a type in words, such as "a whole number from 1 to 9"."""
    return _describe(inspect.type_info(annotation))


def _describe(info: inspect.Type) -> str:
    match info:
        case inspect.Metadata(extra={"expected": str(words)}):
            return words
        case inspect.Metadata(type=inner):
            return _describe(inner)
        case inspect.IntType(ge=low, le=high) | inspect.FloatType(ge=low, le=high):
            kind = "a whole number" if isinstance(info, inspect.IntType) else "a number"
            return kind if low is None else f"{kind} from {low} to {high}"
        case inspect.BoolType():
            return "true or false"
        case inspect.LiteralType(values=values):
            return one_of(values)
        case inspect.UnionType(types=types):
            return " or ".join(_describe(t) for t in types if not isinstance(t, inspect.NoneType))
        case inspect.VarTupleType(item_type=item):
            return f"a list, each item {_describe(item)}"
        case _:
            return "text"


def apply_table(
    defaults: StructT, table: object, where: str, elsewhere: Collection[str] = ()
) -> StructT:
    """Override `defaults` with a table that a person wrote, or say what is wrong with it.

    `elsewhere` names the table's keys that someone else reads.
    """
    if not isinstance(table, dict):
        raise MistakeError(f"{where} must be a table of keys, not {quote(table)}.")
    types = {field.name: field.type for field in msgspec.structs.fields(defaults)}
    changes: dict[str, Any] = {}
    for key, value in table.items():
        if key in elsewhere:
            continue
        if key not in types:
            advice = suggest(key, [*types, *elsewhere])
            raise MistakeError(f"{where} has no key {quote(key)}. {advice}")
        try:
            changes[key] = msgspec.convert(value, types[key])
        except msgspec.ValidationError as error:
            item = re.search(r"`\$\[(\d+)\]`$", str(error))
            wrong = quote(value[int(item[1])] if item else value)
            raise MistakeError(
                f"{where} {key} must be {expected(types[key])}, not {wrong}."
            ) from None
    return msgspec.structs.replace(defaults, **changes)
