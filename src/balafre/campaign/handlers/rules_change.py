"""The command that changes the rules in the middle of a campaign."""

from balafre.base.refusal import Refusal
from balafre.campaign.commands import ChangeRules
from balafre.campaign.draft import Draft
from balafre.campaign.state import State
from balafre.rules import new_rules
from balafre.rules.ruleset.loading import forgotten_lines, parse_rules, with_settings
from balafre.rules.ruleset.model import Rules
from balafre.rules.sheets import must_fit
from balafre.rules.terms import EDITIONS


def change_rules(draft: Draft, command: ChangeRules) -> ChangeRules:
    old = rules = draft.rules
    if command.toml is not None:
        # The past keeps the rules that the file gave then, whatever today's presets say.
        recorded = draft.recorded.after.rules if draft.recorded else None
        rules = recorded or parse_rules(command.toml.encode(errors="replace"))
    rules = with_settings(rules, {key: str(value) for key, value in command.settings.items()})
    if rules == old and not draft.recorded:
        raise next(iter(forgotten_lines(command.toml or "", rules)), Refusal("rules-same"))
    _must_keep_edition(rules, draft.state)
    moves = new_rules.moves_meant(old, rules, command.move, draft.cast.values())
    draft.rules = rules
    draft.steps += new_rules.rule_steps(old, rules)
    for key, character in draft.cast.items():
        draft.keep(key, new_rules.change_rules(old, rules, character, moves))
    return command


def _must_keep_edition(rules: Rules, state: State) -> None:
    if rules.edition != state.rules.edition and state.cast:
        raise Refusal("edition-fixed", edition=EDITIONS[state.rules.edition])


def must_suit(rules: Rules, state: State) -> None:
    """Other rules must be of the cast's edition, and fit each character as they are."""
    _must_keep_edition(rules, state)
    for character in state.cast.values():
        must_fit(rules, character, state.rules)
