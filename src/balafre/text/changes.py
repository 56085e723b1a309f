"""How two versions of the table differ, in words."""

from collections.abc import Sequence

from balafre.campaign.state import State
from balafre.text import phrases
from balafre.text.language import Language
from balafre.views.difference import compare, compare_fights, revealed

# What changes, from what, to what.
Row = Sequence[str]


def changes(say: Language, before: State, after: State) -> list[tuple[str, Sequence[Row]]]:
    """Who becomes visible to players; each character who differs, by name; then the fight itself."""
    told: list[tuple[str, Sequence[Row]]] = [
        (each.name, list(phrases.changes(say, each))) for each in compare(before, after)
    ]
    fight = [
        (say(f"brief.past.{key}"), *(say.value(side) if side else say("brief.past.nobody") for side in sides))
        for key, sides in compare_fights(before, after).items()
    ]
    shown = [
        (name, *(say(f"brief.shown.{side}") for side in sides))
        for name, sides in revealed(before, after).items()
    ]
    groups = ((say("brief.shown.title"), shown), *told, (say("brief.past.table"), fight))
    return [(name, rows) for name, rows in groups if rows]
