"""Random characters in the middle of a bad fight, under random settings."""

from balafre.rules import blow, effects
from balafre.rules.character import Character, Effect, Sheet
from balafre.rules.dice import SeededRoller, parse_dice
from balafre.rules.ruleset.loading import preset, with_settings


def battered(dice, formulas):
    """(rules, character), whose effects lose and gain some of the `formulas`."""
    settings = {
        "bleeding": dice.choice(["by-zone", "by-zone", "quarters", "eighths", "off"]),
        "rounding": dice.choice(["exact", "exact", "down", "up"]),
        "suffocation_turns": dice.choice(["off", "4", "15"]),
    }
    rules = with_settings(preset(dice.choice(["pools", "pools", "wounds"])), settings)
    score = dice.randint(4, 20) * (5 if rules.edition == "wounds" else 1)
    character = Character(Sheet("A", score, minor=dice.random() < 0.05))
    for _ in range(dice.randint(0, 4)):
        at = dice.choice([dice.randint(1, 100), "abdomen", "left-hand", "throat"])
        struck = blow.Blow(parse_dice(str(dice.randint(1, score // dice.choice([1, 2, 4])))), at=at)
        character, _ = blow.strike(rules, character, struck, SeededRoller(0))
    for label in "abc"[: 0 if character.dead else dice.randint(0, 3)]:
        lose, gain = (dice.choice(formulas) if dice.random() < odds else None for odds in (0.4, 0.6))
        laid = Effect(label, dice.choice([None, None, 1, 2, 7, 25]), lose=lose, gain=gain)
        character, _ = effects.lay(rules, character, laid)
    return rules, character
