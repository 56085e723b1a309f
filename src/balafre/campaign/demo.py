"""A short fight that shows most of the rules, and leaves the GM something to do."""

from typing import Any

from balafre.campaign import commands as c
from balafre.rules.character import Weapon
from balafre.rules.ruleset.model import Edition
from balafre.rules.sheets import STE_PER_CON


def demo_commands(edition: Edition, title: str, lang: str = "fr") -> list[c.Action]:
    """It stops in the third turn, at Bastien's go, with a check to answer and a pack of wolves off stage."""
    pools = edition == "pools"
    heavy, light = ("2d6+2", "1d6+2") if pools else ("3d10+2", "2d8+2")

    def word(french: str, english: str) -> str:
        return french if lang == "fr" else english

    def add(name: str, con: int, armour: str | None, **sheet: Any) -> c.Add:
        score: dict[str, Any] = {"con": con} if pools else {"ste": STE_PER_CON * con}
        return c.Add(name=name, armour=armour, **score, **sheet)

    def own(skill: int, kind: str, damage: str = heavy) -> dict[str, Any]:
        return {"skill": skill, "damage": damage, "type": kind}

    def hit(name: str, damage: int, kind: str, at: str) -> c.Hit:
        return c.Hit((name,), damage if pools else 2 * damage, kind, at)

    sword = Weapon(word("épée", "sword"), 65, heavy, "slashing", "right")
    bow = Weapon(word("arc", "bow"), 70, heavy, "piercing", "both")
    dagger = Weapon(word("dague", "dagger"), 55, light, "piercing")
    pack: dict[str, Any] = {
        "body": "quadruped",
        "minor": True,
        "count": 3,
        "encounter": word("La meute", "The pack"),
    }
    return [
        add("Aude", 12, "mail-gambeson", gender="feminine", weapons=(sword,)),
        add("Bastien", 10, "leather", weapons=(bow, dagger)),
        add("Céleste", 11, None, gender="feminine", **own(45, "blunt")),
        add("Mordrec", 14, "plate", encounter=title, **own(70, "slashing")),
        add("Brigand", 8, "gambeson", minor=True, count=3, encounter=title, **own(50, "blunt")),
        add(word("Loup", "Wolf"), 8, None, **pack, **own(50, "piercing", light)),
        c.Encounter("start", title),
        c.Order(("Aude", "Bastien", "Mordrec", "Céleste")),
        c.Attack("Aude", "Brigand 1", roll=34, damage=11 if pools else 22),
        *([c.Answer("Brigand 1", 17)] if pools else []),
        hit("Aude", 11, "slashing", "abdomen"),
        hit("Bastien", 6, "piercing", "right-forearm"),
        c.Turn(),
        hit("Céleste", 3, "blunt", "head"),
        hit("Aude", 7, "blunt", "left-thigh"),
        c.Staunch("Bastien"),
        c.SetEffect(("Bastien",), word("Bénédiction", "Blessing"), turns=4, penalty=-10),
        c.Turn(),
        c.Next(),
        hit("Mordrec", 17, "piercing", "chest"),
        c.Next(),
    ]
