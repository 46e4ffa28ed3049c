"""Handing a brain in to a contest, and withdrawing it."""

import time
from collections.abc import Callable
from typing import Any

import httpx2
import msgspec

from ..mistakes import MistakeError
from ..players.limits import MOST_ENTRY_BYTES, MOST_ENTRY_FILES
from ..players.python_brain import HOME, USUAL_MAIN, PythonBrain
from ..wording.quoting import printable
from .address import Address
from .link import ConnectError
from .secret_file import Claim, advising_on_wrong_secret

_PATIENCE_S = 600  # a server may have its sandbox to prepare, and other brains to try
_CONNECT_S = 10
_TRIES = 5
_RETRY_S = 1


def enter(brain: PythonBrain, address: Address, claim: Claim) -> dict[str, Any]:
    """Return what the server says of the new entry. Raise MistakeError if it was not taken."""
    brain = brain.anonymous()
    if brain.main != USUAL_MAIN:
        raise MistakeError(
            f"An entry's main file is called {USUAL_MAIN}, but this one imports another file of "
            "that name. Rename that other file."
        )
    size = sum(map(len, brain.files.values()))
    if size > MOST_ENTRY_BYTES or len(brain.files) > MOST_ENTRY_FILES:
        raise MistakeError(
            f"This brain has {len(brain.files):,} files, of {size:,} bytes. An entry may have "
            f"{MOST_ENTRY_FILES:,} files, of {MOST_ENTRY_BYTES:,} bytes."
        )
    files = {_from_home(path): bytes(each) for path, each in brain.files.items() if path != HOME}
    if USUAL_MAIN not in files:
        raise MistakeError("This brain's file cannot be read.")
    code = files.pop(USUAL_MAIN).decode()
    return _post(address, "enter", claim, code=code, files=files)


def withdraw(address: Address, claim: Claim) -> dict[str, Any]:
    return _post(address, "withdraw", claim)


def _from_home(path: str) -> str:
    return path.removeprefix(HOME) if path.startswith(HOME) else f"../{path}"


def _post(address: Address, action: str, claim: Claim, **fields: object) -> dict[str, Any]:
    url = f"{address.url('http')}/api/rooms/{address.room}/brains/{action}"
    body = msgspec.json.encode({"name": claim.name, "secret": claim.secret or "", **fields})
    timeout = httpx2.Timeout(_PATIENCE_S, connect=_CONNECT_S)
    try:
        response = _until_available(
            lambda: httpx2.post(url, content=body, timeout=timeout, trust_env=False)
        )
        answer = msgspec.json.decode(response.content, type=dict[str, Any])
    except httpx2.HTTPError as error:
        raise MistakeError(f"Cannot reach {address}. Is the server running? ({error})") from None
    except ValueError:
        raise MistakeError(
            f"{address} answered {response.status_code}, but not as a Snakehall server does."
        ) from None
    if response.is_success:
        return answer
    reason = str(answer.get("error", response.status_code))
    refusal = ConnectError("\n".join(map(printable, reason.splitlines())))
    if response.status_code == 403 and "secret" in str(refusal):
        refusal.code = "wrong_secret"
    with advising_on_wrong_secret(claim.name):
        raise refusal


def _until_available(call: Callable[[], httpx2.Response]) -> httpx2.Response:
    """Ask again while the room is moving between nodes. The same entry twice changes nothing."""
    for _ in range(_TRIES - 1):
        response = call()
        if response.status_code != 503:
            return response
        time.sleep(_RETRY_S)
    return call()
