"""The host marks a class, takes the files, and hands each pupil her page."""

import asyncio
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from ..course.challenges import challenges
from ..mistakes import MistakeError
from ..runtime.messages import (
    Done,
    HandBack,
    Page,
    ReadFeedback,
    ReadGradebook,
    ReadMarking,
    ReadPage,
    Seen,
    StartMarking,
    WriteComment,
)
from ..sheets.gradebook import Gradebook
from ..sheets.sheet import read_sheet
from ..tournament.exam import USUAL_GAMES, USUAL_OPPONENTS
from ..tournament.report.folder import file_stems
from ..wording.spreadsheets import rows_as_csv
from .bodies import json_response, read_fields
from .room_requests import ask, gateway_of
from .saved_code import find_owner
from .signing_in import Credentials
from .static_files import STATIC
from .zips import zip_response

# A page has a pupil's own words in it. Under this it has no origin, no storage and no network.
_POWERLESS = {
    "Content-Security-Policy": "sandbox allow-scripts; default-src 'none'; "
    "style-src 'unsafe-inline'; script-src 'unsafe-inline'; frame-ancestors 'self'",
    "Cache-Control": "no-store",
}
_Comment = Annotated[str, Meta(max_length=10_000, extra={"expected": "10,000 characters at most"})]


class _Marking(Struct, frozen=True):
    against: tuple[Literal["random", "greedy", "careful", "expert"], ...] = ()
    games: Annotated[int, Meta(ge=1, le=1000)] = USUAL_GAMES
    challenges: Annotated[int, Meta(ge=0, le=100)] = 0


class _Commenting(Struct, frozen=True):
    name: str = ""
    comment: _Comment = ""


async def start_marking(request: Request) -> Response:
    body = await read_fields(request, _Marking())
    if body.challenges > len(challenges()):
        raise MistakeError(f"There are only {len(challenges())} challenges.")
    against = list[str](dict.fromkeys(body.against or USUAL_OPPONENTS))
    start = StartMarking(request.path_params["room"], against, body.games, body.challenges)
    return json_response((await ask(gateway_of(request), start, Seen)).state)


async def describe_marking(request: Request) -> Response:
    return json_response(await _read_marking(request))


async def write_comment(request: Request) -> Response:
    body = await read_fields(request, _Commenting())
    comment = WriteComment(request.path_params["room"], body.name, body.comment.strip())
    await ask(gateway_of(request), comment, Done)
    return json_response({})


async def hand_back(request: Request) -> Response:
    handed = await ask(gateway_of(request), HandBack(request.path_params["room"]), Seen)
    return json_response(handed.state)


async def pupils_page(request: Request) -> Response:
    read = ReadPage(request.path_params["room"], request.query_params.get("name", ""))
    return HTMLResponse((await ask(gateway_of(request), read, Page)).html, headers=_POWERLESS)


async def marks_csv(request: Request) -> Response:
    rows = await _read_marks(request)
    return _csv_response(rows_as_csv(rows[0], (row.values() for row in rows)), "marks.csv")


async def gradebook_csv(request: Request) -> Response:
    read = ReadGradebook(request.path_params["room"])
    file = (await ask(gateway_of(request), read, Seen)).state
    column = request.query_params.get("column", "")

    def fill() -> str:
        sheet = read_sheet(file["text"], file["answers"])
        return Gradebook(sheet, column).filled(dict(file["marks"]))

    return _csv_response((await asyncio.to_thread(fill)).encode(), "gradebook.csv")


async def feedback_zip(request: Request) -> Response:
    rows = await _read_marks(request)
    stems = file_stems(f"{row['full_name'] or row['name']} {row['id']}".strip() for row in rows)
    files = {}
    for row, stem in zip(rows, stems, strict=True):
        read = ReadPage(request.path_params["room"], row["name"])
        page = await ask(gateway_of(request), read, Page)
        files[page.path or f"{stem}.html"] = page.html
    return await asyncio.to_thread(zip_response, files, "feedback.zip")


async def own_feedback(request: Request) -> Response:
    owner = await find_owner(request, await read_fields(request, Credentials()), to_save=False)
    read = ReadFeedback(request.path_params["room"], owner.id_here)
    return HTMLResponse((await ask(gateway_of(request), read, Page)).html, headers=_POWERLESS)


async def viewer(request: Request) -> Response:
    """Serve the frame in which our pages show a page of feedback."""
    script = (STATIC / "common/viewer.js").read_text("utf-8")
    return HTMLResponse(f"<!doctype html><script>{script}</script>", headers=_POWERLESS)


async def _read_marking(request: Request) -> dict[str, Any]:
    seen = await ask(gateway_of(request), ReadMarking(request.path_params["room"]), Seen)
    state: dict[str, Any] = seen.state
    return state


async def _read_marks(request: Request) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = (await _read_marking(request))["marks"]
    if not rows:
        raise HTTPException(404, "Nobody here has been marked yet.")
    return rows


def _csv_response(content: bytes, file_name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{file_name}"'}
    return Response(content, headers=headers, media_type="text/csv")


ROUTES = [
    Route("/api/rooms/{room}/brains/feedback", own_feedback, methods=["POST"]),
    Route("/viewer", viewer),
]
