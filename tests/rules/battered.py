"""Random characters in the middle of a bad fight, under random settings."""

from fractions import Fraction

from balafre.rules import blow, effects
from balafre.rules.character import Character, Effect, Sheet
from balafre.rules.dice import SeededRoller, parse_dice
from balafre.rules.ruleset.loading import preset, with_settings


def battered(dice, formulas, by_the_day=0.1):
    """(rules, character), whose effects lose and gain some of the `formulas`."""
    settings = {
        "bleeding": dice.choice(["by-zone", "by-zone", "quarters", "eighths", "off"]),
        "rounding": dice.choice(["exact", "exact", "down", "up"]),
        "suffocation_turns": dice.choice(["off", "4", "15"]),
        "clotting": dice.choice(["off", "off", "1", "3"]),
    }
    rules = with_settings(preset(dice.choice(["pools", "pools", "wounds"])), settings)
    score = dice.randint(4, 20) * (5 if rules.edition == "wounds" else 1)
    traits = {trait: dice.random() < 0.15 for trait in ("bloodless", "painless", "relentless")}
    takes = (("fire", Fraction(dice.choice([1, 3, 4]), 2)),) if dice.random() < 0.5 else ()
    regenerates = dice.choice([0, 0, 0, 1, 3])
    character = Character(
        Sheet("A", score, minor=dice.random() < 0.05, takes=takes, regenerates=regenerates, **traits)
    )
    for _ in range(dice.randint(0, 4)):
        at = dice.choice([dice.randint(1, 100), "abdomen", "left-hand", "throat"])
        damage = dice.randint(1, score // dice.choice([1, 2, 4]))
        struck = blow.Blow(parse_dice(str(damage)), dice.choice([None, None, "fire"]), at)
        character, _ = blow.strike(rules, character, struck, SeededRoller(0))
    for label in "abc"[: 0 if character.dead else dice.randint(0, 3)]:
        lose, gain = (dice.choice(formulas) if dice.random() < odds else None for odds in (0.4, 0.6))
        lasts = {"days" if dice.random() < by_the_day else "turns": dice.choice([None, None, 1, 2, 7, 25])}
        kind, helpless = dice.choice([None, "fire"]), dice.random() < 0.2
        laid = Effect(label, **lasts, lose=lose, gain=gain, type=kind, helpless=helpless)
        character, _ = effects.lay(rules, character, laid, spent=True)
    return rules, character
