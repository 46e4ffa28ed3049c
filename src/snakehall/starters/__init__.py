"""Template projects, a folder per language. `{{NAME}}` in one is filled in here."""

import secrets
from pathlib import Path
from typing import NamedTuple

from ..client.address import Address
from ..mistakes import MistakeError
from ..quoting import quote
from ..suggestions import suggest


class Starter(NamedTuple):
    title: str
    source: str  # the file with `move` in it
    needs: str
    command: str
    arguments: str  # how the command takes an address and a name


_PLAIN = " ADDRESS NAME"
STARTERS = {
    "python": Starter(
        "Python",
        "bot.py",
        "Python 3.9 or later, and nothing else. In PowerShell, write `py` for `python3`",
        "python3 bot.py",
        _PLAIN,
    ),
    "javascript": Starter(
        "JavaScript", "bot.js", "Node.js 18 or later", "npm start", " --" + _PLAIN
    ),
    "rust": Starter("Rust", "src/main.rs", "Rust 1.85 or later", "cargo run", " --" + _PLAIN),
    "go": Starter("Go", "main.go", "Go 1.21 or later", "go run .", _PLAIN),
    "java": Starter(
        "Java",
        "src/main/java/Bot.java",
        "Java 17 or later, and Maven",
        "mvn -q compile exec:java",
        ' -Dexec.args="ADDRESS NAME"',
    ),
    "csharp": Starter(
        "C#", "Program.cs", "the .NET SDK, version 8 or later", "dotnet run", " --" + _PLAIN
    ),
    "lua": Starter(
        "Lua",
        "bot.lua",
        "Lua with lua-http and dkjson (`luarocks install http dkjson`, or Debian's lua-http and "
        "lua-dkjson)",
        "lua bot.lua",
        _PLAIN,
    ),
}

_README = """\
# A Snakehall bot in {title}

It needs {needs}. Run it:

    {command}

Watch it at {site}/watch/{room}, then edit `move` in `{source}` and run it again.

It joins {address} as `{name}`. For another address or name:

    {command}{arguments}

Either may be left out. An address is a host, `host:port`, or the URL of a room. A third word, or
the environment variable `SNAKEHALL_SECRET`, is a secret, so that nobody else can take your seat.
To enter a contest, give its address, such as {site}/play/contest.
Open that page, and pick your name, to see your rank and why you died.

The protocol is described at {site}/docs/protocols/native.md.
"""


def make_project(language: str, server: Address) -> dict[str, str]:
    """The project's files by path. An Address holds nothing that needs escaping in source code."""
    if language not in STARTERS:
        raise MistakeError(
            f"There is no starter for {quote(language)}. {suggest(language, STARTERS)}"
        )
    # A whole class may download the same starter, and a name is a seat.
    name = f"{language}-{secrets.randbelow(9000) + 1000}"
    address = f"{server.url('ws')}/ws/{server.room}"
    blanks = {"{{ADDRESS}}": address, "{{NAME}}": name, "{{ROOM}}": server.room}
    if server.secure:
        blanks['features = ["connect"]'] = 'features = ["connect", "native-tls"]'
    folder = Path(__file__).with_name(language)
    files = {
        "README.md": _README.format(
            **STARTERS[language]._asdict(),
            site=server.url("http"),
            room=server.room,
            address=address,
            name=name,
        )
    }
    for path in sorted(folder.rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            text = path.read_text("utf-8")
            for blank, value in blanks.items():
                text = text.replace(blank, value)
            files[path.relative_to(folder).as_posix()] = text
    return files


def write_project(files: dict[str, str], folder: Path) -> None:
    for name in files:
        if (path := folder / name).exists() or path.is_symlink():
            raise MistakeError(
                f"{path} exists already, so nothing was written. Choose another folder."
            )
    try:
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, "utf-8")
    except OSError as error:
        raise MistakeError(f"Cannot write {error.filename}: {error.strerror}.") from None
