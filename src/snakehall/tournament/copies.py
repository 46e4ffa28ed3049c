"""Finding brains that are nearly the same, whatever their names, comments and layout.

Code is cut into tokens, with every name of its author's made the same. Its *phrases* are all its
runs of a few tokens. A copy has most of the phrases of its original, in whatever order. Phrases
that everyone was given, in examples and hints, are no sign of anything, so they are left out.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cache
from itertools import islice
from typing import Generic, NamedTuple, TypeVar

from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Name, Number, String, is_token_subtype

from ..players.python_brain import PythonBrain

K = TypeVar("K", bound=Hashable)
_Phrases = frozenset[int]

_PHRASE_TOKENS = 8
_FEWEST_OWN_PHRASES = 70  # shorter bots are alike by nature
_SHARE_OF_A_COPY = 0.6
_SHARE_OF_A_SHORT_COPY = 0.85
_MOST_CHARACTERS = 2 << 20  # of one brain
_MOST_TOKENS = 20_000  # so that no comment can push the code out of sight
_LAYOUT = "(),\\ \t\r\n"  # brackets and commas can be added without changing anything
_IMPORT = re.compile(r"(?m)^[ \t]*(?:from \S+ )?import .*")


class Likeness(NamedTuple, Generic[K]):
    """What a brain is nearly the same as. It has one of these two."""

    classmate: K | None
    known: str  # the title of a house bot, an example or a solution


def source_of(brain: PythonBrain) -> str:
    """Return a brain's Python, with its main file first."""
    paths = sorted(brain.files, key=lambda path: not path.endswith(f"/{brain.main}"))
    sources = (bytes(brain.files[path]) for path in paths if path.endswith(".py"))
    return "\n".join(each[:_MOST_CHARACTERS].decode(errors="replace") for each in sources)[
        :_MOST_CHARACTERS
    ]


def find_copies(
    works: Mapping[K, str], known: Mapping[str, str], given: Iterable[str]
) -> dict[K, Likeness[K]]:
    """Return what each work is most like, for those that are nearly the same as something.

    `known` is code that anyone could copy, by its title. `given` is what all were told to use.
    """
    known_phrases = {title: _phrases_of_ours(code) for title, code in known.items()}
    common = frozenset[int]().union(*known_phrases.values(), *map(_phrases_of_ours, given))
    by_code = {code: _phrases_of(code) for code in set(works.values())}
    found: dict[K, Likeness[K]] = {}
    own = {}
    for key, code in works.items():
        if title := _most_like(by_code[code], known_phrases):
            found[key] = Likeness(None, title)
        if len(by_code[code] - common) >= _FEWEST_OWN_PHRASES:
            own[key] = by_code[code] - common
    return found | {key: Likeness(other, "") for key, other in _pair_off(own)}


def _most_like(phrases: _Phrases, known: Mapping[str, _Phrases]) -> str:
    def share(title: str) -> float:
        theirs = known[title]
        if min(len(phrases), len(theirs)) < 2 * _FEWEST_OWN_PHRASES:
            return len(phrases & theirs) / len(phrases | theirs) / _SHARE_OF_A_SHORT_COPY
        return len(phrases & theirs) / min(len(phrases), len(theirs)) / _SHARE_OF_A_COPY

    best = max(known, key=share, default="")
    return best if best and share(best) >= 1 else ""


def _pair_off(own: Mapping[K, _Phrases]) -> Iterator[tuple[K, K]]:
    """Yield each work with the one that it is most like. Padding a copy does not hide it."""
    owners = defaultdict(list)
    for key, phrases in own.items():
        for phrase in phrases:
            owners[phrase].append(key)
    for key, phrases in own.items():
        shared = Counter[K]()
        for phrase in phrases:
            shared.update(owners[phrase])
        del shared[key]
        shares = {
            other: count / min(len(phrases), len(own[other])) for other, count in shared.items()
        }
        best = max(sorted(shares, key=str), key=shares.__getitem__, default=None)
        if best is not None and shares[best] >= _SHARE_OF_A_COPY:
            yield key, best


@cache
def _phrases_of_ours(code: str) -> _Phrases:
    """What is known or given is the same at every marking."""
    return _phrases_of(code)


def _phrases_of(code: str) -> _Phrases:
    tokens = list(islice(_tokens_of(code), _MOST_TOKENS))
    starts = range(max(len(tokens) - _PHRASE_TOKENS, 0) + 1)
    runs = (tuple(tokens[start : start + _PHRASE_TOKENS]) for start in starts)
    return frozenset(hash(run) for run in runs if "def" not in run[1:])  # functions may be moved


def _tokens_of(code: str) -> Iterator[str]:
    """Unlike Python's own tokenizer, this one also reads code that is broken."""
    last = ""
    for kind, text in PythonLexer().get_tokens(_IMPORT.sub("", code)):
        if (
            is_token_subtype(kind, Comment)
            or is_token_subtype(kind, String.Doc)
            or not text.strip(_LAYOUT)
        ):
            continue
        if is_token_subtype(kind, String):
            token = "text"
        elif is_token_subtype(kind, Number):
            token = "number"
        elif is_token_subtype(kind, Name) and kind is not Name.Builtin and last != ".":
            token = "name"
        else:
            token = text
        if not token == last == "text":
            yield token
        last = token
