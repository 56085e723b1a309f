"""The command that changes the rules in the middle of a campaign."""

from fractions import Fraction

from msgspec import Struct

from balafre.base.numbers import plain
from balafre.base.refusal import Refusal
from balafre.campaign.commands import ChangeRules
from balafre.campaign.draft import Draft
from balafre.campaign.state import State
from balafre.rules.aftermath import settle
from balafre.rules.ruleset.model import Rules
from balafre.rules.sheets import must_fit
from balafre.rules.steps import Step, Value, step
from balafre.rules.terms import EDITIONS


def change_rules(draft: Draft, command: ChangeRules) -> ChangeRules:
    from balafre.rules.ruleset.loading import differences, parse_rules, with_settings

    old = rules = draft.rules
    if command.toml is not None:
        # The past keeps the rules that the file gave then, whatever today's presets say.
        recorded = draft.recorded.after.rules if draft.recorded else None
        rules = recorded or parse_rules(command.toml.encode(errors="replace"))
    rules = with_settings(rules, {key: str(value) for key, value in command.settings.items()})
    if rules == old and not draft.recorded:
        raise Refusal("rules-same")
    must_suit(rules, draft.state)
    draft.rules = rules
    for change in differences(rules, old):
        form = "added" if change.preset is None else "removed" if change.value is None else "changed"
        values: dict[str, Value] = {
            "key": change.key,
            "before": _brief(change.preset),
            "after": _brief(change.value),
        }
        draft.steps.append(Step("gm.overrule", f"rule-{form}", "house", values))
    for key, character in draft.cast.items():
        settled = settle(rules, character)
        dies = (
            [step(rules, settled, "gm.overrule.state", state="dead")] if settled.dead > character.dead else []
        )
        draft.keep(key, (settled, dies))
    return command


def _brief(value: object) -> Value:
    if value is None:
        return None
    if isinstance(value, Fraction):
        return plain(value)
    if isinstance(value, list | tuple):
        return "–".join(map(str, value))
    return "…" if isinstance(value, dict | Struct) else str(value)


def must_suit(rules: Rules, state: State) -> None:
    """New rules must be of the cast's edition, and fit each character."""
    if rules.edition != state.rules.edition and state.cast:
        raise Refusal("edition-fixed", edition=EDITIONS[state.rules.edition])
    for character in state.cast.values():
        must_fit(rules, character)
