"""A fight's log as Markdown, for a session report or a wiki."""

import re
from collections.abc import Iterable, Iterator

from balafre.campaign.journal import Journal
from balafre.campaign.state import State
from balafre.text import phrases
from balafre.text.language import Language
from balafre.text.narration import Narrator
from balafre.views.log import Line, read_lines
from balafre.views.status import status_of

# Markup, and what turns bare addresses into links.
_ACTIVE = re.compile(r"[\\`*_\[\]<>|~&#$@{}]|:(?=//)|(?<=www)\.", re.IGNORECASE)


def fight_markdown(journal: Journal, say: Language, whole: bool = False) -> str:
    """The current fight, or the `whole` campaign, as the GM's log tells it: hidden characters too."""
    state = journal.state
    lines = read_lines(journal, 1 if whole else state.clock.since + 1, state.head)
    title = (
        say("exchange.markdown.campaign") if whole else state.clock.title or say("exchange.markdown.fight")
    )
    story = list(_story(Narrator(say, state.rules), lines)) or ["", say("exchange.markdown.empty")]
    return "\n".join([f"# {_escaped(title)}", *story, *_outcome(say, state)]) + "\n"


def _escaped(text: str) -> str:
    return _ACTIVE.sub(lambda found: f"\\{found[0]}", text)


def _story(narrator: Narrator, lines: Iterable[Line]) -> Iterator[str]:
    say, turn, level = narrator.say, 0, "##"
    for line in lines:
        entry, summary = line.entry, _escaped(narrator.summary(line))
        struck = line.marks.undone or line.marks.voided_by
        if entry.kind == "fight" and not struck:
            yield from ("", f"## {summary}")
            turn, level = 0, "###"
            continue
        # An undo stays with what it undoes, even if that is the end of a turn.
        if entry.turn != turn and not (turn and entry.kind in ("undo", "redo")):
            turn = entry.turn
            yield from ("", f"{level} {say('status.turn', turn=turn)}", "")
        notes = "".join(f" *({note})*" for note in narrator.marks(line))
        yield f"- **{entry.id}.** {f'~~{summary}~~' if struck else summary}{notes}"
        yield from (f"  - {_escaped(narrator.loss(lost))}" for lost in entry.lost)


def _outcome(say: Language, state: State) -> Iterator[str]:
    if not state.cast:
        return
    labels = [say(f"status.label.{key}") for key in ("name", "hp", "state", "penalties", "outlook")]
    yield from ("", f"## {say('exchange.markdown.outcome')}", "", _row(labels), _row(["---"] * len(labels)))
    for character in state.cast.values():
        status = status_of(state.rules, character)
        penalties = "" if character.dead else ", ".join(phrases.penalties(say, status, short=True))
        condition = [phrases.hp(say, status), phrases.state(say, status)]
        yield _row([status.name, *condition, penalties, phrases.outlook(say, status)])


def _row(cells: list[str]) -> str:
    return f"| {' | '.join(map(_escaped, cells))} |"
