"""Effects: laying and lifting them. What they do is read by `health`, `armour` and `turns`."""

from collections.abc import Iterator

from msgspec.structs import asdict, replace

from balafre.base import limits
from balafre.base.names import Named, choose, pick
from balafre.base.numbers import within
from balafre.base.refusal import Refusal
from balafre.rules import allowed, sheets
from balafre.rules.aftermath import conclude
from balafre.rules.character import Character, Effect
from balafre.rules.dice import parse_dice
from balafre.rules.ruleset.model import Preset, Rules
from balafre.rules.steps import Outcome, Step, Value, label_of, step
from balafre.rules.terms import DAMAGE_TYPES, FIELDS


def of_preset(rules: Rules, key: str) -> Effect:
    return from_row(rules.effects[key])


def from_row(row: Preset) -> Effect:
    """Under its name in both languages."""
    numbers = {name: value for name, value in asdict(row).items() if name not in Named.__struct_fields__}
    return checked(Effect(row.fr, **numbers, english="" if row.en == row.fr else row.en))


def presets(rules: Rules, lang: str) -> dict[str, Effect]:
    """The rules' common effects, labelled in `fr` or `en`."""
    return {
        key: replace(of_preset(rules, key), name=getattr(row, lang), english="")
        for key, row in rules.effects.items()
    }


def checked(effect: Effect) -> Effect:
    """An effect as it is stored, from what was typed."""
    if effect.turns is not None and effect.days is not None:
        raise Refusal("turns-and-days")
    if effect.turns is not None:
        within(FIELDS["duration"], effect.turns, 1, limits.TURNS)
    if effect.days is not None:
        within(FIELDS["days"], effect.days, 1, limits.DAYS)
    within(FIELDS["ca_bonus"], effect.ca, 0, limits.MODIFIER)
    within(FIELDS["ced_bonus"], effect.ced, -limits.MODIFIER, limits.MODIFIER)
    within(FIELDS["penalty"], effect.penalty, -limits.MODIFIER, limits.MODIFIER)
    lose, gain = (None if each is None else str(parse_dice(each)) for each in (effect.lose, effect.gain))
    kind = None if effect.type is None else pick(effect.type, DAMAGE_TYPES, FIELDS["type"])
    return replace(effect, name=sheets.label(effect.name, FIELDS["effect"]), lose=lose, gain=gain, type=kind)


def lay(rules: Rules, character: Character, effect: Effect, spent: bool = False) -> Outcome:
    """The same label replaces the effect; different labels add up. `spent` is whether their go is."""
    allowed.require(rules, character, "effect")
    return conclude(rules, character, *laid(rules, character, checked(effect), spent))


def laid(rules: Rules, character: Character, effect: Effect, spent: bool) -> Outcome:
    """Without what follows from it. To cost its N goes, a stun on one who has played lasts a turn more."""
    if effect.type and not character.sheet.factor(effect.type):
        return character, [
            step(rules, character, "creature.takes.immune", **label_of(effect), type=effect.type)
        ]
    steps = list(_described(rules, character, effect))
    if spent and effect.helpless and effect.turns:
        effect = replace(effect, turns=effect.turns + 1, overtime=True)
        steps.append(step(rules, character, "effect.helpless.overtime", turns=effect.turns))
    names = (effect.name, effect.english or effect.name)
    held = [effect if each.is_called(*names) else each for each in character.effects]
    if len(held := list(dict.fromkeys([*held, effect]))) > limits.EFFECTS:
        raise Refusal("too-many-effects", name=character.name, most=limits.EFFECTS)
    return replace(character, effects=tuple(held)), steps


def _described(rules: Rules, character: Character, effect: Effect) -> Iterator[Step]:
    def told(key: str, **values: Value) -> Step:
        return step(rules, character, key, **label_of(effect), **values)

    if effect.days:
        yield told("effect.days.laid", days=effect.days)
    else:
        yield told("effect.duration.laid" if effect.turns else "effect.duration.lasting", turns=effect.turns)
    if effect.ca:
        yield told("effect.bonus.ca", ca=effect.ca)
    if effect.ced:
        yield told("effect.bonus.ced", ced=effect.ced)
    if effect.penalty:
        yield told("effect.penalty.laid", percent=effect.penalty)
    if effect.lose:
        yield told("effect.days.loss-laid" if effect.days else "effect.loss.laid", formula=effect.lose)
    if effect.lose and effect.type and (factor := character.sheet.factor(effect.type)) != 1:
        yield step(rules, character, "creature.takes.laid", type=effect.type, factor=factor)
    if effect.gain:
        yield told("effect.days.gain-laid" if effect.days else "effect.gain.laid", formula=effect.gain)
    if effect.helpless:
        yield told("effect.helpless.laid")


def without_sleep(rules: Rules, character: Character) -> Outcome:
    """Whoever wakes loses the effect that is named as the `asleep` preset, in either language."""
    row = rules.effects.get("asleep")
    sleep = [each for each in character.effects if row and each.is_called(row.fr, row.en)]
    steps = [step(rules, character, "effect.duration.lifted", **label_of(each)) for each in sleep]
    return replace(character, effects=tuple(each for each in character.effects if each not in sleep)), steps


def last_turn(effect: Effect, turn: int) -> int | None:
    """The turn at whose end it stops, the present one counting as the first.

    >>> last_turn(Effect("Égide", turns=2), 4)
    5
    """
    return None if effect.turns is None else turn + effect.turns - 1


def find(character: Character, typed: str) -> Effect:
    if not character.effects:
        raise Refusal("no-effects", name=character.name, typed=typed)
    names = {rank: effect.label for rank, effect in enumerate(character.effects)}
    labels = {rank: [each.name, each.english or each.name] for rank, each in enumerate(character.effects)}
    return character.effects[choose(typed, labels, names, FIELDS["effect"])]


def lift(rules: Rules, character: Character, typed: str) -> Outcome:
    lifted = find(character, typed)
    after = replace(character, effects=tuple(each for each in character.effects if each != lifted))
    return conclude(
        rules, character, after, [step(rules, after, "effect.duration.lifted", **label_of(lifted))]
    )
