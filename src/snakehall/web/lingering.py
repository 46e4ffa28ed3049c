"""Letting a client read the refusal of a body that it is still sending.

Closing a socket with unread input resets it. Many clients read nothing until they have sent
everything, so they would see a broken connection, and never the reason for it.
"""

from http import HTTPStatus

from starlette.types import ASGIApp, Message, Receive, Scope, Send


class Lingering:
    """This middleware sends a 413 at once, and ends it only when the rest of the body has come.

    That rest is thrown away. The gateway's deadline for a request bounds how long it may take.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        more_is_coming = True
        is_too_big = False

        async def receive_and_note() -> Message:
            nonlocal more_is_coming
            message = await receive()
            more_is_coming = message.get("more_body", False)
            return message

        async def send_and_linger(message: Message) -> None:
            nonlocal is_too_big
            if message["type"] == "http.response.start":
                is_too_big = message["status"] == HTTPStatus.REQUEST_ENTITY_TOO_LARGE
            elif is_too_big and not message.get("more_body"):
                await send({**message, "more_body": True})
                while more_is_coming:
                    await receive_and_note()
                message = {"type": "http.response.body"}
            await send(message)

        await self._app(scope, receive_and_note, send_and_linger)
