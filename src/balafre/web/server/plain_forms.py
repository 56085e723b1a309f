"""A form sent before its page's scripts have loaded still works, and leads to a page rather than to JSON."""

from typing import Any, cast

from litestar.datastructures import Headers
from litestar.types import ASGIApp, Message, Receive, Scope, Send


def _landing(path: str) -> str:
    if path.startswith("/p/"):
        return path.rpartition("/")[0]
    return "/rules" if path.startswith("/rules/") else "/"


def plain_forms(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        redirected = False

        async def redirect(message: Message) -> None:
            nonlocal redirected
            if message["type"] == "http.response.start" and message["status"] == 200:
                redirected = (b"content-type", b"application/json") in message["headers"]
                if redirected:
                    message["status"] = 303
                    message["headers"] = [
                        (b"location", _landing(scope["raw_path"].decode("latin-1")).encode())
                    ]
            elif redirected:
                message = cast(Any, {"type": "http.response.body", "body": b""})
            await send(message)

        navigating = "text/html" in Headers.from_scope(scope).get("accept", "")
        wanted = navigating and scope.get("method") == "POST" and not scope["path"].startswith("/api/")
        await app(scope, receive, redirect if wanted else send)

    return serve
