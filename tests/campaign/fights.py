"""Random evenings, for properties. People are given by seat, so that one evening can be typed twice."""

from typing import NamedTuple

from hypothesis import strategies as st

from balafre.base.refusal import Refusal
from balafre.campaign.commands import parse_command
from balafre.campaign.journal import Journal
from balafre.rules.ruleset.loading import preset
from balafre.views.goes import goes_json

NAMES = ("Aude", "Bastien", "Céleste", "Dago")
_PEOPLE = ("name", "attacker", "target", "by", "giver", "taker")
_PLACES = ("head", "throat", "chest", "abdomen", "left-hand", "right-shin")
_SETTINGS = (
    {"bleeding": "quarters"},
    {"bleeding": "off"},
    {"rounding": "up"},
    {"merging": "body"},
    {"clotting": 2},
)
_EFFECTS = (
    {"lose": "1d4"},
    {"lose": 2},
    {"gain": "1d3"},
    {"ca": 2, "ced": 10},
    {"penalty": -10},
    {"helpless": True},
    {"helpless": True, "lose": 1, "type": "poison"},
    {"lose": "1d3", "penalty": 10, "days": 3, "turns": None},
)
_TRAITS = (
    {"bloodless": True, "painless": True},
    {"relentless": True},
    {"regenerates": 2, "takes": {"fire": 2, "piercing": "1/2", "poison": 0}},
    {"helmet": "plate", "greaves": "none"},
    {"bracers": "mail", "first_aid": 60},
)

editions = st.sampled_from(["pools", "wounds"])
# Hypothesis picks the seeds: an evening drawn value by value is ten times slower, and mostly trivial.
seeds = st.integers(0, 2**32)


class Action(NamedTuple):
    fields: dict
    seed: int


def newcomer(edition, seat):
    """The Perception score tells who sits where, whatever they are called."""
    score = {"con": 14 + 2 * seat} if edition == "pools" else {"ste": 70 + 10 * seat}
    armour = ["mail-gambeson", "leather", None, "gambeson"][seat]
    sheet = {"armour": armour, "skill": 80, "damage": "2d6", "type": "blunt", "minor": seat == 3}
    return Action({"kind": "add", "name": NAMES[seat], "perception": seat + 1} | score | sheet, 0)


def damage(dice):
    return dice.choice([1, 3, 6, 14, 24, "1d6", "2d6+2", "3d10"])


def place(dice):
    return dice.choice([*_PLACES, dice.randint(1, 100)])


def weapon(dice):
    return dice.choice(["slashing", "piercing", "blunt", "fire"])


def stage_deeds(dice, who, other):
    some, pack = dice.choice([[who], [who, other]]), dice.choice(["Meute", "Meute", "Meute", "Guet"])
    return [
        (6, "next", {}),
        (0.7, "next", {"name": who}),
        (0.8, "order", {"names": some}),
        (0.8, "order", {"initiative": {seat: dice.choice([3, 12, "1d20"]) for seat in some}}),
        (0.6, "bench", {"names": some}),
        (2.5, "enter", {"names": [who, other]}),
        (0.4, "reveal", {"names": some, "hide": dice.random() < 0.5}),
        (2, "edit", {"name": who, "encounter": pack, "ally": dice.random() < 0.3}),
        (1.5, "encounter", {"action": "start", "name": pack, "join": dice.random() < 0.5}),
        (1, "encounter", {"action": "end", "keep": dice.choice([[], [3], [who]])}),
        (1.5, "encounter", {"action": "renew", "name": pack}),
        (0.4, "encounter", {"action": "clear"}),
        (0.3, "note", {"text": "Il pleut", "public": dice.random() < 0.5}),
        (0.2, "encounter", {"action": "rename", "name": pack, "to": "Guet"}),
        (0.1, "encounter", {"action": "delete", "name": pack}),
        (0.1, "remove", {"names": [who, other]}),
    ]


def gear_deeds(dice, who, other):
    some, arm = dice.choice([[who], [who, other]]), dice.choice(["arc", "hache"])
    label, hands = dice.choice(["Venin", "Égide"]), dice.choice(["either", "left", "both", "none"])
    effect = {"turns": dice.choice([1, 2, 5, None])} | dice.choice(_EFFECTS)
    aimed = {"attacker": who, "target": other, "weapon": arm, "modifier": dice.choice([0, -20, 10])}
    attacks = [{"attacker": seat, "target": who} for seat in dice.choices(range(4), k=3) if seat != who]
    asked = dice.choice(
        [{"label": "Escalade", "skill": 60, "with": "legs"}, {"label": "Ruse"}, {"label": "spl"}]
    )
    return [
        (
            1.5,
            "weapon",
            {"name": who, "weapon": arm, "skill": 90, "damage": "1d8", "type": "piercing", "hands": hands},
        ),
        (0.3, "weapon", {"name": who, "weapon": arm, "drop": True}),
        (2, "attack", aimed),
        (1.5, "assault", {"attacks": attacks}),
        (2, "effect", {"names": some, "label": label} | effect),
        (0.7, "effect", {"names": some, "label": label, "end": True}),
        (1, "ask", {"names": dice.choice([some, []])} | asked),
        (1.5, "checks", {"names": dice.choice([some, []])}),
        (0.5, "staunch", {"names": [who, other]}),
        (0.7, "heal", {"name": who, "points": "2d6", "at": "chest", "both": dice.random() < 0.5}),
    ]


