"""Whether the table that an imported entry leads to is one that play could have reached."""

from fractions import Fraction

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.names import fold, tidy
from balafre.base.refusal import Refusal, located
from balafre.campaign import stage
from balafre.campaign.state import Entry, State
from balafre.rules import effects, sheets
from balafre.rules.character import Character, Check, Sheet
from balafre.rules.ruleset.model import Rules
from balafre.rules.terms import CHECKS, FIELDS

_LARGEST = 10**15


def must(holds: object, key: str) -> None:
    if not holds:
        raise Refusal("exchange.error.inconsistent", key=key)


def check_table(state: State, entry: Entry) -> None:
    """`state` follows the entry. Only what the entry changes is looked at."""
    clock, changed = state.clock, {key: each for key, each in entry.after.cast.items() if each}
    must(
        0 < clock.turn < _LARGEST and 0 < clock.day < _LARGEST and 0 <= clock.since <= entry.id, "after.clock"
    )
    must(tidy(clock.title, FIELDS["title"], limits.NAME_LENGTH) == clock.title, "after.clock")
    # A later id would be given again to someone else.
    must(all(0 < key < (entry.id + 1) * limits.CHARACTERS for key in entry.after.cast), "after.cast")
    if len(state.cast) > limits.CHARACTERS:
        raise Refusal("too-many-characters", most=limits.CHARACTERS)
    if entry.after.stage:
        must(_is_sound_stage(state), "after.stage")
    for folded, name in entry.after.departed.items():
        must(name is None or (_is_label(name) and fold(name) == folded), "after.departed")
    for key, character in (state.cast if entry.after.rules else changed).items():
        sheets.must_fit(state.rules, character)
        was = entry.before.cast.get(key)
        if entry.after.rules or was is None or was.sheet != character.sheet:
            with located("at-key", key=f"after.cast.{key}.sheet"):
                _check_sheet(state.rules, character.sheet)
        if character.effects and (was is None or was.effects != character.effects):
            with located("at-key", key=f"after.cast.{key}.effects"):
                _check_effects(character)
        if character.given_weapons and (was is None or was.given_weapons != character.given_weapons):
            with located("at-key", key=f"after.cast.{key}.given_weapons"):
                for _, weapon in character.given_weapons:
                    must(
                        sheets.check_field(state.rules, "weapons", (replace(weapon, effect=None),)), "weapons"
                    )
        must(_is_sound(state.rules, character), f"after.cast.{key}")


def check_names(state: State, entry: Entry) -> None:
    """Those of characters and of encounters, by which commands will find them."""
    was = entry.before.cast
    if any(
        now and getattr(was.get(key), "sheet", None) != now.sheet for key, now in entry.after.cast.items()
    ):
        must(len({fold(each.name) for each in state.cast.values()}) == len(state.cast), "names")
        if len(stage.encounters(state)) > limits.ENCOUNTERS:
            raise Refusal("too-many-encounters", most=limits.ENCOUNTERS)


def _is_label(text: str) -> bool:
    return sheets.label(text, FIELDS["name"]) == text


def _is_sound_stage(state: State) -> bool:
    now, marked = state.stage, stage.acting(state)
    return (
        len(set(now.order)) == len(now.order)
        and all(0 < key < _LARGEST for key in (*now.order, *now.had, *now.spent, *now.initiative))
        and all(abs(number) <= limits.SCORE for number in now.initiative.values())
        and (marked is None or marked in stage.order(state))
    )


def _check_sheet(rules: Rules, sheet: Sheet) -> None:
    must(sheet.name and sheet.score, "sheet")
    must(sheets.recruit(rules, sheets.as_recruit(rules, sheet)) == [sheet], "sheet")


def _check_effects(character: Character) -> None:
    held = character.effects
    must(len({fold(each.name) for each in held}) == len(held) <= limits.EFFECTS, "effects")
    must(all(effects.checked(each) == each for each in held), "effects")


def _is_sound_check(check: Check) -> bool:
    if check.kind != "asked":
        return check == Check(check.kind, check.penalty)
    if check.on_sheet:
        return check.label in CHECKS
    return _is_label(check.label) and abs(check.skill or 0) < _LARGEST


def _is_sound(rules: Rules, character: Character) -> bool:
    injuries = character.injuries.values()
    amounts: list[int | Fraction] = [
        character.lost,
        character.turns_suffocating,
        *character.wear.values(),
        *(amount for injury in injuries for amount in (injury.lost, injury.turns_bled)),
        *(place for place, _ in character.given_weapons),
        *(wound.days_rested for injury in injuries for wound in injury.wounds),
        *(abs(check.penalty) for check in character.checks),
    ]
    foreign = any(injury.wounds if rules.edition == "pools" else injury.lost for injury in injuries)
    in_range = all(0 <= amount < _LARGEST for amount in amounts)
    return in_range and not foreign and all(map(_is_sound_check, character.checks))
