"""What the lab's answers share once in words, which are the same in the terminal and on the page."""

from collections.abc import Sequence
from typing import NamedTuple

from balafre.lab.results import FATES, Answer, Odds, Simulation
from balafre.rules.ruleset.loading import differences
from balafre.rules.ruleset.model import Rules, Settings
from balafre.text import rulebook
from balafre.text.lab.chances import decimal, percent
from balafre.text.language import Language
from balafre.text.rulebook import TextTable


class Report(NamedTuple):
    """`title`, `context` and `cast` recall the question, and `headline` answers it."""

    title: str
    context: str
    headline: str
    grids: list[TextTable]
    notes: list[str]
    cast: Sequence[str] = ()


def stakes(say: Language, answer: Answer) -> tuple[str, dict[str, str]]:
    """A title, and the few figures to see first, by label: those of one blow, or of the first side."""
    if isinstance(answer, Odds):
        figures = {say(f"lab.label.{key}"): percent(say, getattr(answer.blow, key)) for key in FATES}
        return say("lab.title.one-blow"), figures
    if isinstance(answer, Simulation):
        side = next(iter(answer.wins))
        figures = {
            say("lab.page.wins"): percent(say, answer.wins[side].value),
            say("lab.label.any-dead"): percent(say, answer.any_dead[side].value),
            say("lab.page.dead"): decimal(say, answer.toll(side, "dead")),
        }
        if not answer.tends:
            figures[say("lab.page.dying")] = decimal(say, answer.toll(side, "bleeds_out"))
        return say("lab.page.outlook", side=side), figures
    return "", {}


def headers(say: Language, *keys: str) -> list[str]:
    return [say(f"lab.label.{key}") for key in keys]


def context(say: Language, rules: Rules, *facts: str, varied: Sequence[str] = ()) -> str:
    changed = [each.key.removeprefix("settings.") for each in differences(rules)]
    settings = [
        say("lab.pair", key=say(f"rule.setting.{key}.label"), value=rulebook.setting_text(say, key, value))
        for key in Settings.__struct_fields__
        if key in changed and key not in varied
        for value in [getattr(rules.settings, key)]
    ]
    return " · ".join([rulebook.title(say, rules), *settings, *facts])
