"""One key of a rules file, set to a value as it was typed: `health.hp_per_score`, `armours.mail.pd`."""

from typing import Any

from msgspec import to_builtins

from balafre.base.names import fold
from balafre.base.numbers import encode_fraction
from balafre.base.refusal import Refusal
from balafre.base.toml_files import conform, unknown_key
from balafre.rules.ruleset.loading import verified
from balafre.rules.ruleset.model import GRADES, WEAPON_TYPES, Rules
from balafre.rules.terms import EDITIONS

SECTIONS = tuple(key for key in Rules.__struct_fields__ if key not in ("edition", "name", "altered"))
BOOLEANS = {"true": True, "yes": True, "oui": True, "false": False, "no": False, "non": False}
_SWITCHES = ("strict", "disables", "feminine")


def spelt_out(key: str) -> str:
    return ".".join(part.strip().lower() for part in key.split("."))


def with_key(rules: Rules, key: str, typed: str) -> Rules:
    *path, last = parts = key.split(".")
    if path[0] in EDITIONS and path[0] != rules.edition:
        raise Refusal("other-edition", what=path[0])
    table = document = to_builtins(rules, enc_hook=encode_fraction)
    for rank, part in enumerate(path, 1):
        # A row of effects may lack a grade, which then has none.
        inner: Any = table.setdefault(part, {}) if part in (*GRADES, *WEAPON_TYPES) else table.get(part)
        if not isinstance(inner, dict):
            known = [name for name, value in table.items() if isinstance(value, dict)]
            raise unknown_key(".".join(parts[: rank + (inner is not None)]), part * (inner is None), known)
        table = inner
    if isinstance(table.get(last), dict):
        raise Refusal("lab.error.whole-table", key=key, choices=[f"{key}.{name}" for name in table[last]])
    table[last] = BOOLEANS.get(fold(typed), typed) if last in _SWITCHES else typed
    return verified(conform(document, Rules))
