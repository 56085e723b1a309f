"""The rules written a second time, as plainly as possible: one turn at a time, with no code in common."""

from copy import deepcopy
from fractions import Fraction as F
from math import ceil, floor

from tests.rules.tables import ARMOURS, BODY, LIMBS, TYPES

ZONE = dict.fromkeys(BODY, "limb") | {"head": "head", "throat": "head", "chest": "trunk", "abdomen": "trunk"}
LIMB_OF = {part: limb for limb, parts in LIMBS.items() for part in parts}
LEGS = LIMBS["left-leg"] + LIMBS["right-leg"]
PIECE_OF = {"head": "helmet", "throat": "helmet"} | {
    part: "bracers" if limb.endswith("arm") else "greaves" for part, limb in LIMB_OF.items()
}
GRADES = ("light", "serious", "critical")
# What a light, a serious and a critical wound cost.
WOUND_PENALTIES = {
    "abdomen": ("physical", 5, 40, 80),
    "chest": ("physical", 0, 60, 0),
    "throat": ("physical", 0, 70, 0),
    "head": ("general", 0, 70, 0),
} | {part: (limb, 5, 50, 0) for part, limb in LIMB_OF.items()}
CRITICAL = {"abdomen": "cannot-eat", "chest": "suffocating", "throat": "suffocating", "head": "coma"}


