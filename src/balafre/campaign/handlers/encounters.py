"""Encounters: groups of NPCs prepared off stage."""

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.names import choose, fold, numbered
from balafre.base.numbers import within
from balafre.base.refusal import Refusal
from balafre.campaign import stage
from balafre.campaign.commands import Encounter, Fight
from balafre.campaign.draft import Draft
from balafre.campaign.handlers import cast, presence, turns
from balafre.rules import bleeding, countdown, sheets
from balafre.rules.steps import step
from balafre.rules.terms import FIELDS


def encounter(draft: Draft, command: Encounter) -> Encounter:
    if command.action == "end":
        _end(draft)
        return Encounter("end")
    known, name = stage.encounters(draft.state), stage.find_encounter(draft.state, command.name)
    draft.must_be_the_same(command.name, name)
    act = {"start": _start, "rename": _rename, "delete": _delete, "resize": _resize}[command.action]
    return act(draft, replace(command, name=name), known[name])


def _start(draft: Draft, command: Encounter, members: list[int]) -> Encounter:
    """Numbered copies come on together, even those added later."""
    living = [key for key in members if not draft.cast[key].dead]
    waiting = [key for key in living if draft.cast[key].off_stage]
    if not living:
        raise Refusal("encounter-dead", name=command.name)
    if command.join and not waiting:
        raise Refusal("encounter-there", name=command.name)
    packs: dict[str, list[int]] = {}
    for key in waiting:
        packs.setdefault(numbered(draft.cast[key].name)[0], []).append(key)
    presence.bring_on(draft, [key for pack in packs.values() for key in pack])
    if not command.join:
        turns.fight(draft, Fight(command.name))
    return Encounter("start", command.name, command.join)


def _end(draft: Draft) -> None:
    turns.clear_marker(draft)
    presence.take_off(
        draft, [key for key in stage.order(draft.state) if draft.cast[key].sheet.side == "foes"]
    )
    for key in stage.order(draft.state):
        character = draft.cast[key]
        rate, left = bleeding.rate(draft.rules, character), countdown.dies_in(draft.rules, character)
        if rate or left is not None:
            form = "threatened" if not rate else "bleeds" if left is None else "bleeds-out"
            form = "at-worst" if left is not None and countdown.dice_a_turn(character) else form
            draft.tell(key, step(draft.rules, character, f"fight.stage.{form}", rate=rate, turns=left))


def _rename(draft: Draft, command: Encounter, members: list[int]) -> Encounter:
    name = sheets.check_field(draft.rules, "encounter", command.to)
    if not name:
        raise Refusal("name-empty")
    for other in stage.encounters(draft.state):
        if other != command.name and fold(other) == fold(name):
            raise Refusal("encounter-taken", name=other)
    _label(draft, members, name)
    if draft.clock.title == command.name:
        draft.clock = replace(draft.clock, title=name)
    return Encounter("rename", command.name, to=name)


def _delete(draft: Draft, command: Encounter, members: list[int]) -> Encounter:
    """Members on stage stay there, in no encounter."""
    _label(draft, [key for key in members if not draft.cast[key].off_stage], None)
    cast.dismiss(draft, [key for key in members if draft.cast[key].off_stage])
    return Encounter("delete", command.name)


def _label(draft: Draft, members: list[int], name: str | None) -> None:
    for key in members:
        character = draft.cast[draft.mention(key)]
        draft.cast[key] = replace(character, sheet=replace(character.sheet, encounter=name))


def _resize(draft: Draft, command: Encounter, members: list[int]) -> Encounter:
    """New copies are unhurt, and wait off stage. Copies too many go from the last, those off stage first."""
    if command.count is None:
        raise Refusal("encounter-count")
    within(FIELDS["count"], command.count, 0, limits.CHARACTERS)
    stems = {key: numbered(draft.cast[key].name)[0] for key in members}
    labels: dict[str, list[str]] = {stem: [stem] for stem in stems.values()}
    for key, stem in stems.items():
        labels[stem].append(draft.cast[key].name)
    foe = choose(command.foe, labels, {stem: stem for stem in labels}, FIELDS["character"])
    draft.must_be_the_same(command.foe, foe)
    copies = [key for key in members if stems[key] == foe]
    living = sorted(
        (key for key in copies if not draft.cast[key].dead), key=lambda k: draft.cast[k].off_stage
    )
    cast.dismiss(draft, living[command.count :])
    if (missing := command.count - len(living)) > 0:
        model = replace(
            sheets.as_recruit(draft.rules, draft.cast[(living or copies)[-1]].sheet), name=foe, count=missing
        )
        cast.enrol(draft, sheets.recruit(draft.rules, model, cast.next_number(draft, foe)))
    return Encounter("resize", command.name, foe=foe, count=command.count)
