"""What every dialog is given."""

from typing import Any, NamedTuple

from balafre.campaign.state import State
from balafre.campaign.storage.store import Store
from balafre.text.language import Language
from balafre.views.status import Status
from balafre.web.forms import Form


class DialogContext(NamedTuple):
    """The table as a dialog opens, and the fields of its address."""

    store: Store
    state: State
    cast: dict[int, Status]
    query: Form
    say: Language

    def chosen(self) -> dict[int, Status]:
        self.query.names(self.state)
        return {key: self.cast[key] for key in self.query.ids("who")}


def someone(context: DialogContext) -> dict[str, Any]:
    context.query.name(context.state)
    ((key, status),) = context.chosen().items()
    return {"key": key, "status": status}
