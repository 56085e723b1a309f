"""What one blow does. The real rules strike each location with each damage at which something changes."""

from collections import defaultdict
from functools import partial
from math import prod
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from balafre.lab import probes
from balafre.lab.exact import damage
from balafre.lab.results import OneBlow
from balafre.lab.volley import Volley, chance_of
from balafre.rules import checks, countdown, creatures, health
from balafre.rules.blow import slots_met
from balafre.rules.character import Slot
from balafre.rules.ruleset.model import GRADES, Grade


class _Outcome(NamedTuple):
    grade: Grade | None
    check: bool
    down: float
    dead: bool
    limb_lost: bool
    bleeds_out: bool


def _outcome(volley: Volley, location: str | None, through: int) -> _Outcome:
    rules, sheet = volley.rules, volley.target.sheet
    after = probes.struck(rules, sheet, location, volley.taken(through))
    after = replace(after, seared=creatures.sears(sheet, volley.type))
    wounds = after.injury(location or "").wounds
    stays_up = prod(probes.pass_chance(rules, checks.target(after, check)) for check in after.checks)
    return _Outcome(
        grade=wounds[0].grade if wounds else None,
        check=bool(after.checks),
        down=1 - stays_up if health.state(rules, after) == "conscious" else 1,
        dead=after.dead or volley.target.dead,
        limb_lost=bool(health.disabled(rules, after)),
        bleeds_out=countdown.dies_in(rules, after) is not None,
    )


def _net_chances(volley: Volley, slot: Slot) -> damage.Chances:
    rolled, lands = damage.rolled(volley.damage), volley.lands(volley.target, slot)
    nets = np.zeros(len(rolled))
    nets[0] = 1 - lands
    for _, chances in damage.through(volley, volley.target, slot, rolled):
        nets[: len(chances)] += lands * chances
    return nets


def _unlike_locations(volley: Volley) -> dict[str | None, float]:
    """One location stands for all those with its numbers, and takes their chances."""
    first: dict[object, str] = {}
    chances: defaultdict[str | None, float] = defaultdict(float)
    for key, place in volley.places.items():
        numbers = (place.zone, place.pool, place.effects, volley.slot_at(key))
        chances[first.setdefault(numbers, key)] += chance_of(place)
    return chances or {None: 1.0}


def one_blow(volley: Volley) -> OneBlow:
    locations = _unlike_locations(volley)
    shares = {
        slot: faces / 100 for slot, faces in slots_met(volley.rules, volley.target, volley.blow).items()
    }
    by_slot = {slot: _net_chances(volley, slot) for slot in shares}
    outcomes = [
        (outcome, chance * float(nets[first : last + 1].sum()))
        for location, chance in locations.items()
        for nets in [by_slot[volley.slot_at(location)]]
        for first, last, outcome in probes.stretches(partial(_outcome, volley, location), 0, len(nets) - 1)
    ]
    through, taken = np.dot([*shares.values()], [*by_slot.values()]), defaultdict[int, float](float)
    for points in np.flatnonzero(through).tolist():
        taken[volley.taken(points)] += float(through[points])

    def total(field: str) -> float:
        return min(1.0, sum((getattr(outcome, field) * chance for outcome, chance in outcomes), 0.0))

    graded = GRADES if volley.rules.edition == "wounds" and volley.places else ()
    return OneBlow(
        lands=sum(shares[slot] * volley.lands(volley.target, slot) for slot in shares),
        damage=dict(taken),
        wounds={grade: sum((p for each, p in outcomes if each.grade == grade), 0.0) for grade in graded},
        check=total("check"),
        down=total("down"),
        dead=total("dead"),
        limb_lost=total("limb_lost"),
        bleeds_out=total("bleeds_out"),
    )
