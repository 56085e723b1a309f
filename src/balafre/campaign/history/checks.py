"""Which check an answer is for. The table's state holds a queue of checks; who raised each is kept here."""

from collections import Counter

from msgspec.structs import replace

from balafre.campaign import commands as c
from balafre.campaign.history.corrected_entry import Answers, CheckId
from balafre.campaign.state import Entry, State
from balafre.campaign.storage.store import Store
from balafre.rules import checks
from balafre.rules.character import Character, Check

# For each character who owes checks, their ids in the order of the queue.
Waiting = dict[int, tuple[CheckId, ...]]


def untraced(state: State) -> Waiting:
    """For checks raised before the entries at hand."""
    return {
        key: tuple(CheckId(0, check.kind, rank) for rank, check in enumerate(each.checks))
        for key, each in state.cast.items()
        if each.checks
    }


def as_played(waiting: Waiting, entry: Entry) -> Answers:
    """At the table, an answer goes to the oldest check, and rolling them all to each that waits."""
    if not isinstance(entry.command, c.Answer | c.RollChecks):
        return {}
    most = 1 if isinstance(entry.command, c.Answer) else None
    return {key: waiting[key][:most] for key, was in entry.before.cast.items() if was and was.checks}


def _rollable(character: Character, index: int) -> bool:
    return checks.target(character, character.checks[index]) is not None


def places(waiting: Waiting, key: int, owing: Character, entry: Entry, answers: Answers) -> list[int | None]:
    """Where each check that the entry is for stands in their queue; `None` if it cannot be answered."""
    queue, rolled = waiting.get(key, ()), isinstance(entry.command, c.RollChecks)
    found = (queue.index(each) if each in queue else None for each in answers.get(key, ()))
    return [None if index is None or (rolled and not _rollable(owing, index)) else index for index in found]


def moved_first(character: Character, index: int) -> Character:
    """The rules answer the first check of the queue."""
    queue = character.checks
    return replace(character, checks=(queue[index], *queue[:index], *queue[index + 1 :]))


def follow(waiting: Waiting, entry: Entry, answers: Answers) -> None:
    """Bring `waiting` to just after the entry."""
    for key, now in entry.after.cast.items():
        if now is None or not now.checks:
            waiting.pop(key, None)
            continue
        left: list[tuple[CheckId, Check]] = []
        if (was := entry.before.cast.get(key)) and was.checks:
            answered = places(waiting, key, was, entry, answers)
            queue = enumerate(zip(waiting[key], was.checks, strict=True))
            left = [pair for index, pair in queue if index not in answered]
        waiting[key] = _identified(left, now.checks, entry.id)


def _identified(
    left: list[tuple[CheckId, Check]], queue: tuple[Check, ...], entry: int
) -> tuple[CheckId, ...]:
    """Checks keep their order, and new ones go last."""
    earlier, raised, ids = iter(left), Counter[str](), []
    for check in queue:
        known = next((each for each, was in earlier if was == check), None)
        ids.append(known or CheckId(entry, check.kind, raised[check.kind]))
        raised[check.kind] += known is None
    return tuple(ids)


def ticket(store: Store, state: State, key: int) -> int:
    """A number that names the check that this character must answer first; 0 for none.

    It counts their own entries but for edits, so it tells a player nothing of others, or of the GM's memos.
    """
    if key not in state.cast or not state.cast[key].checks:
        return 0
    numbers = store.mentioning(key, before=state.head + 1)
    while numbers:
        for number in numbers:
            if not store.marks(number).undone and _brings_a_check_first(store.entry(number), key):
                return 1 + store.count_mentions(key, before=number, unless="edit")
        numbers = store.mentioning(key, before=numbers[-1])
    return 0


def _brings_a_check_first(entry: Entry, key: int) -> bool:
    was, now = (each.checks if each else () for each in (entry.before.cast.get(key), entry.after.cast[key]))
    return was[:1] != now[:1] or len(now) < len(was)
