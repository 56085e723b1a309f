"""Sizes past which input is refused at once. All are far above real use."""

DICE = 1_000
FACES = 1_000
DICE_LENGTH = 500
DICE_DEPTH = 10
# Dice that one command's ends of turn may roll for effects, over the whole cast.
DICE_ROLLED = 10_000
DAMAGE = 100_000
CHARACTERS = 1_000
ENCOUNTERS = 200
# For one character.
WEAPONS = 50
EFFECTS = 50
ASKED_CHECKS = 50
TURNS = 10_000
DAYS = 10_000
SCORE = 100_000
MODIFIER = 1_000
# By which a creature multiplies a type of damage.
FACTOR = 100
# PV are exact fractions. The largest denominator that a typed number may bring, and that is ever stored.
TYPED_DENOMINATOR = 10**30
DENOMINATOR = 10**90
SEED = 2**63 - 1
NAME_LENGTH = 80
NOTE_LENGTH = 500
MEMO_LENGTH = 2_000
SCRIPT_LINES = 100_000
SCRIPT_LINE_LENGTH = 10_000
FILE_BYTES = 10_000_000
