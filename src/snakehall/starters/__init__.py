"""Template projects, a folder per language. `{{NAME}}` in one is filled in here."""

import secrets
from pathlib import Path
from typing import NamedTuple

from ..client.address import Address
from ..mistakes import MistakeError
from ..players.languages import MAIN_FILES
from ..wording.quoting import quote
from ..wording.suggestions import suggest


class Starter(NamedTuple):
    title: str
    needs: str
    command: str
    arguments: str = "ADDRESS NAME"  # how the command takes an address and a name


STARTERS = {
    "python": Starter(
        title="Python",
        needs="Python 3.9 or later, and nothing else. In PowerShell, write `py` for `python3`",
        command="python3 bot.py",
    ),
    "javascript": Starter(
        title="JavaScript",
        needs="Node.js 18 or later",
        command="npm start",
        arguments="-- ADDRESS NAME",
    ),
    "rust": Starter(
        title="Rust",
        needs="Rust 1.85 or later",
        command="cargo run",
        arguments="-- ADDRESS NAME",
    ),
    "go": Starter(
        title="Go",
        needs="Go 1.21 or later",
        command="go run .",
    ),
    "java": Starter(
        title="Java",
        needs="Java 17 or later, and Maven",
        command="mvn -q compile exec:java",
        arguments='-Dexec.args="ADDRESS NAME"',
    ),
    "csharp": Starter(
        title="C#",
        needs="the .NET SDK, version 8 or later",
        command="dotnet run",
        arguments="-- ADDRESS NAME",
    ),
    "lua": Starter(
        title="Lua",
        needs="Lua with lua-http and dkjson (`luarocks install http` and then `luarocks install "
        "dkjson`, or Debian's lua-http and lua-dkjson)",
        command="lua bot.lua",
    ),
}

_README = """\
# A Snakehall bot in {title}

It needs {needs}. Run it:

    {command}

Watch it at {site}/watch/{room}, then edit `move` in `{source}` and run it again.
If `move` fails, the error is shown and the bot plays on.

It joins {address} as `{name}`. For another address or name:

    {command} {arguments}

Either may be left out. An address is a host, `host:port`, `host:port/ROOM`, or the URL of a room.

Anyone may use the name `{name}`. A name of your own gets a secret, so that nobody else can take
it. The bot keeps that secret in `.snakehall/secrets` in your home folder, and not in this project.
At another computer, give the secret as a third word, or in the environment variable
`SNAKEHALL_SECRET`.

To enter a contest, give its address, such as {site}/play/contest.
Open that page, and pick your name, to see your rank and why you died.

To practise with no server, run this in the bot's folder. It needs the `snakehall` command:

```sh
snakehall tournament --trust . random --rules battle
```

It plays `--rules constrictor` and `--rules royale` too. In the first there is no food, and no tail
ever moves. In the second, the game's hazards are cells that take extra health. It is up to you to
keep out of them.

The protocol is described at {site}/docs/protocols/native.md.
"""


def make_project(language: str, server: Address) -> dict[str, str]:
    """Return a project's files by path, set up to play on `server`."""
    if language not in STARTERS:
        raise MistakeError(
            f"There is no starter for {quote(language)}. {suggest(language, STARTERS)}"
        )
    # A whole class may download the same starter, and a name is a seat.
    four_digits = 1000 + secrets.randbelow(9000)
    name = f"{language}-{four_digits}"
    readme = _README.format(
        **STARTERS[language]._asdict(),
        source=MAIN_FILES[language],
        site=server.url("http"),
        room=server.room,
        address=server.native_url,
        name=name,
    )
    # An Address holds nothing that needs escaping in source code.
    blanks = {"{{ADDRESS}}": server.native_url, "{{NAME}}": name, "{{ROOM}}": server.room}
    if server.secure:
        # The Rust starter builds TLS only where it is needed.
        blanks['features = ["connect"]'] = 'features = ["connect", "native-tls"]'
    return {"README.md": readme, **_fill_templates(language, blanks)}


def _fill_templates(language: str, blanks: dict[str, str]) -> dict[str, str]:
    folder = Path(__file__).with_name(language)
    files = {}
    for path in sorted(folder.rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            text = path.read_text("utf-8")
            for blank, value in blanks.items():
                text = text.replace(blank, value)
            files[path.relative_to(folder).as_posix()] = text
    return files


def write_project(files: dict[str, str], folder: Path) -> None:
    """Write every file, or none if that would overwrite anything."""
    for name in files:
        path = folder / name
        if path.exists() or path.is_symlink():
            raise MistakeError(
                f"{path} exists already, so nothing was written. Choose another folder."
            )
    try:
        for name, text in files.items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")
    except OSError as error:
        raise MistakeError(f"Cannot write {error.filename}: {error.strerror}.") from None
