"""The rules in force as prose and tables, for the terminal, the rules page and paper alike."""

import json
from fractions import Fraction
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import asdict, fields

from balafre.rules import bleeding, effects, new_rules, rest
from balafre.rules.character import Effect
from balafre.rules.ruleset.loading import RuleDifference, differences, preset
from balafre.rules.ruleset.model import (
    GRADES,
    HUMAN,
    WEAPON_TYPES,
    Armour,
    Body,
    Limb,
    Location,
    Penalty,
    Preset,
    Rules,
    Threshold,
    WoundEffect,
    ZoneId,
)
from balafre.rules.ruleset.validation import span
from balafre.text import phrases
from balafre.text.fragments import penalty_text
from balafre.text.language import Language, capital
from balafre.text.rule_keys import key_name, value_words


class TextTable(NamedTuple):
    title: str
    headers: list[str]
    rows: list[list[str]]


def title(say: Language, rules: Rules) -> str:
    return " · ".join(filter(None, (say("rule.page.edition", edition=rules.edition), rules.name)))


def wording(say: Language, rules: Rules, rule: str) -> str:
    """A rule with the numbers in force. It may have a text for each edition, or for a setting's values."""
    settings = rules.settings
    variants = {
        "health.rounding": settings.rounding,
        "body.movement": settings.movement,
        "wounds.merge": settings.merging,
        "bleeding.rate": "off" if settings.bleeding == "off" else rules.edition,
        "check.resistance": "off" if settings.shock_threshold is None else rules.edition,
        "wounds.asphyxia": "off" if settings.suffocation_turns is None else "text",
        "bleeding.clotting": "off" if settings.clotting is None else "text",
    }
    key = f"rule.{rule}.{variants.get(rule, rules.edition)}"
    numbers = asdict(settings) | asdict(rules.health) | asdict(rules.rest) | asdict(rules.helpless)
    numbers |= (
        asdict(rules.wounds)
        | rules.wounds.shares
        | {f"{zone}_factor": at.factor for zone, at in rules.zones.items()}
    )
    numbers |= {f"aim_{zone}": cost for zone, cost in asdict(rules.aim).items()} | asdict(rules.paces)
    numbers["scar_share"] = str(rules.scars.share)
    numbers |= dict(zip(("usual_low", "usual_high"), rules.health.usual_score, strict=True))
    numbers |= dict(zip(("bound_low", "bound_high"), rules.helpless.bound_range, strict=True))
    days = {grade: rest.closing_days(rules, grade) for grade in GRADES}
    closing = [
        say("rule.page.closes" if n else "rule.page.stays", grade=grade, days=n) for grade, n in days.items()
    ]
    return say(
        key if say.has(key) else f"rule.{rule}.text", edition=rules.edition, closing=closing, **numbers
    )


def grids(say: Language, rules: Rules) -> list[TextTable]:
    bodies = [body_grid(say, rules, body) for body in rules.bodies.values()]
    tables = [*damage_grids(say, rules), armour_grid(say, rules), presets_grid(say, rules)]
    return [settings_grid(say, rules), *tables, *bodies]


def _headers(say: Language, *keys: str) -> list[str]:
    return [say(f"rule.page.{key}") for key in keys]


def setting_text(say: Language, key: str, value: object) -> str:
    if isinstance(value, str):
        return say(f"rule.setting.{key}.{value}")
    return say("rule.page.off") if value is None else say.value(value)


def settings_grid(say: Language, rules: Rules) -> TextTable:
    rows = [
        [say(f"rule.setting.{key}.label"), setting_text(say, key, value), f"{key} = {toml_value(value)}"]
        for key, value in asdict(rules.settings).items()
    ]
    return TextTable(say("rule.page.settings"), _headers(say, "setting", "in-force", "key"), rows)


def difference_rows(say: Language, rules: Rules, base: Rules | None = None) -> list[list[str]]:
    """What differs from `base`, or else from the preset: its name, both values, and its line in a file."""
    was = base or preset(rules.edition)
    return [
        [
            key_name(say, each.key, rules, was),
            in_words(say, each.key, each.preset, was),
            in_words(say, each.key, each.value, rules),
            f"{each.key} = {'false' if _is_removed(each) else toml_value(each.value)}",
        ]
        for each in differences(rules, base)
    ]


def in_words(say: Language, key: str, value: object, rules: Rules) -> str:
    """A value of the rules, or the numbers of a whole row."""
    match value:
        case Armour():
            cells = zip(WEAPON_TYPES, _protections(say, value), strict=True)
            words = [f"{say.value(kind, 'type')} {cell}" for kind, cell in cells]
            words += [f"SPL {say.number(value.spl)}", f"{_pd(rules, value)} PD"]
        case Location():
            words = [f"d100 {span(*value.d100)}", say.value(value.zone, "zone")]
            words += [_pool(say, rules, value)] if rules.edition == "pools" else []
        case Body():
            words = [f"{say.value(place)} {span(*place.d100)}" for place in value.locations.values()]
        case Limb():
            words = [say(f"rule.value.{value.role}")]
        case Preset():
            effect = effects.from_row(value)
            words = [phrases.effect_numbers(say, effect), _duration(say, effect)]
        case Penalty():
            words = [penalty_words(say, value)]
        case dict():
            words = [
                f"{say.value(grade, 'grade')} {in_words(say, key, row, rules)}"
                for grade, row in value.items()
            ]
        case _:
            return value_words(say, key, new_rules.brief(value), rules)
    return ", ".join(filter(None, words))


def _is_removed(difference: RuleDifference) -> bool:
    return difference.value is None and not difference.key.startswith(("settings.", "rest."))


