"""What one blow does. The real rules strike each location with each damage at which something changes."""

from collections import defaultdict
from functools import partial
from math import prod
from typing import NamedTuple

import numpy as np

from balafre.lab import probes
from balafre.lab.exact import damage
from balafre.lab.results import OneBlow
from balafre.lab.volley import Volley, chance_of
from balafre.rules import bleeding, checks, health
from balafre.rules.ruleset.model import GRADES, Grade


class _Outcome(NamedTuple):
    grade: Grade | None
    check: bool
    down: float
    dead: bool
    limb_lost: bool
    bleeds_out: bool


def _outcome(volley: Volley, location: str | None, net: int) -> _Outcome:
    rules = volley.rules
    after = probes.struck(rules, volley.target.sheet, location, net)
    wounds = after.injury(location or "").wounds
    stays_up = prod(probes.pass_chance(rules, checks.target(after, check)) for check in after.checks)
    return _Outcome(
        grade=wounds[0].grade if wounds else None,
        check=bool(after.checks),
        down=1 - stays_up if health.state(rules, after) == "conscious" else 1,
        dead=after.dead or volley.target.dead,
        limb_lost=bool(health.disabled(rules, after)),
        bleeds_out=bleeding.dies_in(rules, after) is not None,
    )


def _net_chances(volley: Volley) -> damage.Chances:
    rolled, lands = damage.rolled(volley.damage), volley.lands(volley.target)
    nets = np.zeros(len(rolled))
    nets[0] = 1 - lands
    for _, chances in damage.through(volley, volley.target, rolled):
        nets[: len(chances)] += lands * chances
    return nets


def _unlike_locations(volley: Volley) -> dict[str | None, float]:
    """One location stands for all those with its numbers, and takes their chances."""
    first: dict[object, str] = {}
    chances: defaultdict[str | None, float] = defaultdict(float)
    for key, place in volley.places.items():
        chances[first.setdefault((place.zone, place.pool, place.effects), key)] += chance_of(place)
    return chances or {None: 1.0}


def one_blow(volley: Volley) -> OneBlow:
    nets = _net_chances(volley)
    outcomes = [
        (outcome, chance * float(nets[first : last + 1].sum()))
        for location, chance in _unlike_locations(volley).items()
        for first, last, outcome in probes.stretches(partial(_outcome, volley, location), 0, len(nets) - 1)
    ]

    def total(field: str) -> float:
        return min(1.0, sum((getattr(outcome, field) * chance for outcome, chance in outcomes), 0.0))

    graded = GRADES if volley.rules.edition == "wounds" and volley.places else ()
    return OneBlow(
        lands=volley.lands(volley.target),
        damage={int(net): float(nets[net]) for net in np.flatnonzero(nets)},
        wounds={grade: sum((p for each, p in outcomes if each.grade == grade), 0.0) for grade in graded},
        check=total("check"),
        down=total("down"),
        dead=total("dead"),
        limb_lost=total("limb_lost"),
        bleeds_out=total("bleeds_out"),
    )
