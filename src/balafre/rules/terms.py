"""The game's fixed words, as they are typed and shown in each language."""

from balafre.base.names import Named
from balafre.rules.fields import SHEET_FIELDS


def _named(fr: str, en: str, *aliases: str) -> Named:
    return Named(fr=fr, en=en, aliases=aliases)


EDITIONS = {
    "pools": _named("réserves", "pools", "2006"),
    "wounds": _named("blessures", "wounds"),
}
SCORES = {"pools": SHEET_FIELDS["con"].name, "wounds": SHEET_FIELDS["ste"].name}
DAMAGE_TYPES = {
    "slashing": _named("tranchant", "slashing", "tranchants"),
    "piercing": _named("perforant", "piercing", "perforants"),
    "blunt": _named("contondant", "blunt", "contondants"),
    "fire": _named("feu", "fire"),
    "fall": _named("chute", "fall"),
    "poison": _named("poison", "poison"),
    "spell": _named("sort", "spell", "sortilège"),
}
GRADE_NAMES = {
    "light": _named("légère", "light", "léger"),
    "serious": _named("grave", "serious"),
    "critical": _named("critique", "critical"),
}
STATES = {
    "conscious": _named("conscient", "conscious", "consciente"),
    "unconscious": _named("inconscient", "unconscious", "inconsciente", "évanoui", "évanouie"),
    "dead": _named("mort", "dead", "morte"),
}
CONDITIONS = {
    "cannot-eat": _named("ne peut ni manger ni boire", "cannot eat or drink"),
    "coma": _named("dans le coma", "in a coma"),
    "suffocating": _named("suffoque", "suffocating"),
}
CHECKS = {
    "resistance": SHEET_FIELDS["resistance"].name,
    "constitution": _named("Constitution", "Constitution"),
    "perception": SHEET_FIELDS["perception"].name,
    "spl": SHEET_FIELDS["spl"].name,
}
ANSWERS = {
    "pass": _named("réussi", "pass", "réussite", "succès", "passed"),
    "fail": _named("raté", "fail", "échec", "échoué", "failed"),
    "roll": _named("lancer", "roll", "dé", "jet"),
}
HELPLESS = {
    "asleep": _named("endormi", "asleep", "endormie"),
    "drugged": _named("drogué", "drugged", "droguée"),
    "tied": _named("attaché", "tied", "attachée"),
    "bound": _named("ligoté", "bound", "ligotée"),
    "unconscious": STATES["unconscious"],
}
PACES = {
    "march": _named("en marche", "on the march", "marche", "voyage", "travel"),
    "rest": _named("au repos", "at rest", "repos"),
    "nursed": _named("aux petits soins", "nursed", "soins", "soigné", "soignée", "alité", "alitée"),
}
ZONES = {"head": _named("tête", "head"), "trunk": _named("tronc", "trunk"), "limb": _named("membre", "limb")}
NONE = _named("aucune", "none", "aucun", "sans")
HANDS = {
    "either": _named("une main", "either hand", "indifférent", "one hand", "1", "1 main", "au choix"),
    "left": _named("main gauche", "left hand", "gauche", "g"),
    "right": _named("main droite", "right hand", "droite", "droit", "d"),
    "both": _named(
        "deux mains", "both hands", "les deux", "deux", "two hands", "2", "2 mains", "à deux mains"
    ),
    "none": _named("sans les mains", "no hands", "aucune", "aucun", "sans", "0"),
}
ARMS = {
    "left": _named("bras gauche", "left arm", "gauche", "main gauche"),
    "right": _named("bras droit", "right arm", "droit", "droite", "main droite"),
}
GENDERS = {
    "masculine": _named("masculin", "masculine", "m", "h", "homme", "il", "mâle", "male", "man", "he"),
    "feminine": _named("féminin", "feminine", "f", "femme", "elle", "femelle", "female", "woman", "she"),
}
SIDES = {"party": _named("le groupe", "the party"), "foes": _named("les adversaires", "the foes")}
# What an asked check is made with, apart from a single limb.
MEANS = {
    "mind": _named("esprit", "mind", "mental"),
    "body": _named("corps", "body", "physique"),
    "arms": _named("les bras", "arms", "bras", "deux bras"),
    "legs": _named("les jambes", "legs", "jambes", "pattes"),
}
# The French of the terms that agree with a feminine character.
FEMININE = {
    "conscient": "consciente",
    "inconscient": "inconsciente",
    "mort": "morte",
    "endormi": "endormie",
    "drogué": "droguée",
    "attaché": "attachée",
    "ligoté": "ligotée",
    "figurant": "figurante",
    "caché": "cachée",
    "allié": "alliée",
}

# What a refusal is about, and the labels of a sheet.
FIELDS = {key: field.name for key, field in SHEET_FIELDS.items()} | {
    "character": _named("personnage", "character"),
    "count": _named("nombre", "count", "nb", "quantité", "qté", "quantity", "qty"),
    "initiative": _named("initiative", "initiative"),
    "weapon": _named("arme", "weapon"),
    "hands": _named("mains", "hands"),
    "modifier": _named("modificateur", "modifier"),
    "why": _named("raison", "reason"),
    "effect": _named("effet", "effect"),
    "duration": _named("durée", "duration"),
    "label": _named("intitulé", "label"),
    "means": _named("partie sollicitée", "part used"),
    "location": _named("localisation", "location"),
    "lost-location": _named("localisation retirée", "dropped location"),
    "grade": _named("gravité", "wound grade"),
    "state": _named("état", "state"),
    "answer": _named("réponse", "answer"),
    "situation": _named("situation", "situation"),
    "penalty": _named("malus", "penalty"),
    "die": _named("dé", "die"),
    "hp": _named("PV", "PV"),
    "pd": _named("PD", "PD"),
    "turns": _named("nombre de tours", "number of turns"),
    "days": _named("nombre de jours", "number of days"),
    "pace": _named("rythme", "pace"),
    "factor": _named("facteur", "factor"),
    "item": _named("objet", "item"),
    "title": _named("titre", "title"),
    "note": _named("note", "note"),
    "rules": _named("règles", "rules"),
    "rule": _named("règle", "rule"),
    "field": _named("champ", "field"),
    "entry": _named("entrée", "entry"),
    "seed": _named("graine", "seed"),
}

TERMS = {
    "edition": EDITIONS,
    "score": SCORES,
    "type": DAMAGE_TYPES,
    "grade": GRADE_NAMES,
    "state": STATES,
    "condition": CONDITIONS,
    "check": CHECKS,
    "answer": ANSWERS,
    "helpless": HELPLESS,
    "pace": PACES,
    "zone": ZONES,
    "hands": HANDS,
    "arm": ARMS,
    "gender": GENDERS,
    "side": SIDES,
    "means": MEANS,
    "field": FIELDS,
}
