"""Canvas gives a pupil her feedback under the name of the file that she handed in.

So a page must be readable under that name. A `.py` or a `.txt` has its words, and a `.py` also
opens the whole page when it is run. A zip has the page in it, and a notebook has its words.
"""

import base64
import io
import json
import textwrap
import zipfile
import zlib
from html.parser import HTMLParser

_INTRODUCTION = """\
# This file is your feedback, and not your code.
# To see it with replays of your games, run it with Python.
"""
_OPENER = """
import base64, pathlib, tempfile, webbrowser, zlib

PAGE = {page!r}
path = pathlib.Path(tempfile.mkdtemp(), "feedback.html")
path.write_bytes(zlib.decompress(base64.b64decode(PAGE)))
print("Your feedback is in", path)
webbrowser.open(path.as_uri())
"""
_WIDTH = 96


def in_the_form_of(ending: str, page: bytes) -> bytes:
    """Return a page as a file with this ending. With an unknown one, it stays HTML."""
    match ending.lower():
        case ".py":
            comments = "".join(f"# {line}".rstrip() + "\n" for line in _words_of(page))
            opener = _OPENER.format(page=base64.b64encode(zlib.compress(page)).decode())
            return f"{_INTRODUCTION}#\n{comments}{opener}".encode()
        case ".txt":
            return "\n".join(_words_of(page)).encode()
        case ".ipynb":
            cell = {"cell_type": "raw", "metadata": {}, "source": "\n".join(_words_of(page))}
            notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [cell]}
            return json.dumps(notebook).encode()
        case ".zip":
            zipped = io.BytesIO()
            with zipfile.ZipFile(zipped, "w") as archive:
                archive.writestr(zipfile.ZipInfo("feedback.html"), page)
            return zipped.getvalue()
    return page


def _words_of(page: bytes) -> list[str]:
    reader = _WordsReader()
    reader.feed(page.decode())
    return reader.lines


class _WordsReader(HTMLParser):
    """It reads only our own pages, whose pictures of a board are text already."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []
        self._text = ""

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in ("h1", "h2", "h3", "p", "pre", "li", "tr", "summary"):
            self._text = "- " if tag == "li" else ""

    def handle_endtag(self, tag: str) -> None:
        if tag in ("th", "td"):
            self._text = self._text.ljust((len(self._text) // 12 + 1) * 12)
        elif tag == "pre":
            self.lines += [*(f"    {line}" for line in self._text.splitlines()), ""]
        elif tag in ("li", "tr"):
            self.lines += textwrap.wrap(self._text, _WIDTH)
        elif tag in ("h1", "h2", "h3"):
            self.lines += ["", *textwrap.wrap(self._text.upper(), _WIDTH), ""]
        elif tag == "p":
            self.lines += [*textwrap.wrap(self._text, _WIDTH), ""]

    def handle_data(self, data: str) -> None:
        self._text += data
