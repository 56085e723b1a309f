"""Which of its three moments the GM's screen is in: preparing, fighting, or between fights."""

from typing import Literal, NamedTuple

from balafre.campaign import stage
from balafre.campaign.state import State
from balafre.views.status import Status
from balafre.web.gm.lineup import Lineup


class Moment(NamedTuple):
    """`ordered` is whether the GM keeps an order of play, rather than only dealing blows.

    While it is `ticking`, an end of turn changes someone. The next one would kill the `doomed`, who are
    players' characters; `next_dooms` them if it would end the turn.
    """

    name: Literal["preparing", "fighting", "resting"]
    ordered: bool
    ticking: bool
    next_dooms: bool
    doomed: list[Status]

    @property
    def fighting(self) -> bool:
        return self.name == "fighting"


def moment_of(state: State, lineup: Lineup, cast: dict[int, Status]) -> Moment:
    present = [cast[key] for key in lineup.order if cast[key].state != "dead"]
    prepared = any(cast[key].sheet.encounter for key in lineup.foes)
    hurt = any(each.hp < each.max_hp or each.effects for each in present)
    lived = state.clock.day > 1 or bool(lineup.fought) or hurt
    doomed = [each for each in present if each.dies_in == 1 and not each.sheet.npc]
    return Moment(
        name="fighting" if stage.fight_is_on(state) else "resting" if lived else "preparing",
        ordered=bool(state.stage.had or stage.initiative(state)) or prepared,
        ticking=any(map(_ticks, present)),
        next_dooms=bool(doomed) and stage.upcoming(state) is None,
        doomed=doomed,
    )


def _ticks(status: Status) -> bool:
    running = any(effect.turns or (effect.gain and not effect.days) for effect in status.effects)
    mending = status.sheet.regenerates and status.hp < status.max_hp
    return bool(status.bleeding or running or mending) or status.dies_in is not None
