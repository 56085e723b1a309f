"""A short fight that shows most of the rules, and leaves the GM something to do."""

from balafre.campaign.commands import Action, Add, Answer, Attack, Fight, Hit, Staunch, Turn
from balafre.rules.ruleset.model import Edition


def demo_commands(edition: Edition, title: str) -> list[Action]:
    pools = edition == "pools"

    def add(
        name: str, con: int, armour: str | None, skill: int, kind: str, role: str = "", count: int = 1
    ) -> Add:
        return Add(
            name=name,
            con=con if pools else None,
            ste=None if pools else 5 * con,
            armour=armour,
            skill=skill,
            damage="2d6+2" if pools else "3d10+2",
            type=kind,
            npc=role == "npc",
            minor=role == "minor",
            count=count,
        )

    def hit(name: str, damage: int, kind: str, at: str | None = None) -> Hit:
        return Hit((name,), damage if pools else 2 * damage, kind, at)

    return [
        add("Aude", 12, "mail-gambeson", 65, "slashing"),
        add("Bastien", 10, "leather", 60, "piercing"),
        add("Céleste", 11, None, 45, "blunt"),
        add("Mordrec", 14, "plate", 70, "slashing", "npc"),
        add("Brigand", 8, "gambeson", 50, "blunt", "minor", count=3),
        Fight(title),
        Attack("Aude", "Brigand 1", roll=34, damage=11 if pools else 22),
        *([Answer("Brigand 1", 17)] if pools else []),
        hit("Aude", 11, "slashing", "abdomen"),
        hit("Bastien", 6, "piercing", "right-forearm"),
        Turn(),
        hit("Céleste", 3, "blunt", "head"),
        hit("Aude", 7, "blunt", "left-thigh"),
        Staunch("Bastien"),
        Turn(),
        hit("Mordrec", 17, "piercing", "chest"),
    ]
