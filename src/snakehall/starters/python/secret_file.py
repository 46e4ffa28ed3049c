"""This file keeps a secret for each name, where `snakehall bot` and every starter look for it."""

from __future__ import annotations

import os
import re
import secrets
from pathlib import Path

GUEST_NAME = "{{NAME}}"  # a whole class may have copies of this project, so nobody owns it


def secret_path(name: str) -> Path:
    """Return a path that any disk allows. Its number tells `Ana` from `ana`."""
    usual_folder = os.path.expanduser("~/.snakehall/secrets")
    folder = os.environ.get("SNAKEHALL_SECRETS_DIR") or usual_folder
    number = 0
    for byte in name.encode(errors="replace"):
        number = (number * 257 + byte) % 1_000_000_007
    letters = re.sub(r"[^A-Za-z0-9-]", "", name)[:32]
    return Path(folder, f"{letters}_{number}.txt")


def kept_secret(name: str) -> str | None:
    """Return the name's secret, which is made the first time, and say where it is."""
    if name == GUEST_NAME:
        print("Anyone may use this name. To keep one for yourself, give it: see README.md.")
        return None
    path = secret_path(name)
    try:
        secret = read_or_make(path)
    except (OSError, UnicodeError) as error:
        print(f"Cannot keep a secret in {path} ({error}).")
        print("Anyone may take this name, unless you give a secret after it.")
        return None
    print(f"The secret of {name} is kept in {path}")
    return secret


def read_or_make(path: Path) -> str:
    secret = path.read_text("utf-8").strip() if path.exists() else ""
    if not secret:
        secret = secrets.token_hex(6)
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
        path.write_text(f"{secret}\n")
    return secret
