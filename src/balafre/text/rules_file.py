"""A commented rules file to start from."""

import textwrap
from collections.abc import Iterator

from msgspec.structs import replace

from balafre.rules.ruleset.keys import children
from balafre.rules.ruleset.loading import FORMAT, preset
from balafre.rules.ruleset.model import Body, Location, Rules
from balafre.rules.ruleset.validation import usual_effects
from balafre.text.language import Language
from balafre.text.rulebook import toml_value


def starting_file(say: Language, rules: Rules) -> str:
    """Every value of the rules: live where it differs from the preset, commented out where it does not.

    Loading the file as it is written gives these same rules.
    """
    base = preset(rules.edition)
    lines = [*_comment(say("rule.file.intro")), f"format = {FORMAT}", f'extends = "{rules.edition}"']
    lines.append(f"name = {toml_value(rules.name)}")
    tables: dict[str, tuple[object, object]] = {
        key: (getattr(base, key), getattr(rules, key))
        for key in ("settings", "health", "zones", "rest", "paces", "helpless", "aim", "scars")
    }
    if rules.edition == "pools":
        tables["pools.penalty_per_quarter"] = (
            base.pools.penalty_per_quarter,
            rules.pools.penalty_per_quarter,
        )
    else:
        tables["wounds"] = (base.wounds, rules.wounds)
    tables |= {"effects": (base.effects, rules.effects)}
    tables |= {"armours": (base.armours, rules.armours), "bodies": (_bodies(base), _bodies(rules))}
    for key, (was, now) in tables.items():
        lines += ["", *_comment(say(f"rule.file.{key.partition('.')[0]}")), *_table(key, was, now)]
    return "\n".join(lines) + "\n"


def _bodies(rules: Rules) -> dict[str, Body]:
    """Without the `effects` that go without saying, so that a row still follows its zone once edited."""

    def brief(key: str, place: Location) -> Location:
        return replace(place, effects="") if place.effects == usual_effects(rules, key, place) else place

    return {
        name: replace(body, locations={key: brief(key, place) for key, place in body.locations.items()})
        for name, body in rules.bodies.items()
    }


def _comment(text: str) -> list[str]:
    return [f"## {line}" for paragraph in text.split("\n") for line in textwrap.wrap(paragraph, 100)]


def _is_nested(key: str) -> bool:
    """Tables that get a header of their own; anything deeper fits on one line."""
    parts = key.split(".")
    if parts[0] == "bodies":
        return len(parts) == 2 or (len(parts) == 3 and parts[2] in ("locations", "limbs"))
    return key in ("wounds.thresholds", "wounds.effects")


def _table(key: str, was: object, now: object) -> Iterator[str]:
    before, after = children(was), children(now)
    yield f"[{key}]"
    yield from (f"{name} = false" for name in before if name not in after)
    for name, value in after.items():
        if _is_nested(f"{key}.{name}") or (value == () and not before.get(name)):
            continue
        if name in before and before[name] == value:
            yield f"# {name} = {toml_value(value)}"
        else:
            yield f"{name} = {_replacing(before.get(name), value)}"
    for name, value in after.items():
        if _is_nested(f"{key}.{name}"):
            yield ""
            yield from _table(f"{key}.{name}", before.get(name), value)


def _replacing(was: object, now: object) -> str:
    """Tables merge, so a changed row must also spell out what went back to its default or was removed."""
    before, after = children(was), children(now)
    if not before:
        return "false" if now is None and isinstance(was, str) else toml_value(now)
    changed = {
        name: _replacing(before.get(name), value)
        for name, value in after.items()
        if before.get(name) != value
    }
    changed |= {name: "false" for name in before if name not in after}
    return "{ " + ", ".join(f"{name} = {value}" for name, value in changed.items()) + " }"
