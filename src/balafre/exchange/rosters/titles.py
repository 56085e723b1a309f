"""What the title of a roster's column means: the table of fields, and the words that GMs use besides."""

import re
from functools import lru_cache
from typing import NamedTuple

from balafre.base.names import Named, fold, nearest
from balafre.rules.fields import SHEET_FIELDS
from balafre.rules.terms import FIELDS

# The columns of one weapon. With a number, as in "Dégâts 2", they are those of another.
WEAPON_PARTS = ("weapon", "skill", "damage", "type", "hands")
NAMES = FIELDS | {"side": Named(fr="camp", en="side")}

_FIELDS = list(SHEET_FIELDS)
_SINCE_THE_FIRST_RELEASE = _FIELDS[_FIELDS.index("ally") :]
_NPC_NAMES = (
    "nom du PNJ", "nom PNJ", "NPC name", "créature", "monstre", "monster", "adversaire", "ennemi", "foe",
    "enemy",
)  # fmt: skip
_OWN_WORDS = {
    "name": (
        "PJ", "PC", "nom du PJ", "nom PJ", "PC name", "nom du perso", "nom perso", "nom personnage",
        "nom de personnage", "personnage joueur", "player character", "prénom", "héros", "hero", "combattant",
        "fighter", *_NPC_NAMES,
    ),
    "side": ("camp", "side"),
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
        fold(word) + plural: Title(field, True, npcs=word in _NPC_NAMES)
        for field, words in _OWN_WORDS.items()
        for word in words
        for plural in ("", "s")
    }
    titles |= dict.fromkeys(("noms", "names", "personnages", "persos", "characters"), Title("name", True))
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


@lru_cache(maxsize=1024)
def title_of(text: str) -> Title | None:
    """
    >>> [title_of(text)[::2] for text in ("Nom du PJ", "Dégâts", "Dégâts de l’arme 2", "Weapon 3 skill")]
    [('name', 0), ('damage', 0), ('damage', 2), ('skill', 3)]
    """
    bare = _bare(text)
    if bare in _TITLES:
        return _TITLES[bare]
    found = re.fullmatch(r"(\D+?)(?:(?:del?)?arme|weapon)?(?:n°)?([1-9][0-9]?)(\D*)", bare)
    if not found or (found[3] and found[1] not in ("arme", "weapon")):
        return None
    title = _TITLES.get(found[3] or found[1])
    return Title(title.field, True, int(found[2])) if title and title.field in WEAPON_PARTS else None


@lru_cache(maxsize=1024)
def nearest_field(text: str) -> Named | None:
    close = nearest(_bare(text), _TITLES, cutoff=0.8)
    return NAMES[_TITLES[close].field] if close else None
