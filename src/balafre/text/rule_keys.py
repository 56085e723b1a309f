"""The keys and values of a rules file, in the words of the rulebook."""

from collections.abc import Iterator

from balafre.base.names import Named
from balafre.base.numbers import parse_number
from balafre.base.refusal import Refusal
from balafre.rules.ruleset.keys import children
from balafre.rules.ruleset.loading import preset
from balafre.rules.ruleset.model import HUMAN, Rules
from balafre.rules.terms import CONDITIONS, DAMAGE_TYPES, EDITIONS, GRADE_NAMES, ZONES
from balafre.text.language import Language, capital

# Tables whose keys speak for themselves.
_UNSAID = ("settings", "health", "pools", "wounds", "locations")
_TERMS = {**ZONES, **GRADE_NAMES, **DAMAGE_TYPES, **CONDITIONS, **EDITIONS}


def key_name(say: Language, key: str, *known: Rules) -> str:
    """Rows are named as the `known` rules, or else the preset, name them.

    >>> key_name(Language("fr"), "armours.plate.slashing.ca", preset("pools"))
    'Armure · plates · tranchant · CA'
    """
    if say.has(setting := f"rule.setting.{key.removeprefix('settings.')}.label"):
        return say(setting)
    return capital(" · ".join(_words(say, key.split("."), [*known, preset(known[0].edition)])))


def _words(say: Language, path: list[str], known: list[Rules]) -> Iterator[str]:
    nodes: list[object] = list(known)
    for rank, part in enumerate(path, 1):
        is_row = isinstance(nodes[0], dict) if nodes else False
        nodes = [child for node in nodes if (child := children(node).get(part)) is not None]
        if is_row:
            rows = (node for node in nodes if isinstance(node, Named))
            yield say.value(next(rows, None) or _TERMS.get(part) or _place(known[0], part) or part)
        elif part not in _UNSAID or rank == len(path):
            keys = (f"rule.key.{path[0]}-{part}", f"rule.key.{part}")
            yield next((say(key) for key in keys if say.has(key)), say.value(_TERMS.get(part, part)))


def _place(rules: Rules, key: str, body: str = HUMAN) -> Named | None:
    known = rules.bodies.get(body) or rules.bodies[HUMAN]
    return known.locations.get(key) or known.limbs.get(key)


def value_words(say: Language, key: str, value: object, rules: Rules) -> str:
    """`value` is as `new_rules.brief` gives it, and as the log stores it."""
    path = key.split(".")
    if value is None:
        return say("rule.page.off") if path[0] in ("settings", "rest") else "—"
    if not isinstance(value, str) or path[-1] in ("name", "fr", "en", "aliases", "lose", "gain"):
        return say.value(value) or "—"
    for own in (f"rule.setting.{path[-1]}.{value}", f"rule.value.{value}"):
        if say.has(own):
            return say(own)
    if path[-1] == "layers":
        return " + ".join(say.value(rules.armours.get(piece, piece)) for piece in value.split("–")) or "—"
    try:
        return say.number(parse_number(value))
    except Refusal:
        return say.value(_TERMS.get(value) or _place(rules, value, path[1] if path[1:] else HUMAN) or value)
