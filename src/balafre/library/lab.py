"""The odds lab, from Python. NumPy and Numba are loaded by the first call that needs them."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Literal, NotRequired, TypedDict, cast

from balafre.base import limits
from balafre.base.numbers import parse_whole, within
from balafre.base.refusal import Refusal, located
from balafre.lab import budgets
from balafre.library.campaign import Campaign, _language, _rules
from balafre.library.errors import refusals
from balafre.rules.terms import FIELDS

Interval = list[float]


class BlowOdds(TypedDict):
    """Of the first blow. `damage` has the chance of each net damage, and `wounds` of each grade."""

    lands: float
    damage: dict[str, float]
    wounds: dict[str, float]
    check: float
    down: float
    dead: float
    limb_lost: float
    bleeds_out: float


class Odds(TypedDict):
    """As `odds --json` prints it. `down[i]` is the chance of not being conscious after i + 1 blows."""

    method: Literal["exact", "simulated"]
    down: list[float]
    blow: BlowOdds
    trials: NotRequired[int]
    seed: NotRequired[int]
    intervals: NotRequired[dict[str, list[Interval]]]


class Fate(TypedDict):
    name: str
    side: str
    down: float
    dead: float
    limb_lost: float
    bleeds_out: float
    intervals: dict[str, Interval]


class Tactics(TypedDict):
    flee: dict[str, int]
    tend: bool
    aim: NotRequired[dict[str, str]]


class Intervals(TypedDict):
    wins: dict[str, Interval]
    draws: Interval
    mean_turns: Interval
    any_dead: dict[str, Interval]
    danger: Interval
    fled: dict[str, Interval]


class Simulation(TypedDict):
    """As `simulate --json` prints it. `danger` is the first side's chance of a death or of no win."""

    fights: int
    seed: int
    wins: dict[str, float]
    draws: float
    mean_turns: float
    any_dead: dict[str, float]
    danger: float
    tactics: Tactics
    fled: dict[str, float]
    intervals: Intervals
    characters: list[Fate]


def _whole(name: str, value: object) -> int:
    """A bot passes on what was typed to it, and a designer writes `1e6`."""
    with located("at-option", option=name):
        return parse_whole(str(value))


def _wholes(**given: object) -> dict[str, int]:
    return {name: _whole(name, value) for name, value in given.items() if value is not None}


def _texts(**given: object) -> dict[str, str]:
    return {name: str(value) for name, value in given.items() if value is not None}


def _seed(given: object) -> int | None:
    seed = _wholes(seed=given).get("seed")
    within(FIELDS["seed"], seed or 0, -limits.SEED, limits.SEED)
    return seed


def odds(
    damage: str | int,
    *,
    con: int | None = None,
    ste: int | None = None,
    type: str | None = None,
    armour: str | None = None,
    minor: bool = False,
    body: str | None = None,
    skill: int | None = None,
    modifier: int = 0,
    at: str | int | None = None,
    aim: str | None = None,
    blows: int = budgets.DEFAULT_BLOWS,
    shield: int | None = None,
    spl_modifier: int | None = None,
    ced_bonus: int | None = None,
    ca_bonus: int | None = None,
    resistance: int | None = None,
    helmet: str | None = None,
    bracers: str | None = None,
    greaves: str | None = None,
    bloodless: bool = False,
    painless: bool = False,
    relentless: bool = False,
    takes: Mapping[str, int | float | str] | None = None,
    regenerates: int | None = None,
    rules: str | PathLike[str] | None = None,
    settings: Mapping[str, object] | None = None,
    seed: int | None = None,
    lang: str | None = None,
) -> Odds:
    """The chances of blows that come back to back on an unhurt target. Without `skill`, every one lands."""
    from balafre.lab import odds as exact
    from balafre.lab.serialising import document
    from balafre.lab.volley import ask, edition_of

    with refusals(_language(lang)):
        fields = {
            **_wholes(con=con, ste=ste, skill=skill, resistance=resistance, regenerates=regenerates),
            **_wholes(shield=shield, spl_modifier=spl_modifier, ced_bonus=ced_bonus, ca_bonus=ca_bonus),
            **_texts(damage=damage, type=type, armour=armour, body=body),
            **_texts(helmet=helmet, bracers=bracers, greaves=greaves),
            "minor": bool(minor),
            "bloodless": bool(bloodless),
            "painless": bool(painless),
            "relentless": bool(relentless),
            "takes": {str(kind): str(factor) for kind, factor in (takes or {}).items()},
        }
        chosen = _rules(rules or edition_of(fields), settings)
        count, bonus = _whole("blows", blows), _whole("modifier", modifier or 0)
        volley = ask(chosen, fields, count, modifier=bonus, **_texts(at=at, aim=aim))
        return cast(Odds, document(exact.odds(volley, _seed(seed))))


def simulate(
    scenario: str | PathLike[str] | Campaign,
    *,
    encounter: str | None = None,
    join: bool = False,
    fights: int = budgets.DEFAULT_FIGHTS,
    flee: int | Mapping[str, int] | None = None,
    aim: str | Mapping[str, str] | None = None,
    tend: bool = False,
    settings: Mapping[str, object] | None = None,
    seed: int | None = None,
    threads: int | None = None,
    lang: str | None = None,
) -> Simulation:
    """A scenario file's fight, or a campaign's as it stands. `flee` and `aim` are for all, or by side."""
    from balafre.lab.scenario import with_tactics
    from balafre.lab.scenario_file import load_scenario
    from balafre.lab.serialising import document
    from balafre.lab.variation import under
    from balafre.rules.ruleset.loading import with_settings
    from balafre.text.lab.casts import campaign_scenario

    say = scenario._say if isinstance(scenario, Campaign) and lang is None else _language(lang)
    with refusals(say):
        if isinstance(scenario, Campaign):
            with scenario._journal.reading():
                fight = campaign_scenario(say, scenario._journal.state, encounter, joins=bool(join))
        elif encounter is None:
            fight = load_scenario(Path(scenario))
        else:
            raise Refusal("lab.error.file-or-encounter")
        tried = with_settings(fight.rules, {key: str(value) for key, value in (settings or {}).items()})
        by_side = flee if isinstance(flee, Mapping) else {} if flee is None else {"": flee}
        shares = {side: _whole("flee", share) for side, share in by_side.items()}
        aims = _texts(**aim) if isinstance(aim, Mapping) else {} if aim is None else {"": str(aim)}
        fight, times = with_tactics(under(fight, tried), shares, bool(tend), aims), _whole("fights", fights)
        from balafre.lab.simulation import fights as simulator

        answer = simulator.simulate(fight, times, _seed(seed), _wholes(threads=threads).get("threads"))
        return cast(Simulation, document(answer))
