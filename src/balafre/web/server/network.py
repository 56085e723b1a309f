"""By which addresses the table is reached, and which of them goes into links."""

import re
import socket
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlsplit

from balafre.base.refusal import Refusal
from balafre.web.server.addresses import LOOPBACK, adapters

_LOOPBACK_NAMES = {LOOPBACK, "localhost", "[::1]"}
_DEFAULT_PORTS = {"http": 80, "https": 443}
_FORWARDED = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip", "via")
_HOST = re.compile(r"[a-z0-9_]([a-z0-9_.-]{0,251}[a-z0-9])?|\[[0-9a-f:.]+\]")


def public_origin(typed: str) -> str:
    """An address as a browser would write it in `Origin`.

    >>> public_origin(" Table.Example:443/ ")
    'https://table.example'
    """
    text = typed.strip()
    malformed = Refusal("web.error.public-url", typed=typed)
    try:
        parts = urlsplit(text if "://" in text else f"https://{text}")
        name, port = parts.hostname or "", parts.port
        name = f"[{name}]" if ":" in name else name.encode("idna").decode()
    except ValueError:
        raise malformed from None
    if parts.scheme not in _DEFAULT_PORTS or "@" in parts.netloc or port == 0 or not _HOST.fullmatch(name):
        raise malformed
    if parts.path.strip("/") or parts.query or parts.fragment:
        raise Refusal("web.error.public-path", typed=typed)
    return f"{parts.scheme}://{name}" + ("" if port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{port}")


def _is_host_of(origin: str | None, host: str) -> bool:
    if origin is None:
        return False
    scheme, _, own = origin.partition("://")
    return host.lower() in (own, f"{own}:{_DEFAULT_PORTS.get(scheme)}")


@dataclass
class Network:
    """`chosen` is the address of this machine that the GM picked; `public`, that of their proxy.

    `awaited` was public when the table last stopped, and the GM has yet to say whether it still is.
    """

    port: int = 0
    lan: bool = False
    chosen: str | None = None
    public: str | None = None
    public_gm: bool = False
    awaited: str | None = None
    # Listing adapters is slow on Windows, so it is done again only for a name that is not among these.
    _listed: frozenset[str] = frozenset()

    @property
    def address(self) -> str:
        found = [adapter.address for adapter in adapters()] if self.lan else []
        return self.chosen if self.chosen and self.chosen in found else next(iter(found), LOOPBACK)

    @property
    def direct(self) -> str:
        """The origin that needs no proxy."""
        return f"http://{self.address}:{self.port}"

    @property
    def origin(self) -> str:
        """What links and QR codes start with."""
        return self.public or self.direct

    @property
    def gm_origin(self) -> str:
        return self.origin if self.public_gm else self.direct

    def is_public(self, host: str) -> bool:
        return _is_host_of(self.public, host)

    def admits_gm(self, headers: Mapping[str, str]) -> bool:
        """Not through a proxy, unless they have allowed it. Headers that anyone can send only ever refuse."""
        proxied = any(name in headers for name in _FORWARDED) or self._comes_through(self.public, headers)
        return self.public_gm or not proxied

    def is_awaited(self, headers: Mapping[str, str]) -> bool:
        return self._comes_through(self.awaited, headers)

    def _comes_through(self, origin: str | None, headers: Mapping[str, str]) -> bool:
        """Some proxies replace the `Host`, but a browser still says which page is asking.

        A GM who gave the table's own address as the public one is not shut out of it.
        """
        if origin is None:
            return False
        host, pages = headers.get("host", ""), (headers.get(name, "") for name in ("origin", "referer"))
        named = _is_host_of(origin, host) or any(
            f"{page.lower()}/".startswith(f"{origin}/") for page in pages
        )
        return named and not (
            origin == f"http://{host.lower()}"
            and self._is_own(host.lower())
            and origin.endswith(f":{self.port}")
        )

    def is_secure(self, host: str) -> bool:
        return self.is_public(host) and self.origin.startswith("https:")

    def origins_for(self, host: str) -> set[str]:
        """The pages that may send requests to that `Host`; none if it is not ours.

        Refusing any other name keeps a web page from reaching the table by rebinding its own.
        """
        public = {self.public} if self.public else set()
        if self.is_public(host):
            return public
        return {f"http://{host.lower()}", *public} if self._is_own(host.lower()) else set()

    def _is_own(self, host: str) -> bool:
        name, colon, port = host.rpartition(":")
        name = name if colon and port.isdigit() else host
        if name in _LOOPBACK_NAMES:
            return True
        if not self.lan:
            return False
        machine = socket.gethostname().lower()
        if name in (machine, f"{machine.partition('.')[0]}.local") or name in self._listed:
            return True
        self._listed = frozenset(adapter.address for adapter in adapters())
        return name in self._listed
