"""A creature's traits in one cell: "exsangue, feu ×2, immunisé au poison, régénère 3"."""

import re
from contextlib import suppress
from typing import Any

from balafre.base.names import pick
from balafre.base.refusal import Refusal
from balafre.exchange.rosters.titles import title_of
from balafre.rules.fields import SHEET_FIELDS
from balafre.rules.ruleset.model import Rules
from balafre.rules.sheets import check_field, parse_takes
from balafre.rules.terms import DAMAGE_TYPES, FIELDS

_SEPARATORS = r"[;·\n]|,(?![0-9])| (?:et|and) "
_IMMUNE = re.compile(r"(?i)immun\w+(?: au| à la| aux| to| ?:)? (.+)")
_AMOUNT = re.compile(r"(\D+?)[ :=]*([0-9]{1,9})(?: ?PV)?(?: ?(?:/|par|a|per) ?(?:tour|turn))?")


def read_traits(rules: Rules, text: str) -> dict[str, Any]:
    """As fields of the sheet."""
    fields: dict[str, Any] = {}
    for part in _parts(text):
        amount = _AMOUNT.fullmatch(part)
        title = title_of(amount[1] if amount else part)
        field = SHEET_FIELDS.get(title.field) if title else None
        if immune := _IMMUNE.fullmatch(part):
            fields = with_traits(fields, read_immunities(immune[1]))
        elif field and field.id == "regenerates" and amount:
            fields[field.id] = check_field(rules, field.id, int(amount[2]))
        elif field and (field.group, field.kind) == ("traits", "switch") and not amount:
            fields[field.id] = True
        elif re.search("[0-9½]", part):
            fields = with_traits(fields, {"takes": parse_takes(part)})
        else:
            raise Refusal("exchange.cell.trait", typed=part)
    return fields


def read_immunities(text: str) -> dict[str, Any]:
    return {"takes": {pick(part, DAMAGE_TYPES, FIELDS["type"]): 0 for part in _parts(text)}}


def with_traits(fields: dict[str, Any], more: dict[str, Any]) -> dict[str, Any]:
    takes = dict(fields.get("takes", {}))
    for kind, factor in more.get("takes", {}).items():
        if takes.setdefault(kind, factor) != factor:
            raise Refusal("named-twice", name=DAMAGE_TYPES[kind])
    return fields | more | ({"takes": takes} if takes else {})


def has_traits(rules: Rules, text: str) -> bool:
    """Under "Traits" there may as well be a temper, or a face."""
    for part in _parts(text):
        with suppress(Refusal):
            return bool(read_traits(rules, part))
    return False


def _parts(text: str) -> list[str]:
    return [part.strip() for part in re.split(_SEPARATORS, text) if part.strip()]
