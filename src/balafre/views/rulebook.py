"""The rules in force, as `rules --json` prints them."""

from typing import Any

from msgspec import to_builtins

from balafre.base.numbers import plain
from balafre.rules.ruleset.loading import differences
from balafre.rules.ruleset.model import Rules
from balafre.rules.ruleset.provenance import provenance, rules_of
from balafre.rules.terms import EDITIONS


def rules_json(rules: Rules) -> dict[str, Any]:
    numbers = to_builtins(rules, enc_hook=plain)
    unused = {"altered", *EDITIONS} - {rules.edition}
    return {key: value for key, value in numbers.items() if key not in unused} | {
        "rules": [{"id": key, "provenance": provenance(rules, key)} for key in rules_of(rules.edition)],
        "differences": to_builtins([each._asdict() for each in differences(rules)], enc_hook=plain),
    }
