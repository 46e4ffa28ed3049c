"""Checking a table that a person wrote against a type, and saying what is wrong with it."""

import dataclasses
import re
from collections.abc import Collection, Mapping
from dataclasses import is_dataclass
from functools import cache
from typing import Annotated, Any, TypeVar, cast, get_args, get_type_hints

import msgspec
from msgspec import Meta, inspect

from .games.bounds import Between
from .mistakes import MistakeError
from .quoting import quote
from .suggestions import one_of, suggest

# A Struct, or a dataclass of `games`, which cannot import msgspec.
TableT = TypeVar("TableT")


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


@cache
def keys_of(table: type) -> Mapping[str, Any]:
    """The keys that a person may write, with their types. `game` only tells rules apart."""
    hints = get_type_hints(table, include_extras=True)
    return {key: _for_msgspec(hint) for key, hint in hints.items() if key != "game"}


def _for_msgspec(annotation: Any) -> Any:
    match get_args(annotation):
        case kind, Between(low, high):
            return Annotated[kind, Meta(ge=low, le=high)]
    return annotation


def apply_table(
    defaults: TableT, table: object, where: str, elsewhere: Collection[str] = ()
) -> TableT:
    """Override `defaults` with a table that a person wrote, or say what is wrong with it.

    `elsewhere` names the table's keys that someone else reads.
    """
    if not isinstance(table, dict):
        raise MistakeError(f"{where} must be a table of keys, not {quote(table)}.")
    types = keys_of(cast(type, type(defaults)))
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
    replace: Any = dataclasses.replace if is_dataclass(defaults) else msgspec.structs.replace
    return cast(TableT, replace(defaults, **changes))
