"""Each prepared encounter's danger for the party as it stands, worked out again only when either changes."""

import asyncio
from time import monotonic
from typing import NamedTuple, TypedDict

from balafre.base.refusal import Refusal
from balafre.campaign.stage import encounters
from balafre.campaign.state import State
from balafre.lab.results import Simulation, danger_level
from balafre.lab.scenario import from_cast, takes_part
from balafre.rules.character import Character
from balafre.rules.ruleset.model import Rules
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
_EXCUSES = {"lab.error.incomplete": "incomplete", "lab.error.empty-encounter": "over"}


class Badge(TypedDict):
    """`level` is one of the dangers, `pending` or `unknown`. `balance` is the label of a link."""

    encounter: str
    level: str
    text: str
    meaning: str
    balance: str


class _Meeting(NamedTuple):
    rules: Rules
    cast: list[Character]


_known: dict[str, tuple[_Meeting, float | Refusal]] = {}
_one_at_a_time = asyncio.Lock()


def _meetings(state: State) -> dict[str, _Meeting]:
    return {
        name: _Meeting(state.rules, [each for each in state.cast.values() if takes_part(each, name)])
        for name in encounters(state)
    }


def _danger(name: str, meeting: _Meeting) -> float | Refusal | None:
    then, danger = _known.get(name, (None, None))
    return danger if then == meeting else None


async def _weigh(name: str, meeting: _Meeting) -> float | Refusal:
    try:
        fight = await asyncio.to_thread(from_cast, *meeting, "party", "foes", name)
    except Refusal as refusal:
        return refusal
    fights = max(_FEWEST_FIGHTS, _WORK // len(meeting.cast))
    run = await WORKERS.in_passing(Task("danger", fight, fights, _SEED, threads=1))
    assert isinstance(run, Simulation | Refusal)
    return run if isinstance(run, Refusal) else run.danger.value


async def catch_up(state: State) -> None:
    """For about a second, so that a long list fills in as it goes."""
    async with _one_at_a_time:
        meetings, end = await asyncio.to_thread(_meetings, state), monotonic() + _ROUND_SECONDS
        for name in _known.keys() - meetings.keys():
            del _known[name]
        for name, meeting in meetings.items():
            if works_unasked() and _danger(name, meeting) is None:
                _known[name] = meeting, await _weigh(name, meeting)
                if monotonic() > end:
                    return


def badges(say: Language, state: State) -> list[Badge]:
    meaning, found = " ".join(danger_notes(say, say("lab.run.players"))), []
    for name, meeting in _meetings(state).items():
        level, told, danger = "unknown", meaning, _danger(name, meeting)
        if isinstance(danger, Refusal):
            text, told = say(f"lab.danger.{_EXCUSES.get(danger.code, 'unknown')}"), say.refusal(danger)
        elif danger is not None:
            level = danger_level(danger)
            text = say("lab.danger.figure", word=danger_word(say, danger), chance=rough_percent(say, danger))
        elif works_unasked():
            level, text = "pending", say("lab.danger.pending")
        else:
            text = say("lab.danger.ask")
        found.append(
            Badge(encounter=name, level=level, text=text, meaning=told, balance=say("lab.danger.balance"))
        )
    return found
