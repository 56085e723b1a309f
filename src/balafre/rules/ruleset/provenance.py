"""Every rule's stable id and where it comes from."""

from typing import Literal, NamedTuple

from balafre.rules.ruleset.model import Edition, Rules

Provenance = Literal["source", "interpretation", "house"]


class Rule(NamedTuple):
    """Its provenance in each edition (`None`: not part of it), and the rules-file keys that it reads."""

    pools: Provenance | None
    wounds: Provenance | None
    keys: tuple[str, ...] = ()


_S: Provenance = "source"
_I: Provenance = "interpretation"
_H: Provenance = "house"

RULES = {
    "health.maximum": Rule(_S, _S, ("health.hp_per_score",)),
    "health.down": Rule(_S, _S),
    "health.death": Rule(_S, _S, ("health.death_per_score",)),
    "health.rounding": Rule(_I, _I),
    "health.usual": Rule(_I, _I, ("health.usual_score",)),
    "health.minor": Rule(_S, _S),
    "body.table": Rule(_H, _H),
    "body.share": Rule(_S, _I, ("wounds.shares",)),
    "body.movement": Rule(_I, _I),
    "body.limp": Rule(_I, _I),
    "body.creatures": Rule(_H, _H),
    "blow.damage": Rule(_S, _S),
    "blow.dice": Rule(_H, _H),
    "blow.location": Rule(_S, _S),
    "blow.unlocated": Rule(_I, _I),
    "blow.loss": Rule(_S, _I, ("zones.*.factor",)),
    "blow.dead": Rule(_I, _I),
    "armour.absorb": Rule(_S, _H, ("armours",)),
    "armour.worn": Rule(_I, _H),
    "armour.layers": Rule(_I, _H),
    "armour.broken": Rule(_S, _H),
    "armour.ignored": Rule(_S, _H),
    "armour.bypassed": Rule(_I, _H),
    "armour.bonus": Rule(_I, _H),
    "armour.ced": Rule(_S, _H, ("armours",)),
    "armour.dodge": Rule(_I, _H),
    "armour.attack": Rule(_I, _I),
    "armour.repair": Rule(_S, _H),
    "armour.piece": Rule(_H, _H),
    "aim.cost": Rule(_H, _H, ("aim",)),
    "creature.bloodless": Rule(_H, _H),
    "creature.painless": Rule(_H, _H),
    "creature.relentless": Rule(_H, _H),
    "creature.takes": Rule(_H, _H),
    "creature.regenerates": Rule(_H, _H),
    "pools.loss": Rule(_S, None),
    "pools.floor": Rule(_I, None),
    "pools.penalty": Rule(_S, None, ("pools.penalty_per_quarter",)),
    "pools.limb": Rule(_S, None),
    "pools.trunk": Rule(_S, None),
    "pools.head": Rule(_S, None),
    "wounds.grade": Rule(None, _S, ("wounds.thresholds",)),
    "wounds.merge": Rule(None, _I, ("wounds.light_per_serious", "wounds.serious_per_critical")),
    "wounds.penalty": Rule(None, _S, ("wounds.effects",)),
    "wounds.critical": Rule(None, _S, ("wounds.effects.*.critical",)),
    "wounds.suffocation": Rule(None, _I),
    "wounds.asphyxia": Rule(None, _H),
    "bleeding.rate": Rule(_S, _I, ("zones.*.bleed_steps", "zones.*.eighths_divisor")),
    "bleeding.course": Rule(_I, _I),
    "bleeding.clotting": Rule(_H, _H),
    "check.resistance": Rule(_S, _S),
    "check.roll": Rule(_I, _I, ("health.check_die",)),
    "check.hampered": Rule(_I, _H),
    "check.score": Rule(_H, _H),
    "check.faint": Rule(_S, _S),
    "check.lapse": Rule(_I, _I),
    "helpless.asleep": Rule(_S, _H),
    "helpless.defenceless": Rule(_S, _H),
    "helpless.bound": Rule(_I, _H, ("helpless",)),
    "helpless.unconscious": Rule(_I, _H),
    "care.staunch": Rule(_H, _H),
    "care.aid": Rule(_H, _H),
    "care.heal": Rule(_H, _H),
    "care.potion": Rule(_H, _H),
    "care.both": Rule(_H, None),
    "care.wake": Rule(_H, _H),
    "care.rest": Rule(_H, _H),
    "care.pace": Rule(_H, _H, ("paces",)),
    "care.recovery": Rule(_H, _H),
    "care.scar": Rule(_H, _H, ("scars",)),
    "weapon.choice": Rule(_H, _H),
    "weapon.hands": Rule(_I, _I),
    "weapon.modifier": Rule(_H, _H),
    "weapon.shield": Rule(_I, _I),
    "weapon.effect": Rule(_H, _H),
    "effect.duration": Rule(_H, _H),
    "effect.bonus": Rule(_H, _H),
    "effect.penalty": Rule(_H, _H),
    "effect.loss": Rule(_H, _H),
    "effect.gain": Rule(_H, _H),
    "effect.helpless": Rule(_H, _H),
    "effect.turn": Rule(_H, _H),
    "effect.days": Rule(_H, _H),
    "effect.presets": Rule(_H, _H, ("effects",)),
    "asked.check": Rule(_H, _H),
    "asked.score": Rule(_H, _H),
    "fight.stage": Rule(_H, _H),
    "fight.order": Rule(_H, _H),
    "fight.assault": Rule(_H, _H),
    "fight.loot": Rule(_H, _H),
    "gm.sheet": Rule(_H, _H),
    "gm.overrule": Rule(_H, _H),
    "gm.correction": Rule(_H, _H),
}


def provenance(rules: Rules, rule: str) -> Provenance:
    """Where the rule comes from as it is now played."""
    settings = rules.settings
    changed = {
        "check.resistance": settings.shock_threshold != 1,
        "bleeding.rate": settings.bleeding == "off",
    }
    if rule in rules.altered or changed.get(rule):
        return _H
    if rule == "wounds.merge" and settings.merging == "body":
        return _S
    return _in_edition(RULES[rule], rules.edition) or _H


def rules_of(edition: Edition) -> list[str]:
    return [key for key, rule in RULES.items() if _in_edition(rule, edition)]


def _in_edition(rule: Rule, edition: Edition) -> Provenance | None:
    return rule.pools if edition == "pools" else rule.wounds
