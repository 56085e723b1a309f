"""Commands that change who is at the table, or their sheets."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.names import fold, pick, tidy
from balafre.base.numbers import parse_number
from balafre.base.refusal import Refusal
from balafre.campaign.commands import Add, Edit, Import, Remove
from balafre.campaign.draft import Draft
from balafre.rules import armour, health, overrule, parsing, sheets
from balafre.rules.aftermath import conclude
from balafre.rules.character import Character, Sheet
from balafre.rules.ruleset.model import Rules
from balafre.rules.steps import Outcome, Step, step
from balafre.rules.terms import FIELDS, STATES


def add(draft: Draft, command: Add) -> Add:
    first = _next_number(draft, command.name) if command.number_on else None
    _enrol(draft, sheets.recruit(draft.rules, command, first))
    return sheets.spelt_out(draft.rules, command)


def _next_number(draft: Draft, name: str) -> int | None:
    stem, taken = fold(name), []
    for character in draft.cast.values():
        head, _, tail = character.name.rpartition(" ")
        if fold(character.name) == stem:
            taken.append(1)
        elif fold(head) == stem and tail.isascii() and tail.isdigit():
            taken.append(int(tail))
    return max(taken) + 1 if taken else None


def add_many(draft: Draft, command: Import) -> Import:
    if not command.characters:
        raise Refusal("nobody")
    _enrol(draft, (sheet for fields in command.characters for sheet in sheets.recruit(draft.rules, fields)))
    return Import(tuple(sheets.spelt_out(draft.rules, fields) for fields in command.characters))


def _enrol(draft: Draft, newcomers: Iterable[Sheet]) -> None:
    taken = {fold(character.name): character.name for character in draft.cast.values()}
    for rank, sheet in enumerate(newcomers):
        if len(draft.cast) >= limits.CHARACTERS:
            raise Refusal("too-many-characters", most=limits.CHARACTERS)
        if fold(sheet.name) in taken:
            raise Refusal("name-taken", name=taken[fold(sheet.name)])
        taken[fold(sheet.name)] = sheet.name
        character = Character(sheet)
        steps = [_maximum(draft.rules, character), *_warnings(draft.rules, character)]
        draft.keep(draft.entry * limits.CHARACTERS + rank, (character, steps))


def _maximum(rules: Rules, character: Character) -> Step:
    values = {
        "factor": rules.health.hp_per_score,
        "hp": health.max_hp(rules, character),
        "limit": health.death_limit(rules, character),
    }
    score = character.sheet.score
    return step(rules, character, "health.maximum.set", edition=rules.edition, score=score, **values)


def _warnings(rules: Rules, character: Character) -> list[Step]:
    if not sheets.is_unusual(rules, character.sheet):
        return []
    (low, high), score = rules.health.usual_score, character.sheet.score
    return [
        step(rules, character, "health.usual.outside", edition=rules.edition, score=score, low=low, high=high)
    ]


def remove(draft: Draft, command: Remove) -> Remove:
    return Remove(draft.cast.pop(draft.find(command.name)).name)


def edit(draft: Draft, command: Edit) -> Edit:
    key = draft.find(command.name)
    rules, before = draft.rules, draft.cast[key]
    if command == Edit(name=command.name):
        raise Refusal("edit-nothing")
    after, steps = overrule.change_sheet(rules, before, _revised(draft, key, command))
    if after.sheet.score != before.sheet.score:
        steps += [_maximum(rules, after), *_warnings(rules, after)]
    command = _spelt_out(rules, after, command)
    after, told = _overruled(rules, after, command)
    steps = steps + told or [step(rules, after, "gm.sheet.idle")]
    if note := tidy(command.note or "", FIELDS["note"], limits.NOTE_LENGTH):
        steps.append(step(rules, after, "gm.overrule.note", note=note))
    draft.keep(key, conclude(rules, before, after, steps))
    return replace(command, name=before.name)


def _revised(draft: Draft, key: int, command: Edit) -> Sheet:
    cleared: dict[str, Any] = dict.fromkeys(_cleared(command))
    sheet = sheets.revise(draft.rules, replace(draft.cast[key].sheet, **cleared), command)
    if command.rename is None:
        return sheet
    name = sheets.check_field(draft.rules, "name", command.rename)
    for other, character in draft.cast.items():
        if other != key and fold(character.name) == fold(name):
            raise Refusal("name-taken", name=character.name)
    return replace(sheet, name=name)


def _cleared(command: Edit) -> tuple[str, ...]:
    clearable = {field: FIELDS[field] for field in sheets.CLEARABLE}
    return tuple(pick(field, clearable, FIELDS["field"]) for field in command.clear)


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
    """An armour of one piece need not be named."""
    pieces = {piece: rules.armours[piece] for piece in armour.full_pd(rules, character.sheet.armour)}
    if not pieces:
        raise Refusal("no-armour", name=character.name)
    if not name and len(pieces) > 1:
        raise Refusal("piece-needed", choices=list(pieces.values()))
    return pick(name, pieces, FIELDS["armour"]) if name else next(iter(pieces))
