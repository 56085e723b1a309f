"""From the lab's forms to its questions, and what those forms offer."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from balafre.base import limits
from balafre.base.numbers import within
from balafre.base.refusal import Refusal
from balafre.campaign.state import State
from balafre.lab import budgets
from balafre.lab.scenario import Scenario, from_cast, parse_scenario
from balafre.lab.variation import group_of, under
from balafre.lab.volley import ask
from balafre.rules.ruleset.loading import with_settings
from balafre.rules.ruleset.model import Rules
from balafre.rules.sheets import score_field
from balafre.rules.terms import DAMAGE_TYPES, FIELDS, NONE
from balafre.text.lab import reports
from balafre.text.lab.reports import Report
from balafre.text.lab.sweeps import typed_sweep
from balafre.text.language import Language
from balafre.web.forms import Form, setting_fields, settings_of
from balafre.web.lab.tasks import Task

QUESTIONS = ("danger", "compare", "odds", "armours")
DEFENCES = ("shield", "spl_modifier", "ced_bonus", "ca_bonus", "resistance")


class Question(NamedTuple):
    """`report` words the answer to `task`."""

    task: Task
    rules: Rules
    report: Callable[[Any], Report]


class Variable(NamedTuple):
    """Something to vary: its `choices` to tick, or else `values` to start typing from."""

    label: object
    values: str = ""
    choices: dict[str, Any] | None = None


def _tried(rules: Rules, form: Form) -> Rules:
    return with_settings(rules, settings_of(form)) if form.changed_under("set") else rules


def scenario_of(say: Language, state: State, form: Form, file: bytes) -> Scenario:
    if form.text("source") == "file":
        if not file:
            raise Refusal("lab.error.no-file")
        scenario = parse_scenario(file, None, state.rules)
    else:
        # Whoever joined the campaign since the page opened fights too.
        absent = set(form.ids("listed")) - set(form.ids("fighting"))
        cast = [character for key, character in state.cast.items() if key not in absent]
        scenario = from_cast(state.rules, cast, say("lab.run.players"), say("lab.run.npcs"))
    return under(scenario, _tried(scenario.rules, form))


def question_of(say: Language, state: State, form: Form, file: bytes) -> Question:
    asked, seed, fights = form.text("ask") or "", form.whole("seed"), form.whole("fights")
    if asked not in QUESTIONS:
        raise Refusal("web.error.malformed")
    within(FIELDS["seed"], seed or 0, -limits.SEED, limits.SEED)
    task = partial(Task, asked, fights=budgets.DEFAULT_FIGHTS if fights is None else fights, seed=seed)
    if asked in ("odds", "armours"):
        fields: dict[str, Any] = {key: form.text(key) for key in ("damage", "type", "armour", "body")}
        fields |= {key: form.whole(key) for key in (score_field(state.rules), "skill", *DEFENCES)}
        blows = form.whole("blows")
        volley = ask(
            _tried(state.rules, form),
            fields | {"minor": form.flag("minor")},
            budgets.DEFAULT_BLOWS if blows is None else blows,
        )
        report = reports.odds_report if asked == "odds" else reports.armours_report
        return Question(task(volley), volley.rules, partial(report, say, volley))
    fight = scenario_of(say, state, form, file)
    if asked == "danger":
        return Question(task(fight), fight.rules, partial(reports.simulation_report, say, fight))
    key, whose = form.text("vary") or "", form.text("whose")
    sweep = typed_sweep(fight, f"{whose}.{key}" if whose else key, ";".join(form.all("values")), None)
    return Question(task(sweep), fight.rules, partial(reports.comparison_report, say, fight))


def groups_of(scenario: Scenario) -> list[str]:
    """Those whose sheets can vary: the enemies first, the most numerous leading; then whole sides."""
    groups = []
    for side in reversed(scenario.sides):
        names = [group_of(fighter.name) for fighter in side.fighters]
        groups += sorted(dict.fromkeys(names), key=names.count, reverse=True)
    return list(dict.fromkeys([*groups, *(side.name for side in scenario.sides)]))


def sheet_variables(rules: Rules) -> dict[str, Variable]:
    pools = rules.edition == "pools"
    typed = {
        "count": "1..8",
        score_field(rules): "8..18..2" if pools else "40..90..10",
        "skill": "30..90..10",
        "damage": "1d6; 2d6; 2d6+2; 3d6" if pools else "1d10; 2d10; 3d10; 4d10",
        "shield": "0..30..10",
    }
    ticked: dict[str, dict[str, Any]] = {
        "armour": {"none": NONE, **rules.armours},
        "type": DAMAGE_TYPES,
        "body": rules.bodies,
    }
    return {key: Variable(FIELDS[key], values) for key, values in typed.items()} | {
        key: Variable(FIELDS[key], choices=choices) for key, choices in ticked.items()
    }


def setting_variables(say: Language, rules: Rules) -> dict[str, Variable]:
    """Not those that a fight has no use for."""
    off = say("lab.page.off")
    typed = {"spl_percent": "0; 1; 5", "shock_threshold": f"1/2; 1; {off}", "suffocation_turns": f"3; {off}"}
    return {
        key: Variable(say(f"rule.setting.{key}.label"), typed.get(key, ""), choices)
        for key, _, choices in setting_fields(say, rules)
        if key not in ("movement", "turn_seconds")
    }
