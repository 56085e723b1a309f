"""The game's tables, typed apart from the presets so that each checks the other."""

TYPES = ("slashing", "piercing", "blunt")

# (deflection, CA) against each type, then SPL and PD.
ARMOURS = {
    "gambeson": ((0, 0), (0, 0), (0, 2), 0, 5),
    "leather": ((10, 0), (3, 1), (0, 1), 0, 10),
    "ring": ((15, 1), (10, 0), (0, 0), -1, 15),
    "studded": ((14, 1), (8, 0), (0, 0), 0, 8),
    "hide": ((12, 2), (4, 1), (5, 1), -3, 15),
    "scale": ((20, 1), (17, 0), (12, 0), -2, 20),
    "brigandine": ((18, 1), (12, 0), (10, 0), -1, 15),
    "mail": ((22, 1), (10, 1), (8, 0), -1, 20),
    "mail-gambeson": ((22, 2), (10, 1), (8, 2), -2, 25),
    "splint": ((27, 2), (20, 2), (18, 1), -3, 30),
    "banded": ((27, 2), (20, 2), (18, 1), -2, 30),
    "plate": ((32, 3), (30, 2), (22, 1), -3, 35),
    "full-plate": ((45, 3), (40, 2), (26, 1), -3, 40),
}

# The highest d100 and the pool, as a multiple of CON.
BODY = {
    "head": (7, 2), "throat": (10, 1), "chest": (28, 3), "abdomen": (42, 3),
    "left-shoulder": (46, 2), "right-shoulder": (50, 2),
    "left-upper-arm": (54, 2), "right-upper-arm": (58, 2),
    "left-forearm": (62, 1), "right-forearm": (66, 1), "left-hand": (68, 1), "right-hand": (70, 1),
    "left-thigh": (78, 2), "right-thigh": (86, 2), "left-shin": (91, 2), "right-shin": (96, 2),
    "left-foot": (98, 1), "right-foot": (100, 1),
}  # fmt: skip

# From the body outwards.
LIMBS = {
    f"{side}-{limb}": [f"{side}-{part}" for part in parts]
    for limb, parts in {
        "arm": ("shoulder", "upper-arm", "forearm", "hand"),
        "leg": ("thigh", "shin", "foot"),
    }.items()
    for side in ("left", "right")
}


def location_of(roll):
    return next(location for location, (highest, _) in BODY.items() if roll <= highest)
