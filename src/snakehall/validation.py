"""Checking a table that a person wrote against a type, and saying what is wrong with it."""

import re
from collections.abc import Collection
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from .mistakes import MistakeError
from .quoting import quote
from .suggestions import one_of, suggest

StructT = TypeVar("StructT", bound=msgspec.Struct)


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
