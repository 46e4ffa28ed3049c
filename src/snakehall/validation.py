"""Checking a table that a person wrote against a type, and saying what is wrong with it."""

import dataclasses
from collections.abc import Collection, Mapping
from functools import cache
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin, get_type_hints

import msgspec
from msgspec import Meta, inspect

from .games.bounds import Between
from .mistakes import MistakeError
from .wording.quoting import quote
from .wording.suggestions import one_of, suggest

# A Struct, or a dataclass of `games`, which cannot import msgspec.
TableT = TypeVar("TableT")


def apply_table(
    defaults: TableT, table: object, where: str, elsewhere: Collection[str] = ()
) -> TableT:
    """Override `defaults` with a table that a person wrote, or raise MistakeError.

    Errors call the table `where`, which is a header such as "[server]" or a subject such as
    "The request". `elsewhere` names the table's keys that someone else reads.
    """
    if not isinstance(table, dict):
        raise MistakeError(f"{where} must be a table of keys, not {quote(table)}.")
    table_type: type = type(defaults)
    types = keys_of(table_type)

    changes: dict[str, Any] = {}
    for key, value in table.items():
        if key in elsewhere:
            continue
        if key not in types:
            advice = suggest(key, [*types, *elsewhere])
            raise MistakeError(f"{where} has no key {quote(key)}. {advice}")
        try:
            changes[key] = msgspec.convert(value, types[key])
        except msgspec.ValidationError:
            wrong = _wrong_part(value, types[key])
            raise MistakeError(
                f"{possessive(where)} {key} must be {expected(types[key])}, not {quote(wrong)}."
            ) from None

    if isinstance(defaults, msgspec.Struct):
        return cast(TableT, msgspec.structs.replace(defaults, **changes))
    return cast(TableT, dataclasses.replace(cast(Any, defaults), **changes))


def possessive(where: str) -> str:
    """Return a table's name as it stands before a key: "[server] port", "The room's seed"."""
    is_header = where.startswith("[")
    return where if is_header else f"{where}'s"


@cache
def keys_of(table: type) -> Mapping[str, Any]:
    """Return the keys that a person may write, with their types."""
    hints = get_type_hints(table, include_extras=True)
    hints.pop("game", None)  # it only tells one game's rules from another's
    return {key: _for_msgspec(hint) for key, hint in hints.items()}


def expected(annotation: object) -> str:
    """Describe a type in words, such as "a whole number from 1 to 9"."""
    return _describe(inspect.type_info(annotation))


def _for_msgspec(annotation: Any) -> Any:
    """Turn the bounds that `games` writes as `Between` into msgspec's own."""
    match get_args(annotation):
        case number_type, Between(low, high):
            return Annotated[number_type, Meta(ge=low, le=high)]
    return annotation


def _wrong_part(value: object, annotation: Any) -> object:
    """Return the first item of a list that has the wrong type, or else the whole value."""
    item_type = _item_type(annotation)
    if item_type is None or not isinstance(value, list):
        return value
    for item in value:
        try:
            msgspec.convert(item, item_type)
        except msgspec.ValidationError:
            return item
    return value


def _item_type(annotation: Any) -> Any:
    """Return the type of the items in the list that an annotation allows, or None."""
    if get_origin(annotation) in (tuple, list):
        return get_args(annotation)[0]
    for inner in get_args(annotation):  # the members of a union, or what is annotated
        item_type = _item_type(inner)
        if item_type is not None:
            return item_type
    return None


def _describe(info: inspect.Type) -> str:
    match info:
        case inspect.Metadata(extra={"expected": str(words)}):
            return words
        case inspect.Metadata(type=inner):
            return _describe(inner)
        case inspect.IntType(ge=low, le=high):
            return _with_range("a whole number", low, high)
        case inspect.FloatType(ge=low, le=high):
            return _with_range("a number", low, high)
        case inspect.BoolType():
            return "true or false"
        case inspect.LiteralType(values=values):
            return one_of(values)
        case inspect.UnionType(types=members):
            writable = [member for member in members if not isinstance(member, inspect.NoneType)]
            return " or ".join(_describe(member) for member in writable)
        case inspect.VarTupleType(item_type=item):
            return f"a list, each item {_describe(item)}"
        case _:
            return "text"


def _with_range(number: str, low: float | None, high: float | None) -> str:
    return number if low is None else f"{number} from {low} to {high}"
