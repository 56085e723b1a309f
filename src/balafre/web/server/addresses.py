"""This machine's addresses, and the port that the table listens on. No other host is ever contacted."""

import errno
import os
import re
import socket
from ipaddress import ip_address
from typing import NamedTuple

from balafre.base.refusal import Refusal

FIRST_PORT = 8765
LOOPBACK = "127.0.0.1"
# Windows reserves ports by the hundred, often several hundreds in a row.
_PORTS_TRIED = 1_000
_VIRTUAL = re.compile(
    r"^(br-|bridge|docker|veth|virbr|vmnet|vbox|u?tun|tap|wg|zt|ppp|ipsec|awdl|llw|lxc|lxd|p2p)"
    r"|vpn|virtual|vmware|hyper-v|wi-fi direct|tunnel|wintun|wireguard|tailscale|zerotier|hamachi"
    r"|nordlynx|anyconnect|fortinet|pangp|bluetooth",
    re.IGNORECASE,
)


class Adapter(NamedTuple):
    """`unlikely` is for a VPN, a virtual machine's bridge, or an adapter that no router has answered."""

    address: str
    name: str
    unlikely: bool


def adapters() -> list[Adapter]:
    """This machine's IPv4 addresses, the likeliest to reach a phone first."""
    import ifaddr

    found = [
        Adapter(
            entry.ip,
            adapter.nice_name,
            ip_address(entry.ip).is_link_local or bool(_VIRTUAL.search(adapter.nice_name)),
        )
        for adapter in ifaddr.get_adapters()
        for entry in adapter.ips
        if isinstance(entry.ip, str) and not ip_address(entry.ip).is_loopback
    ]
    return sorted(found, key=_rank)


def _rank(adapter: Adapter) -> tuple[object, ...]:
    """A network in which this machine is number 1 is one that it made up itself."""
    text, address = adapter.address, ip_address(adapter.address)
    at_home = text.startswith(("192.168.", "172.20.10."))
    return address.is_link_local, adapter.unlikely, not address.is_private, text.endswith(".1"), not at_home


def _bind(port: int, lan: bool) -> socket.socket:
    # macOS and Windows let two programs share a port, one on loopback and one on every address.
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
        probe.bind((LOOPBACK if lan else "", port))
    listener = socket.create_server(("" if lan else LOOPBACK, port))
    # Inherited by each connection: without it, small replies wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def listen(port: int | None, lan: bool) -> socket.socket:
    """On the port asked for, or on the first of the usual ones that is neither taken nor reserved."""
    ports = range(FIRST_PORT, FIRST_PORT + _PORTS_TRIED) if port is None else [port]
    failures = []
    for candidate in ports:
        try:
            return _bind(candidate, lan)
        except OSError as error:
            failures.append(error)
    if failures[0].errno == errno.EADDRINUSE:
        raise Refusal("web.error.port-taken", port=str(ports[0]))
    raise Refusal("web.error.port", port=str(ports[0]), detail=failures[0].strerror or "")
