"""The cast as the GM's screen lays it out: who stands, who has fallen, and who waits."""

from collections import Counter
from itertools import groupby
from typing import NamedTuple

from balafre.base.names import numbered
from balafre.campaign import stage
from balafre.campaign.state import State
from balafre.views.status import Status


class Pack(NamedTuple):
    """Numbered copies that follow one another in the order, or one character alone."""

    stem: str
    side: str
    keys: tuple[int, ...]
    statuses: list[Status]


class EncounterCard(NamedTuple):
    """An encounter that could be sprung, with how many of each kind wait in it."""

    name: str
    counts: tuple[tuple[str, int], ...]


class Lineup(NamedTuple):
    """`order` has everyone on stage; each of them is also in one of `packs`, or among the `fallen`.

    `fit` can attack.
    """

    order: list[int]
    marked: int | None
    packs: list[Pack]
    fallen: list[int]
    off_stage: list[int]
    prepared: list[EncounterCard]
    fought: list[EncounterCard]
    fit: dict[int, str]
    foes: list[int]
    foes_standing: bool

    def attackers(self, targets: tuple[int, ...]) -> tuple[tuple[str, str], ...]:
        """Who could attack these, as the blow form lists them: each alone, then each pack."""
        free = {key: name for key, name in self.fit.items() if key not in targets}
        choices = [(str(key), name) for key, name in free.items()]
        for pack in self.packs:
            if len(keys := [str(key) for key in pack.keys if key in free]) > 1:
                choices.append((",".join(keys), f"{pack.stem} ×{len(keys)}"))
        return tuple(choices)


def lineup_of(state: State, cast: dict[int, Status]) -> Lineup:
    order, marked = stage.order(state), stage.acting(state)
    fallen = {key: None for key in order if key != marked and _folds_away(cast[key])}
    foes = [key for key in order if cast[key].sheet.foe]
    off_stage = [key for key, character in state.cast.items() if character.off_stage]
    standing = (key for key in order if key not in fallen)
    runs = groupby(standing, lambda key: (numbered(cast[key].name)[0], cast[key].sheet.side))
    packs = ((stem, side, tuple(keys)) for (stem, side), keys in runs)
    return Lineup(
        order=order,
        marked=marked,
        packs=[Pack(stem, side, keys, [cast[key] for key in keys]) for stem, side, keys in packs],
        fallen=list(fallen),
        off_stage=sorted(off_stage, key=lambda key: cast[key].sheet.foe),
        prepared=_prepared([cast[key] for key in off_stage]),
        fit={key: cast[key].name for key in order if "attack" in cast[key].allowed},
        foes=foes,
        foes_standing=any(cast[key].state == "conscious" for key in foes),
        fought=[],
    )


def _folds_away(status: Status) -> bool:
    """One of the party who is down still needs the GM's eye."""
    return status.state == "dead" or (status.state != "conscious" and status.sheet.foe)


def _prepared(waiting: list[Status]) -> list[EncounterCard]:
    counts: dict[str, Counter[str]] = {}
    for status in waiting:
        if status.sheet.encounter and status.state == "conscious":
            counts.setdefault(status.sheet.encounter, Counter())[numbered(status.name)[0]] += 1
    return [EncounterCard(name, tuple(kinds.items())) for name, kinds in counts.items()]


def most_urgent(lineup: Lineup, cast: dict[int, Status]) -> list[int]:
    """The first of the players' characters to die, then anyone else who would die before them."""
    countdowns = {key: left for key in lineup.order if (left := cast[key].dies_in) is not None}
    dying = sorted(countdowns, key=countdowns.__getitem__)
    return list(dict.fromkeys([key for key in dying if not cast[key].sheet.npc][:1] + dying[:1]))