def creature_deeds(dice, who, other):
    trait = dice.choice(_TRAITS)
    venom = {
        "name": who,
        "weapon": "arc",
        "skill": 90,
        "damage": "1d8",
        "effect": dice.choice(["poison", "stunned"]),
    }
    item = dice.choice(["armour", "armour", "helmet", "arc", "weapon"])
    return [
        (1.5, "edit", {"name": who} | trait),
        (0.7, "weapon", venom | {"type": "piercing"}),
        (1.2, "attack", {"attacker": who, "target": other, "aim": dice.choice(_PLACES)}),
        (
            1.2,
            "hit",
            {"targets": [other], "damage": damage(dice), "by": who, "weapon": dice.choice([None, "arc"])},
        ),
        (1.2, "give", {"giver": who, "taker": other, "item": item}),
        (0.3, "finish", {"name": who, "situation": dice.choice(["unconscious", "bound"])}),
    ]


def care_deeds(dice, who, other):
    return [
        (1.2, "staunch", {"name": who, "by": dice.choice([who, other])}),
        (0.7, "heal", {"name": who, "points": "1d6", "everywhere": True, "by": dice.choice([None, other])}),
        (1, "rest", {"days": dice.choice([1, 4]), "pace": dice.choice([None, "march", "nursed"])}),
    ]


def weighted_choice(dice, deeds):
    ((_, kind, fields),) = dice.choices(deeds, [row[0] for row in deeds])
    return Action({"kind": kind} | fields, dice.getrandbits(32))


def any_deed(dice):
    who, other = dice.sample(range(4), 2)
    blow = {"damage": damage(dice), "type": weapon(dice), "at": dice.choice([None, place(dice)])}
    weighted = [
        (9, "hit", {"targets": dice.choice([[who], [who], [who, other]])} | blow),
        (3, "attack", {"attacker": who, "target": other}),
        (4, "turn", {"turns": dice.randint(1, 3)}),
        (4, "check", {"name": who, "answer": dice.choice(["pass", "fail", "roll"])}),
        (3, "staunch", {"name": who}),
        (2, "heal", {"name": who, "points": 9, "at": dice.choice([None, "chest"])}),
        (1, "heal", {"name": who, "wound": "light", "at": dice.choice(_PLACES)}),
        (1, "wake", {"name": who}),
        (1, "repair", {"name": who}),
        (1, "rest", {"days": 8, "names": [who]}),
        (4, "edit", {"name": who, "rename": dice.choice([*NAMES, "Zoé"])}),
        (1, "edit", {"name": who, "armour": "plate"}),
        (1, "rules", {"settings": dice.choice([*_SETTINGS, {"shock_threshold": "1/4"}])}),
        (0.4, "fight", {"title": "Encore"}),
        (0.3, "finish", {"name": who, "situation": "asleep"}),
        (0.3, "remove", {"name": who}),
        *stage_deeds(dice, who, other),
        *gear_deeds(dice, who, other),
        *creature_deeds(dice, who, other),
        *care_deeds(dice, who, other),
    ]
    return weighted_choice(dice, weighted)


def by_name(given, seats):
    fields = dict(given)
    for key, value in given.items():
        if key in _PEOPLE and isinstance(value, int):
            fields[key] = seats.get(value, "Personne")
        elif key in ("targets", "names", "keep"):
            fields[key] = [seats.get(seat, "Personne") for seat in value]
        elif key == "initiative":
            fields[key] = {seats.get(seat, "Personne"): number for seat, number in value.items()}
        elif key == "attacks":
            fields[key] = [by_name(attack, seats) for attack in value]
    return fields


def attempt(journal, deed):
    """The entry, or `None` if the deed is refused or names someone who is not there."""
    seats = {each.sheet.perception - 1: each.name for each in journal.state.cast.values()}
    command = parse_command(by_name(deed.fields, seats))
    try:
        return journal.play(command, deed.seed).entry
    except Refusal:
        return None


def seated(edition, path=None):
    journal = Journal.create(path, preset(edition)) if path else Journal.in_memory(preset(edition))
    for seat in range(4):
        attempt(journal, newcomer(edition, seat))
    return journal


def any_correction(dice, journal):
    """Of any entry at all, so that many are refused."""
    entry = dice.randint(1, journal.state.head)
    change = {
        "damage": damage(dice),
        "at": place(dice),
        "type": weapon(dice),
        "targets": [dice.randrange(4)],
        "roll": dice.randint(1, 20),
    }
    with journal.reading() as store:
        kind = store.entry(entry).kind
    if kind in ("turn", "effect") and dice.random() < 0.6:
        return Action({"kind": "amend", "entry": entry, "turns": dice.randint(1, 4)}, 0)
    if kind in ("attack", "ask") and dice.random() < 0.3:
        return Action({"kind": "amend", "entry": entry, "modifier": dice.choice([-40, 0, 30])}, 0)
    if kind == "rest" and dice.random() < 0.6:
        return Action({"kind": "amend", "entry": entry, "days": dice.randint(1, 9)}, 0)
    if kind not in ("hit", "attack", "heal", "staunch", "check") or dice.random() < 0.25:
        return Action({"kind": "void", "entry": entry}, 0)
    chosen = dice.sample(sorted(change), dice.choice([1, 1, 2]))
    return Action({"kind": "amend", "entry": entry} | {key: change[key] for key in chosen}, 0)


def any_command(dice, journal):
    owing = [each.sheet.perception - 1 for each in journal.state.cast.values() if each.checks]
    if owing and dice.random() < 0.4:
        answer = dice.choice(["pass", "fail", "roll"])
        return Action({"kind": "check", "name": dice.choice(owing), "answer": answer}, dice.getrandbits(32))
    roll = dice.random()
    if roll < 0.15:
        return Action({"kind": dice.choice(["undo", "undo", "redo"])}, 0)
    return any_correction(dice, journal) if roll < 0.4 else any_deed(dice)


def table(state):
    """All that is at the table, without the numbers that depend on the journal's length."""
    goes = goes_json(state)
    return list(state.cast.values()), goes, state.clock.turn, state.clock.title, state.rules
