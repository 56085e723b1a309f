"""What a roster's words say of a character's side: in a cell, a title, a header or a sheet's name."""

import re
from enum import Flag
from functools import lru_cache, reduce
from operator import and_
from typing import NamedTuple

from balafre.base.names import Named, pick, words


class Side(Flag):
    """What a character may still be. Each thing that the file says narrows it."""

    UNCLEAR = 0
    PC = 1
    ALLY = 2
    FOE = 4
    PARTY = PC | ALLY
    NPC = ALLY | FOE
    ANY = PC | ALLY | FOE


class Heading(NamedTuple):
    """What a title says of the characters below it."""

    text: str
    side: Side
    encounter: str | None = None


SIDE = Named(fr="camp", en="side")
_OFFERED = {
    "PARTY": Named(fr="groupe", en="party", aliases=("PJ", "PC", "joueurs", "players", "héros")),
    "ALLY": Named(fr="allié", en="ally", aliases=("amis", "friends")),
    "FOE": Named(fr="adversaire", en="foe", aliases=("ennemis", "enemy", "hostile", "PNJ", "NPC")),
}
_VOCABULARY = {
    Side.PC: "pj pc joueur joueuse player héros heroes héroïne aventurier adventurer",
    Side.PARTY: "groupe party group équipe team",
    Side.ALLY: "allié alliée ally ami amie amical friend friendly compagnon companion",
    Side.FOE: "adversaire adverse adversary adversaries ennemi ennemie enemy enemies foe hostile boss bosses "
    "miniboss minion méchant villain opposant opponent antagoniste antagonist opposition menace threat",
    Side.NPC: "pnj npc monstre monster créature mob figurant bestiaire bestiary rencontre encounter",
}
_OF = {"de", "du", "d", "of"}
_FILLERS = _OF | {
    "le", "la", "l", "the", "me", "no", "my", "our", "et", "ou", "and", "or", "liste", "list", "fiche",
    "tableau", "nom", "name", "personnage", "perso", "character", "membre", "member",
}  # fmt: skip
_AFTER_A_COLON = re.compile(
    r"(?:.*\W)?(?:rencontre|encounter|combat|fight)(?: ?(?:n° ?|#)?[0-9]+)?(?: ?:| [-–—]) ?(.+)",
    re.IGNORECASE,
)
_FIRST_WORD = re.compile(r"(?i:rencontre|encounter|(?:combat|fight)(?= [0-9])) (?:([«“\"A-ZÀ-Ý].*)|.+)")


def _stems(text: str) -> list[str]:
    spaced = " ".join(words(re.sub(r"[^\w\s'’]", " ", re.sub(r"(?<=\b\w)\.", "", text))))
    spaced = re.sub(r"\bnon (joueu|player)\w*", "pnj", spaced).replace("bad guy", "foe")
    return [word.removesuffix("s") for word in spaced.split()]


_WORDS = {stem: side for side, listed in _VOCABULARY.items() for stem in _stems(listed)}


@lru_cache(maxsize=1024)
def named_side(text: str) -> Side | None:
    """If it has no other word.

    >>> [named_side(text).name for text in ("P.N.J. alliés", "Ennemis des PJ", "Groupe de boss", "PJ et PNJ")]
    ['ALLY', 'FOE', 'FOE', 'UNCLEAR']
    """
    said = _stems(text)
    if not (sides := _sides(said)) or any(word not in _WORDS and word not in _FILLERS for word in said):
        return None
    return reduce(and_, sides)


def _sides(said: list[str]) -> list[Side]:
    """Up to "of": the foes of the players are not players. A group is the party only if nothing else is."""
    sides = list[Side]()
    for word in said:
        if word in _OF and sides:
            break
        if _WORDS.get(word, Side.PARTY) != Side.PARTY:
            sides.append(_WORDS[word])
    return sides or [_WORDS[word] for word in said if word in _WORDS]


def picked_side(text: str) -> Side:
    """Under a header that asks for a side, where the start of a word will do and anything else is refused."""
    return named_side(text) or Side[pick(text, _OFFERED, SIDE)]


def says_npc(text: str) -> bool:
    return not {"pnj", "npc"}.isdisjoint(_stems(text))


def heading(text: str) -> Heading | None:
    """Among other words, it takes less to make NPCs than to make players' characters.

    >>> heading("## Rencontre 2 : La tour")[1:], heading("Monstres du marais").side, heading("Héros déchus")
    ((<Side.NPC: 6>, 'La tour'), <Side.NPC: 6>, None)
    >>> heading("La nuit des monstres").side.name
    'UNCLEAR'
    """
    text = text.strip("#*=_-–—:[] ")
    if found := _AFTER_A_COLON.fullmatch(text) or _FIRST_WORD.fullmatch(text):
        return Heading(text, Side.NPC, (found[1] or text).strip('«»“”" '))
    if (side := named_side(text)) is not None:
        return Heading(text, side)
    said = _stems(text)
    first = next((word for word in said if word not in _FILLERS), "")
    if all(Side.PC in _WORDS.get(word, Side.ANY) for word in said):
        return Heading(text, Side.PC) if first in ("pj", "pc") else None
    sure = _WORDS.get(first) in (Side.FOE, Side.NPC) or says_npc(text)
    side = reduce(and_, _sides(said))
    return Heading(text, side if sure and Side.PC not in side else Side.UNCLEAR)
