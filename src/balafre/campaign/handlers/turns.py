"""The marker, and the passing of turns, fights and days."""

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.names import tidy
from balafre.base.numbers import within
from balafre.base.refusal import Refusal
from balafre.campaign import stage
from balafre.campaign.commands import Fight, Next, Turn
from balafre.campaign.draft import Draft
from balafre.campaign.state import Clock, Entry, Stage, with_ids
from balafre.rules import allowed
from balafre.rules.steps import step
from balafre.rules.terms import FIELDS
from balafre.rules.turns import end_turns, must_bound_rolls


def next_to_act(draft: Draft, command: Next) -> Next:
    """Resolved again, it ends a turn exactly if it did."""
    if command.name and not draft.recorded:
        return _give_the_go(draft, command.name)
    if not draft.lenient and not stage.order(draft.state):
        raise Refusal("stage-empty")
    ends = draft.recorded.after.clock if draft.recorded else stage.upcoming(draft.state) is None
    if ends:
        _end_turns(draft, 1)
    elif not command.name and (marked := stage.acting(draft.state)):
        draft.spend([marked])
    if draft.recorded:
        _mark_as(draft, draft.recorded)
    else:
        _mark_next(draft)
    return command


def _give_the_go(draft: Draft, name: str) -> Next:
    character = draft.cast[key := draft.find(name)]
    if not stage.may_get_the_go(draft.state, key):
        raise _why_no_go(draft, key)
    _mark(draft, key)
    return Next(character.name)


def _why_no_go(draft: Draft, key: int) -> Refusal:
    character = draft.cast[key]
    if refusal := allowed.refusal(draft.rules, character, "hit") or allowed.refusal(
        draft.rules, character, "effect"
    ):
        return refusal
    if not stage.standing(draft.state, [key]):
        return Refusal("go-unconscious", name=character.name)
    binding = [effect.label for effect in character.effects if effect.helpless]
    return Refusal("go-helpless", name=character.name, effects=binding, count=len(binding))


def turn(draft: Draft, command: Turn) -> Turn:
    within(FIELDS["turns"], command.turns, 1, limits.TURNS)
    marked = bool(draft.stage.had)
    _end_turns(draft, command.turns)
    if draft.recorded and draft.is_old:
        _mark_as(draft, draft.recorded)
    elif marked:
        _mark_next(draft)
    return command


def fight(draft: Draft, command: Fight) -> Fight:
    _start_afresh(draft, tidy(command.title, FIELDS["title"], limits.NAME_LENGTH))
    draft.stage = replace(draft.stage, fighting=not draft.is_old)
    return Fight(draft.clock.title)


def pass_days(draft: Draft, days: int) -> None:
    """For a rest of everyone, which closes the fight."""
    if not draft.is_old:
        _start_afresh(draft, "")
        draft.appearances = replace(draft.appearances, last_foes=with_ids((), stage.fallen(draft.state)))
    draft.clock = replace(draft.clock, day=draft.clock.day + days)


def _start_afresh(draft: Draft, title: str) -> None:
    """It is another turn, so a burn of the last one no longer stops anyone's regeneration."""
    for key in stage.order(draft.state):
        if draft.cast[key].seared:
            draft.cast[key] = replace(draft.cast[key], seared=False)
    draft.clock = Clock(1, title, draft.entry, draft.clock.day)
    draft.appearances = replace(draft.appearances, last_foes=())
    close_fight(draft)


def close_fight(draft: Draft) -> None:
    """No marker and no initiative, and everyone has their go."""
    draft.stage = Stage(draft.stage.order)


def _end_turns(draft: Draft, turns: int) -> None:
    present = {key: character for key, character in draft.cast.items() if not character.off_stage}
    must_bound_rolls(present.values(), turns)
    for key, character in present.items():
        draft.keep(key, end_turns(draft.rules, character, turns, draft.roller, key))
    draft.clock = replace(draft.clock, turn=draft.clock.turn + turns)
    draft.stage = replace(draft.stage, had=(), left=False, unseen=False, spent=())


def _mark_next(draft: Draft) -> None:
    if (key := stage.upcoming(draft.state)) is not None:
        order, spent = stage.order(draft.state), set(draft.stage.spent)
        _pass_over(draft, [each for each in order[: order.index(key)] if each not in spent])
        _mark(draft, key)


def _mark_as(draft: Draft, played: Entry) -> None:
    """Whom the entry marked, even if they have now fallen; nobody, if they are off stage."""
    _pass_over(draft, [key for key in played.passed if key in draft.cast])
    key = next((each.who for each in played.steps if (each.rule, each.form) == ("fight.order", "acts")), 0)
    if key in draft.cast and not draft.cast[key].off_stage:
        _mark(draft, key)
    elif draft.stage.had:
        draft.stage = replace(draft.stage, left=True, unseen=False)


def _pass_over(draft: Draft, keys: list[int]) -> None:
    draft.passed = tuple(keys)
    draft.spend(keys)


def _mark(draft: Draft, key: int) -> None:
    had = (*(each for each in draft.stage.had if each != key), key)
    draft.stage = replace(draft.stage, had=had, left=False, unseen=False)
    draft.tell(key, step(draft.rules, draft.cast[key], "fight.order.acts"))
