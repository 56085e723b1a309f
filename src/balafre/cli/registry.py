"""Every command: its module in `commands/`, and its French aliases. Help lists them in this order."""

from typing import NamedTuple


class Listed(NamedTuple):
    module: str
    aliases: tuple[str, ...] = ()
    # Whether a script may use it: only what touches nothing but the open campaign can be taken back.
    scripted: bool = False


GROUPS = {
    "table": {
        "serve": Listed("table", ("table", "servir")),
        "invite": Listed("table", ("inviter",)),
    },
    "cast": {
        "new": Listed("cast", ("nouvelle", "créer")),
        "add": Listed("cast", ("ajouter",), True),
        "edit": Listed("cast", ("modifier",), True),
        "remove": Listed("cast", ("retirer", "supprimer"), True),
        "reveal": Listed("cast", ("révéler",), True),
        "weapon": Listed("weapons", ("arme",), True),
        "give": Listed("loot", ("donner",), True),
        "show": Listed("show", ("voir", "afficher", "montrer"), True),
        "rules": Listed("rules", ("règles",), True),
    },
    "stage": {
        "encounter": Listed("stage", ("rencontre", "rencontres"), True),
        "bench": Listed("stage", ("sortir", "écarter"), True),
        "enter": Listed("stage", ("entrer",), True),
        "order": Listed("stage", ("ordre",), True),
        "next": Listed("stage", ("suivant",), True),
    },
    "fight": {
        "hit": Listed("fight", ("coup", "frapper", "toucher"), True),
        "attack": Listed("fight", ("attaque", "attaquer"), True),
        "assault": Listed("fight", ("assaut",), True),
        "finish": Listed("fight", ("achever",), True),
        "effect": Listed("effects", ("effet",), True),
        "ask": Listed("checks", ("demander",), True),
        "check": Listed("checks", ("test", "jet"), True),
        "checks": Listed("checks", ("tests", "jets"), True),
        "turn": Listed("stage", ("tour",), True),
        "fight": Listed("stage", ("combat",), True),
    },
    "care": {
        "staunch": Listed("care", ("panser", "bander", "étancher"), True),
        "heal": Listed("care", ("soigner",), True),
        "wake": Listed("care", ("réveiller", "ranimer"), True),
        "rest": Listed("care", ("repos",), True),
        "repair": Listed("care", ("réparer",), True),
    },
    "past": {
        "log": Listed("past", ("journal",), True),
        "note": Listed("past", ("noter",), True),
        "undo": Listed("past", ("annuler",), True),
        "redo": Listed("past", ("rétablir", "refaire"), True),
        "amend": Listed("past", ("corriger",), True),
        "void": Listed("past", ("rayer",), True),
        "story": Listed("story", ("récit",), True),
        "what-if": Listed("story", ("et-si",), True),
        "recap": Listed("story", ("résumé",), True),
    },
    "lab": {
        "odds": Listed("odds", ("chances", "probabilités")),
        "armours": Listed("odds", ("armures",)),
        "simulate": Listed("simulate", ("simuler",)),
        "compare": Listed("simulate", ("comparer",)),
        "balance": Listed("simulate", ("équilibrer",)),
    },
    "files": {
        "import": Listed("exchange", ("importer",), True),
        "export": Listed("exchange", ("exporter",)),
        "backup": Listed("exchange", ("sauvegarder",)),
        "salvage": Listed("salvage", ("récupérer", "sauver")),
        "bestiary": Listed("bestiary", ("bestiaire",), True),
        "sheet": Listed("sheet", ("fiche", "imprimer")),
        "run": Listed("run", ("jouer", "exécuter")),
        "demo": Listed("run", ("démo",)),
        "completion": Listed("completion", ("complétion",)),
    },
}
COMMANDS = {name: listed for group in GROUPS.values() for name, listed in group.items()}
