"""Steps as sentences."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import json
from msgspec.structs import replace

from balafre.base.names import Named
from balafre.rules.character import BARE
from balafre.rules.ruleset.model import HUMAN, Rules
from balafre.rules.steps import Step
from balafre.text.fragments import at_location, penalty_text, piece_name
from balafre.text.language import Language

_MOST_CHANGES_TOLD = 5
# For the rules that add things up: the value that the sum starts from, if any, and its terms.
_SUMS = {
    "armour.ced": (None, ("spl", "shield", "bonus", "deflection")),
    "weapon.hands": (None, ("general", "physical", "arm", "effects")),
    "armour.attack": ("skill", ("penalty", "ced")),
    "care.aid": ("skill", ("penalty",)),
    "effect.turn": ("before", ("bled", "lost", "gained")),
}


class StepNarrator:
    def __init__(self, say: Language, rules: Rules) -> None:
        self.say = say
        self.rules = rules

    def step(self, step: Step, name: str) -> str:
        if step.form.startswith("rule-"):
            return self._rule_change(step)
        return self.say(f"step.{step.rule}.{step.form}", name=name, **self._values(step))

    def rule_changes(self, steps: Iterable[Step]) -> list[str]:
        """The first few, for an entry's summary."""
        changes = [step for step in steps if step.form.startswith("rule-")]
        more = len(changes) - _MOST_CHANGES_TOLD
        told = [self._rule_change(step) for step in (changes if more < 2 else changes[:_MOST_CHANGES_TOLD])]
        return told + ([self.say("rule.page.more-changes", count=more)] if more >= 2 else [])

    def _rule_change(self, step: Step) -> str:
        from balafre.base.toml_files import conform_to
        from balafre.rules.ruleset.keys import type_at
        from balafre.text.rule_keys import key_name, value_words
        from balafre.text.rulebook import in_words

        say, key = self.say, str(step.values["key"])
        name = key_name(say, key, self.rules)
        if "row" in step.values:
            row = conform_to(json.decode(str(step.values["row"])), type_at(key), key)
            return say("rule.page.row-given", key=name, numbers=in_words(say, key, row, self.rules))
        if "…" in (step.values["before"], step.values["after"]):
            return say(f"rule.page.row-{step.form.removeprefix('rule-')}", key=name)
        sides = {side: value_words(say, key, step.values[side], self.rules) for side in ("before", "after")}
        form = "rule-changed" if key.startswith(("settings.", "rest.")) else step.form
        return say(f"step.{step.rule}.{form}", key=name, **sides)

    def brief(self, steps: Iterable[Step], names: dict[int, str]) -> list[str]:
        """The steps that a story would keep: those with a message in `brief`."""
        return [
            self.say(key, name=names.get(step.who, ""), **self._values(step))
            for step in _bleeding_summed(_blow_first(steps))
            if self.say.has(key := f"brief.{step.rule}.{step.form}")
        ]

    def _terms(self, step: Step) -> str:
        """“65 − CED 29 = ”: what comes before a total, less its zeros; nothing if all are."""
        start, names = _SUMS[step.rule]
        terms = [self.say(f"status.term.{name}", n=n) for name in names if (n := step.values.get(name))]
        if not terms:
            return ""
        return f"{' '.join([self.say.value(step.values[start]), *terms]) if start else ', '.join(terms)} = "

    def _values(self, step: Step) -> dict[str, object]:
        """Ids become names; one that today's rules no longer know is shown as it is."""
        values: dict[str, object] = dict(step.values)
        body = self.rules.bodies.get(str(values.get("body", HUMAN))) or self.rules.bodies[HUMAN]
        tables: dict[str, Mapping[str, Named]] = {
            "location": body.locations,
            "limb": body.limbs,
            "armour": self.rules.armours,
            "preset": self.rules.effects,
        }
        for key, table in tables.items():
            if values.get(key) is not None:
                values[key] = table.get(str(values[key]), values[key])
        if "location" in values:
            values["at"] = at_location(self.say, values["location"])
        if values.get("piece") and values.get("armour"):
            values["armour"] = piece_name(self.say, str(values["piece"]), values["armour"])
        if step.rule in _SUMS:
            values["terms"] = self._terms(step)
        if "fr" in values:
            values["old"] = values[self.say.code]
        if "english" in values and self.say.code == "en":
            values["label"] = values["english"]
        if isinstance(parts := values.get("locations"), list):
            values["locations"] = [body.locations.get(part, part) for part in parts]
        if isinstance(faces := values.get("faces"), list):
            values["faces"] = ", ".join(map(str, faces[:20])) + ("…" if len(faces) > 20 else "")
        if step.rule.endswith(".penalty") and isinstance(percent := values.get("percent"), int):
            values["penalty"] = penalty_text(self.say, percent) if percent else self.say("status.none")
        if step.rule in ("blow.damage", "creature.takes") or "weapon" in values:
            values["typed"] = f" ({self.say.value(values['type'], 'type')})" if values.get("type") else ""
        if step.rule == "gm.sheet" and step.form in ("armour", "body", "piece"):
            rows: Mapping[str, object] = self.rules.bodies if step.form == "body" else self.rules.armours
            if step.form == "piece":
                rows = {**rows, BARE: self.say("status.bare"), "None": self.say("status.as-the-suit")}
            values |= {
                side: rows.get(str(values.get(side)), values.get(side)) for side in ("before", "after")
            }
        return values


def _blow_first(steps: Iterable[Step]) -> list[Step]:
    """The arithmetic ends with the global loss, but a story tells of the blow before the wound it leaves."""
    told, wounds = list[Step](), list[Step]()
    for step in steps:
        (wounds if step.rule in ("wounds.grade", "wounds.merge") else told).append(step)
        if step.rule == "blow.loss":
            told, wounds = told + wounds, []
    return told + wounds


def _bleeding_summed(steps: Iterable[Step]) -> list[Step]:
    """Several turns at several rates are one loss in a story."""
    kept, firsts = list[Step](), dict[int, int]()
    for step in steps:
        is_loss = step.rule == "bleeding.rate" and step.form != "location"
        index = firsts.setdefault(step.who, len(kept)) if is_loss else len(kept)
        if index == len(kept):
            kept.append(step)
        else:
            so_far: dict[str, Any] = kept[index].values
            total = {"loss": so_far["loss"] + step.values["loss"], "after": step.values["after"]}
            kept[index] = replace(step, values=so_far | total)
    return kept
