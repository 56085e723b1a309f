"""Who joins the campaign, and who leaves it."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.names import fold, numbered
from balafre.base.refusal import Refusal
from balafre.campaign import stage
from balafre.campaign.commands import Add, Import, Remove, names_of
from balafre.campaign.draft import Draft
from balafre.campaign.handlers.presence import forget, note_arrivals
from balafre.rules import health, sheets
from balafre.rules.character import Character, Sheet
from balafre.rules.ruleset.model import Rules
from balafre.rules.steps import Step, step


def add(draft: Draft, command: Add) -> Add:
    enrol(draft, _recruits(draft, command, command.number_on))
    first = draft.cast[next(iter(draft.names))]
    return replace(sheets.spelt_out(draft.rules, command), encounter=first.sheet.encounter)


def add_many(draft: Draft, command: Import) -> Import:
    if not command.characters:
        raise Refusal("nobody")
    enrol(draft, (sheet for fields in command.characters for sheet in sheets.recruit(draft.rules, fields)))
    return Import(tuple(sheets.spelt_out(draft.rules, fields) for fields in command.characters))


def _recruits(draft: Draft, fields: sheets.Recruit, number_on: bool) -> list[Sheet]:
    """Copies are numbered from 1, or on from the highest number where that would clash."""
    made = sheets.recruit(draft.rules, fields)
    if number_on or len(made) > 1:
        taken = {fold(character.name) for character in draft.cast.values()}
        if number_on or any(fold(sheet.name) in taken for sheet in made):
            return sheets.recruit(draft.rules, fields, next_number(draft, fields.name))
    return made


def next_number(draft: Draft, name: str) -> int | None:
    """After the highest copy in the cast, where one without a number counts as the first."""
    wanted, taken = fold(name), []
    for character in draft.cast.values():
        stem, number = numbered(character.name)
        if fold(character.name) == wanted:
            taken.append(1)
        elif fold(stem) == wanted and number is not None:
            taken.append(number)
    return max(taken) + 1 if taken else None


def enrol(draft: Draft, newcomers: Iterable[Sheet]) -> None:
    """Members of an encounter wait off stage."""
    taken = {fold(character.name): character.name for character in draft.cast.values()}
    joined = []
    for rank, sheet in enumerate(in_encounters(draft, newcomers)):
        with draft.for_one(sheet.name):
            if len(draft.cast) >= limits.CHARACTERS:
                raise Refusal("too-many-characters", most=limits.CHARACTERS)
            if fold(sheet.name) in taken:
                raise Refusal("name-taken", name=taken[fold(sheet.name)])
            taken[fold(sheet.name)] = sheet.name
            character = Character(sheet, off_stage=bool(sheet.encounter))
            joined.append(draft.entry * limits.CHARACTERS + rank)
            draft.keep(joined[-1], (character, score_steps(draft.rules, character)))
            name_given(draft, sheet.name)
    if draft.left_out and not joined:
        raise next(iter(draft.left_out.values()))
    note_arrivals(draft, joined)


def in_encounters(draft: Draft, members: Iterable[Sheet]) -> Iterator[Sheet]:
    """An encounter keeps its first spelling, whatever the case and accents of later ones."""
    known = {fold(name): name for name in stage.encounters(draft.state)}
    for sheet in members:
        if sheet.encounter:
            if fold(sheet.encounter) not in known and len(known) >= limits.ENCOUNTERS:
                raise Refusal("too-many-encounters", most=limits.ENCOUNTERS)
            sheet = replace(sheet, encounter=known.setdefault(fold(sheet.encounter), sheet.encounter))
        yield sheet


def score_steps(rules: Rules, character: Character) -> list[Step]:
    """The maximum that a score gives, and a warning if it is an unusual one."""
    given = {"edition": rules.edition, "score": character.sheet.score}
    values = {
        "factor": rules.health.hp_per_score,
        "hp": health.max_hp(rules, character),
        "limit": health.death_limit(rules, character),
    }
    steps = [step(rules, character, "health.maximum.set", **(given | values))]
    if sheets.is_unusual(rules, character.sheet):
        low, high = rules.health.usual_score
        steps.append(step(rules, character, "health.usual.outside", **given, low=low, high=high))
    return steps


def remove(draft: Draft, command: Remove) -> Remove:
    keys = draft.find_some(names_of(command))
    dismiss(draft, keys)
    return Remove(draft.names[keys[0]]) if len(keys) == 1 else Remove(names=draft.spelt(keys))


def dismiss(draft: Draft, keys: list[int]) -> None:
    forget(draft, keys)
    names = [draft.cast.pop(draft.mention(key)).name for key in keys]
    draft.departed = draft.departed | {fold(name): name for name in names}


def name_given(draft: Draft, name: str) -> None:
    if draft.departed and (given := fold(name)) in draft.departed:
        draft.departed = {key: gone for key, gone in draft.departed.items() if key != given}
