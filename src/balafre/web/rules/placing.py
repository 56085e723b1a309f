"""Where each value stands on the page: under the rule that reads it, or else under "Advanced"."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache, lru_cache

from balafre.rules.ruleset.model import Edition
from balafre.rules.ruleset.provenance import RULES, rules_of
from balafre.web.rules.shape import Key, dotted, shape_at

SETTINGS, ADVANCED = "settings", "advanced"
_COMMON_SETTINGS = ("bleeding", "clotting", "rounding", "movement", "merging")
# The keys whose rules are ours from the start, and so need not know when they change.
_ALSO_READ = {
    "body.table": ("bodies",),
    "care.rest": ("rest",),
    "helpless.asleep": ("health.check_per_point",),
}
# The setting that a rule's words depend on. Its field is among the settings, and the rule leads there.
SETTING_OF = {
    "health.rounding": "rounding",
    "body.movement": "movement",
    "armour.ced": "spl_percent",
    "wounds.merge": "merging",
    "wounds.asphyxia": "suffocation_turns",
    "bleeding.rate": "bleeding",
    "bleeding.course": "turn_seconds",
    "bleeding.clotting": "clotting",
    "check.resistance": "shock_threshold",
}
_IDLE_IN = {
    "pools": (
        "wounds.*",
        "rest.*_days",
        "settings.merging",
        "settings.suffocation_turns",
        "bodies.*.effects",
    ),
    "wounds": ("pools.*", "rest.pool_per_day"),
}

# A value; or a table, with those of its columns that belong there if it is not whole.
Item = tuple[Key, tuple[Key, ...]]


@lru_cache(maxsize=4096)
def _is_idle(key: str, edition: str) -> bool:
    return any(fnmatchcase(key, each) for each in _IDLE_IN.get(edition, ()))


def applies(key: Key, edition: str) -> bool:
    """Whether that edition reads it."""
    return not _is_idle(dotted(("bodies", "*", key[-1]) if key[0] == "bodies" else key), edition)


def _items(key: Key) -> Iterator[tuple[Key, Key]]:
    """Each value and each table; for a table that has a row for each zone, each of its columns."""
    shape = shape_at(key)
    if shape.kind != "group":
        yield key, ()
    elif shape.is_uniform and not (row := next(iter(shape.parts.values()))).is_value:
        yield from ((key, column) for column in row.values())
    else:
        for name in shape.parts:
            yield from _items((*key, name))


def _home(key: Key, edition: Edition) -> str:
    if key[0] == "settings":
        return SETTINGS if key[1] in _COMMON_SETTINGS else ADVANCED
    for rule in rules_of(edition):
        patterns = (*RULES[rule].keys, *_ALSO_READ.get(rule, ()))
        if any(fnmatchcase(dotted(key), each + "*") for each in patterns):
            return rule
    return ADVANCED


@cache
def places(edition: Edition) -> dict[str, list[Item]]:
    """By the id of a rule, `SETTINGS` or `ADVANCED`."""
    found: dict[str, dict[Key, list[Key]]] = {}
    for key, column in _items(()):
        whole = (*key, "row", *column) if column else key
        if key != ("edition",) and applies(whole, edition):
            found.setdefault(_home(whole, edition), {}).setdefault(key, []).extend([column] * bool(column))
    return {home: [(key, tuple(columns)) for key, columns in items.items()] for home, items in found.items()}
