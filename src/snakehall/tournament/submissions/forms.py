"""The forms in which pupils hand Python in: their names, and the code inside them."""

import re
from html.parser import HTMLParser
from typing import NamedTuple

_COPY = r"(?: ?\((\d{1,6})\)|-(\d{1,6}))?"  # as in "brain (1).py" and "brain-2.py"
_PYTHON_NAME = re.compile(rf"(?is)(.+?){_COPY}(\.py{_COPY}\.txt|\.py|\.ipynb)")
_OTHER_NAME = re.compile(rf"(?s)(.+?){_COPY}(\.\w+)")


class FileName(NamedTuple):
    stem: str
    copy: int  # 0 if it has no number
    ending: str  # in small letters, for Python

    @property
    def is_python(self) -> bool:
        return self.ending in (".py", ".py.txt", ".ipynb")


def read_name(name: str) -> FileName:
    if python := _PYTHON_NAME.fullmatch(name):
        stem, bracketed, dashed, ending, *numbers_in_ending = python.groups()
        copy = max(int(number or 0) for number in (bracketed, dashed, *numbers_in_ending))
        return FileName(
            stem, copy, ".py.txt" if ending.lower().endswith(".txt") else ending.lower()
        )
    if other := _OTHER_NAME.fullmatch(name):
        stem, bracketed, dashed, ending = other.groups()
        return FileName(stem, int(bracketed or dashed or 0), ending)
    return FileName(name, 0, "")


def code_of_pasted_text(data: bytes) -> bytes:
    """If some of the text is set as code, the rest is a word to the teacher."""
    page = data.decode("utf-8-sig", errors="replace")
    blocks = [block.partition("</pre>")[0] for block in re.split(r"(?=<pre\b)", page)[1:]]
    reader = _TextReader()
    reader.feed("</pre>".join(blocks) or page)
    reader.close()
    return "".join(reader.pieces).replace("\N{NO-BREAK SPACE}", " ").strip().encode() + b"\n"


class _TextReader(HTMLParser):
    """Takes the text of a page, less the title and the heading that Canvas puts above it."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._is_skipping = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in ("title", "h1", "style", "script"):
            self._is_skipping = True
        elif tag == "br":
            self.pieces.append("\n")
        elif tag in ("p", "div", "pre", "li"):
            self._end_line()

    def handle_endtag(self, tag: str) -> None:
        if tag in ("title", "h1", "style", "script"):
            self._is_skipping = False
        elif tag in ("p", "div", "pre", "li"):
            self._end_line()

    def handle_data(self, data: str) -> None:
        if not self._is_skipping:
            self.pieces.append(data)

    def _end_line(self) -> None:
        if self.pieces and not self.pieces[-1].endswith("\n"):
            self.pieces.append("\n")
