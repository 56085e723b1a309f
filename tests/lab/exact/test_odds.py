"""Exact odds against icepool, and against every way that the dice can fall in the real rules."""

from collections import Counter, defaultdict
from itertools import product
from math import prod
from random import Random

import msgspec
import pytest

from balafre.base.numbers import encode_fraction
from balafre.lab import budgets
from balafre.lab.odds import odds, rank_armours, simulated_curve
from balafre.lab.volley import ask, edition_of
from balafre.rules import armour, checks, countdown, health
from balafre.rules.attack import attack
from balafre.rules.blow import Blow, strike
from balafre.rules.character import PIECES, SUIT, Character, Sheet
from balafre.rules.ruleset.loading import preset, with_settings
from benchmarks import lab_icepool
from tests import cases
from tests.lab import house
from tests.rules.tables import ARMOURS, TYPES

SWORD = {"damage": "2d6+2", "type": "slashing"}


def volley(blows, settings=(), at=None, modifier=None, aim=None, **fields):
    return ask(with_settings(preset(edition_of(fields)), dict(settings)), fields, blows, at, modifier, aim)


def curve(question):
    answer = odds(question)
    assert answer.trials is None
    return [chance.value for chance in answer.down]


@pytest.mark.parametrize(
    ("model", "score", "dice", "blows", "worn", "kind", "skill"),
    [
        ("minor", 12, (2, 6, 2), 10, "mail", "slashing", None),
        ("minor", 18, (1, 4, 0), 50, "gambeson", "blunt", 60),
        ("minor", 7, (1, 20, -4), 12, "hide", "slashing", 45),
        ("pools", 12, (2, 6, 2), 2, "leather", "piercing", None),
        ("pools", 5, (1, 8, 0), 3, "gambeson", "blunt", 70),
        ("pools", 1, (1, 2, 0), 10, "gambeson", "piercing", 80),
        ("wounds", 60, (3, 10, 0), 5, "plate", "slashing", None),
        ("wounds", 45, (1, 8, 0), 8, "leather", "piercing", 75),
    ],
)
def test_against_icepool(model, score, dice, blows, worn, kind, skill):
    *cells, spl, pd = ARMOURS[worn]
    deflection, ca = cells[TYPES.index(kind)]
    lands = (100, 100) if skill is None else (skill - spl - deflection, skill - spl)
    expected = getattr(lab_icepool, model)(lab_icepool.Question(score, dice, blows, ca, pd, lands))
    fields = {"ste" if model == "wounds" else "con": score, "minor": model == "minor", "skill": skill}
    found = curve(volley(blows, **fields, damage="{}d{}{:+}".format(*dice), type=kind, armour=worn))
    assert found == pytest.approx(expected, abs=1e-12)


class Unrolled(Exception):
    pass


class Script(dict):
    """A roller that knows some rolls, and stops the rule at the first other one."""

    def roll(self, purpose, dice):
        if purpose not in self:
            raise Unrolled(purpose, dice)
        return self[purpose]


def every_way(rule, alike, known=()):
    """Yields (result, chance). `alike` tells which faces of a roll need playing only once."""
    try:
        yield rule(Script(known)), 1.0
    except Unrolled as stop:
        purpose, dice = stop.args
        groups = defaultdict(list)
        for faces in product(*(range(1, sides + 1) for sides in dice.sides)):
            groups[alike(purpose, dice, faces)].append(faces)
        for group in groups.values():
            for result, chance in every_way(rule, alike, {**dict(known), purpose: group[0]}):
                yield result, chance * len(group) / prod(dice.sides)


def blows_on(question, target):
    """Every ((character, steps), chance) that one blow can leave, before its checks."""
    rules, blow = question.rules, Blow(question.damage, question.type, question.at, aimed=question.aimed)
    attacker = Character(Sheet("Attacker", 100))

    def play(roller):
        if question.skill is None:
            return strike(rules, target, blow, roller)
        return attack(rules, attacker, target, question.skill, blow, roller, modifier=question.modifier)

    aimed = question.aimed and not target.sheet.minor
    skill = (question.skill or 0) + question.modifier
    skill -= rules.aim.of(health.place_of(rules, target, question.at).zone) if aimed else 0
    thresholds = [skill - armour.ced(rules, target, blow.column, slot) for slot in (SUIT, *PIECES)]

    def alike(purpose, dice, faces):
        if purpose == "attack":
            return tuple(faces[0] <= each for each in thresholds)
        return dice.total(faces) if purpose == "damage" else health.body_of(rules, target).at(faces[0])

    return list(every_way(play, alike))


