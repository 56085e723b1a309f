"""The cast as the GM's screen lays it out: who stands, who has fallen, and who waits."""

from collections import Counter
from itertools import groupby
from typing import NamedTuple

from balafre.base.names import numbered
from balafre.campaign import stage
from balafre.campaign.state import State
from balafre.views.status import Status


class Pack(NamedTuple):
    """Numbered copies that follow one another in the order, or one character alone.

    `goes` has for each of them "marked", "spent" or `None`, and their initiative.
    """

    stem: str
    side: str
    keys: tuple[int, ...]
    statuses: list[Status]
    goes: tuple[tuple[str | None, int | float | None], ...]


class EncounterCard(NamedTuple):
    """An encounter that waits off stage: how many of each kind could fight, and who is `left` alive."""

    name: str
    counts: tuple[tuple[str, int], ...]
    left: tuple[int, ...]
    statuses: list[Status]


class Lineup(NamedTuple):
    """`order` has everyone on stage; each of them is also in one of `packs`, or among the `fallen`.

    Those off stage are in `off_stage` or `left` in a `fought` encounter, unless they are dead NPCs: these are
    among the `fallen` while there is something to `clear`, and then nowhere. `fit` can attack.
    """

    order: list[int]
    marked: int | None
    packs: list[Pack]
    fallen: list[int]
    clear: bool
    off_stage: list[int]
    prepared: list[EncounterCard]
    fought: list[EncounterCard]
    fit: dict[int, str]
    foes: list[int]
    foes_standing: bool
    prisoners: list[int]

    @property
    def listed(self) -> list[int]:
        """Everyone who has a row, and so can be chosen."""
        return [
            *self.order,
            *self.off_stage,
            *self.fallen,
            *(key for each in self.fought for key in each.left),
        ]

    def attackers(self, targets: tuple[int, ...]) -> tuple[tuple[str, str], ...]:
        """Who could attack these, as the blow form lists them: each alone, then each pack."""
        free = {key: name for key, name in self.fit.items() if key not in targets}
        choices = [(str(key), name) for key, name in free.items()]
        for pack in self.packs:
            if len(keys := [str(key) for key in pack.keys if key in free]) > 1:
                choices.append((",".join(keys), f"{pack.stem} ×{len(keys)}"))
        return tuple(choices)


def lineup_of(state: State, cast: dict[int, Status]) -> Lineup:
    order, marked, dead = stage.order(state), stage.acting(state), stage.dead_to_clear(state)
    free = [key for key in order if not stage.is_prisoner(state.cast[key])]
    foes = [key for key in free if cast[key].sheet.foe]
    fallen = {
        key: None for key in (*filter(lambda key: _folds_away(cast[key]), order), *dead) if key != marked
    }
    prepared, fought = _encounters(state, cast, {cast[key].sheet.encounter for key in foes})
    filed = {key for each in fought for key in each.left}
    waiting = [
        key for key, each in state.cast.items() if each.off_stage and not (each.dead and each.sheet.npc)
    ]
    return Lineup(
        order=order,
        marked=marked,
        packs=_packs(state, cast, [key for key in order if key not in fallen]),
        fallen=list(fallen),
        clear=bool(dead),
        off_stage=sorted((key for key in waiting if key not in filed), key=lambda key: cast[key].sheet.foe),
        prepared=prepared,
        fought=fought,
        fit={key: cast[key].name for key in order if "attack" in cast[key].allowed},
        foes=foes,
        foes_standing=any(cast[key].state == "conscious" for key in foes),
        prisoners=[key for key in order if key not in free and cast[key].sheet.foe and key not in dead],
    )


def _packs(state: State, cast: dict[int, Status], standing: list[int]) -> list[Pack]:
    goes = dict.fromkeys(stage.spent(state), "spent") | {stage.acting(state): "marked"}
    numbers, packs = stage.initiative(state), []
    for (stem, side), run in groupby(
        standing, lambda key: (numbered(cast[key].name)[0], cast[key].sheet.side)
    ):
        keys = tuple(run)
        own = tuple((goes.get(key), numbers.get(key)) for key in keys)
        packs.append(Pack(stem, side, keys, [cast[key] for key in keys], own))
    return packs


def _folds_away(status: Status) -> bool:
    """One of the party who is down still needs the GM's eye."""
    return status.state == "dead" or (status.state != "conscious" and status.sheet.foe)


def _encounters(
    state: State, cast: dict[int, Status], under_way: set[str | None]
) -> tuple[list[EncounterCard], list[EncounterCard]]:
    """The prepared, among them the reserves of one that is under way; and the fought."""
    prepared, fought = [], []
    for name, members in stage.encounters(state).items():
        waiting = [key for key in members if not cast[key].on_stage]
        kinds = Counter(numbered(cast[key].name)[0] for key in stage.standing(state, waiting))
        left = tuple(key for key in waiting if cast[key].state != "dead")
        card = EncounterCard(name, tuple(kinds.items()), left, [cast[key] for key in left])
        if waiting and name not in under_way and stage.has_been_fought(state, members):
            fought.append(card)
        elif kinds:
            prepared.append(card)
    return prepared, fought


def most_urgent(lineup: Lineup, cast: dict[int, Status]) -> list[int]:
    """The first of the players' characters to die, then anyone else who would die before them."""
    countdowns = {key: left for key in lineup.order if (left := cast[key].dies_in) is not None}
    dying = sorted(countdowns, key=countdowns.__getitem__)
    return list(dict.fromkeys([key for key in dying if not cast[key].sheet.npc][:1] + dying[:1]))
