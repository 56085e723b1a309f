"""How two versions of the table differ, in words."""

from collections.abc import Mapping, Sequence

from balafre.campaign.journal import Played
from balafre.campaign.state import State
from balafre.campaign.storage.store import Store
from balafre.text import phrases
from balafre.text.language import Language
from balafre.views.difference import compare, compare_fights, revealed
from balafre.views.scars import scars_corrected

# What changes, from what, to what.
Row = Sequence[str]
Changes = list[tuple[str, Sequence[Row]]]


def corrected_changes(say: Language, store: Store, played: Played) -> Changes:
    """With the scars, which may be all that is left of an old blow."""
    hands: dict[tuple[int, str], tuple[list[str], list[str]]] = {}
    for side, scars in enumerate(scars_corrected(store, played)):
        for victim, place, by in scars.elements():
            said = say("brief.scar.by", by=by) if by else say("brief.scar.one")
            hands.setdefault((victim, say("brief.scar.at", location=place)), ([], []))[side].append(said)
    rows: dict[str, list[Row]] = {}
    for (victim, what), (was, now) in hands.items():
        if was != now and victim in played.before.cast and victim in played.after.cast:
            sides = (", ".join(side) or say("brief.scar.none") for side in (was, now))
            rows.setdefault(played.after.cast[victim].name, []).append((what, *sides))
    return changes(say, played.before, played.after, rows)


def changes(
    say: Language, before: State, after: State, scars: Mapping[str, Sequence[Row]] | None = None
) -> Changes:
    """Who becomes visible to players; each character who differs, by name; then the fight itself."""
    told: Changes = []
    left = dict(scars or {})
    for each in compare(before, after):
        told.append((each.name, [*phrases.changes(say, each), *left.pop(each.name, ())]))
    fight = [
        (say(f"brief.past.{key}"), *(say.value(side) if side else say("brief.past.nobody") for side in sides))
        for key, sides in compare_fights(before, after).items()
    ]
    shown = [
        (name, *(say(f"brief.shown.{side}") for side in sides))
        for name, sides in revealed(before, after).items()
    ]
    groups = ((say("brief.shown.title"), shown), *told, *left.items(), (say("brief.past.table"), fight))
    return [(name, rows) for name, rows in groups if rows]
