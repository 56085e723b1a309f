"""All that the GM's screen is drawn from."""

from collections.abc import Iterable
from typing import Any

from balafre.campaign.storage.store import Store
from balafre.rules.ruleset.model import Location
from balafre.table.views import CachedViews
from balafre.text.language import Language
from balafre.text.narration import Narrator
from balafre.views.status import Status
from balafre.web.forms import Form
from balafre.web.gm import weapon_chips
from balafre.web.gm.due import checks_due
from balafre.web.gm.lineup import lineup_of, most_urgent
from balafre.web.gm.log_page import log_page
from balafre.web.gm.moment import moment_of
from balafre.web.gm.selection import selection_of


def locations_of(statuses: Iterable[Status]) -> dict[str, Location]:
    """Those that all of these characters have, minors aside."""
    bodies = [status.body.locations for status in statuses if status.parts]
    return {key: at for body in bodies[:1] for key, at in body.items() if all(key in each for each in bodies)}


def screen_of(say: Language, store: Store, views: CachedViews, query: Form) -> dict[str, Any]:
    """The `query` says `who` is chosen, and how long the `log` is."""
    state, cast = views.state, views.statuses
    lineup = lineup_of(state, cast)
    marked = cast.get(lineup.marked or 0)
    selection = selection_of(query.ids("who"), lineup, cast)
    return {
        "state": state,
        "rules": state.rules,
        "cast": cast,
        "lineup": lineup,
        "moment": moment_of(state, lineup, cast),
        "selection": selection,
        "urgent": most_urgent(lineup, cast),
        "due": checks_due(store, state, cast),
        "helper": (lineup.marked, marked) if marked and marked.can_bandage else None,
        "scars": views.scars(store).get(selection.keys[0], ()) if selection.keys else (),
        "weapons": weapon_chips.proposed_weapons(store, state.head, {key: cast[key] for key in lineup.fit}),
        "locations": locations_of(selection.statuses),
        "shown": log_page(store, state.head, query.whole("log") or 0),
        "narrator": Narrator(say, state.rules),
    }
