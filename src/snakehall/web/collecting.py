"""The host lists a class's code, collects it for marking, and deletes what nobody owns."""

import asyncio
import json
import re
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response

from ..clutter import CLUTTER, NAMES_FILE
from ..gateway.gateway import Gateway
from ..players.python_brain import HOME, USUAL_MAIN
from ..runtime.messages import (
    AllHandedIn,
    BrainFiles,
    Deleted,
    DeleteFreedCode,
    ListHandedIn,
    ListLockers,
    ReadHandedIn,
    ReadLocker,
    Versions,
    Work,
    Works,
)
from ..storage.store import iso_time
from ..wording.numbering import number_repeats
from .bodies import json_response
from .room_requests import ask, find_room, gateway_of
from .zips import zip_response

# What some file system refuses, hides or reads as a path, or marking would take for a site's own.
_UNFIT_FOR_A_FOLDER = re.compile(
    r"""(?ix) [<>:"/\\|?*] | ^[.\s] | [.\s]$ | ^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))
    | (?<=_assign)(?=submission)"""
)
_MOST_FOLDER_BYTES = 200


class _Brain(NamedTuple):
    name: str
    files: dict[str, bytes]
    is_freed: bool = False


async def list_code(request: Request) -> Response:
    rows = [
        {
            "name": work.name,
            "saved_at": iso_time(work.label.saved_at),
            "lines": work.label.lines,
            "freed": work.is_freed,
        }
        for work in await _all_work(request)
    ]
    return json_response(rows)


async def code_zip(request: Request) -> Response:
    """Answer with everyone's newest code or, for `?handed_in`, with what each has handed in."""
    room = request.path_params["room"]
    works = await _all_work(request)
    if "handed_in" in request.query_params:
        brains = await _handed_in(gateway_of(request), room)
    else:
        brains = await _newest_code(gateway_of(request), room, works)

    folders = number_repeats(map(_folder_for, brains), key=str.casefold)
    files: dict[str, bytes] = {}
    real_names = {}
    for brain, folder in zip(brains, folders, strict=True):
        files |= {f"{folder}/{path}": content for path, content in brain.files.items()}
        if folder != _label(brain.name, brain):
            real_names[folder] = _label(brain.name, brain)
    if real_names:
        files[NAMES_FILE] = json.dumps(real_names).encode()
    return await asyncio.to_thread(zip_response, files, f"{room}.zip")


async def _newest_code(gateway: Gateway, room: str, works: list[Work]) -> list[_Brain]:
    brains = []
    for work in works:
        versions = (await ask(gateway, ReadLocker(room, work.locker), Versions)).oldest_first
        if versions:
            brains.append(
                _Brain(work.name, {USUAL_MAIN: versions[-1].code.encode()}, work.is_freed)
            )
    return brains


async def _handed_in(gateway: Gateway, room: str) -> list[_Brain]:
    brains = []
    for work in (await ask(gateway, ListHandedIn(room), AllHandedIn)).by_name:
        files = (await ask(gateway, ReadHandedIn(room, work), BrainFiles)).by_path
        if all(path.startswith(HOME) for path in files):
            files = {path.removeprefix(HOME): content for path, content in files.items()}
        if files:
            brains.append(_Brain(work.name, files))
    return brains


async def delete_freed_code(request: Request) -> Response:
    await _all_work(request)  # it raises a 404 for an unknown room
    deleted = await ask(gateway_of(request), DeleteFreedCode(request.path_params["room"]), Deleted)
    return json_response({"deleted": deleted.count})


async def _all_work(request: Request) -> list[Work]:
    """Return what is in each of a room's lockers. A closed room's are served too."""
    gateway = gateway_of(request)
    room = request.path_params["room"]
    works = (await ask(gateway, ListLockers(room), Works)).by_name
    if not works and room not in gateway.directory.shelved:
        find_room(gateway, room)
    return works


def _folder_for(brain: _Brain) -> str:
    short = brain.name.encode()[:_MOST_FOLDER_BYTES].decode(errors="ignore")
    folder = _UNFIT_FOR_A_FOLDER.sub("-", short)
    if folder.lower() in CLUTTER:
        folder += "-"
    return _label(folder, brain)


def _label(name: str, brain: _Brain) -> str:
    return f"{name} (freed)" if brain.is_freed else name
