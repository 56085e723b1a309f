"""A fight's log as Markdown, for a session report or a wiki."""

import re
from collections.abc import Iterable, Iterator

from balafre.base.refusal import Refusal
from balafre.campaign.command_table import row_of
from balafre.campaign.history.fight_history import Fight, corrected_table, fight_in_view
from balafre.campaign.journal import Journal
from balafre.campaign.state import State
from balafre.text import phrases
from balafre.text.language import Language
from balafre.text.narration import Narrator
from balafre.views.fights import fights
from balafre.views.log import Line, read_lines
from balafre.views.status import status_of

# Markup, and what turns bare addresses into links.
_ACTIVE = re.compile(r"[\\`*_\[\]<>|~&#$@{}]|:(?=//)|(?<=www)\.", re.IGNORECASE)


def fight_markdown(journal: Journal, say: Language, whole: bool = False, fight: int | None = None) -> str:
    """As the GM's log tells it, hidden characters too: the `whole` campaign, or one of `fights`, from 1.

    By default, the last fight in which a blow fell.
    """
    state = journal.state
    by_default = whole or fight is None
    title, first, last = (
        fight_in_view(journal.reading, state, whole) if by_default else _chosen(journal, fight)
    )
    title = say("exchange.markdown.campaign") if whole else title
    ended = (
        state
        if last == state.head
        else corrected_table(journal.reading, state, last) or journal.state_at(last)
    )
    involved = set[int]()
    story = list(_story(Narrator(say, state.rules), read_lines(journal, first, last), involved))
    heading = f"# {_escaped(title or say('exchange.markdown.fight'))}"
    return (
        "\n".join(
            [heading, *(story or ["", say("exchange.markdown.empty")]), *_outcome(say, ended, involved)]
        )
        + "\n"
    )


def _chosen(journal: Journal, number: int | None) -> Fight:
    known = fights(journal)
    if not number or not 1 <= number <= len(known):
        raise Refusal("no-such-fight", fight=number, count=len(known))
    return known[number - 1]


def _escaped(text: str) -> str:
    return _ACTIVE.sub(lambda found: f"\\{found[0]}", text)


def _story(narrator: Narrator, lines: Iterable[Line], involved: set[int]) -> Iterator[str]:
    """It notes who is `involved`."""
    say, turn, level = narrator.say, 0, "##"
    for line in lines:
        entry, summary = line.told, _escaped(narrator.summary(line))
        struck, clock = line.struck or line.lost, entry.after.clock
        involved.update(() if struck or row_of(entry).arrival else entry.names)
        if clock and clock.since == entry.id and not struck:
            yield from ("", f"## {summary}")
            turn, level = 0, "###"
            continue
        # An undo stays with what it undoes, even if that is the end of a turn.
        if entry.turn != turn and not (turn and row_of(entry).reversal):
            turn = entry.turn
            yield from ("", f"{level} {say('status.turn', turn=turn)}", "")
        notes = "".join(f" *({_escaped(note)})*" for note in narrator.marks(line))
        yield f"- **{entry.id}.** {f'~~{summary}~~' if struck else summary}{notes}"
        yield from (f"  - {_escaped(told)}" for told in narrator.consequences(entry))


def _outcome(say: Language, state: State, involved: set[int]) -> Iterator[str]:
    cast = [each for key, each in state.cast.items() if key in involved or not each.off_stage]
    if not cast:
        return
    labels = [say(f"status.label.{key}") for key in ("name", "hp", "state", "penalties", "outlook")]
    yield from ("", f"## {say('exchange.markdown.outcome')}", "", _row(labels), _row(["---"] * len(labels)))
    for character in cast:
        status = status_of(state.rules, character)
        penalties = "" if character.dead else ", ".join(phrases.penalties(say, status, short=True))
        condition = [phrases.hp(say, status), phrases.state(say, status)]
        yield _row([status.name, *condition, penalties, phrases.outlook(say, status)])


def _row(cells: list[str]) -> str:
    return f"| {' | '.join(map(_escaped, cells))} |"
