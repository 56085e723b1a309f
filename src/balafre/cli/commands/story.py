"""Looking back on the fight."""

from bisect import bisect_right

import click
from rich.text import Text

from balafre.base.numbers import plain
from balafre.base.refusal import Refusal
from balafre.campaign.draft import find_among
from balafre.campaign.history.fight_history import Timeline
from balafre.campaign.history.what_if import what_if
from balafre.cli import options, tables
from balafre.cli.entries import difference_lines
from balafre.cli.framework import WHOLE, Decorator, command
from balafre.cli.session import Session
from balafre.rules.ruleset.loading import load_rules
from balafre.text.changes import changes
from balafre.text.narration import Narrator
from balafre.text.recap import recap_text
from balafre.text.scars import scar_line
from balafre.views.difference import compare, differences_json
from balafre.views.log import losses_json
from balafre.views.scars import Scar, ScarIndex, scars_json
from balafre.views.story import Story, stories_of

_BLOCKS = "▁▂▃▄▅▆▇█"
_WIDEST = 40


def _whole() -> Decorator:
    return click.option("--all", "--tout", "whole", is_flag=True)


@command("story")
@options.character(required=False)
@_whole()
def story(session: Session, name: str | None, whole: bool) -> None:
    state, say = session.journal.state, session.say
    fight = Timeline(session.journal.reading, state, whole)
    if name is None:
        turns, stories = stories_of(fight, fight.seen, most_told=1)
    else:
        present_last = sorted(fight.seen, key=state.cast.__contains__)
        turns, stories = stories_of(fight, [find_among(fight.seen, present_last, name, state)])
    chosen = list(stories.values())
    with session.journal.reading() as store:
        scars = ScarIndex().scars(store, state) if session.json or name else {}
    if session.json:
        session.print_json(
            {"characters": [_story_json(told, scars.get(key, ())) for key, told in stories.items()]}
        )
        return
    rows: list[list[str | Text]] = [
        [
            each.name,
            Text(_sparkline(each, len(turns)), "red"),
            f"{say.number(each.points[0].hp)} → {say.number(each.points[-1].hp)}",
        ]
        for each in chosen
    ]
    tables.show(session, tables.table([say("status.label.name"), "", say("status.label.hp")], rows))
    for point in chosen[0].points if name else ():
        narrator = Narrator(say, point.rules)
        if sentences := narrator.brief(point.steps, {step.who: chosen[0].name for step in point.steps}):
            when = say("cli.story-line", entry=point.entry, turn=point.turn)
            session.print(f"{session.style(when, dim=True)}  {' '.join(sentences)}")
    if own := scars.get(next(iter(stories), 0)):
        session.print(session.style(say("recap.scar.title"), bold=True))
        for scar in own:
            session.print("  " + say("recap.scar.line", location=scar.place, line=scar_line(say, scar)))


def _story_json(told: Story, scars: tuple[Scar, ...]) -> dict[str, object]:
    points = [{"entry": point.entry, "turn": point.turn, "hp": plain(point.hp)} for point in told.points]
    return {"name": told.name, "max_hp": plain(told.max_hp), "hp": points, "scars": scars_json(scars)}


def _sparkline(told: Story, last: int) -> str:
    """From the death limit to full PV, on a time axis that all characters share; blank before they arrive."""
    width, moments, blocks = min(last + 1, _WIDEST), [point.moment for point in told.points], []
    for column in range(width):
        reached = bisect_right(moments, column * last // max(1, width - 1))
        height = (told.points[reached - 1].hp - told.death_limit) / (told.max_hp - told.death_limit or 1)
        blocks.append(_BLOCKS[min(7, max(0, int(height * 8)))] if reached else " ")
    return "".join(blocks)


@command("recap")
@click.option("--since", "--depuis", "since", type=WHOLE, metavar="N")
def recap(session: Session, since: int | None) -> None:
    text = recap_text(session.say, session.journal.reading, session.journal.state, since)
    session.answer({"text": text}, text)


@command("what-if")
@options.settings()
@click.option("--rules", "--regles", "rules", metavar="F")
@_whole()
def suppose(session: Session, settings: tuple[tuple[str, str], ...], rules: str | None, whole: bool) -> None:
    if not settings and not rules:
        raise Refusal("cli.error.what-if")
    journal, other = session.journal, load_rules(rules) if rules else None
    actual, supposed, lost = what_if(journal.reading, journal.state, dict(settings), other, whole)
    if session.json:
        session.print_json(
            {"differences": differences_json(compare(actual, supposed)), "lost": losses_json(lost)}
        )
        return
    lines = [
        session.style(session.say("cli.what-if"), bold=True),
        *difference_lines(session, changes(session.say, actual, supposed)),
    ]
    losses = Narrator(session.say, actual.rules).losses(lost)
    session.print("\n".join([*lines, *(f"  {loss}" for loss in losses)]))
