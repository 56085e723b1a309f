"""A step explains one number: a rule's id and values, never a sentence."""

from fractions import Fraction

from msgspec import Struct

from balafre.base.numbers import plain
from balafre.rules.character import Character, Effect
from balafre.rules.ruleset.model import HUMAN, Rules
from balafre.rules.ruleset.provenance import Provenance, provenance

Value = int | float | str | list[int | str] | None


class Step(Struct, frozen=True, omit_defaults=True):
    """`form` tells apart the outcomes of one rule. A form named `idle…` means nothing was left to do."""

    rule: str
    form: str
    provenance: Provenance
    values: dict[str, Value] = {}
    who: int = 0


Outcome = tuple[Character, list[Step]]


def label_of(effect: Effect) -> dict[str, str]:
    """The values by which a step names an effect."""
    return {"label": effect.name, "english": effect.english} if effect.english else {"label": effect.name}


def step(rules: Rules, character: Character, key: str, /, **values: Value | Fraction) -> Step:
    """`key` is the rule's id, then the form: `armour.absorb.stopped`.

    It carries the body and the gender, so that it reads the same whatever becomes of the sheet.
    """
    rule, _, form = key.rpartition(".")
    shown = {name: plain(value) if isinstance(value, Fraction) else value for name, value in values.items()}
    if character.sheet.body != HUMAN:
        shown["body"] = character.sheet.body
    if character.sheet.feminine:
        shown["feminine"] = 1
    return Step(rule, form, provenance(rules, rule), shown)
