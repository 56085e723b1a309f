"""What a salvage keeps, and what it loses."""

from balafre.campaign.recovery import Salvaged
from balafre.text.language import Language
from balafre.text.narration import Narrator
from balafre.views.log import Line

# Past that many, nobody would play them again by hand.
MOST_TOLD = 200


def verdict(say: Language, salvaged: Salvaged) -> list[str]:
    kept, lost = salvaged.kept, salvaged.last - salvaged.kept
    sentences = [say("recovery.kept", entries=kept) if kept else say("recovery.kept-none")]
    if lost:
        key = "recovery.lost" if lost > 1 else "recovery.lost-one"
        sentences.append(say(key, first=kept + 1, last=salvaged.last))
    if not salvaged.complete:
        sentences.append(say("recovery.more-lost" if lost else "recovery.perhaps-lost"))
    elif not lost:
        sentences.append(say("recovery.nothing-lost"))
    return sentences


def lost_entries(say: Language, salvaged: Salvaged) -> list[tuple[str, str]]:
    """Their numbers and what they were. Those in a row that cannot be read share a line."""
    narrator = Narrator(say, salvaged.journal.state.rules)
    lines, unread = [], salvaged.kept + 1
    for number in [*salvaged.readable, salvaged.last + 1][: MOST_TOLD + 1]:
        if unread < number:
            numbers = str(unread) if unread == number - 1 else f"{unread}–{number - 1}"
            lines.append((numbers, say("recovery.unreadable", count=number - unread)))
        if entry := salvaged.readable.get(number):
            lines.append((str(number), narrator.summary(Line(entry))))
        unread = number + 1
    if unread <= salvaged.last:
        lines.append((f"{unread}–{salvaged.last}", "…"))
    return lines
