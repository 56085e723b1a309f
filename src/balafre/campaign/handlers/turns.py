"""The order of play, its marker, and the passing of turns."""

from fractions import Fraction

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.names import tidy
from balafre.base.numbers import parse_number, plain, within
from balafre.base.refusal import Refusal
from balafre.campaign import stage
from balafre.campaign.commands import Fight, Next, Order, Turn
from balafre.campaign.draft import Draft, copies
from balafre.campaign.state import Clock, Stage
from balafre.rules.steps import step
from balafre.rules.terms import FIELDS
from balafre.rules.turns import end_turns, must_bound_rolls


def set_order(draft: Draft, command: Order) -> Order:
    if command.names and command.initiative:
        raise Refusal("order-both")
    order, exact = stage.order(draft.state), {character.name for character in draft.cast.values()}
    given: dict[int, Fraction] = {}
    for group, typed in command.initiative.items() or ((name, 0) for name in command.names):
        for name in [group] if draft.recorded or group in exact else copies(draft.state, group, order):
            if (key := draft.find(name)) in given:
                raise Refusal("named-twice", name=draft.names[key])
            given[key] = _initiative(typed)
    if not given:
        raise Refusal("nobody")
    if absent := [draft.names[key] for key in given if draft.cast[key].off_stage]:
        raise Refusal("order-off-stage", names=absent, count=len(absent))
    first = sorted(given, key=given.__getitem__, reverse=True)
    changed, gap = (*first, *(key for key in order if key not in given)), draft.stage.gap
    if gap is not None and gap < len(order):
        gap = changed.index(order[gap])
    draft.stage = replace(draft.stage, order=changed, gap=gap)
    if command.names:
        return Order(draft.spelt(first))
    return Order(initiative={draft.names[key]: plain(given[key]) for key in first})


def _initiative(typed: object) -> Fraction:
    number = parse_number(str(typed))
    within(FIELDS["initiative"], number, -limits.SCORE, limits.SCORE)
    return round(number, 6)


def next_to_act(draft: Draft, command: Next) -> Next:
    if not stage.order(draft.state):
        raise Refusal("stage-empty")
    if stage.upcoming(draft.state) is None:
        _end_turns(draft, 1)
    _mark_next(draft)
    return command


def turn(draft: Draft, command: Turn) -> Turn:
    within(FIELDS["turns"], command.turns, 1, limits.TURNS)
    marked = bool(draft.stage.had)
    _end_turns(draft, command.turns)
    if marked:
        _mark_next(draft)
    return command


def fight(draft: Draft, command: Fight) -> Fight:
    draft.clock = Clock(1, tidy(command.title, FIELDS["title"], limits.NAME_LENGTH), draft.entry)
    clear_marker(draft)
    return Fight(draft.clock.title)


def clear_marker(draft: Draft) -> None:
    draft.stage = Stage(draft.stage.order)


def _end_turns(draft: Draft, turns: int) -> None:
    present = {key: character for key, character in draft.cast.items() if not character.off_stage}
    must_bound_rolls(present.values(), turns)
    for key, character in present.items():
        draft.keep(key, end_turns(draft.rules, character, turns, draft.roller, key))
    draft.clock = replace(draft.clock, turn=draft.clock.turn + turns)
    clear_marker(draft)


def _mark_next(draft: Draft) -> None:
    if (key := stage.upcoming(draft.state)) is not None:
        draft.stage = Stage(draft.stage.order, (*(each for each in draft.stage.had if each != key), key))
        draft.tell(key, step(draft.rules, draft.cast[key], "fight.order.acts"))
