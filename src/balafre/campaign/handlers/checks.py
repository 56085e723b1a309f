"""Asking for checks, and answering those that wait."""

from msgspec.structs import replace

from balafre.base.refusal import Refusal
from balafre.campaign import stage
from balafre.campaign.commands import Answer, Ask, RollChecks
from balafre.campaign.draft import Draft
from balafre.rules import asked, checks, health, parsing


def answer(draft: Draft, command: Answer) -> Answer:
    key, said = draft.find(command.name), parsing.check_answer(command.answer)
    given = said if isinstance(said, int) else {"pass": True, "fail": False}.get(said)
    draft.keep(
        key, checks.answer(draft.rules, draft.cast[key], given, draft.roller, ends_sleep=not draft.is_old)
    )
    return Answer(draft.names[key], said)


def roll_all(draft: Draft, command: RollChecks) -> RollChecks:
    """A check with no score to roll against goes on waiting."""
    answers = draft.answers
    if answers is None:
        keys = draft.find_each(command.names)
        keys = keys or [key for key in stage.order(draft.state) if draft.cast[key].sheet.npc]
        answers = {key: _rollable(draft, key) for key in keys}
    rolled = [key for key, places in answers.items() if key in draft.cast and _roll(draft, key, places)]
    if not rolled:
        raise Refusal("nothing-to-roll")
    return RollChecks(draft.spelt(rolled))


def _rollable(draft: Draft, key: int) -> list[int | None]:
    character = draft.cast[key]
    targets = (checks.target(character, check) for check in character.checks)
    return [None if target is None else place for place, target in enumerate(targets)]


def _roll(draft: Draft, key: int, places: list[int | None]) -> bool:
    """Roll `number` answers the check that waited at that place. Those of someone who falls lapse."""
    waiting, rollable, rolled = dict(enumerate(draft.cast[key].checks)), _rollable(draft, key), False
    for number, place in enumerate(places, 1):
        if place is not None and place in rollable and draft.cast[key].checks:
            facing = replace(draft.cast[key], checks=(waiting.pop(place), *waiting.values()))
            roller = draft.rolls_of(f"{key}-{number}")
            draft.keep(key, checks.answer(draft.rules, facing, None, roller, ends_sleep=not draft.is_old))
            rolled = True
    return rolled


def ask(draft: Draft, command: Ask) -> Ask:
    """Among several, those who are not conscious are passed by."""
    rules, named = draft.rules, draft.find_each(command.names)
    keys = named or [key for key in stage.order(draft.state) if not draft.cast[key].sheet.npc]
    keys = [key for key in keys if health.state(rules, draft.cast[key]) == "conscious"] or named
    if not keys:
        raise Refusal("nobody-to-ask")
    for key in keys:
        character = draft.cast[draft.mention(key)]
        how = (command.label, command.skill, command.using, command.modifier)
        with draft.for_one(key):
            draft.keep(key, asked.ask(rules, character, *how, armour_hinders=not draft.is_old))
    return replace(command, names=draft.spelt(named), label=" ".join(command.label.split()))