def stays_up(rules, character):
    """The chance of passing every check, and the character who has."""
    chance, faces = 1.0, range(1, rules.health.check_die + 1)
    while character.checks:
        chance *= sum(face <= checks.target(character, character.checks[0]) for face in faces) / len(faces)
        character = checks.answer(rules, character, True, None)[0]
    return chance * (health.state(rules, character) == "conscious"), character


def brute_curve(question):
    standing, found = [(question.target, stays_up(question.rules, question.target)[0])], []
    for _ in range(question.blows):
        characters, chances = {}, Counter()
        for target, reached in standing:
            for (struck, _), chance in blows_on(question, target):
                survives, character = stays_up(question.rules, struck)
                if survives:
                    key = msgspec.json.encode(character, enc_hook=encode_fraction, order="sorted")
                    characters[key] = character
                    chances[key] += reached * chance * survives
        standing = [(characters[key], chance) for key, chance in chances.items()]
        found.append(1 - chances.total())
    return found


def made_up(seed, blows, monstrous=False, **fixed):
    dice = Random(seed)
    rules = house.house_rules(dice, ("pools", "wounds")[seed % 2])
    fields = house.sheet_fields(dice, rules) | {"skill": dice.choice([None, 70])}
    if "damage" in fixed:
        fields |= {"con": dice.randint(2, 5)} if rules.edition == "pools" else {"ste": dice.randint(8, 25)}
    fields |= fixed
    fields |= house.creature_fields(dice, rules, fields["body"]) if monstrous else {}
    aims = monstrous and fields["skill"] and dice.random() < 0.5
    return ask(
        rules, fields, blows, aim=dice.choice(list(rules.bodies[fields["body"]].locations)) if aims else None
    )


@pytest.mark.parametrize(
    "question",
    [
        volley(2, con=4, damage="1d2+4", type="blunt", armour="mail-gambeson", skill=80),
        volley(2, {"rounding": "down"}, con=3, damage="1d2+2"),
        volley(3, {"shock_threshold": "1/4"}, ste=36, damage="4", body="quadruped"),
        volley(2, {"merging": "body"}, ste=90, damage="1d2+22", body="winged"),
        volley(9, con=12, damage="1d10", type="fire", armour="plate", ca_bonus=1, skill=50),
        volley(7, con=6, damage="1d8-1d4+2", type="blunt", armour="mail-gambeson", minor=True, skill=70),
        volley(
            4, at="throat", modifier=-20, con=9, damage="(1d8+2)/2", type="blunt", armour="hide", skill=70
        ),
        volley(3, at="head", ste=50, damage="1d4*3-(1d4-3)/2", type="fire"),
        volley(
            2, con=3, damage="1d2+3", type="blunt", armour="plate", helmet="none", greaves="hide", skill=70
        ),
        volley(
            7, aim="head", con=9, damage="1d2+2", type="blunt", armour="mail", helmet="gambeson", skill=90
        ),
        volley(3, aim="head", con=6, damage="1d8", minor=True, skill=50),
        volley(
            3,
            con=4,
            damage="1d3+1",
            body="serpent",
            relentless=True,
            takes={"slashing": "3/2"},
            type="slashing",
        ),
        volley(5, con=12, damage="1d6", type="fire", takes={"fire": 3}, ca_bonus=1, helmet="plate", skill=60),
        volley(3, at="none", con=6, damage="2d3x2", type="slashing", armour="plate"),
    ],
)
def test_against_brute_force(question):
    assert curve(question) == pytest.approx(brute_curve(question), abs=1e-12)


@pytest.mark.parametrize("seed", range(4, cases(10, 16)))
def test_house_rules_against_brute_force(seed):
    question = made_up(seed, 3, damage=("1d2+2", "1d2+4", "5")[seed % 3], body="monster")
    assert curve(question) == pytest.approx(brute_curve(question), abs=1e-12)


@pytest.mark.parametrize("seed", range(12))
def test_creatures_pieces_and_aims_against_brute_force(seed):
    question = made_up(seed, 3, True, damage=("1d2+2", "1d2+4", "5")[seed % 3], body="monster")
    assert curve(question) == pytest.approx(brute_curve(question), abs=1e-12)


@pytest.mark.parametrize(
    "question",
    [
        volley(1, con=8, damage="3d10", type="slashing", armour="mail"),
        volley(1, con=5, damage="3d10", minor=True),
        volley(1, ste=20, damage="3d10", skill=60),
        volley(1, ste=40, damage="1d60", ca_bonus=6),
        volley(1, at="100", modifier=15, con=8, damage="(2d6-5)*3", skill=40),
        volley(1, {"clotting": "3"}, con=12, damage="2d6+2"),
        volley(1, at="head", con=6, damage="1d6", type="fire", regenerates=2, takes={"fire": 2}),
    ],
)
def test_one_blow_against_brute_force(question):
    check_one_blow(question)


