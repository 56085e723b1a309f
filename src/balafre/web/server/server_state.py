"""What the running server knows beside its campaign."""

from collections import Counter
from collections.abc import Awaitable, Callable

from balafre.web.server.network import Network
from balafre.web.server.preferences import Preferences
from balafre.web.server.rates import PROPOSING, READING, SENDING, Allowance


class ServerState:
    """The server sets `rebind` and `stop_in` once it listens."""

    def __init__(self, network: Network | None = None) -> None:
        self.preferences = Preferences.load()
        self.network = network or Network()
        self.network.chosen = self.preferences.address
        if self.network.public:
            self.use_public(self.network.public)
        elif self.preferences.public_in_use:
            self.network.awaited = self.preferences.public_url
        self.sending, self.reading = Allowance(SENDING), Allowance(READING)
        self.proposing = Allowance(PROPOSING)
        self.streams: Counter[str] = Counter()
        self.quitting = False
        self.rebind: Callable[[bool], Awaitable[None]] | None = None
        self.stop_in: Callable[[float], None] | None = None

    def use_public(self, origin: str | None) -> None:
        network, preferences = self.network, self.preferences
        network.public, network.awaited = origin, None
        network.public_gm &= bool(origin)
        preferences.public_url, preferences.public_in_use = origin or preferences.public_url, bool(origin)
        preferences.save()
