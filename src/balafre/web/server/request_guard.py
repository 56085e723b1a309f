"""What every request must pass, and what every response carries."""

import json
from typing import Any, cast

from litestar.enums import ScopeType
from litestar.types import ASGIApp, Message, Receive, Scope, Send

from balafre.text.language import CODES, Language
from balafre.web.server.network import Network
from balafre.web.server.replies import SIGNATURE

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "manifest-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
]
_RETRY_SECONDS = b"10"


class RequestGuard:
    """Wraps the whole application, so that unknown routes and errors are covered too."""

    def __init__(self, app: ASGIApp, network: Network) -> None:
        self.app = app
        self.network = network

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = b"no-cache" if scope["path"].startswith("/static/") else b"no-store"
                kept = [header for header in message["headers"] if header[0].lower() != b"cache-control"]
                message["headers"] = [*kept, *_HEADERS, (b"cache-control", caching)]
                if message["status"] == 429:
                    message["headers"] = [*message["headers"], (b"retry-after", b"1")]
            await send(message)

        if scope["type"] != ScopeType.HTTP:
            return
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
        if not (fault := self._fault(scope, headers)):
            await self.app(scope, receive, send_guarded)
            return
        text = "\n".join(Language(code)(f"web.error.{fault}") for code in CODES)
        status, kind, more = 403, b"text/plain; charset=utf-8", [SIGNATURE]
        if fault == "not-yet":
            status, more = 503, [*more, (b"refresh", _RETRY_SECONDS)]
            if "text/html" not in headers.get("accept", ""):
                kind, text = b"application/json", json.dumps({"error": {"code": fault, "message": text}})
        await send_guarded(
            {"type": "http.response.start", "status": status, "headers": [(b"content-type", kind), *more]}
        )
        await send(cast(Any, {"type": "http.response.body", "body": text.encode()}))

    def _fault(self, scope: Scope, headers: dict[str, str]) -> str | None:
        if self.network.is_awaited(headers):
            return "not-yet"
        # Neither the peer's address nor a forwarded header counts: behind a proxy, everyone is on loopback.
        if not (origins := self.network.origins_for(headers.get("host", ""))):
            return "host"
        if "origin" in headers and headers["origin"].lower() not in origins:
            return "origin"
        # Cookies ignore ports, so a page served on another port of this machine would be sent them.
        foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        return "origin" if foreign and scope.get("method") not in ("GET", "HEAD") else None
