"""The kernel and the real rules play the same dice, and agree on everything after every turn."""

from fractions import Fraction
from math import ceil
from random import Random

import pytest
from msgspec.structs import replace

from balafre.lab.scenario import load_scenario, parse_scenario
from balafre.lab.simulation.fights import prepare, simulate
from balafre.lab.simulation.runner import Worker
from balafre.rules import armour, bleeding, health
from balafre.rules.attack import attack_penalty
from balafre.rules.character import Character, Injury, Sheet, Wound
from balafre.rules.ruleset import model
from balafre.rules.ruleset.loading import load_rules, parse_rules, with_settings
from tests.lab import house
from tests.lab.simulation.referee import Referee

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
    pools = rules.edition == "pools"
    locations = () if character.sheet.minor else health.body_of(rules, character).locations
    seen = {"state": health.state(rules, character), "pd": list(armour.pd_left(rules, character).values())}
    if not character.dead:
        seen |= {
            "hp": health.hp(rules, character),
            "bleeding": sum(flow.loss for flow in bleeding.flows(rules, character).values()),
        }
    if standing:
        seen["penalty"] = attack_penalty(rules, character)
    seen["locations"] = [
        ceil(health.pool_left(rules, character, at))
        if pools
        else [character.injury(at).count(grade) for grade in model.GRADES]
        for at in locations
    ]
    return seen


def by_the_kernel(tables, state, index, pieces):
    sheet, who = tables.sheets[index], state.fighters[index]
    dead, awake = who["hp"] <= who["death"], who["hp"] > 0 and not who["stuns"]
    seen = {"state": "dead" if dead else "conscious" if awake else "unconscious"}
    seen["pd"] = [who["outer_pd"], who["inner_pd"]][2 - pieces :]
    if not dead:
        seen |= {
            key: Fraction(int(who[field]), int(sheet["unit"]))
            for key, field in (("hp", "hp"), ("bleeding", "rate"))
        }
    if who["standing"]:
        seen["penalty"] = who["hamper"] + state.limbs[sheet["first_limb"] : sheet["last_arm"] + 1].min()
    parts = slice(sheet["first_part"], sheet["end_part"])
    left = (
        tables.parts["last_burden"][parts] - state.pools["burden"][parts]
        if len(state.pools)
        else state.wounds[parts]
    )
    return seen | {"locations": left.tolist()}


def fates(rules, before, after):
    return [
        health.state(rules, after) != "conscious",
        after.dead,
        bool(health.unusable_limbs(rules, after) - health.unusable_limbs(rules, before)),
        bleeding.dies_in(rules, after) is not None,
    ]


def agree(scenario, fights, seed=7, last_turn=100):
    """The kernel replays a fight up to each turn, so that it runs exactly the code that users run."""
    rules, job = scenario.rules, prepare(scenario, seed)
    for number in range(fights):
        referee = Referee(scenario, seed, number)
        for turn in referee.turns(last_turn):
            worker = Worker(job._replace(limit=turn))
            worker.play(number, number + 1)
            state = worker.state
            for index, character in enumerate(referee.cast):
                expected = by_the_rules(rules, character, index in referee.standing)
                found = by_the_kernel(job.tables, state, index, len(expected["pd"]))
                assert found == expected, f"fight {number}, turn {turn}, {character.name}"
            assert state.standing[: state.bounds[-1]].tolist() == referee.standing
            assert int(state.cursor["stream"][0]) == referee.dice.word
        whole = Worker(job._replace(limit=last_turn))
        whole.play(number, number + 1)
        winner = referee.sides_left if len(referee.sides_left) == 1 else [len(scenario.sides)]
        assert whole.tally.wins.nonzero()[0].tolist() == winner
        mourning = {side for side, each in zip(referee.sides, referee.cast, strict=True) if each.dead}
        assert whole.tally.any_dead.tolist() == [side in mourning for side in range(len(scenario.sides))]
        assert whole.tally.lengths.nonzero()[0].tolist() == [referee.turn]
        assert whole.tally.fates.tolist() == [
            fates(rules, *pair) for pair in zip(scenario.fighters, referee.cast, strict=True)
        ]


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
    agree(brawl(edition, key, value), fights=4)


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
@pytest.mark.parametrize("seed", range(24))
def test_house_rules(edition, seed):
    dice = Random(seed)
    agree(house.encounter(dice, house.house_rules(dice, edition), weathered=seed % 2), fights=3, last_turn=25)


def with_everyone(scenario, change):
    sides = tuple(replace(side, fighters=tuple(map(change, side.fighters))) for side in scenario.sides)
    return replace(scenario, sides=sides)


@pytest.mark.parametrize("edition", EDITIONS)
def test_a_blow_reopens_a_bandage(edition):
    scenario = brawl(edition, "bleeding", "eighths")
    cut = {"lost": Fraction(3)} if edition == "pools" else {"wounds": (Wound("light"),)}
    injuries = dict.fromkeys(scenario.rules.bodies["human"].locations, Injury(**cut, staunched=True))
    agree(with_everyone(scenario, lambda each: replace(each, injuries=injuries)), fights=2)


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
        (model.Rules, "edition name settings health zones pools wounds rest helpless armours bodies altered"),
        (model.Health, "hp_per_score death_per_score check_die check_per_point usual_score"),
        (model.Zone, "factor bleed_steps eighths_divisor"),
        (model.Pools, "penalty_per_quarter"),
        (model.Wounds, "light_per_serious serious_per_critical shares thresholds effects"),
        (model.WoundEffect, "general physical limb condition disables"),
        (model.Armour, "fr en aliases slashing piercing blunt spl pd layers"),
        (model.Location, "fr en aliases d100 pool zone limb below effects feminine"),
        (Injury, "lost wounds staunched"),
        (Character, "sheet lost injuries maimed wear checks fainted dead turns_suffocating"),
        (
            Sheet,
            "name score armour body npc minor hidden spl_modifier "
            "shield ced_bonus ca_bonus resistance perception spl skill damage type",
        ),
    ],
)
def test_the_rules_have_no_field_that_these_tests_were_not_written_for(kind, fields):
    """If the new field bears on a fight, vary it in `house.py` before adding it here."""
    assert set(kind.__struct_fields__) == set(fields.split())
