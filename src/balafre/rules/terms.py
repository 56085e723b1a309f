"""The game's fixed words, as they are typed and shown in each language."""

from balafre.base.names import Named


def _named(fr: str, en: str, *aliases: str) -> Named:
    return Named(fr=fr, en=en, aliases=aliases)


EDITIONS = {
    "pools": _named("réserves", "pools", "2006"),
    "wounds": _named("blessures", "wounds"),
}
SCORES = {"pools": _named("CON", "CON"), "wounds": _named("STÉ", "STÉ")}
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
    "resistance": _named("Résistance", "Resistance"),
    "constitution": _named("Constitution", "Constitution"),
    "perception": _named("Perception", "Perception"),
    "spl": _named("SPL", "SPL"),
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
}
ZONES = {"head": _named("tête", "head"), "trunk": _named("tronc", "trunk"), "limb": _named("membre", "limb")}
NONE = _named("aucune", "none", "aucun", "sans")

# What a refusal is about, and the labels of a sheet.
FIELDS = {
    "name": _named("nom", "name"),
    "character": _named("personnage", "character"),
    "con": SCORES["pools"],
    "ste": SCORES["wounds"],
    "armour": _named("armure", "armour"),
    "body": _named("corps", "body"),
    "npc": _named("PNJ", "NPC"),
    "minor": _named("figurant", "minor"),
    "hidden": _named("caché", "hidden"),
    "count": _named("nombre", "count"),
    "spl_modifier": _named("modificateur de SPL", "SPL modifier"),
    "shield": _named("bouclier", "shield"),
    "ced_bonus": _named("bonus de CED", "CED bonus"),
    "ca_bonus": _named("bonus de CA", "CA bonus"),
    "resistance": CHECKS["resistance"],
    "perception": CHECKS["perception"],
    "spl": CHECKS["spl"],
    "skill": _named("compétence", "skill"),
    "damage": _named("dégâts", "damage"),
    "type": _named("type de dégâts", "damage type"),
    "location": _named("localisation", "location"),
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
    "zone": ZONES,
    "field": FIELDS,
}