@pytest.mark.parametrize("monstrous", [False, True])
@pytest.mark.parametrize("seed", range(cases(4, 12)))
def test_one_made_up_blow_against_brute_force(seed, monstrous):
    check_one_blow(made_up(seed + 12 * monstrous, 1, monstrous))


def check_one_blow(question):
    rules, expected, damage = question.rules, Counter(), Counter()
    for (after, steps), chance in blows_on(question, question.target):
        told = {f"{step.rule}.{step.form}": step.values for step in steps}
        net = (told.get("blow.loss.plain") or told.get("blow.loss.multiplied") or {"net": 0})["net"]
        damage[net] += chance
        happens = {
            "lands": "armour.attack.misses" not in told,
            "check": bool(after.checks),
            "down": 1 - stays_up(rules, after)[0],
            "dead": after.dead,
            "limb_lost": bool(health.disabled(rules, after)),
            "bleeds_out": countdown.dies_in(rules, after) is not None,
            told.get("wounds.grade.dealt", {}).get("grade"): True,
        }
        expected.update({key: chance * value for key, value in happens.items()})
    found = msgspec.structs.asdict(odds(question).blow)
    assert found.pop("damage") == pytest.approx(damage, abs=1e-12)
    found |= found.pop("wounds")
    assert found == pytest.approx({key: expected[key] for key in found}, abs=1e-12)
    assert all(key in found for key in expected if key)


@pytest.mark.parametrize(
    "question",
    [
        volley(8, at="throat", modifier=-20, con=12, damage="(2d8+2)/3", type="fire", skill=70),
        volley(8, at="none", con=12, armour="plate", **SWORD),
    ],
)
def test_long_curves_match_the_kernel(question):
    check_against_the_kernel(question)


@pytest.mark.parametrize("seed", cases(range(13, 20), range(4, 24)))
def test_long_made_up_curves_match_the_kernel(seed):
    check_against_the_kernel(made_up(seed, 5, monstrous=seed >= 16))


def check_against_the_kernel(question):
    """Brute force cannot go this far, and the kernel is held to the real rules elsewhere."""
    trials = 100_000
    for exact, simulated in zip(curve(question), simulated_curve(question, trials, 1), strict=True):
        assert simulated.value == pytest.approx(
            exact, abs=4.5 * (exact * (1 - exact) / trials) ** 0.5 + 2 / trials
        )


@pytest.mark.parametrize(
    "question",
    [
        volley(50, con=20, minor=True, armour="mail-gambeson", skill=40, **SWORD),
        volley(10, con=20, armour="mail-gambeson", skill=65, **SWORD),
        volley(10, con=14, **SWORD),
        volley(10, con=14, armour="plate", helmet="gambeson", skill=65, **SWORD),
        volley(10, {"merging": "body"}, ste=100, armour="plate", damage="3d10", type="blunt", skill=65),
    ],
)
def test_the_promised_sizes_are_exact(question):
    found = curve(question)
    assert found == sorted(found)
    assert 0 < found[-1] <= 1


def test_past_the_budget_the_curve_is_simulated_with_intervals(monkeypatch):
    question = volley(6, con=12, **SWORD)
    expected = curve(question)
    monkeypatch.setattr(budgets, "EXACT_STATES", 50)
    answer = odds(question, seed=3)
    assert (answer.trials, answer.seed) == (budgets.VOLLEYS, 3)
    for exact, (value, low, high) in zip(expected, answer.down, strict=True):
        assert low < value < high < low + 0.002
        assert value == pytest.approx(exact, abs=0.002)


def test_the_largest_dice_get_an_answer():
    answer = odds(volley(2, con=12, damage="1000d1000"))
    assert answer.blow.mean_damage == pytest.approx(500_500)
    assert (answer.blow.dead, answer.down[0].value) == pytest.approx((1, 1))


def test_a_gambeson_stops_more_of_a_mace_than_full_plate():
    armours = rank_armours(volley(2, con=12, damage="2d6+2", type="blunt")).armours
    ranked = list(armours)
    assert sorted(ranked) == sorted(ARMOURS)
    assert ranked.index("gambeson") < ranked.index("full-plate") < ranked.index("ring")
    assert [armours[key].blow.mean_damage for key in ("gambeson", "full-plate", "ring")] == pytest.approx(
        [7, 8, 9]
    )


def test_deflection_counts_once_attacks_are_rolled():
    ranking = rank_armours(volley(5, con=12, skill=65, **SWORD))
    assert next(iter(ranking.armours)) == "full-plate"
    assert (ranking.armours["full-plate"].blow.lands, ranking.unarmoured.blow.lands) == (0.23, 0.65)
