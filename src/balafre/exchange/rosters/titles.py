"""What the title of a roster's column means: the table of fields, and the words that GMs use besides."""

import re
from functools import lru_cache
from typing import NamedTuple

from balafre.base.names import Named, fold, nearest, words
from balafre.exchange.rosters.sides import SIDE
from balafre.rules.fields import SHEET_FIELDS
from balafre.rules.terms import FIELDS

# The columns of one weapon. With a number, as in "Dégâts 2", they are those of another.
WEAPON_PARTS = ("weapon", "skill", "damage", "type", "hands", "effect")
NAMES = FIELDS | {
    "side": SIDE,
    "traits": Named(fr="traits", en="traits"),
    "immunities": Named(fr="immunités", en="immunities"),
}
GM_WORDS = {"MJ", "GM", "DM", "MD"}

# A title made of these words alone, in the singular or the plural, is that of its field.
_MADE_OF = {
    "name": {
        "nom", "name", "prenom", "pj", "pc", "perso", "personnage", "character", "hero", "heroe",
        "aventurier", "adventurer", "combattant", "fighter", "membre", "member", "pnj", "npc", "creature",
        "monstre", "monster", "adversaire", "ennemi", "foe", "enemy", "enemie", "allie",
    },
    "con": {"con", "constitution"},
    "ste": {"ste", "sante"},
    "encounter": {"rencontre", "encounter", "nom", "name"},
}  # fmt: skip
_LINKS = {
    "", "de", "du", "d", "l", "la", "le", "et", "ou", "of", "the", "or", "complet", "full", "score", "valeur",
    "groupe", "party",
}  # fmt: skip
_OWN_WORDS = {
    "name": ("personnage joueur", "personnages joueurs", "player character", "personnage non joueur"),
    "side": ("camp", "side", "PJ/PNJ", "PJ ou PNJ", "PC/NPC"),
    "memo": ("note", "notes du MJ", "notes MJ", "GM notes", "remarque", "commentaire", "comment"),
    "type": ("type de dégât", "type dégâts", "type dégât"),
    "weapon": ("arme principale", "main weapon"),
    "hands": ("main", "hand"),
    "effect": ("effet de l’arme", "weapon effect", "venin", "venom"),
    "takes": ("facteur", "factor", "dégâts subi", "damage taken", "multiplicateur", "multiplier"),
    "traits": ("trait",),
    "immunities": ("immunité", "immunity", "immunitie", "immunisé", "immune", "immune to"),
}  # fmt: skip


class Title(NamedTuple):
    """`slot` numbers a weapon."""

    field: str
    slot: int = 0


def _known() -> dict[str, Title]:
    titles = {
        fold(word) + plural: Title(field)
        for field, words in _OWN_WORDS.items()
        for word in words
        for plural in ("", "s")
    }
    titles |= dict.fromkeys(("armesecondaire", "secondaryweapon"), Title("weapon", 2))
    titles |= dict.fromkeys(("joueurs", "players"), Title("name"))
    for field in (*SHEET_FIELDS, "count", *WEAPON_PARTS):
        labels = (field, FIELDS[field].fr, FIELDS[field].en, *FIELDS[field].aliases)
        titles |= dict.fromkeys(map(fold, labels), Title("weapon" if field == "weapons" else field))
    return titles


_TITLES = _known()


def _bare(text: str) -> str:
    """`Bouclier (%) :` and `--shield` are titles too."""
    return fold(re.sub(r"\(\s*(en|in)?\s*%\s*\)|[%*:?.#\"“”«»]", "", text))


def is_about_players(text: str) -> bool:
    return bool(
        re.fullmatch("(nomsdes|nomdu|joue)?(joueurs?|joueuses?|players?|par)(s?names?)?", _bare(text))
    )


def _phrased(text: str) -> Title | None:
    """`Noms des PJ`, `Personnage (PJ)`, `Score de CON`; but not `Nom du joueur`."""
    spaced = re.sub(r"[%*:?#\"“”«»()/]", " ", text.replace(".", ""))
    said = {word.removesuffix("s") for word in words(spaced)} - _LINKS
    for field, known in _MADE_OF.items():
        if said and said <= known:
            return Title(field)
    return None


@lru_cache(maxsize=1024)
def title_of(text: str) -> Title | None:
    """
    >>> [title_of(text)[:] for text in ("Nom du PJ", "Dégâts", "Dégâts de l’arme 2", "Weapon 3 skill")]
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
    return Title(title.field, int(found[2])) if title and title.field in WEAPON_PARTS else None


@lru_cache(maxsize=1024)
def nearest_field(text: str) -> Named | None:
    close = nearest(_bare(text), _TITLES, cutoff=0.8)
    return NAMES[_TITLES[close].field] if close else None
