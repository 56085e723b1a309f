"""What the name of a part of a body says of it, so that the GM need not."""

import re

from balafre.base.names import words

SIDES = {"left": words("left gauche l g gche"), "right": words("right droit droite r d dr dt dte")}
_SIDE_OF = {word: side for side, spellings in SIDES.items() for word in spellings}
# Zones, and the roles of limbs.
_PARTS = {
    "head": "tête crâne visage face œil yeux nuque cou gorge head skull eye eyes neck throat",
    "trunk": "tronc corps torse buste poitrine thorax ventre abdomen dos flanc bassin aine taille "
    "trunk body torso chest belly stomach back flank pelvis groin vitals",
    "arm": "épaule bras coude poignet main shoulder arm elbow forearm wrist hand",
    "leg": "hanche cuisse genou jambe mollet tibia cheville pied hip thigh knee leg calf shin ankle foot",
}
_PART_OF = {word: part for part, names in _PARTS.items() for word in words(names)}
_FEMININE = words(
    "tête face nuque gorge poitrine taille aine épaule main hanche cuisse jambe cheville patte aile queue"
)


def spelt_out(name: str) -> list[str]:
    """Its words, with a side in English however it was cut short. An elided “d’” or “l’” is none."""
    plain = re.sub(r"(?i)\b[dl]['’]|[^\w]", " ", name)
    return [_SIDE_OF.get(word, word) for word in words(plain)]


def sided(name: str) -> tuple[str, ...]:
    """The same for all the spellings of a name.

    >>> sided("Bras D.") == sided("bras (droit)"), sided("R Arm") == sided("arm, right")
    (True, True)
    """
    return tuple(sorted(spelt_out(name)))


def part_named(name: str) -> str | None:
    return next(filter(None, map(_PART_OF.get, spelt_out(name))), None)


def is_feminine(name: str) -> str:
    """As its tick is sent."""
    return "on" if any(word in _FEMININE for word in words(name)[:1]) else ""
