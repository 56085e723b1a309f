"""The one table of the sheet's fields, which options, forms, rosters, scenarios and phrases read.

`character.Sheet` stores them and `sheets.SheetFields` receives them; a test holds both to this table.
"""

from typing import Literal, NamedTuple

from balafre.base import limits
from balafre.base.names import Named

Kind = Literal["whole", "switch", "text", "choice", "dice", "weapons", "factors"]
Group = Literal["identity", "role", "attack", "defence", "checks", "notes", "traits", "pieces"]
# From the narrowest to the widest: the GM alone, the character's own player too, the whole table.
SeenBy = Literal["gm", "owner", "table"]
_AUDIENCES = ("gm", "owner", "table")


class Field(NamedTuple):
    """`name.aliases` are its other headers in a roster, and `flag` is its option's French name.

    `bounds` are those of a number, or of a text's length. A score `on_check_die` is five times as large in
    the wounds edition. A choice that `takes_none` is emptied by the word "none", which leaves a piece bare.
    """

    id: str
    kind: Kind
    group: Group
    name: Named
    flag: str = ""
    bounds: tuple[int, int] = (0, 0)
    seen_by: SeenBy = "gm"
    percent: bool = False
    on_check_die: bool = False
    takes_none: bool = False

    @property
    def attribute(self) -> str:
        """Its name on a `Sheet`, which keeps CON or STÉ as `score`."""
        return "score" if self.id in ("con", "ste") else self.id

    def is_seen_by(self, audience: SeenBy) -> bool:
        return _AUDIENCES.index(audience) <= _AUDIENCES.index(self.seen_by)


def _named(fr: str, en: str, *aliases: str) -> Named:
    return Named(fr=fr, en=en, aliases=aliases)


_SCORE = (1, limits.SCORE)
_BONUS = (0, limits.MODIFIER)
_SIGNED = (-limits.MODIFIER, limits.MODIFIER)
_LABEL = (0, limits.NAME_LENGTH)

# A new field goes last: a roster's export has its columns in this order.
# fmt: off
_TABLE = (
    Field("name", "text", "identity",
          _named("nom", "name", "personnage", "perso", "character", "nom du personnage", "character name"),
          "", _LABEL, "table"),
    Field("con", "whole", "identity", _named("CON", "CON", "constitution"),
          "", _SCORE, "owner", on_check_die=True),
    Field("ste", "whole", "identity", _named("STÉ", "STÉ", "santé"),
          "sté", _SCORE, "owner", on_check_die=True),
    Field("armour", "choice", "identity", _named("armure", "armour", "armor"),
          "armure", seen_by="owner", takes_none=True),
    Field("body", "choice", "identity", _named("corps", "body"), "corps", seen_by="table"),
    Field("npc", "switch", "role", _named("PNJ", "NPC"), "pnj", seen_by="table"),
    Field("minor", "switch", "role", _named("figurant", "minor", "figurante", "minor character"),
          "figurant", seen_by="owner"),
    Field("hidden", "switch", "role", _named("caché", "hidden", "cachée"), "cache"),
    Field("spl_modifier", "whole", "defence",
          _named("modificateur de SPL", "SPL modifier", "mod SPL", "modificateur SPL", "SPL mod"),
          "mod-spl", _SIGNED, "owner"),
    Field("shield", "whole", "defence", _named("bouclier", "shield"),
          "bouclier", _BONUS, "owner", percent=True),
    Field("ced_bonus", "whole", "defence", _named("bonus de CED", "CED bonus", "bonus CED"),
          "bonus-ced", _SIGNED, "owner", percent=True),
    Field("ca_bonus", "whole", "defence", _named("bonus de CA", "CA bonus", "bonus CA"),
          "bonus-ca", _BONUS, "owner"),
    Field("resistance", "whole", "checks", _named("Résistance", "Resistance"),
          "", _SCORE, "owner", on_check_die=True),
    Field("perception", "whole", "checks", _named("Perception", "Perception"),
          "", _SCORE, "owner", on_check_die=True),
    Field("spl", "whole", "checks", _named("SPL", "SPL", "souplesse", "suppleness"),
          "", _SCORE, "owner", on_check_die=True),
    Field("skill", "whole", "attack", _named("compétence", "skill"),
          "competence", _BONUS, "owner", percent=True),
    Field("damage", "dice", "attack", _named("dégâts", "damage", "dégât", "dommages"),
          "degats", seen_by="owner"),
    Field("type", "choice", "attack", _named("type de dégâts", "damage type"), seen_by="owner"),
    Field("ally", "switch", "role", _named("allié", "ally", "alliée"), "allie", seen_by="owner"),
    Field("encounter", "text", "role", _named("rencontre", "encounter"), "rencontre", _LABEL),
    Field("shield_arm", "choice", "defence", _named("bras du bouclier", "shield arm", "bras bouclier"),
          "bras-bouclier", seen_by="owner", takes_none=True),
    Field("gender", "choice", "identity", _named("genre", "gender", "sexe", "sex", "accord"),
          "genre", seen_by="table", takes_none=True),
    Field("memo", "text", "notes", _named("mémo", "memo", "mémo du MJ", "GM memo"),
          "", (0, limits.MEMO_LENGTH)),
    Field("weapons", "weapons", "attack", _named("armes", "weapons"), seen_by="owner"),
    Field("bloodless", "switch", "traits", _named("exsangue", "bloodless"), "exsangue", seen_by="owner"),
    Field("painless", "switch", "traits", _named("insensible", "painless"), "insensible", seen_by="owner"),
    Field("relentless", "switch", "traits", _named("implacable", "relentless"),
          "implacable", seen_by="owner"),
    Field("takes", "factors", "traits", _named("subit", "takes"), "subit", seen_by="owner"),
    Field("regenerates", "whole", "traits", _named("régénère", "regenerates", "régénération", "regeneration"),
          "regenere", _BONUS, "owner"),
    Field("helmet", "choice", "pieces", _named("casque", "helmet", "heaume", "helm"),
          "casque", seen_by="owner", takes_none=True),
    Field("bracers", "choice", "pieces", _named("brassards", "bracers", "brassard"),
          "brassards", seen_by="owner", takes_none=True),
    Field("greaves", "choice", "pieces", _named("jambières", "greaves", "jambière"),
          "jambieres", seen_by="owner", takes_none=True),
    Field("first_aid", "whole", "checks",
          _named("premiers soins", "first aid", "premiers secours", "secourisme"),
          "premiers-soins", _BONUS, "owner", percent=True),
)
# fmt: on

# The short way to give a weapon with no name.
OWN_WEAPON = ("skill", "damage", "type")
SHEET_FIELDS = {field.id: field for field in _TABLE}


def in_group(*groups: Group) -> list[Field]:
    return [field for field in _TABLE if field.group in groups]
