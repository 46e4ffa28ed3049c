"""The routes."""

import asyncio

import msgspec
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from ..backplane.messages import Describe, RoomInfo
from ..gateway.gateway import Gateway
from .site import Site


def make_app(gateway: Gateway, site: Site) -> Starlette:
    async def health(request: Request) -> Response:
        return PlainTextResponse("ok")

    async def rooms(request: Request) -> Response:
        asked = (gateway.backplane.request(Describe(name)) for name in gateway.directory.rooms)
        infos = [info for info in await asyncio.gather(*asked) if isinstance(info, RoomInfo)]
        return Response(msgspec.json.encode(infos), media_type="application/json")

    return Starlette(routes=[Route("/health", health), Route("/api/rooms", rooms)])
