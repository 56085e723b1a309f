"""Encounters: groups of NPCs prepared off stage."""

from contextlib import nullcontext, suppress

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.names import choose, fold, numbered
from balafre.base.numbers import within
from balafre.base.refusal import Refusal
from balafre.campaign import stage
from balafre.campaign.commands import Encounter, Fight
from balafre.campaign.draft import Draft
from balafre.campaign.handlers import cast, presence, turns
from balafre.campaign.state import with_ids
from balafre.rules import allowed, bleeding, countdown, effects, loot, sheets
from balafre.rules.character import Effect
from balafre.rules.steps import Outcome, step
from balafre.rules.terms import FIELDS


def encounter(draft: Draft, command: Encounter) -> Encounter:
    if command.action == "end":
        return _end(draft, command)
    if command.action == "clear":
        return _clear(draft)
    if command.action == "start":
        return _start(draft, command)
    name, members = _members(draft, command.name)
    act = {"renew": _renew, "rename": _rename, "delete": _delete, "resize": _resize}[command.action]
    return act(draft, replace(command, name=name), members)


def _members(draft: Draft, typed: str) -> tuple[str, list[int]]:
    name = stage.find_encounter(draft.state, typed)
    draft.must_be_the_same(typed, name)
    return name, stage.encounters(draft.state)[name]


def _counted(draft: Draft, members: list[int]) -> list[int]:
    """The conscious. Before format 3, the unconscious counted too."""
    if draft.is_old:
        return [key for key in members if not draft.cast[key].dead]
    return stage.standing(draft.state, members)


def _start(draft: Draft, command: Encounter) -> Encounter:
    """Resolved again, it starts its fight even if nobody comes."""
    name = command.name
    with suppress(Refusal) if draft.lenient and not command.join else nullcontext():
        name, members = _members(draft, name)
        presence.bring_on(draft, _coming(draft, name, members, command.join))
    if draft.lenient and draft.recorded:
        for key, each in draft.recorded.before.cast.items():
            if each and each.off_stage and key not in draft.names:
                draft.left_out[each.name] = Refusal("nothing-left")
    if not command.join:
        turns.fight(draft, Fight(name))
    return Encounter("start", name, command.join)


def _coming(draft: Draft, name: str, members: list[int], join: bool) -> list[int]:
    """Numbered copies come on together, even those added later. An old entry brings those whom it brought."""
    counted = _counted(draft, members)
    if not counted:
        raise Refusal("encounter-dead", name=name)
    if draft.recorded and draft.is_old:
        counted = [key for key in members if key in draft.recorded.after.cast]
    waiting = [key for key in counted if draft.cast[key].off_stage]
    if join and not waiting:
        raise Refusal("encounter-there", name=name)
    packs: dict[str, list[int]] = {}
    for key in waiting:
        packs.setdefault(numbered(draft.cast[key].name)[0], []).append(key)
    return [key for pack in packs.values() for key in pack]


def _end(draft: Draft, command: Encounter) -> Encounter:
    turns.close_fight(draft)
    kept: list[int] = []
    for name in command.keep:
        with draft.for_one(name):
            kept.append(_take_prisoner(draft, draft.find(name), kept, command.lang))
    leaving = [key for key in stage.order(draft.state) if draft.cast[key].sheet.foe and key not in kept]
    _put_away(draft, leaving)
    for key in stage.order(draft.state) if leaving or not kept else ():
        _warn_of_bleeding(draft, key)
    return Encounter("end", keep=draft.spelt(kept), lang=command.lang if kept else "en")


def _put_away(draft: Draft, keys: list[int]) -> None:
    """They can still be searched, or taken prisoner."""
    presence.take_off(draft, keys)
    draft.appearances = replace(draft.appearances, last_foes=with_ids(draft.appearances.last_foes, keys))


def _take_prisoner(draft: Draft, key: int, kept: list[int], lang: str) -> int:
    """One who has just left the stage comes back. Resolved again, so does whoever came back then."""
    character = draft.cast[key]
    if key in kept:
        raise Refusal("named-twice", name=character.name)
    if not character.sheet.foe:
        raise Refusal("keep-no-foe", name=character.name)
    allowed.require(draft.rules, character, "effect")
    was = draft.recorded.before.cast.get(key) if draft.recorded else None
    if not (was and was.off_stage) and key not in stage.possible_prisoners(draft.state):
        raise Refusal("off-stage", name=character.name, feminine=character.sheet.feminine)
    if not stage.is_prisoner(character):
        label = getattr(stage.PRISONER[character.sheet.feminine], lang)
        draft.keep(key, effects.lay(draft.rules, character, Effect(label, helpless=True)))
    if character.off_stage:
        presence.bring_on(draft, [key])
    return key


def _warn_of_bleeding(draft: Draft, key: int) -> None:
    character = draft.cast[key]
    rate, left = bleeding.rate(draft.rules, character), countdown.dies_in(draft.rules, character)
    if rate or left is not None:
        form = "threatened" if not rate else "bleeds" if left is None else "bleeds-out"
        form = "at-worst" if left is not None and countdown.dice_a_turn(character) else form
        draft.tell(key, step(draft.rules, character, f"fight.stage.{form}", rate=rate, turns=left))


def _clear(draft: Draft) -> Encounter:
    if not (dead := stage.dead_to_clear(draft.state)):
        raise Refusal("no-dead")
    members = [key for key in dead if draft.cast[key].sheet.encounter]
    _put_away(draft, members)
    cast.dismiss(draft, [key for key in dead if key not in members])
    return Encounter("clear")


def _renew(draft: Draft, command: Encounter, members: list[int]) -> Encounter:
    if not (waiting := [key for key in members if draft.cast[key].off_stage]):
        raise Refusal("renew-on-stage", name=command.name)
    for key in waiting:
        draft.keep(key, _as_new(draft, key))
    seen = draft.appearances
    draft.appearances = replace(
        seen, fought=with_ids(seen.fought, less=waiting), last_foes=with_ids(seen.last_foes, less=waiting)
    )
    return Encounter("renew", command.name)


def _as_new(draft: Draft, key: int) -> Outcome:
    character, steps = loot.renewed(draft.rules, draft.cast[key])
    hidden = character.sheet.hidden or key in draft.appearances.hidden
    return replace(character, sheet=replace(character.sheet, hidden=hidden)), steps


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
    counted = sorted(_counted(draft, copies), key=lambda key: draft.cast[key].off_stage)
    cast.dismiss(draft, counted[command.count :])
    if (missing := command.count - len(counted)) > 0:
        last = (counted or copies)[-1]
        sheet = (draft.cast[last] if draft.is_old else _as_new(draft, last)[0]).sheet
        model = replace(sheets.as_recruit(draft.rules, sheet), name=foe, count=missing)
        cast.enrol(draft, sheets.recruit(draft.rules, model, cast.next_number(draft, foe)))
    return Encounter("resize", command.name, foe=foe, count=command.count)
