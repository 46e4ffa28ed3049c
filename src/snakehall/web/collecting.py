"""The host lists a class's code, collects it for marking, and deletes what nobody owns."""

import asyncio
import re
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response

from ..clutter import CLUTTER
from ..numbering import number_repeats
from ..runtime.messages import (
    DeleteLockers,
    Done,
    Labels,
    ListLockers,
    ListOwners,
    Owners,
    ReadLocker,
    Versions,
)
from ..storage.lockers import Label
from ..storage.store import iso_time
from .bodies import json_response
from .room_requests import ask, find_room, gateway_of
from .zips import zip_response

# What some file system refuses, hides or reads as a path, or marking would take for a site's own.
_UNFIT_FOR_A_FOLDER = re.compile(
    r"""(?ix) [<>:"/\\|?*] | ^[.\s] | [.\s]$ | ^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))
    | (?<=_assign)(?=submission)"""
)
_MOST_FOLDER_BYTES = 200


class _Work(NamedTuple):
    locker: str
    name: str
    is_freed: bool  # its name has no owner now, or has another
    label: Label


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
    for work, folder in zip(works, folders, strict=True):
        versions = await ask(gateway_of(request), ReadLocker(room, work.locker), Versions)
        if versions.oldest_first:
            files[f"{folder}/brain.py"] = versions.oldest_first[-1].code
    return await asyncio.to_thread(zip_response, files, f"{room}.zip")


async def delete_freed_code(request: Request) -> Response:
    freed = [work.locker for work in await _all_work(request) if work.is_freed]
    await ask(gateway_of(request), DeleteLockers(request.path_params["room"], freed), Done)
    return json_response({"deleted": len(freed)})


async def _all_work(request: Request) -> list[_Work]:
    """Return what is in each of a room's lockers, by name, with the freed ones last."""
    gateway = gateway_of(request)
    room = request.path_params["room"]
    # The lockers come first, so that one which is made meanwhile is not taken for a freed one.
    labels = (await ask(gateway, ListLockers(room), Labels)).by_locker
    names = {}
    if room in gateway.directory.rooms:
        names = (await ask(gateway, ListOwners(room), Owners)).by_locker
    elif not labels:
        find_room(gateway, room)  # raises a 404; a closed room that has code is still served
    works = [
        _Work(locker, names.get(locker, label.name), locker not in names, label)
        for locker, label in labels.items()
    ]
    return sorted(
        works, key=lambda work: (work.is_freed, work.name.casefold(), work.label.saved_at)
    )


def _folder_for(work: _Work) -> str:
    short = work.name.encode()[:_MOST_FOLDER_BYTES].decode(errors="ignore")
    folder = _UNFIT_FOR_A_FOLDER.sub("-", short)
    if folder.lower() in CLUTTER:
        folder += "-"
    return f"{folder} (freed)" if work.is_freed else folder
