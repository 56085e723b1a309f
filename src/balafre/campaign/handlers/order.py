"""The order of play, by name or by initiative."""

from fractions import Fraction
from math import inf

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.numbers import parse_number, plain, within
from balafre.base.refusal import Refusal
from balafre.campaign import stage
from balafre.campaign.commands import Number, Order
from balafre.campaign.draft import Draft, copies
from balafre.rules.dice import parse_dice
from balafre.rules.steps import Value, step
from balafre.rules.terms import FIELDS


def set_order(draft: Draft, command: Order) -> Order:
    if command.names and command.initiative:
        raise Refusal("order-both")
    order, given = stage.order(draft.state), _numbers(draft, command)
    ranked = sorted(given, key=given.__getitem__, reverse=True)
    others = [key for key in order if key not in given]
    if command.names or draft.is_old:
        draft.stage = replace(draft.stage, order=(*ranked, *others))
    else:
        _place_by_number(draft, others, {key: given[key] for key in ranked})
    if not draft.is_old:
        _mark_the_first(draft)
    if command.names:
        return Order(draft.spelt(ranked))
    return Order(initiative={draft.names[key]: given[key] for key in ranked})


def _numbers(draft: Draft, command: Order) -> dict[int, int | float]:
    """Each one named, as typed, with their initiative; or with 0, where it is an order of names."""
    order, exact = stage.order(draft.state), {character.name for character in draft.cast.values()}
    given: dict[int, int | float] = {}
    for group, typed in command.initiative.items() or ((name, 0) for name in command.names):
        with draft.for_one(group):
            keys = draft.find_each(
                [group] if draft.recorded or group in exact else copies(draft.state, group, order)
            )
            if twice := given.keys() & keys:
                raise Refusal("named-twice", name=draft.names[min(twice)])
            given |= dict.fromkeys(keys, _initiative(draft, keys, typed))
    if absent := [key for key in given if draft.cast[key].off_stage]:
        for key in absent:
            with draft.for_one(key):
                raise Refusal("order-off-stage", names=list(draft.spelt(absent)), count=len(absent))
            del given[key]
    if not given:
        raise next(iter(draft.left_out.values()), Refusal("nobody"))
    _recall_rolls(draft, given)
    return given


def _initiative(draft: Draft, keys: list[int], typed: Number) -> int | float:
    """Dice are rolled once for all those whom the name stands for."""
    try:
        number = parse_number(str(typed))
    except Refusal:
        dice = parse_dice(str(typed))
        faces = draft.roller.roll(f"initiative-{keys[0]}", dice)
        number = Fraction(dice.total(faces))
        for key in keys if faces else ():
            values: dict[str, Value] = {"formula": str(dice), "faces": list(faces), "total": int(number)}
            draft.tell(key, step(draft.rules, draft.cast[key], "fight.order.rolled", **values))
    within(FIELDS["initiative"], number, -limits.SCORE, limits.SCORE)
    return plain(round(number, 6))


def _recall_rolls(draft: Draft, given: dict[int, int | float]) -> None:
    """The entry's command holds the numbers: resolved again, it still tells how they were rolled."""
    if draft.recorded:
        draft.roller.rolls |= draft.recorded.dice
        draft.steps += [each for each in draft.recorded.steps if each.form == "rolled" and each.who in given]


def _place_by_number(draft: Draft, order: list[int], ranked: dict[int, int | float]) -> None:
    """Each goes just after the last who holds a number at least as high, or else first."""
    numbers = dict(sorted((draft.stage.initiative | ranked).items()))
    for key, number in ranked.items():
        after = (place for place in range(len(order), 0, -1) if numbers.get(order[place - 1], -inf) >= number)
        order.insert(next(after, 0), key)
    draft.stage = replace(draft.stage, order=tuple(order), initiative=numbers)


def _mark_the_first(draft: Draft) -> None:
    """While the one marked still has their go, the marker follows the order."""
    marked, waiting = stage.acting(draft.state), stage.with_a_go(draft.state)
    if marked is None or marked in draft.stage.spent or not waiting or (first := waiting[0]) == marked:
        return
    # If it moves to someone hidden, players must see it go where it would have gone without them.
    earlier = draft.stage.had[:-1] if draft.cast[marked].sheet.hidden else ()
    draft.stage = replace(draft.stage, had=(*(key for key in earlier if key != first), first))
    draft.tell(first, step(draft.rules, draft.cast[first], "fight.order.acts"))
