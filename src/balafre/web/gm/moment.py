"""Which of its three moments the GM's screen is in: preparing, fighting, or between fights."""

from typing import Literal, NamedTuple

from balafre.campaign import stage
from balafre.campaign.state import State
from balafre.views.status import Status
from balafre.web.gm.lineup import Lineup


class Moment(NamedTuple):
    """`ordered` is whether the GM keeps an order of play, rather than only dealing blows.

    While it is `ticking`, an end of turn changes someone. The next one would kill the `doomed`, who are
    players' characters; after the `last_go`, "Next" brings it.
    """

    name: Literal["preparing", "fighting", "resting"]
    day: int
    ordered: bool
    ticking: bool
    last_go: bool
    doomed: list[Status]

    @property
    def fighting(self) -> bool:
        return self.name == "fighting"


def moment_of(state: State, lineup: Lineup, cast: dict[int, Status]) -> Moment:
    present = [cast[key] for key in lineup.order if cast[key].state != "dead"]
    ordered = bool(state.stage.had) or any(cast[key].sheet.encounter for key in lineup.foes)
    day = 1
    lived = day > 1 or bool(lineup.fought) or any(each.hp < each.max_hp or each.effects for each in present)
    return Moment(
        name="fighting" if ordered or lineup.foes else "resting" if lived else "preparing",
        day=day,
        ordered=ordered,
        ticking=any(map(_ticks, present)),
        last_go=stage.upcoming(state) is None,
        doomed=[each for each in present if each.dies_in == 1 and not each.sheet.npc],
    )


def _ticks(status: Status) -> bool:
    running = any(effect.turns or effect.gain for effect in status.effects)
    return bool(status.bleeding) or status.dies_in is not None or running
