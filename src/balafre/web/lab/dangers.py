"""The dangers that badges show. Each is worked out once, for as long as its fight stays the same."""

import asyncio
from collections import OrderedDict
from hashlib import blake2b
from threading import Lock
from time import monotonic
from typing import NamedTuple, TypedDict
from urllib.parse import urlencode

from msgspec import json

from balafre.base.numbers import encode_fraction, parse_whole
from balafre.base.refusal import Refusal
from balafre.campaign.state import State
from balafre.exchange.bestiary import creatures
from balafre.lab.results import Simulation, danger_level
from balafre.lab.scenario import Scenario, from_cast, takes_part, would_join
from balafre.lab.yardsticks import against_fresh_party
from balafre.rules.character import Character
from balafre.rules.ruleset.model import Rules
from balafre.rules.sheets import Recruit
from balafre.text.lab.chances import rough_percent
from balafre.text.lab.fight_reports import danger_notes, danger_word
from balafre.text.language import Language
from balafre.web.lab.messages import Task
from balafre.web.lab.tasks import WORKERS, works_unasked

# Fights times fighters: for a dozen of them, the figure is good to half a point.
_WORK, _FEWEST_FIGHTS = 500_000, 1_000
# One seed, so that a figure moves only with the fight.
_SEED = 1
_ROUND_SECONDS = 1
_FIGHTS_KEPT = 500
_EXCUSES = {"lab.error.incomplete": "incomplete", "lab.error.empty-encounter": "over"}


class Badge(TypedDict):
    """`level` is one of the dangers, `pending` or `unknown`. `query` finds the fight on the lab's page."""

    level: str
    text: str
    meaning: str
    query: str
    balance: str


class _Meeting(NamedTuple):
    """A prepared encounter, and the party as it stands."""

    rules: Rules
    cast: list[Character]
    encounter: str
    joins: bool

    def scenario(self) -> Scenario:
        return from_cast(self.rules, self.cast, "party", "foes", self.encounter, joins=self.joins)


class _Trial(NamedTuple):
    """So many of a creature, and a fresh party."""

    rules: Rules
    fields: Recruit
    copies: int

    def scenario(self) -> Scenario:
        return against_fresh_party(*self)


class Weighing:
    def __init__(self, fight: _Meeting | _Trial) -> None:
        self.fight = fight
        self.danger: float | Refusal | None = None


_kept: OrderedDict[str, Weighing] = OrderedDict()
_keeping, _one_at_a_time = Lock(), asyncio.Lock()


def _ticket(fight: _Meeting | _Trial) -> str:
    ticket = blake2b(json.encode(fight, enc_hook=encode_fraction), digest_size=12).hexdigest()
    with _keeping:
        _kept.setdefault(ticket, Weighing(fight))
        _kept.move_to_end(ticket)
        while len(_kept) > _FIGHTS_KEPT:
            _kept.popitem(last=False)
    return ticket


def ticket_for(state: State, encounter: str) -> str:
    """What a badge asks with, for an encounter of any state, played or not."""
    rules, joins = state.rules, would_join(state.rules, state.cast.values(), encounter)
    cast = [each for each in state.cast.values() if takes_part(rules, each, encounter, joins=joins)]
    return _ticket(_Meeting(rules, cast, encounter, joins))


def weighings(say: Language, state: State, subjects: list[str]) -> dict[str, Weighing]:
    """A subject is `encounter:NAME`, `creature:COUNT:NAME` or `ticket:TICKET`. Unknown ones are left out."""
    wanted = any(each.startswith("creature:") for each in subjects)
    bestiary = creatures.entries(state.rules, say.code) if wanted else []
    fields, found = {each.fields.name: each.fields for each in bestiary}, {}
    for subject in subjects:
        kind, _, ticket = subject.partition(":")
        count, _, name = ticket.partition(":")
        if kind == "encounter":
            ticket = ticket_for(state, ticket)
        elif kind == "creature" and name in fields and count.isdecimal():
            ticket = _ticket(_Trial(state.rules, fields[name], parse_whole(count)))
        if weighing := _kept.get(ticket):
            found[subject] = weighing
    return found


async def _weigh(fight: _Meeting | _Trial) -> float | Refusal:
    try:
        scenario = await asyncio.to_thread(fight.scenario)
    except Refusal as refusal:
        return refusal
    fights = max(_FEWEST_FIGHTS, _WORK // len(scenario.fighters))
    run = await WORKERS.in_passing(Task("danger", scenario, fights, _SEED, threads=1))
    assert isinstance(run, Simulation | Refusal)
    return run if isinstance(run, Refusal) else run.danger.value


async def catch_up(asked: dict[str, Weighing]) -> None:
    """For about a second, so that a long list fills in as it goes."""
    async with _one_at_a_time:
        end = monotonic() + _ROUND_SECONDS
        for weighing in asked.values():
            if works_unasked() and weighing.danger is None and monotonic() < end:
                weighing.danger = await _weigh(weighing.fight)


def badge(say: Language, weighing: Weighing) -> Badge:
    fight, danger, level = weighing.fight, weighing.danger, "unknown"
    notes = [say("lab.danger.party")] * isinstance(fight, _Trial) + danger_notes(say, say("lab.run.players"))
    if isinstance(danger, Refusal):
        text, notes = say(f"lab.danger.{_EXCUSES.get(danger.code, 'unknown')}"), [say.refusal(danger)]
    elif danger is not None:
        level = danger_level(danger)
        form = "joining" if isinstance(fight, _Meeting) and fight.joins else "figure"
        text = say(f"lab.danger.{form}", word=danger_word(say, danger), chance=rough_percent(say, danger))
    elif works_unasked():
        level, text = "pending", say("lab.danger.pending")
    else:
        text = say("lab.danger.ask" if isinstance(fight, _Meeting) else "lab.danger.unknown")
    query = {"encounter": fight.encounter, "join": "on" * fight.joins} if isinstance(fight, _Meeting) else {}
    return Badge(
        level=level,
        text=text,
        meaning=" ".join(notes),
        query=urlencode({key: value for key, value in query.items() if value}),
        balance=say("lab.danger.balance"),
    )
