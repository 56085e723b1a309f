"""The requests that are under way, and the latest replies, for a screen that has lost one.

A screen names its request in the `X-Request` header. The same name again gets the first reply, and a name
that was withdrawn is refused however late it arrives. Receipts last as long as the table runs. What was
written to a campaign counts once without them: its file remembers the request.
"""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from litestar import Request
from litestar.types import ASGIApp, Message, Receive, Scope, Send

from balafre.base.refusal import Refusal
from balafre.table.digests import digest
from balafre.table.open_campaign import GM, LONGEST_REQUEST
from balafre.web.server.access import AnyRequest, is_gm, seat_token

KEPT = 200
"""Receipts for each sender."""

_PREVIEW = "preview-"
_STRANGERS = (401, 403, 429)


@dataclass
class Receipt:
    cookies: str = ""
    receiving: bool = False
    withdrawn: bool = False
    progress: tuple[int, int] | None = None
    status: int = 0
    body: bytes = b""
    reply: list[Message] = field(default_factory=list)
    settled: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def working(self) -> bool:
        return not (self.receiving or self.withdrawn or self.settled.is_set())


def sender_of(request: AnyRequest) -> str:
    """Names are kept apart by sender, so that nobody can read or withdraw another's request."""
    return (
        GM if is_gm(request) and not request.scope["path"].startswith("/p/") else digest(seat_token(request))
    )


def _registers(request: AnyRequest) -> dict[str, dict[str, Receipt]]:
    registers: dict[str, dict[str, Receipt]] = request.app.state.setdefault("receipts", {})
    return registers


def find(request: AnyRequest, name: str) -> Receipt | None:
    return _registers(request).get(sender_of(request), {}).get(name)


def _sent_before(request: AnyRequest, name: str) -> Receipt | None:
    """The screen that replaced the GM's token, and lost the reply, asks again with the old one."""
    own = _registers(request).get(GM, {}).get(name)
    return find(request, name) or (own if own and own.cookies == _cookies(request) != "" else None)


def _cookies(request: AnyRequest) -> str:
    return request.headers.get("cookie", "")


def _file(request: AnyRequest, name: str) -> Receipt:
    register = _registers(request).setdefault(sender_of(request), {})
    if len(register) >= KEPT:
        del register[next(iter(register))]
    return register.setdefault(name, Receipt(_cookies(request)))


def _discard(request: AnyRequest, name: str) -> None:
    registers, sender = _registers(request), sender_of(request)
    registers.get(sender, {}).pop(name, None)
    if not registers.get(sender):
        registers.pop(sender, None)


def withdraw(request: AnyRequest, name: str) -> None:
    """Unless its work has begun, that request will never be carried out."""
    if (receipt := find(request, name)) is None:
        _file(request, name).withdrawn = True
    elif receipt.receiving:
        receipt.withdrawn = True


def progress_of(request: AnyRequest) -> Callable[[int, int], None]:
    """For long work to say how far it is, from any thread."""
    receipt = find(request, request.headers.get("x-request", "")) or Receipt()
    return lambda done, total: setattr(receipt, "progress", (done, total))


def with_receipts(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        request: AnyRequest = Request(scope)
        if scope.get("method") != "POST" or not (name := request.headers.get("x-request")):
            return await app(scope, receive, send)
        if len(name) > LONGEST_REQUEST:
            raise Refusal("web.error.malformed")
        if earlier := _sent_before(request, name):
            return await _repeat(earlier, send)
        receipt = _file(request, name)
        try:
            await app(scope, _listening(receipt, receive), _recording(receipt, send))
        finally:
            receipt.settled.set()
            unheard = receipt.receiving and not receipt.withdrawn
            if unheard or name.startswith(_PREVIEW) or receipt.status in _STRANGERS:
                _discard(request, name)

    return serve


async def _repeat(receipt: Receipt, send: Send) -> None:
    if not receipt.withdrawn:
        await receipt.settled.wait()
    if receipt.withdrawn or receipt.receiving or not receipt.reply:
        raise Refusal("web.error.withdrawn")
    for message in receipt.reply:
        await send(_copy(message))


def _copy(message: Message) -> Any:
    """Outer layers add their headers to a message in place."""
    return dict(message)


def _listening(receipt: Receipt, receive: Receive) -> Receive:
    """No work begins before the whole body is in, so a request can be withdrawn until then."""

    async def listen() -> Any:
        receipt.receiving = True
        message = await receive()
        if receipt.withdrawn:
            raise Refusal("web.error.withdrawn")
        receipt.receiving = message["type"] == "http.disconnect"
        return message

    return listen


def _recording(receipt: Receipt, send: Send) -> Send:
    async def record(message: Message) -> None:
        receipt.reply.append(_copy(message))
        if message["type"] == "http.response.start":
            receipt.status = message["status"]
        elif message["type"] == "http.response.body":
            receipt.body += message["body"]
        await send(message)

    return record
