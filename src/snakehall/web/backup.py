"""The host downloads everything that the server keeps."""

import asyncio
import tempfile
from collections.abc import Iterator
from datetime import date
from functools import partial
from typing import IO

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from ..storage.backup import write_backup
from ..storage.store import StorageError

_CHUNK_BYTES = 64 * 1024


async def backup_zip(request: Request) -> Response:
    folder = request.app.state.data
    if folder is None:
        raise HTTPException(
            409, "This server keeps everything in Redis. Back that up, with redis-cli --rdb."
        )
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    try:
        await asyncio.to_thread(write_backup, folder, file)
    except StorageError as error:
        file.close()
        raise HTTPException(503, f"The backup could not be made: {error}.") from None
    headers = {
        "Content-Disposition": f'attachment; filename="snakehall-{date.today()}.zip"',
        "Content-Length": str(file.tell()),
    }
    return StreamingResponse(_read_out(file), headers=headers, media_type="application/zip")


def _read_out(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(partial(file.read, _CHUNK_BYTES), b"")
