"""What the title of a roster's column means: the table of fields, and the words that GMs use besides."""

import re
from functools import lru_cache
from typing import NamedTuple

from balafre.base.names import Named, fold, nearest, words
from balafre.rules.fields import SHEET_FIELDS
from balafre.rules.terms import FIELDS

# The columns of one weapon. With a number, as in "Dégâts 2", they are those of another.
WEAPON_PARTS = ("weapon", "skill", "damage", "type", "hands")
NAMES = FIELDS | {"side": Named(fr="camp", en="side")}

_FIELDS = list(SHEET_FIELDS)
_SINCE_THE_FIRST_RELEASE = _FIELDS[_FIELDS.index("ally") :]
# A title made of these words alone, in the singular or the plural, is that of the names or of the score.
_NPCS = {"pnj", "npc", "creature", "monstre", "monster", "adversaire", "ennemi", "foe", "enemy", "enemie"}
_MADE_OF = {
    "name": _NPCS | {
        "nom", "name", "prenom", "pj", "pc", "perso", "personnage", "character", "hero", "heroe",
        "aventurier", "adventurer", "combattant", "fighter",
    },
    "con": {"con", "constitution"},
    "ste": {"ste", "sante"},
}  # fmt: skip
_LINKS = {"", "de", "du", "d", "l", "la", "et", "ou", "of", "the", "or", "complet", "full", "score", "valeur"}
_OWN_WORDS = {
    "name": ("personnage joueur", "player character"),
    "side": ("camp", "side", "PJ/PNJ", "PJ ou PNJ", "PC/NPC"),
    "memo": ("note", "notes du MJ", "notes MJ", "GM notes", "remarque", "commentaire", "comment"),
    "type": ("type de dégât", "type dégâts", "type dégât"),
    "weapon": ("arme principale", "main weapon"),
    "hands": ("main", "hand"),
}  # fmt: skip


class Title(NamedTuple):
    """`slot` numbers a weapon. A column of names may say that its characters are `npcs`.

    A `lenient` title is one that the first release skipped: a roster that has it imported then, whatever
    its cells held, and must still.
    """

    field: str
    lenient: bool
    slot: int = 0
    npcs: bool = False


def _known() -> dict[str, Title]:
    titles = {
        fold(word) + plural: Title(field, True)
        for field, words in _OWN_WORDS.items()
        for word in words
        for plural in ("", "s")
    }
    titles |= dict.fromkeys(("armesecondaire", "secondaryweapon"), Title("weapon", True, 2))
    for field in (*_FIELDS, "count", "weapon", "hands"):
        title = Title(
            "weapon" if field == "weapons" else field, field in (*_SINCE_THE_FIRST_RELEASE, "weapon", "hands")
        )
        titles |= {
            fold(label): title
            for label in (field, FIELDS[field].fr, FIELDS[field].en, *FIELDS[field].aliases)
        }
    return titles


_TITLES = _known()


def _bare(text: str) -> str:
    """`Bouclier (%) :` and `--shield` are titles too."""
    return fold(re.sub(r"\(\s*(en|in)?\s*%\s*\)|[%*:?.#\"“”«»]", "", text))


def _phrased(text: str) -> Title | None:
    """`Noms des PJ`, `Personnage (PJ)`, `Score de CON`; but not `Nom du joueur`."""
    spaced = re.sub(r"[%*:?#\"“”«»()/]", " ", text.replace(".", ""))
    said = {word.removesuffix("s") for word in words(spaced)} - _LINKS
    for field, known in _MADE_OF.items():
        if said and said <= known:
            return Title(field, True, npcs=bool(said & _NPCS) and said.isdisjoint({"pj", "pc"}))
    return None


@lru_cache(maxsize=1024)
def title_of(text: str) -> Title | None:
    """
    >>> [title_of(text)[::2] for text in ("Nom du PJ", "Dégâts", "Dégâts de l’arme 2", "Weapon 3 skill")]
    [('name', 0), ('damage', 0), ('damage', 2), ('skill', 3)]
    """
    bare = _bare(text)
    if bare in _TITLES:
        return _TITLES[bare]
    if phrased := _phrased(text):
        return phrased
    found = re.fullmatch(r"(\D+?)(?:(?:del?)?arme|weapon)?(?:n°)?([1-9][0-9]?)(\D*)", bare)
    if not found or (found[3] and found[1] not in ("arme", "weapon")):
        return None
    title = _TITLES.get(found[3] or found[1])
    return Title(title.field, True, int(found[2])) if title and title.field in WEAPON_PARTS else None


@lru_cache(maxsize=1024)
def nearest_field(text: str) -> Named | None:
    close = nearest(_bare(text), _TITLES, cutoff=0.8)
    return NAMES[_TITLES[close].field] if close else None