class Fighter:
    def __init__(self, pools, settings, score, armour, minor, ca_bonus, **options):
        """`options` are the traits and the pieces, as `add` takes them."""
        self.options = options
        self.pieces = {} if minor else {key: options[key] for key in PIECE_OF.values() if key in options}
        self.pools, self.settings, self.score = pools, settings, score
        self.armour, self.minor, self.ca_bonus = armour, minor, ca_bonus
        self.hp = self.max_hp = self.rounded(F(13, 4) * score if pools else F(score))
        self.lost = dict.fromkeys(BODY, 0)
        # For each location and grade, the days that each wound has rested.
        self.wounds = {location: ([], [], []) for location in BODY}
        self.staunched, self.maimed, self.checks = set(), set(), []
        self.fainted = self.dead = False
        self.choking, self.seared, self.bled = 0, False, dict.fromkeys(BODY, 0)
        # By label, the options of `effect`. Those here lose and gain plain numbers.
        self.effects = {}
        self.repair()

    def has(self, trait):
        return self.options.get(trait)

    def takes(self, kind):
        return F((self.has("takes") or {}).get(kind, 1))

    def rounded(self, value):
        return {"exact": F, "down": floor, "up": ceil}[self.settings["rounding"]](value)

    def factor(self, at):
        return {"head": 2, "trunk": 1, "limb": F(1, 2)}[ZONE[at]] if self.pools and at else 1

    def pool(self, at):
        return BODY[at][1] * self.score

    def share(self, at):
        light, serious, critical = map(len, self.wounds[at])
        return (
            F(self.lost[at], self.pool(at))
            if self.pools
            else min(1, F(light + 4 * serious + 8 * critical, 8))
        )

    def hurt(self):
        return [at for at in BODY if self.lost[at] or any(self.wounds[at])]

    def conditions(self):
        found = {condition for at, condition in CRITICAL.items() if self.wounds[at][2]}
        return sorted(found - {"suffocating"} if self.has("bloodless") else found)

    def state(self):
        emptied = any(self.lost[at] == self.pool(at) for at in ("head", "throat"))
        down = self.fainted or self.hp <= 0 or emptied or "coma" in self.conditions()
        return "dead" if self.dead else "unconscious" if down else "conscious"

    def death_limit(self):
        return -self.score if self.pools else F(-self.score, 2)

    def perishes(self):
        return self.hp <= self.death_limit() or (self.has("relentless") and self.state() == "unconscious")

    def settle(self):
        self.dead |= bool(self.perishes())
        hurt = set(self.hurt())
        self.bled = {at: turns if at in hurt else 0 for at, turns in self.bled.items()}
        self.effects = {} if self.dead else self.effects
        self.staunched &= hurt
        if self.state() != "conscious" or self.has("relentless"):
            self.checks = []
        if "suffocating" not in self.conditions():
            self.choking = 0

    def total(self, option):
        return sum(effect.get(option, 0) for effect in self.effects.values())

    def losses(self, unit):
        """What each effect that works by the turn, or by the day, costs; with the factor of its type."""
        working = [effect for effect in self.effects.values() if bool(effect.get("days")) == (unit == "day")]
        factors = [self.takes(effect.get("type")) for effect in working]
        lost = [floor(each.get("lose", 0) * factor) for each, factor in zip(working, factors, strict=True)]
        return list(zip(lost, factors, strict=True)), sum(effect.get("gain", 0) for effect in working)

    def lay(self, label, options):
        if self.takes(options.get("type")):
            self.effects[label] = options

    def row(self, kind, at=None):
        if (piece := PIECE_OF.get(at)) in self.pieces:
            return ARMOURS[self.pieces[piece]][TYPES.index(kind)] if self.piece_pd.get(piece) else (0, 0)
        whole = [piece for piece, pd in self.pd.items() if pd]
        return ARMOURS[self.armour if len(whole) == 2 else whole[0]][TYPES.index(kind)] if whole else (0, 0)

    def ced(self, kind, at=None):
        suppleness = (ARMOURS[self.armour][3] if self.armour else 0) * F(self.settings["spl_percent"])
        dodge = suppleness + self.total("ced")
        if self.state() != "conscious" or self.total("helpless"):
            dodge = min(0, dodge)
        return dodge + self.row(kind, at)[0]

    def absorb(self, damage, kind, at):
        allowed = min(damage, self.row(kind, at)[1])
        if (piece := PIECE_OF.get(at)) in self.pieces:
            if stopped := min(allowed, self.piece_pd.get(piece, 0)):
                self.piece_pd[piece] -= stopped
            return damage - stopped
        for piece, pd in self.pd.items():
            stopped = min(allowed, pd, ARMOURS[piece][TYPES.index(kind)][1] if piece == "mail" else allowed)
            self.pd[piece] -= stopped
            allowed, damage = allowed - stopped, damage - stopped
        return damage

    def hit(self, damage, kind, at, venom=None):
        if self.dead:
            return
        net = (self.absorb(damage, kind, at) if kind in TYPES else damage) - self.ca_bonus - self.total("ca")
        if (net := floor(net * self.takes(kind))) <= 0:
            return
        self.seared |= self.takes(kind) > 1
        if venom:
            self.lay("Poison", venom)
        at = None if self.minor else at
        loss, threshold = self.rounded(net * self.factor(at)), self.settings["shock_threshold"]
        self.hp -= loss
        if threshold != "off" and loss >= F(threshold) * self.score:
            self.checks.append(("resistance", floor(loss - F(threshold) * self.score)))
        if at:
            self.staunched.discard(at)
            self.bled[at] = 0
            (self.drain if self.pools else self.wound)(at, net)
        self.settle()

    def drain(self, at, points):
        if self.lost[at] < self.pool(at) <= self.lost[at] + points:
            if ZONE[at] == "trunk":
                self.checks.append(("constitution", 0))
            elif ZONE[at] == "limb":
                parts = LIMBS[LIMB_OF[at]]
                self.maimed |= set(parts[parts.index(at) :])
        self.lost[at] = min(self.pool(at), self.lost[at] + points)

    def wound(self, at, net):
        t = F(self.score, 10)
        grade = (net >= t) + (net >= 15 + t) if ZONE[at] == "head" else (net >= 15 + t) + (net > 35 + t)
        self.wounds[at][grade].append(0)
        scope = list(BODY) if self.settings["merging"] == "body" else [at]
        for grade, needed in ((0, 4), (1, 2)):
            if sum(len(self.wounds[place][grade]) for place in scope) == needed:
                for place in scope:
                    self.wounds[place][grade].clear()
                self.wounds[at][grade + 1].append(0)

    def flows(self):
        """Local points and their global cost, for each location that bleeds."""
        found = {}
        for at in set() if self.dead or self.has("bloodless") else set(self.hurt()) - self.staunched:
            parts, cost = {
                "by-zone": ({"limb": 2, "trunk": 4, "head": 8}[ZONE[at]], self.factor(at)),
                "quarters": (4, self.factor(at)),
                "eighths": (8, F(1, {"limb": 8, "trunk": 2, "head": 1}[ZONE[at]])),
                "off": (0, 0),
            }[self.settings["bleeding"]]
            if points := floor(parts * self.share(at)):
                found[at] = (points, points * cost)
        return found

    def bleeding(self):
        return self.rounded(sum(cost for _, cost in self.flows().values()))

    def turn(self):
        if self.dead:
            return
        flows, loss = self.flows(), self.bleeding()
        losses, gain = self.losses("turn")
        self.hp -= loss + sum(lost for lost, _ in losses)
        checks, regains = list(self.checks), gain or self.has("regenerates")
        if not self.seared and not any(lost and factor > 1 for lost, factor in losses):
            gain += self.has("regenerates") or 0
        self.seared = False
        for at, (points, _) in flows.items() if self.pools else ():
            self.drain(at, points)
        if regains and ("constitution", 0) in checks:
            self.checks = checks
        if "suffocating" in self.conditions():
            self.choking += 1
            self.dead = self.choking == self.settings["suffocation_turns"]
        self.dead |= bool(self.perishes())
        if gain and not self.dead:
            self.hp = min(self.max_hp, self.hp + gain)
            self.lost = {at: max(0, lost - gain) for at, lost in self.lost.items()}
        for at in flows if self.settings["clotting"] != "off" else ():
            self.bled[at] += 1
            if self.bled[at] >= self.settings["clotting"] and self.share(at) < 1 and not self.dead:
                self.staunched.add(at)
        self.effects = {
            label: effect | {"turns": effect["turns"] and effect["turns"] - 1}
            for label, effect in self.effects.items()
            if effect["turns"] != 1
        }
        self.settle()

    def dies_in(self):
        doomed = self.settings["suffocation_turns"] != "off" and "suffocating" in self.conditions()
        future, turns = self, 0
        while not future.dead:
            if not (doomed or future.flows() or future.total("lose")):
                return None
            future = future if turns else deepcopy(self)
            before, may_clot = (future.hp, dict(future.lost), future.effects, future.seared), turns < 4
            future.turn()
            turns += 1
            if before == (future.hp, future.lost, future.effects, future.seared) and not (doomed or may_clot):
                return None
        return turns or None

    def answer(self, die):
        self.fainted = die > self.score - self.checks.pop(0)[1]
        self.settle()

    def staunch(self, at):
        self.staunched |= set(self.hurt()) & ({at} if at else set(BODY))

    def heal(self, points, at):
        if at:
            self.lost[at] = max(0, self.lost[at] - points)
        else:
            self.hp = min(self.max_hp, self.hp + points)
        self.settle()

    def heal_wound(self, at, grade):
        self.wounds[at][grade].pop()
        self.settle()

    def potion(self, points):
        self.lost = {at: max(0, lost - points) for at, lost in self.lost.items()}
        self.staunch(None)
        self.heal(points, None)

    def worst(self):
        flows = self.flows()
        bare = [at for at in self.hurt() if at not in self.staunched]
        return min(bare, key=lambda at: -flows.get(at, (0, 0))[1], default=None)

    def day(self, pace):
        self.fainted = self.seared = False
        losses, gain = self.losses("day")
        self.hp -= sum(lost for lost, _ in losses)
        self.dead |= bool(self.perishes())
        if not self.dead:
            for at, (light, serious, _) in self.wounds.items():
                self.lost[at] = max(0, self.lost[at] - pace - gain)
                light[:] = [rested + pace for rested in light if rested + pace < 7]
                serious[:] = [rested + pace for rested in serious if rested + pace < 30]
            self.hp = min(self.max_hp, self.hp + pace * (1 if self.pools else 2) + gain)
        self.effects = {
            label: effect | ({"days": effect["days"] - 1} if effect.get("days") else {})
            for label, effect in self.effects.items()
            if not effect["turns"] and effect.get("days") != 1
        }
        self.settle()

    def cannot_rest(self):
        """The refusal that rest would meet even once bandaged."""
        if "suffocating" in self.conditions():
            return "rest-suffocating"
        by_the_turn = (effect for effect in self.effects.values() if not effect.get("days"))
        return "rest-losing" if any("lose" in effect for effect in by_the_turn) else None

    def recovery_days(self):
        if self.dead or self.cannot_rest() or self.total("lose"):
            return None
        gains = [
            (each["days"], each["gain"])
            for each in self.effects.values()
            if each.get("days") and "gain" in each
        ]

        def days_for(lost, rate):
            day = 0
            while lost > 0:
                day += 1
                lost -= rate + sum(points for days, points in gains if day <= days)
            return day

        days = [days_for(self.max_hp - self.hp, 1 if self.pools else 2), days_for(max(self.lost.values()), 1)]
        for light, serious, _ in self.wounds.values():
            days += [7 - rested for rested in light] + [30 - rested for rested in serious]
        return max(days)

    def repair(self):
        layers = {None: [], "mail-gambeson": ["mail", "gambeson"]}.get(self.armour, [self.armour])
        self.pd = {layer: ARMOURS[layer][4] for layer in layers}
        worn = {key: row for key in PIECE_OF.values() if (row := self.options.get(key, "none")) != "none"}
        self.piece_pd = {key: ARMOURS[row][4] for key, row in worn.items()}

    def penalties(self):
        total = dict.fromkeys(["general", "physical", *LIMBS], 0) | {"general": self.total("penalty")}
        for at in [] if self.has("painless") else self.hurt():
            if self.pools:
                total[LIMB_OF.get(at, "general")] += floor(4 * self.share(at)) * (
                    15 if ZONE[at] == "head" else 10
                )
            part, *costs = WOUND_PENALTIES[at]
            total[part] += sum(cost * len(held) for cost, held in zip(costs, self.wounds[at], strict=True))
        return total

    def disabled(self):
        crippled = {part for at, limb in LIMB_OF.items() if self.wounds[at][2] for part in LIMBS[limb]}
        return self.maimed | crippled

    def movement(self):
        if {"left-thigh", "right-thigh"} <= self.disabled():
            return 0
        if self.settings["movement"] == "both-legs":
            return max(0.25, 1 - floor(4 * F(sum(BODY[at][1] * self.share(at) for at in LEGS), 10)) / 4)
        return max(0.25, 1 - sum(floor(4 * self.share(at)) for at in LEGS) / 4)

    def location(self, at):
        if self.pools:
            return {"hp": self.pool(at) - self.lost[at], "max_hp": self.pool(at)}
        return dict(zip(GRADES, map(len, self.wounds[at]), strict=True))

    def shown(self):
        """As `show --json` must have it. Every fraction here is exact as a float."""
        return {
            "hp": self.hp,
            "max_hp": self.max_hp,
            "state": self.state(),
            "conditions": self.conditions(),
            "penalties": self.penalties(),
            "movement": self.movement(),
            "disabled": sorted(self.disabled()),
            "bleeding": self.bleeding(),
            "dies_in": self.dies_in(),
            "recovery_days": self.recovery_days(),
            "checks": [{"kind": kind, "penalty": penalty} for kind, penalty in self.checks],
            "ced": {kind: self.ced(kind) for kind in TYPES},
            "armour_pd": self.pd,
            "pieces": {key: {"armour": self.options[key], "pd": pd} for key, pd in self.piece_pd.items()},
            "locations": {} if self.minor else {at: self.location(at) for at in BODY},
            "staunched": sorted(self.staunched),
        }
