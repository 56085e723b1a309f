"""Changing a sheet, and the GM's overrulings."""

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.names import fold, pick, tidy
from balafre.base.numbers import parse_number
from balafre.base.refusal import Refusal
from balafre.campaign.commands import Edit, Reveal, names_of
from balafre.campaign.draft import Draft
from balafre.campaign.handlers.cast import in_encounters, name_given, score_steps
from balafre.rules import armour, overrule, parsing, sheets
from balafre.rules.aftermath import conclude
from balafre.rules.character import PIECES, Character, Sheet
from balafre.rules.ruleset.model import Rules
from balafre.rules.steps import Outcome, Step, step
from balafre.rules.terms import FIELDS, STATES


def edit(draft: Draft, command: Edit) -> Edit:
    keys, done = draft.find_some(names_of(command)), command
    if command == Edit(name=command.name, names=command.names):
        raise Refusal("edit-nothing")
    if len(keys) > 1 and command.rename is not None:
        raise Refusal("rename-several")
    for key in keys:
        with draft.for_one(key):
            done = _edit(draft, key, command)
    if len(keys) == 1:
        return replace(done, name=draft.names[keys[0]], names=())
    # Words may mean other locations on other bodies, so they stay as they were typed.
    return replace(command, name="", names=draft.spelt(keys))


def _edit(draft: Draft, key: int, command: Edit) -> Edit:
    rules, before = draft.rules, draft.cast[key]
    after, steps = overrule.change_sheet(rules, before, _revised(draft, key, command))
    if after.sheet.score != before.sheet.score:
        steps += score_steps(rules, after)
    command = _spelt_out(rules, after, command)
    after, told = _overruled(rules, after, command)
    overrule.must_stay_awake(rules, before, after)
    steps = steps + told or [step(rules, after, "gm.sheet.idle")]
    if note := tidy(command.note or "", FIELDS["note"], limits.NOTE_LENGTH):
        steps.append(step(rules, after, "gm.overrule.note", note=note))
    draft.keep(key, conclude(rules, before, after, steps))
    name_given(draft, after.name)
    return command


def reveal(draft: Draft, command: Reveal) -> Reveal:
    keys = draft.find_some(command.names)
    for key in keys:
        character = draft.cast[key]
        draft.keep(
            key, overrule.change_sheet(draft.rules, character, replace(character.sheet, hidden=command.hide))
        )
    return replace(command, names=draft.spelt(keys))


def _revised(draft: Draft, key: int, command: Edit) -> Sheet:
    sheet = sheets.revise(draft.rules, sheets.cleared(draft.cast[key].sheet, _cleared(command)), command)
    if sheet.encounter != draft.cast[key].sheet.encounter:
        (sheet,) = in_encounters(draft, [sheet])
    if command.rename is None:
        return sheet
    name = sheets.check_field(draft.rules, "name", command.rename)
    for other, character in draft.cast.items():
        if other != key and fold(character.name) == fold(name):
            raise Refusal("name-taken", name=character.name)
    return replace(sheet, name=name)


def _cleared(command: Edit) -> tuple[str, ...]:
    return tuple(map(sheets.clearable, command.clear))


def _spelt_out(rules: Rules, character: Character, command: Edit) -> Edit:
    def at(location: str) -> str:
        return parsing.location(rules, character, location)

    return replace(
        sheets.spelt_out(rules, command),
        clear=_cleared(command),
        state=None if command.state is None else pick(command.state, STATES, FIELDS["state"]),
        pools={at(location): hp for location, hp in command.pools.items()},
        wounds={at(location): counts for location, counts in command.wounds.items()},
        pd={_piece(rules, character, piece): pd for piece, pd in command.pd.items()},
        disable=tuple(map(at, command.disable)),
        enable=tuple(map(at, command.enable)),
        reopen=tuple(map(at, command.reopen)),
    )


def _overruled(rules: Rules, character: Character, command: Edit) -> Outcome:
    steps: list[Step] = []

    def apply(outcome: Outcome) -> None:
        nonlocal character
        character = outcome[0]
        steps.extend(outcome[1])

    if command.drop_checks:
        apply(overrule.drop_checks(rules, character))
    if command.hp is not None:
        apply(overrule.set_hp(rules, character, parse_number(str(command.hp))))
    for location, hp in command.pools.items():
        apply(overrule.set_pool(rules, character, location, parse_number(str(hp))))
    for location, counts in command.wounds.items():
        apply(overrule.set_wounds(rules, character, location, counts))
    for piece, pd in command.pd.items():
        apply(overrule.set_pd(rules, character, piece, pd))
    for location in command.disable:
        apply(overrule.set_usable(rules, character, location, usable=False))
    for location in command.enable:
        apply(overrule.set_usable(rules, character, location, usable=True))
    for location in command.reopen:
        apply(overrule.reopen(rules, character, location))
    if command.state is not None:
        apply(overrule.set_state(rules, character, command.state))
    return character, steps


def _piece(rules: Rules, character: Character, name: str) -> str:
    """A layer of the suit, or a piece. A suit of one layer need not be named, nor a piece worn alone."""
    suit = {layer: rules.armours[layer] for layer in armour.full_pd(rules, character.sheet.armour)}
    pieces = {str(slot): FIELDS[slot] for slot in PIECES if armour.worn(character.sheet, slot)}
    for slot in PIECES:
        if slot not in pieces and fold(name) in map(fold, (FIELDS[slot].fr, FIELDS[slot].en)):
            raise Refusal("no-piece", name=character.name, piece=slot)
    if not (meant := suit or pieces):
        raise Refusal("no-armour", name=character.name)
    if not name and len(meant) > 1:
        raise Refusal("piece-needed", choices=list(meant.values()))
    return pick(name, {**suit, **pieces}, FIELDS["armour"]) if name else next(iter(meant))
