"""The kernel and the real rules play the same dice, and agree on everything after every turn."""

from fractions import Fraction
from math import ceil
from random import Random

import numpy as np
import pytest
from msgspec.structs import replace

from balafre.lab import budgets, melee
from balafre.lab.scenario import Scenario
from balafre.lab.scenario_file import load_scenario, parse_scenario
from balafre.lab.simulation.fights import prepare, simulate
from balafre.lab.simulation.kernel.layout import LASTING
from balafre.lab.simulation.runner import Worker
from balafre.lab.simulation.tables import covers_in
from balafre.lab.weapon_choice import best_weapon
from balafre.rules import armour, bleeding, health, pools
from balafre.rules.attack import attack_penalty
from balafre.rules.character import PIECES, SUIT, Check, Effect, Injury, Wound
from balafre.rules.ruleset import model
from balafre.rules.ruleset.loading import load_rules, parse_rules, with_settings
from tests import cases
from tests.lab import house
from tests.lab.simulation.stream import Stream

EDITIONS = ("pools", "wounds")
# Fights have no map and no clock.
IDLE_SETTINGS = {"movement", "turn_seconds"}

BRAWL = """
[[sides]]
name = "A"
fighters = [{{ name = "A", count = 2, {}, armour = "hide", skill = {skill}, type = "blunt" }}]
[[sides]]
name = "B"
fighters = [{{ name = "B", count = 2, {}, skill = {skill}, type = "slashing" }}]
"""
BRAWLERS = {
    "pools": ('con = 9, damage = "1d12"', 'con = 11, damage = "2d6"'),
    "wounds": ('ste = 95, damage = "1d60"', 'ste = 111, damage = "2d8"'),
}


def by_the_rules(rules, character, standing):
    locations = () if character.sheet.minor else health.body_of(rules, character).locations
    slots = [SUIT, *(slot for slot in PIECES if getattr(character.sheet, slot))]
    seen = {"state": health.state(rules, character)}
    seen["pd"] = [[0, 0, *armour.pd_left(rules, character, slot).values()][-2:] for slot in slots]
    if not character.dead:
        seen |= {
            "hp": health.hp(rules, character),
            "bleeding": sum(flow.loss for flow in bleeding.flows(rules, character).values()),
            "effects": [(each.turns or LASTING, each.overtime) for each in character.effects],
        }
    if standing:
        weapon, kinds = best_weapon(rules, character), (*model.WEAPON_TYPES, None)
        seen["skill"] = (weapon.skill or 0) - attack_penalty(rules, character, weapon)
        seen["ced"] = [[ceil(armour.ced(rules, character, kind, slot)) for kind in kinds] for slot in slots]
    seen["locations"] = [
        ceil(pools.left(rules, character, at))
        if rules.edition == "pools"
        else [character.injury(at).count(grade) for grade in model.GRADES]
        for at in locations
    ]
    return seen


def by_the_kernel(tables, state, index, covers):
    sheet, who = tables.sheets[index], state.fighters[index]
    dead, awake = who["hp"] <= who["death"], who["hp"] > 0 and not who["stuns"]
    seen = {"state": "dead" if dead else "conscious" if awake else "unconscious"}
    seen["pd"] = [[each["outer_pd"], each["inner_pd"]] for each in state.wear[covers]]
    if not dead:
        seen["effects"] = state.slots[sheet["first_slot"] : who["end_slot"]][["turns", "overtime"]].tolist()
        seen |= {
            key: Fraction(int(who[field]), int(sheet["unit"]))
            for key, field in (("hp", "hp"), ("bleeding", "rate"))
        }
    if who["standing"]:
        weapon = tables.weapons[who["weapon"]]
        arms = state.limbs[tables.grips[weapon["first_grip"] : weapon["end_grip"]]]
        seen["skill"] = weapon["skill"] - who["hamper"] - (arms.sum() if weapon["every"] else arms.min())
        seen["ced"] = [
            (who["dodge"] + tables.deflections[at:][:4]).tolist() for at in state.wear[covers]["deflection"]
        ]
    parts = slice(sheet["first_part"], sheet["end_part"])
    left = (
        np.ceil((tables.parts["last_row"] - state.pools["level"]) / tables.parts["levels_a_point"])[parts]
        if len(state.pools)
        else state.wounds[parts]
    )
    return seen | {"locations": left.tolist()}


