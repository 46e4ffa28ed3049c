"""A member says who she is: to find her rooms, or to change her name."""

from typing import Annotated

from msgspec import Meta, Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..members.locks import Secret, Ticket, prove
from ..runtime.messages import Claimant, RenameMember, SignedIn, SignIn
from .bodies import json_response, read_fields
from .room_requests import address_of, ask, gateway_of

_Seats = Annotated[
    tuple[tuple[str, Secret], ...],
    Meta(max_length=64, extra={"expected": "up to 64 pairs of a room and a secret"}),
]


class Credentials(Struct, frozen=True):
    name: str = ""
    secret: Secret = ""
    ticket: Ticket = ""


class _SignIn(Credentials, frozen=True):
    seats: _Seats = ()  # the secrets that a page of an earlier release made for this name


class _Rename(Credentials, frozen=True):
    new_name: str = ""


def claimant_of(request: Request, body: Credentials, needs_secret: bool = True) -> Claimant:
    if needs_secret and not body.secret:
        raise HTTPException(403, 'The request needs the "secret" of its name.')
    address = address_of(request)
    if address in gateway_of(request).directory.blocked:
        raise HTTPException(403, "The host has blocked this address.")
    proof = prove(body.name, body.secret, body.ticket) if body.secret else None
    return Claimant(body.name, proof, address)


async def sign_in(request: Request) -> Response:
    body = await read_fields(request, _SignIn())
    claimant = claimant_of(request, body, needs_secret=False)
    seats = [(room, prove(body.name, secret)) for room, secret in body.seats]
    member = await ask(gateway_of(request), SignIn(claimant, seats), SignedIn)
    answer = _describe(member)
    if member.finding_seat is not None:
        _, answer["secret"] = body.seats[member.finding_seat]
    return json_response(answer)


async def rename(request: Request) -> Response:
    body = await read_fields(request, _Rename())
    wish = RenameMember(claimant_of(request, body), body.new_name)
    return json_response(_describe(await ask(gateway_of(request), wish, SignedIn)))


def _describe(member: SignedIn) -> dict[str, object]:
    return {
        "member": member.member,
        "name": member.name,
        "ticket": member.ticket,
        "rooms": member.rooms,
        "rooms_with_code": member.rooms_with_code,
    }


ROUTES = [
    Route("/api/members/sign-in", sign_in, methods=["POST"]),
    Route("/api/members/rename", rename, methods=["POST"]),
]
