"""From the lab's forms to its questions."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from balafre.base import limits
from balafre.base.names import Named
from balafre.base.numbers import parse_number, within
from balafre.base.refusal import Refusal, located
from balafre.campaign.state import State
from balafre.lab import budgets
from balafre.lab.balance import search
from balafre.lab.scenario import Scenario, aiming, group_of, is_called, with_tactics
from balafre.lab.scenario_file import parse_scenario
from balafre.lab.variation import under
from balafre.lab.volley import TARGET_FIELDS, ask
from balafre.rules.fields import SHEET_FIELDS
from balafre.rules.ruleset.loading import with_settings
from balafre.rules.ruleset.model import Rules
from balafre.rules.sheets import parse_takes, score_field
from balafre.rules.terms import FIELDS
from balafre.text.lab import fight_reports, volley_reports
from balafre.text.lab.casts import campaign_scenario
from balafre.text.lab.reports import Report
from balafre.text.lab.sweeps import typed_sweep
from balafre.text.language import Language
from balafre.web.forms import Form, settings_of
from balafre.web.lab.messages import Task

IN_FRONT = ("danger", "balance")
# These need no simulator, and are all that the static site offers.
EXACT = ("odds", "armours")
ADVANCED = (*EXACT, "compare")
QUESTIONS = IN_FRONT + ADVANCED
_RISK = Named(fr="risque accepté", en="accepted risk")


class Question(NamedTuple):
    """`report` words the answer to `task`."""

    task: Task
    rules: Rules
    report: Callable[[Any], Report]


def _tried(rules: Rules, form: Form) -> Rules:
    return with_settings(rules, settings_of(form)) if form.changed_under("set") else rules


def scenario_of(say: Language, state: State, form: Form, file: bytes) -> Scenario:
    if form.text("source") == "file":
        if not file:
            raise Refusal("lab.error.no-file")
        scenario = parse_scenario(file, None, state.rules)
    else:
        # Those unticked are named, so that whoever joined the campaign since the page opened fights too.
        absent, joins = form.ids("absent"), form.flag("join")
        scenario = campaign_scenario(say, state, form.text("encounter"), absent, joins=joins)
    flee = {"": form.whole("foes_flee"), scenario.sides[0].name: form.whole("party_flees")}
    scenario = with_tactics(under(scenario, _tried(scenario.rules, form)), flee, form.flag("tend"), {})
    for rank, side in enumerate(scenario.sides):
        if place := form.text("foes_aim" if rank else "party_aims"):
            scenario = aiming(scenario, [each.name for each in side.fighters], place)
    return scenario


def _varied(form: Form, axis: str) -> tuple[str, str]:
    key, whose = form.text(f"key{axis}") or form.text(f"vary{axis}") or "", form.text(f"whose{axis}")
    return f"{whose}.{key}" if whose else key, ";".join(form.all(f"values{axis}"))


def _risk(form: Form) -> float:
    with located("web.error.at-field", field=_RISK):
        return float(parse_number((form.text("risk") or str(budgets.DEFAULT_RISK)).removesuffix("%")))


def _field(form: Form, key: str) -> object:
    match SHEET_FIELDS[key].kind:
        case "whole":
            return form.whole(key)
        case "switch":
            return form.flag(key)
        case "factors":
            return parse_takes(form.text(key) or "")
    return form.text(key)


def question_of(say: Language, state: State, form: Form, file: bytes) -> Question:
    asked, seed, fights = form.text("ask") or "", form.whole("seed"), form.whole("fights")
    if asked not in QUESTIONS:
        raise Refusal("web.error.malformed")
    within(FIELDS["seed"], seed or 0, -limits.SEED, limits.SEED)
    task = partial(Task, asked, fights=budgets.DEFAULT_FIGHTS if fights is None else fights, seed=seed)
    if asked in ("odds", "armours"):
        keys = (
            score_field(state.rules),
            "skill",
            "damage",
            "type",
            "armour",
            "body",
            "minor",
            *TARGET_FIELDS,
        )
        blows, at, aimed = form.whole("blows"), form.text("at"), form.flag("aimed")
        volley = ask(
            _tried(state.rules, form),
            {key: _field(form, key) for key in keys},
            budgets.DEFAULT_BLOWS if blows is None else blows,
            None if aimed else at,
            form.whole("modifier"),
            at if aimed else None,
        )
        report = volley_reports.odds_report if asked == "odds" else volley_reports.armours_report
        return Question(task(volley), volley.rules, partial(report, say, volley))
    fight = scenario_of(say, state, form, file)
    if asked == "danger":
        return Question(task(fight), fight.rules, partial(fight_reports.simulation_report, say, fight))
    if asked == "balance":
        wanted = search(fight, form.text("foe") or groups_of(fight)["foes"][0], _risk(form))
        return Question(task(wanted), fight.rules, partial(fight_reports.balance_report, say, fight))
    sweep = typed_sweep(fight, [_varied(form, axis) for axis in ("", "2") if form.text(f"vary{axis}")], None)
    return Question(task(sweep), fight.rules, partial(fight_reports.comparison_report, say, fight))


def groups_of(scenario: Scenario) -> dict[str, list[str]]:
    """The `foes`, most numerous first; and `all` whose sheets can vary: those, the others, whole sides."""
    others = [each for side in scenario.sides[1:] for each in side.fighters]
    names = [group_of(each.name) for each in others if is_called(each, scenario.encounter)]
    everyone = [group_of(each.name) for each in scenario.fighters]
    foes = sorted(dict.fromkeys(names), key=names.count, reverse=True)
    return {
        "foes": foes,
        "all": list(dict.fromkeys([*foes, *everyone, *(side.name for side in scenario.sides)])),
    }
