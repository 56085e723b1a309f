"""Presets, rules files that extend them, and settings.

To gain a key, give it a default in `model` and raise `FORMAT`: older files and the rules stored in campaigns
then read as they are, and an older Balafre asks to be updated rather than calling the key unknown.
"""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct, json, to_builtins
from msgspec.structs import asdict, replace

from balafre.base.files import at_home, decode, read_bytes
from balafre.base.names import fold, pick
from balafre.base.numbers import encode_fraction, within
from balafre.base.refusal import Refusal, located
from balafre.base.toml_files import conform, merge, parse_toml, unknown_key
from balafre.base.toml_lines import Statement
from balafre.rules.ruleset import keys, mistakes
from balafre.rules.ruleset.model import Body, Edition, Rules, Settings
from balafre.rules.ruleset.provenance import RULES
from balafre.rules.ruleset.validation import completed, must_use_effects, validate
from balafre.rules.terms import EDITIONS, FIELDS

FORMAT = 2
# Format 1 did not have these, so its files may have a body of their own by that id or name.
_LATER_BODIES = ("spider", "serpent")
PRESETS = Path(__file__).parent / "presets"
EXAMPLES = Path(__file__).parent / "examples"
_KEYS = ["extends", "name", *keys.SECTIONS]


class RuleDifference(NamedTuple):
    """A key whose value is not the preset's; `None` where one side has none."""

    key: str
    preset: object
    value: object


@cache
def _preset_document(edition: str) -> dict[str, Any]:
    document: dict[str, Any] = {}
    for part in ("common", "armours", "bodies", "effects", edition):
        document = merge(document, tomllib.loads((PRESETS / f"{part}.toml").read_text("utf-8")))
    return document


@cache
def preset(edition: Edition) -> Rules:
    return _build(_preset_document(edition))


def _build(document: Mapping[str, Any]) -> Rules:
    rules = completed(conform(document, Rules))
    validate(rules)
    return rules


def verified(rules: Rules) -> Rules:
    """Rules that were stored whole, held to the same bounds as those of a rules file."""
    return _build(keys.as_document(rules))


def from_document(document: Mapping[str, Any]) -> Rules:
    """Whole rules from plain tables, whose values may be as they were typed. A refusal names its key."""
    return _marked(_build(document))


def load_rules(source: str, folder: Path = Path()) -> Rules:
    """An edition by name, an example by name, or a rules file, whose path may be relative to `folder`."""
    data = rules_file(source, folder)
    with located("in-file", path=folder / at_home(source)):
        return parse_rules(data)


def rules_file(source: str, folder: Path = Path()) -> bytes:
    if source in {example.stem for example in EXAMPLES.glob("*.toml")}:
        return read_bytes(EXAMPLES / f"{source}.toml")
    if any(mark in source for mark in "./\\"):
        return read_bytes(folder / at_home(source))
    return f'extends = "{pick(source, EDITIONS, FIELDS["rules"])}"'.encode()


def parse_rules(data: bytes) -> Rules:
    """A refusal gives the line of the mistake."""
    document = parse_toml(data)
    extends = fold(str(document.get("extends")))
    try:
        return _parsed(document)
    except Refusal as refusal:
        text, base = decode(data), preset("wounds" if extends in ("wounds", "blessures") else "pools")
        if (forgotten := list(mistakes.left_behind(text, base))) and _is_sound_with(text, forgotten):
            raise behind_its_mark(forgotten[0]) from None
        raise mistakes.at_its_line(text, refusal, base) from None


def _is_sound_with(text: str, uncommented: list[Statement]) -> bool:
    live = {each.line: each.text for each in uncommented}
    lines = (live.get(number, line) for number, line in enumerate(text.split("\n"), 1))
    with suppress(Refusal):
        return bool(_parsed(parse_toml("\n".join(lines).encode())))
    return False


def behind_its_mark(line: Statement) -> Refusal:
    return Refusal("at-line", line=line.line, cause=Refusal("behind-its-mark", text=line.text))


def forgotten_lines(text: str, rules: Rules) -> list[Refusal]:
    """Warnings for a file that loads: its changed lines that are still behind their `#`."""
    return [behind_its_mark(line) for line in mistakes.left_behind(text, preset(rules.edition))]


def _parsed(document: dict[str, Any]) -> Rules:
    is_numbered = "format" in document
    version = conform(document.pop("format", FORMAT), int, "format")
    if version > FORMAT:
        raise Refusal("rules-too-new", version=version, known=FORMAT)
    within("format", version, 1, FORMAT)
    for key in document:
        if key not in _KEYS:
            raise unknown_key(key, key, _KEYS)
    if "extends" not in document:
        raise Refusal("rules-extends")
    extends = conform(document.pop("extends"), str, "extends")
    with located("at-key", key="extends"):
        edition: Edition = "pools" if pick(extends, EDITIONS, FIELDS["rules"]) == "pools" else "wounds"
    for other in EDITIONS.keys() - {edition}:
        if other in document:
            raise Refusal("other-edition", what=other)
    if not document:
        return preset(edition)
    if version == 1:
        return _of_format_1(edition, document)
    # A file that gives no format is of the first one that can read it.
    with suppress(Refusal):
        if not is_numbered and "bodies" in document:
            return _of_format_1(edition, deepcopy(document))
    return _marked(_extending(_preset_document(edition), document))


