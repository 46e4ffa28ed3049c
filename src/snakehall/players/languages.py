"""Telling a starter's folder from any other, and which language it is in."""

import os
from collections.abc import Collection
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

# Half of a class has files of these names, so they name nobody.
COMMON_STEMS = ("brain", "bot", "main", "snake")


class Language(NamedTuple):
    name: str
    signs: tuple[str, ...]  # patterns of the files at the top of its folder, all of which it has
    source: str  # the file with `move` in it


LANGUAGES = (
    Language("rust", ("Cargo.toml",), "src/main.rs"),
    Language("go", ("go.mod",), "main.go"),
    Language("java", ("pom.xml",), "src/main/java/Bot.java"),
    Language("csharp", ("*.csproj",), "Program.cs"),
    Language("javascript", ("package.json", "bot.js"), "bot.js"),
    Language("lua", ("connection.lua", "bot.lua"), "bot.lua"),
    Language("python", ("connection.py", "bot.py"), "bot.py"),
)
MAIN_FILES = {language.name: language.source for language in LANGUAGES}


def language_of(file_names: Collection[str]) -> Language | None:
    """Return the language of a starter that has these files at its top, or None if it is none."""
    for language in LANGUAGES:
        if all(any(fnmatch(name, sign) for name in file_names) for sign in language.signs):
            return language
    return None


def language_in(folder: str | Path) -> Language | None:
    try:
        return language_of(os.listdir(folder))
    except OSError:
        return None
