"""The host lists a class's code, collects it for marking, and deletes what nobody owns."""

import asyncio
import json
import re

from starlette.requests import Request
from starlette.responses import Response

from ..clutter import CLUTTER, NAMES_FILE
from ..runtime.messages import (
    Deleted,
    DeleteFreedCode,
    ListLockers,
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
    room = request.path_params["room"]
    works = await _all_work(request)
    folders = number_repeats(map(_folder_for, works), key=str.casefold)
    files = {}
    real_names = {}
    for work, folder in zip(works, folders, strict=True):
        versions = await ask(gateway_of(request), ReadLocker(room, work.locker), Versions)
        if versions.oldest_first:
            files[f"{folder}/brain.py"] = versions.oldest_first[-1].code
        if folder != _label(work.name, work):
            real_names[folder] = _label(work.name, work)
    if real_names:
        files[NAMES_FILE] = json.dumps(real_names)
    return await asyncio.to_thread(zip_response, files, f"{room}.zip")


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


def _folder_for(work: Work) -> str:
    short = work.name.encode()[:_MOST_FOLDER_BYTES].decode(errors="ignore")
    folder = _UNFIT_FOR_A_FOLDER.sub("-", short)
    if folder.lower() in CLUTTER:
        folder += "-"
    return _label(folder, work)


def _label(name: str, work: Work) -> str:
    return f"{name} (freed)" if work.is_freed else name