def _of_format_1(edition: Edition, document: dict[str, Any]) -> Rules:
    base = merge(_preset_document(edition), {"bodies": dict.fromkeys(_LATER_BODIES, False)})
    rules = _extending(base, document)
    ours = _later_bodies(keys.as_document(rules))
    return _marked(replace(rules, bodies=rules.bodies | ours))


def _later_bodies(stored: Mapping[str, Any]) -> dict[str, Body]:
    """Those that stored rules lack, and can take: no body has their name, and their wounds have effects."""

    def names(key: str, body: Mapping[str, Any]) -> set[str]:
        return {fold(name) for name in (key, body.get("fr", key), body.get("en", key))}

    taken = {name for key, body in stored["bodies"].items() for name in names(key, body)}
    return {
        key: body
        for key, body in preset(stored["edition"]).bodies.items()
        if key in _LATER_BODIES
        and taken.isdisjoint(names(key, asdict(body)))
        and all(place.effects in stored["wounds"]["effects"] for place in body.locations.values())
    }


def with_later_rows(stored: Mapping[str, Any]) -> dict[str, Any]:
    """The raw JSON of rules stored before format 2, with the bodies and the presets that they lack."""
    if "effects" in stored:
        return dict(stored)
    later = {"bodies": _later_bodies(stored), "effects": preset(stored["edition"]).effects}
    return merge(stored, json.decode(json.encode(later, enc_hook=encode_fraction)))


def _extending(base: dict[str, Any], document: dict[str, Any]) -> Rules:
    try:
        rules = _build(merge(_without_replaced_bodies(base, document), document))
        must_use_effects(rules, (key for key in rules.wounds.effects if key not in base["wounds"]["effects"]))
    except Refusal as refusal:
        raise mistakes.with_guess(base, refusal) from None
    return rules


def _marked(rules: Rules) -> Rules:
    """With the rules whose numbers are not the preset's noted as altered."""
    changed = [difference.key for difference in differences(rules)]
    altered = [key for key, rule in RULES.items() if any(_reads(rule.keys, each) for each in changed)]
    return replace(rules, altered=tuple(altered))


def _without_replaced_bodies(base: dict[str, Any], document: dict[str, Any]) -> dict[str, Any]:
    """`replace = true` in a body keeps only the locations that the file lists."""
    bodies = document.get("bodies")
    for key, body in bodies.items() if isinstance(bodies, dict) else ():
        if isinstance(body, dict) and conform(body.pop("replace", False), bool, f"bodies.{key}.replace"):
            listed = body.get("locations")
            inherited = base["bodies"].get(key, {}).get("locations", {})
            gone = {part: False for part in inherited if not isinstance(listed, dict) or part not in listed}
            orphans = {
                part: {"below": None} for part, place in inherited.items() if place.get("below") in gone
            }
            base = merge(base, {"bodies": {key: {"locations": orphans | gone}}})
    return base


def _reads(patterns: tuple[str, ...], key: str) -> bool:
    return any(fnmatchcase(key, pattern + "*") for pattern in patterns)


def with_settings(rules: Rules, typed: Mapping[str, object]) -> Rules:
    """`typed` holds values as written after `--set KEY=`: settings, or any keys that hold one value.

    They are checked together, so that two locations can trade rolls.
    """
    paths = {keys.spelt_out(key): value for key, value in typed.items()}
    settings = {key.replace("-", "_"): value for key, value in paths.items() if not _is_dotted(key)}
    if settings:
        in_force = to_builtins(rules.settings, enc_hook=encode_fraction)
        rules = replace(rules, settings=conform(in_force | settings, Settings))
    if not (others := list(filter(_is_dotted, paths))):
        return rules
    document = keys.as_document(rules)
    for key in others:
        keys.put(document, key, paths[key])
    return from_document(document)


def _is_dotted(key: str) -> bool:
    return "." in key or key in ("name", *keys.SECTIONS)


def differences(rules: Rules, base: Rules | None = None) -> list[RuleDifference]:
    """How the rules differ from `base`, in name too; or else from their preset, whatever their name."""
    found = _compare(base or preset(rules.edition), rules, "")
    return [each for each in found if each.key != "altered" and (base or each.key != "name")]


def _compare(was: object, now: object, key: str) -> Iterator[RuleDifference]:
    if isinstance(was, Struct) and isinstance(now, Struct):
        was, now = asdict(was), asdict(now)
    if isinstance(was, dict) and isinstance(now, dict):
        for name in was | now:
            yield from _compare(was.get(name), now.get(name), f"{key}.{name}" if key else name)
    elif was != now:
        yield RuleDifference(key, was, now)
