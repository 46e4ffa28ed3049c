"""Secrets to write down and type. A pupil never chooses one, since she would give her password."""

import logging
import secrets
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..members.locks import digest_of
from ..runtime.messages import Done, GiveSecret
from ..wording.quoting import quote
from .bodies import NameBody, json_response, read_fields
from .room_requests import ask, gateway_of

log = logging.getLogger(__name__)

_WORDS = Path(__file__).with_name("secret_words.txt").read_text().split()


def make_secret() -> str:
    """Return three words and a number. There are 1.8 billion such secrets."""
    words = [secrets.choice(_WORDS) for _ in range(3)]
    number = secrets.choice(range(10, 100))
    return "-".join([*words, str(number)])


async def fresh_secret(request: Request) -> Response:
    response = json_response({"secret": make_secret()})
    response.headers["Cache-Control"] = "no-store"  # or a school's proxy gives a class one secret
    return response


async def give_new_secret(request: Request) -> Response:
    """Replace the secret of a name's member in all her rooms, and tell the host the new one."""
    name = (await read_fields(request, NameBody())).name
    secret = make_secret()
    room = request.path_params["room"]
    await ask(gateway_of(request), GiveSecret(room, name, digest_of(secret)), Done)
    log.info("%s: the host gave %s a new secret", room, quote(name))
    return json_response({"name": name, "secret": secret})


ROUTES = [Route("/api/secret", fresh_secret)]
