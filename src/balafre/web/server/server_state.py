"""What the running server knows beside its campaign."""

from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable

from balafre.web.server.network import Network
from balafre.web.server.preferences import Preferences
from balafre.web.server.proposals import Proposals
from balafre.web.server.rates import PROPOSING, READING, SENDING, Allowance


class ServerState:
    """The server sets `rebind` and `stop_in` once it listens. `proposals` are by campaign."""

    def __init__(self, network: Network | None = None) -> None:
        self.preferences = Preferences.load()
        self.network = network or Network()
        self.network.chosen = self.preferences.address
        self.proposals: dict[str, Proposals] = defaultdict(Proposals)
        self.sending, self.reading = Allowance(SENDING), Allowance(READING)
        self.proposing = Allowance(PROPOSING)
        self.streams: Counter[str] = Counter()
        self.quitting = False
        self.rebind: Callable[[bool], Awaitable[None]] | None = None
        self.stop_in: Callable[[float], None] | None = None
