"""Effects: laying and lifting them. What they do is read by `health`, `armour` and `turns`."""

from collections.abc import Iterator

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.names import Named, choose, fold
from balafre.base.numbers import within
from balafre.base.refusal import Refusal
from balafre.rules import allowed, sheets
from balafre.rules.aftermath import conclude
from balafre.rules.character import Character, Effect
from balafre.rules.dice import parse_dice
from balafre.rules.ruleset.model import Rules
from balafre.rules.steps import Outcome, Step, step
from balafre.rules.terms import FIELDS

# House rules, to start from: each has its name, then its numbers in pools and, where they differ, in wounds.
_PRESETS: dict[str, tuple[Named, Effect, Effect | None]] = {
    "poison": (Named(fr="Poison", en="Poison"), Effect("", 5, lose="2"), Effect("", 5, lose="3")),
    "burning": (Named(fr="En feu", en="Burning"), Effect("", 3, lose="1d6"), Effect("", 3, lose="1d10")),
    "regeneration": (
        Named(fr="Régénération", en="Regeneration"),
        Effect("", 10, gain="1"),
        Effect("", 10, gain="2"),
    ),
    "ward": (Named(fr="Protection", en="Ward"), Effect("", 5, ca=2), None),
    "blessing": (Named(fr="Bénédiction", en="Blessing"), Effect("", 5, penalty=-10), None),
    "stunned": (Named(fr="Étourdissement", en="Stunned"), Effect("", 2, helpless=True), None),
    "asleep": (Named(fr="Sommeil", en="Asleep"), Effect("", helpless=True), None),
}


def presets(rules: Rules, lang: str) -> dict[str, Effect]:
    """Our common effects, labelled in `fr` or `en`."""
    return {
        key: replace((wounds if rules.edition == "wounds" else None) or pools, name=getattr(name, lang))
        for key, (name, pools, wounds) in _PRESETS.items()
    }


def checked(effect: Effect) -> Effect:
    """An effect as it is stored, from what was typed."""
    if effect.turns is not None:
        within(FIELDS["duration"], effect.turns, 1, limits.TURNS)
    within(FIELDS["ca_bonus"], effect.ca, 0, limits.MODIFIER)
    within(FIELDS["ced_bonus"], effect.ced, -limits.MODIFIER, limits.MODIFIER)
    within(FIELDS["penalty"], effect.penalty, -limits.MODIFIER, limits.MODIFIER)
    lose, gain = (None if each is None else str(parse_dice(each)) for each in (effect.lose, effect.gain))
    return replace(effect, name=sheets.label(effect.name, FIELDS["effect"]), lose=lose, gain=gain)


def lay(rules: Rules, character: Character, effect: Effect) -> Outcome:
    """The same label replaces the effect; different labels add up."""
    allowed.require(rules, character, "effect")
    effect, held = checked(effect), {fold(each.name): each for each in character.effects}
    held[fold(effect.name)] = effect
    if len(held) > limits.EFFECTS:
        raise Refusal("too-many-effects", name=character.name, most=limits.EFFECTS)
    after = replace(character, effects=tuple(held.values()))
    return conclude(rules, character, after, list(_described(rules, character, effect)))


def _described(rules: Rules, character: Character, effect: Effect) -> Iterator[Step]:
    label, key = effect.name, "effect.duration.laid" if effect.turns else "effect.duration.lasting"
    yield step(rules, character, key, label=label, turns=effect.turns)
    if effect.ca:
        yield step(rules, character, "effect.bonus.ca", label=label, ca=effect.ca)
    if effect.ced:
        yield step(rules, character, "effect.bonus.ced", label=label, ced=effect.ced)
    if effect.penalty:
        yield step(rules, character, "effect.penalty.laid", label=label, percent=effect.penalty)
    if effect.lose:
        yield step(rules, character, "effect.loss.laid", label=label, formula=effect.lose)
    if effect.gain:
        yield step(rules, character, "effect.gain.laid", label=label, formula=effect.gain)
    if effect.helpless:
        yield step(rules, character, "effect.helpless.laid", label=label)


def last_turn(effect: Effect, turn: int) -> int | None:
    """The turn at whose end it stops, the present one counting as the first.

    >>> last_turn(Effect("Égide", turns=2), 4)
    5
    """
    return None if effect.turns is None else turn + effect.turns - 1


def find(character: Character, typed: str) -> Effect:
    if not character.effects:
        raise Refusal("no-effects", name=character.name, typed=typed)
    names = {rank: effect.name for rank, effect in enumerate(character.effects)}
    labels = {rank: [name] for rank, name in names.items()}
    return character.effects[choose(typed, labels, names, FIELDS["effect"])]


def lift(rules: Rules, character: Character, typed: str) -> Outcome:
    lifted = find(character, typed)
    after = replace(character, effects=tuple(each for each in character.effects if each != lifted))
    return conclude(
        rules, character, after, [step(rules, after, "effect.duration.lifted", label=lifted.name)]
    )