def presets_grid(say: Language, rules: Rules) -> TextTable:
    rows = [
        [
            effect.name,
            phrases.effect_numbers(say, effect)
            + (f" ({say.value(effect.type, 'type')})" if effect.type else ""),
            _duration(say, effect),
        ]
        for effect in effects.presets(rules, say.code).values()
    ]
    return TextTable(say("rule.page.presets"), _headers(say, "effect", "while-it-lasts", "duration"), rows)


def _duration(say: Language, effect: Effect) -> str:
    if effect.turns or effect.days:
        return say(
            "rule.page.days" if effect.days else "rule.page.turns", turns=effect.turns, days=effect.days
        )
    return phrases.effect_end(say, effect)


def penalty_words(say: Language, penalty: Penalty | None, *, both_scales: bool = False) -> str:
    if penalty is None:
        return "—"
    parts = {"general": penalty.general, "physical": penalty.physical, "limb": penalty.limb}
    words = [
        say(f"rule.page.penalty-{part}", amount=penalty_text(say, n) if both_scales else say.value(-n, "%"))
        for part, n in parts.items()
        if n
    ]
    if isinstance(penalty, WoundEffect):
        words += [say.value(penalty.condition, "condition")] if penalty.condition else []
        words += [say("rule.page.disables")] if penalty.disables else []
    return ", ".join(words) or "—"


def _bleeds(say: Language, rules: Rules, zone: ZoneId) -> str:
    steps, cost = bleeding.draft(rules, zone)
    return say("rule.page.bleeds", steps=steps, cost=cost) if steps else "—"


def _threshold(say: Language, rules: Rules, threshold: Threshold) -> str:
    score, part = say.value(rules.edition, "score"), threshold.per_score
    terms = [say.number(threshold.points)] if threshold.points or not part else []
    if part:
        terms.append(
            f"{score}/{part.denominator}" if part.numerator == 1 else f"{say.number(part)} × {score}"
        )
    return f"{'>' if threshold.strict else '≥'} {' + '.join(terms)}"


def damage_grids(say: Language, rules: Rules) -> list[TextTable]:
    """What damage does to each zone, and in the wounds edition to each kind of location."""
    rows = []
    for zone, numbers in rules.zones.items():
        if rules.edition == "pools":
            per_quarter = rules.pools.penalty_per_quarter[zone]
            middle = [penalty_words(say, per_quarter, both_scales=True), say(f"rule.page.emptied-{zone}")]
        else:
            limits = rules.wounds.thresholds[zone]
            middle = [_threshold(say, rules, limits.serious), _threshold(say, rules, limits.critical)]
        factor = f"× {say.number(numbers.factor)}"
        rows.append([capital(say.value(zone, "zone")), factor, *middle, _bleeds(say, rules, zone)])
    grades = [capital(say.value(grade, "grade")) for grade in GRADES]
    middle = _headers(say, "per-quarter", "at-zero") if rules.edition == "pools" else grades[1:]
    zones = TextTable(
        say("rule.page.zones"), [*_headers(say, "zone", "factor"), *middle, say("status.label.outlook")], rows
    )
    if rules.edition == "pools":
        return [zones]
    places = rules.bodies[HUMAN].locations
    wounds = [
        [
            capital(say.value(places.get(key) or key, "zone")),
            *(penalty_words(say, row.get(g)) for g in GRADES),
        ]
        for key, row in rules.wounds.effects.items()
    ]
    return [zones, TextTable(say("rule.page.effects"), [say("status.label.location"), *grades], wounds)]


def _protections(say: Language, armour: Armour) -> list[str]:
    return [f"{say.value(each.deflection, '%')} / {each.ca}" for each in map(armour.against, WEAPON_TYPES)]


def _pd(rules: Rules, armour: Armour) -> str:
    layers = (rules.armours[layer] for layer in armour.layers if layer in rules.armours)
    return " + ".join(str(layer.pd) for layer in layers) or str(armour.pd or "—")


def _pool(say: Language, rules: Rules, place: Location) -> str:
    return f"{say.number(place.pool)} × {say.value(rules.edition, 'score')}"


def armour_grid(say: Language, rules: Rules) -> TextTable:
    def row(armour: Armour) -> list[str]:
        return [
            capital(say.value(armour)),
            *_protections(say, armour),
            say.number(armour.spl),
            _pd(rules, armour),
        ]

    headers = [
        say("status.label.armour"),
        *(capital(say.value(kind, "type")) for kind in WEAPON_TYPES),
        "SPL",
        "PD",
    ]
    return TextTable(say("rule.page.armours"), headers, [row(armour) for armour in rules.armours.values()])


def body_grid(say: Language, rules: Rules, body: Body) -> TextTable:
    pools = rules.edition == "pools"
    rows = [
        [
            span(*place.d100),
            capital(say.value(place)),
            say.value(place.zone, "zone"),
            *([_pool(say, rules, place)] if pools else []),
        ]
        for place in body.locations.values()
    ]
    headers = ["d100", say("status.label.location"), *_headers(say, "zone", *(["pool"] if pools else []))]
    return TextTable(say("rule.page.body", body=body), headers, rows)


def toml_value(value: object) -> str:
    """As a rules file writes it. Of a row, only what differs from the defaults."""
    if isinstance(value, Struct):
        shown = {each.name: each.default for each in fields(value)}
        value = {key: part for key, part in asdict(value).items() if part != shown[key]}
    if isinstance(value, dict):
        return (
            "{ " + ", ".join(f"{key} = {toml_value(part)}" for key, part in value.items()) + " }"
            if value
            else "{}"
        )
    if isinstance(value, tuple):
        return f"[{', '.join(map(toml_value, value))}]"
    if isinstance(value, Fraction):
        decimal = Language("en").number(value)
        return f'"{value}"' if "/" in decimal else decimal
    return json.dumps("off" if value is None else value, ensure_ascii=False)
