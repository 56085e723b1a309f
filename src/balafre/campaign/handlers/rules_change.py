"""The command that changes the rules in the middle of a campaign."""

from balafre.base.refusal import Refusal
from balafre.campaign.commands import ChangeRules
from balafre.campaign.draft import Draft
from balafre.campaign.state import State
from balafre.rules import overrule
from balafre.rules.ruleset.model import Rules
from balafre.rules.sheets import must_fit
from balafre.rules.terms import EDITIONS


def change_rules(draft: Draft, command: ChangeRules) -> ChangeRules:
    from balafre.rules.ruleset.loading import parse_rules, with_settings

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
    draft.steps += overrule.rule_steps(old, rules)
    for key, character in draft.cast.items():
        draft.keep(key, overrule.change_rules(old, rules, character))
    return command


def must_suit(rules: Rules, state: State) -> None:
    """New rules must be of the cast's edition, and fit each character."""
    if rules.edition != state.rules.edition and state.cast:
        raise Refusal("edition-fixed", edition=EDITIONS[state.rules.edition])
    for character in state.cast.values():
        must_fit(rules, character, state.rules)