def fates(scenario, before, ended, last):
    """From a fighter as they began the fight, as they ended it, and as its aftermath left them."""
    rules, doomed = scenario.rules, melee.doomed(scenario.rules, last)
    dead = ended.dead or (scenario.tends and doomed)
    return [
        dead or health.state(rules, ended) != "conscious",
        dead,
        bool(health.unusable_limbs(rules, ended) - health.unusable_limbs(rules, before)),
        doomed and not dead,
    ]


def replayed(job, number, turns, aftermath):
    job.tables.law["aftermath"] = aftermath
    worker = Worker(job._replace(limit=turns))
    worker.play(number, number + 1)
    return worker


def same_state(played, dice, tables, state, when):
    standing, worn = played.standing, covers_in(Scenario(played.rules, played.sides))
    for index, character in enumerate(played.cast):
        expected = by_the_rules(played.rules, character, index in standing)
        covers = [row for row, (wearer, _) in enumerate(worn) if wearer == index]
        assert by_the_kernel(tables, state, index, covers) == expected, f"{when}, {character.name}"
    assert state.standing[: state.bounds[-1]].tolist() == standing
    assert int(state.cursor["stream"][0]) == dice.word


def agree(scenario, fights, seed=7, last_turn=100, aftermath=budgets.AFTERMATH):
    """The kernel replays a fight up to each turn, so that it runs exactly the code that users run."""
    job, sides = prepare(scenario, seed), range(len(scenario.sides))
    for number in range(fights):
        dice = Stream(seed, number)
        played = melee.Melee(scenario.rules, scenario.sides, dice)
        for turn in played.turns(last_turn):
            same_state(
                played, dice, job.tables, replayed(job, number, turn, 0).state, f"fight {number}, turn {turn}"
            )
        ended, winner = list(played.cast), played.sides_left if len(played.sides_left) == 1 else [len(sides)]
        played.aftermath(aftermath, tends=scenario.tends)
        whole = replayed(job, number, last_turn, aftermath)
        same_state(played, dice, job.tables, whole.state, f"after fight {number}")
        expected = [
            fates(scenario, *each) for each in zip(scenario.fighters, ended, played.cast, strict=True)
        ]
        mourning = {side for side, (_, dead, *_) in zip(played.side_of, expected, strict=True) if dead}
        assert whole.tally.fates.tolist() == expected
        assert whole.tally.wins.nonzero()[0].tolist() == winner
        assert whole.tally.any_dead.tolist() == [side in mourning for side in sides]
        assert whole.tally.fled.tolist() == [side in played.fled for side in sides]
        assert whole.tally.danger.tolist() == [0 in mourning or winner != [0]]
        assert whole.tally.lengths.nonzero()[0].tolist() == [played.turn]


def brawl(edition, key, value, skill=85):
    scenario = parse_scenario(BRAWL.format(*BRAWLERS[edition], skill=skill).encode(), None)
    return replace(scenario, rules=with_settings(scenario.rules, {key: value}))


def test_the_melee():
    agree(load_scenario(house.MELEE), fights=10)


@pytest.mark.parametrize("edition", EDITIONS)
@pytest.mark.parametrize(
    ("key", "value"), [(key, value) for key, values in house.SETTINGS.items() for value in values[1:]]
)
def test_every_value_of_every_setting(edition, key, value):
    agree(brawl(edition, key, value), fights=cases(2, 4))


@pytest.mark.parametrize("key", house.SETTINGS)
def test_no_setting_is_ignored_in_silence(key):
    outcomes = {
        repr([simulate(brawl(edition, key, value), 2_000, seed=1) for edition in EDITIONS])
        for value in house.SETTINGS[key]
    }
    assert len(outcomes) == (1 if key in IDLE_SETTINGS else len(house.SETTINGS[key]))


@pytest.mark.parametrize("rules", [*EDITIONS, "later-revision"])
@pytest.mark.parametrize("seed", range(4))
def test_any_cast_as_it_stands(rules, seed):
    agree(
        house.encounter(Random(f"{rules}{seed}"), load_rules(rules), weathered=True), fights=3, last_turn=25
    )


