"""The one entry that a draft becomes, and the injuries that must find another location first."""

from typing import NamedTuple

from balafre.base.refusal import Refusal
from balafre.campaign.commands import ChangeRules
from balafre.campaign.state import State
from balafre.rules.new_rules import dropped, likely_heir
from balafre.rules.ruleset.model import Location, Rules
from balafre.text.rules_file import starting_file
from balafre.web.rules.checking import check
from balafre.web.rules.draft import RulesDraft


class Move(NamedTuple):
    """A location that the draft drops, those who are hurt there, and where their injuries could go."""

    old: str
    place: Location
    names: list[str]
    choices: dict[str, Location]
    likeliest: str


def rules_of(draft: RulesDraft) -> Rules:
    if (rules := check(draft).rules) is None:
        raise Refusal("web.rules.fault.unfinished")
    return rules


def command_of(draft: RulesDraft, move: dict[str, str]) -> ChangeRules:
    """The rules file that gives the draft, without its comments."""
    lines = starting_file(draft.say, rules_of(draft)).splitlines()
    toml = "".join(f"{line}\n" for line in lines if line and not line.startswith("#"))
    return ChangeRules(toml=toml, move=move)


def moves(state: State, rules: Rules) -> list[Move]:
    """The dead just lose such injuries."""
    found: dict[str, Move] = {}
    for character in (each for each in state.cast.values() if not each.dead):
        for old in dropped(state.rules, rules, character):
            was, now = (each.bodies[character.sheet.body] for each in (state.rules, rules))
            move = Move(old, was.locations[old], [], now.locations, likely_heir(was, now, old))
            found.setdefault(old, move).names.append(character.name)
    return list(found.values())
