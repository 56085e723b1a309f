"""Where the table listens, and how others find it. No other host is ever contacted."""

import errno
import json
import os
import socket
import time
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path

import ifaddr

from balafre.base.files import write_bytes
from balafre.base.refusal import Refusal
from balafre.campaign.storage.folder import data_folder

FIRST_PORT = 8765
LOOPBACK = "127.0.0.1"
NOTICE_SECONDS = 5
_PORTS_TRIED = 20
_LOOPBACK_NAMES = {LOOPBACK, "localhost", "[::1]"}
_VIRTUAL = (
    "docker",
    "br-",
    "veth",
    "virbr",
    "vmnet",
    "vmware",
    "vbox",
    "virtualbox",
    "hyper-v",
    "tun",
    "utun",
    "wg",
    "tailscale",
)


def lan_addresses() -> list[str]:
    """This machine's IPv4 addresses, likeliest first: real adapters, then home routers' ranges."""
    ranked = []
    for adapter in ifaddr.get_adapters():
        for entry in adapter.ips:
            if isinstance(entry.ip, str) and not (address := ip_address(entry.ip)).is_loopback:
                virtual = adapter.nice_name.lower().startswith(_VIRTUAL)
                rank = (
                    address.is_link_local,
                    virtual,
                    not address.is_private,
                    not entry.ip.startswith("192.168."),
                )
                ranked.append((rank, entry.ip))
    return [address for _, address in sorted(ranked)]


def is_own_host(host: str, lan: bool) -> bool:
    """Refusing any other `Host` header keeps a web page from reaching the table by rebinding its name."""
    name, colon, port = host.lower().rpartition(":")
    name = name if colon and port.isdigit() else host.lower()
    if name in _LOOPBACK_NAMES:
        return True
    machine = socket.gethostname().lower()
    return lan and (name in (machine, f"{machine.partition('.')[0]}.local") or name in lan_addresses())


def bind(port: int, lan: bool) -> socket.socket:
    listener = socket.create_server(("" if lan else LOOPBACK, port))
    # Inherited by each connection: without it, small replies wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def listen(port: int | None, lan: bool) -> socket.socket:
    """On the port asked for, or on the first free one of the usual ones."""
    ports = range(FIRST_PORT, FIRST_PORT + _PORTS_TRIED) if port is None else [port]
    for candidate in ports:
        try:
            return bind(candidate, lan)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise Refusal("web.error.port", port=str(candidate), detail=error.strerror or "") from None
    raise Refusal("web.error.port-taken", port=str(ports[0]))


def _notice_path(process: int) -> Path:
    return data_folder() / f".table-{process}.json"


def post_notice(origin: str, campaign: Path) -> None:
    """Tell `invite` where the table is. A notice that is not renewed lapses, as after a crash."""
    notice = {"origin": origin, "campaign": str(campaign.resolve())}
    with suppress(Refusal):
        write_bytes(_notice_path(os.getpid()), json.dumps(notice).encode(), overwrite=True)


def withdraw_notice() -> None:
    with suppress(OSError):
        _notice_path(os.getpid()).unlink()


def running_origin(campaign: Path) -> str | None:
    for path in data_folder().glob(".table-*.json"):
        with suppress(OSError, ValueError, KeyError):
            notice = json.loads(path.read_bytes())
            if time.time() - path.stat().st_mtime > 3 * NOTICE_SECONDS:
                path.unlink()
            elif notice["campaign"] == str(campaign.resolve()):
                return str(notice["origin"])
    return None