@pytest.mark.parametrize("edition", EDITIONS)
@pytest.mark.parametrize("seed", range(cases(6, 14)))
def test_house_rules(edition, seed):
    dice = Random(seed)
    agree(house.encounter(dice, house.house_rules(dice, edition), weathered=seed % 2), fights=3, last_turn=25)


@pytest.mark.parametrize("edition", EDITIONS)
@pytest.mark.parametrize("seed", range(cases(5, 10)))
def test_weapons_shields_effects_and_tactics(edition, seed):
    dice = Random(f"equipped {seed}")
    rules = house.house_rules(dice, edition) if seed % 3 else load_rules(edition)
    agree(
        house.encounter(dice, rules, weathered=seed % 2, equipped=True), fights=2, last_turn=20, aftermath=15
    )


def test_the_crypt():
    agree(load_scenario(house.CRYPT), fights=4)


@pytest.mark.parametrize("edition", EDITIONS)
@pytest.mark.parametrize("seed", range(cases(14, 20)))
def test_creatures_pieces_aims_clotting_and_first_aid(edition, seed):
    dice = Random(f"monstrous {seed}")
    rules = (
        house.house_rules(dice, edition)
        if seed % 4
        else with_settings(load_rules(edition), {"clotting": "2"})
    )
    scenario = house.encounter(dice, rules, weathered=seed % 2, equipped=True, monstrous=True)
    agree(scenario, fights=2, last_turn=12, aftermath=10)


def with_everyone(scenario, change):
    sides = tuple(replace(side, fighters=tuple(map(change, side.fighters))) for side in scenario.sides)
    return replace(scenario, sides=sides)


@pytest.mark.parametrize("edition", EDITIONS)
def test_a_blow_reopens_a_bandage(edition):
    scenario = brawl(edition, "bleeding", "eighths")
    cut = {"lost": Fraction(3)} if edition == "pools" else {"wounds": (Wound("light"),)}
    injuries = dict.fromkeys(scenario.rules.bodies["human"].locations, Injury(**cut, staunched=True))
    agree(with_everyone(scenario, lambda each: replace(each, injuries=injuries)), fights=2)


def test_a_sleeper_who_passes_the_check_wakes_and_fights():
    def asleep(fighter):
        sleep, sheet = Effect("Asleep", helpless=True), replace(fighter.sheet, perception=15)
        return replace(fighter, sheet=sheet, checks=(Check("perception"),), effects=(sleep,))

    scenario = with_everyone(brawl("pools", "bleeding", "off"), asleep)
    assert simulate(scenario, 200, seed=1).turns.value > 2
    agree(scenario, fights=3, last_turn=3)


def test_the_best_of_four_arms_attacks():
    four_arms = b'extends = "pools"\nbodies.human.limbs = { left-leg.role = "arm", right-leg.role = "arm" }'
    scenario = replace(brawl("pools", "bleeding", "off"), rules=parse_rules(four_arms))
    agree(with_everyone(scenario, lambda each: replace(each, maimed=("left-hand", "right-foot"))), fights=3)


def test_a_fight_that_nobody_can_win_is_a_draw_after_turn_100():
    run = simulate(brawl("pools", "spl_percent", "0", skill=0), 10, seed=1)
    assert (run.draws.value, run.turns.value) == (1, 100)


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        (
            model.Rules,
            "edition name settings health zones pools wounds rest helpless armours bodies altered"
            " effects aim paces scars",
        ),
        (model.Aim, "head trunk limb"),
        (model.Preset, "fr en aliases turns days ca ced penalty lose gain helpless type"),
        (model.Health, "hp_per_score death_per_score check_die check_per_point usual_score"),
        (model.Zone, "factor bleed_steps eighths_divisor"),
        (model.Pools, "penalty_per_quarter"),
        (model.Wounds, "light_per_serious serious_per_critical shares thresholds effects"),
        (model.WoundEffect, "general physical limb condition disables"),
        (model.Armour, "fr en aliases slashing piercing blunt spl pd layers"),
        (model.Location, "fr en aliases d100 pool zone limb below effects feminine"),
    ],
)
def test_the_rules_have_no_field_that_these_tests_were_not_written_for(kind, fields):
    """If the new field bears on a fight, vary it in `house.py` before adding it here."""
    assert set(kind.__struct_fields__) == set(fields.split())
