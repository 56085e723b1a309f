"""Answers as scripts read them: a JSON document, or rows for a CSV file. Keys are promised for good."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import asdict

from balafre.lab.results import FATES, Answer, Balance, Comparison, Estimate, Grid, Odds, Ranking, Simulation

Row = tuple[str | int | float, ...]
_ESTIMATE = ("value", "low", "high")


def _interval(estimate: Estimate) -> list[float]:
    return [estimate.low, estimate.high]


def document(answer: Answer) -> dict[str, Any]:
    match answer:
        case Odds():
            return _odds(answer)
        case Ranking():
            armours = [{"armour": key} | _odds(odds) for key, odds in answer.armours.items()]
            return {"armours": armours, "unarmoured": _odds(answer.unarmoured)}
        case Simulation():
            return _simulation(answer)
        case Comparison():
            runs = [{"value": value} | _simulation(run) for value, run in answer.runs.items()]
            return {"vary": answer.key, "most_even": answer.most_even, "runs": runs}
        case Grid():
            runs = [{"values": list(values)} | _simulation(run) for values, run in answer.runs.items()]
            return {"vary": list(answer.keys), "most_even": list(answer.most_even), "runs": runs}
        case Balance():
            return _balance(answer)


def _balance(balance: Balance) -> dict[str, Any]:
    runs = {"danger": balance.runs.get(balance.count), "next_danger": balance.runs.get(balance.count + 1)}
    first = next(iter(balance.runs.values()))
    return {
        "count": balance.count,
        **{key: run.danger.value if run else None for key, run in runs.items()},
        "foe": balance.foe,
        "risk": balance.risk,
        "fights": first.fights,
        "seed": first.seed,
        "tactics": _tactics(first),
        "intervals": {key: _interval(run.danger) if run else None for key, run in runs.items()},
    }


def _tactics(run: Simulation) -> dict[str, Any]:
    return {"flee": run.flees, "tend": run.tends} | ({"aim": run.aims} if run.aims else {})


def _odds(odds: Odds) -> dict[str, Any]:
    found: dict[str, Any] = {"method": "exact", "down": [chance.value for chance in odds.down]}
    if odds.trials:
        intervals = {"down": [_interval(chance) for chance in odds.down]}
        found |= {"method": "simulated", "trials": odds.trials, "seed": odds.seed, "intervals": intervals}
    damage = {str(points): chance for points, chance in odds.blow.damage.items()}
    return found | {"blow": asdict(odds.blow) | {"damage": damage}}


def _simulation(run: Simulation) -> dict[str, Any]:
    return {
        "fights": run.fights,
        "seed": run.seed,
        "wins": {side: wins.value for side, wins in run.wins.items()},
        "draws": run.draws.value,
        "mean_turns": run.turns.value,
        "any_dead": {side: chance.value for side, chance in run.any_dead.items()},
        "danger": run.danger.value,
        "tactics": _tactics(run),
        "fled": {side: chance.value for side, chance in run.fled.items()},
        "intervals": {
            "wins": {side: _interval(wins) for side, wins in run.wins.items()},
            "draws": _interval(run.draws),
            "mean_turns": _interval(run.turns),
            "any_dead": {side: _interval(chance) for side, chance in run.any_dead.items()},
            "danger": _interval(run.danger),
            "fled": {side: _interval(chance) for side, chance in run.fled.items()},
        },
        "characters": [
            {"name": fate.name, "side": fate.side}
            | {key: getattr(fate, key).value for key in FATES}
            | {"intervals": {key: _interval(getattr(fate, key)) for key in FATES}}
            for fate in run.fates
        ],
    }


def rows(answer: Answer) -> list[Row]:
    """The header, then one estimate a row."""
    match answer:
        case Odds():
            return [("blows", "down", "low", "high"), *_curve(answer)]
        case Ranking():
            every = answer.armours | {"none": answer.unarmoured}
            curves = [(key, *row) for key, odds in every.items() for row in _curve(odds)]
            return [("armour", "blows", "down", "low", "high"), *curves]
        case Simulation():
            return [("measure", "side", "name", *_ESTIMATE), *_measures(answer)]
        case Comparison():
            measures = [(value, *row) for value, run in answer.runs.items() for row in _measures(run)]
            return [("variant", "measure", "side", "name", *_ESTIMATE), *measures]
        case Grid():
            measures = [(*values, *row) for values, run in answer.runs.items() for row in _measures(run)]
            return [("first", "second", "measure", "side", "name", *_ESTIMATE), *measures]
        case Balance():
            dangers = [(count, *danger) for count, danger in answer.dangers.items()]
            return [("count", "danger", "low", "high"), *dangers]


def _curve(odds: Odds) -> list[Row]:
    return [(blows, *chance) for blows, chance in enumerate(odds.down, 1)]


def _measures(run: Simulation) -> Iterator[Row]:
    for side, wins in run.wins.items():
        yield ("wins", side, "", *wins)
        yield ("any_dead", side, "", *run.any_dead[side])
    yield ("draws", "", "", *run.draws)
    yield ("mean_turns", "", "", *run.turns)
    for fate in run.fates:
        for key in FATES:
            yield (key, fate.side, fate.name, *getattr(fate, key))
    yield ("danger", next(iter(run.wins)), "", *run.danger)
    for side, fled in run.fled.items():
        yield ("fled", side, "", *fled)
