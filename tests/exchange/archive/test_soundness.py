"""What an import checks of the stage, weapons, effects, asked checks, departures and retellings."""

import json
from contextlib import closing
from functools import cache
from random import Random

import pytest
from hypothesis import given, settings

from balafre.base.refusal import Refusal
from balafre.campaign.commands import parse_command
from balafre.campaign.journal import Journal
from balafre.exchange.archive.campaign_json import export_campaign, read_campaign
from balafre.rules.ruleset.loading import preset
from tests import cases
from tests.campaign import fights
from tests.exchange.support import worded


@settings(max_examples=cases(3, 24))
@given(fights.editions, fights.seeds)
def test_whatever_was_played_is_imported_to_the_byte(edition, seed):
    dice = Random(seed)
    with closing(fights.seated(edition)) as journal:
        for _ in range(70):
            fights.attempt(journal, fights.any_command(dice, journal))
        export = export_campaign(journal)
        respaced = json.dumps(json.loads(export), indent=1).encode()
        with closing(read_campaign(respaced)) as copy:
            assert copy.state == journal.state
            assert export_campaign(copy) == export


EVENING = [
    {"kind": "add", "name": "Aude", "con": 12},
    {"kind": "add", "name": "Loup", "con": 9, "npc": True},
    {"kind": "weapon", "name": "Aude", "weapon": "arc", "skill": 60, "damage": "1d8", "hands": "both"},
    {"kind": "effect", "names": ["Aude"], "label": "Venin", "turns": 3, "lose": 1},
    {"kind": "ask", "names": ["Aude"], "label": "Escalade", "skill": 50},
    {"kind": "order", "names": ["Loup"]},
    {"kind": "next"},
    {"kind": "hit", "targets": ["Aude"], "damage": 5, "type": "fire"},
    {"kind": "turn"},
    {"kind": "amend", "entry": 8, "damage": 3},
    {"kind": "remove", "name": "Loup"},
]


@cache
def exported():
    with closing(Journal.in_memory(preset("pools"))) as journal:
        for fields in EVENING:
            journal.play(parse_command(fields), 1)
        return export_campaign(journal)


@pytest.mark.parametrize(
    ("number", "path", "value", "cause"),
    [
        (3, "after/cast/1000/sheet/weapons/0/hands", "three", "three"),
        (3, "after/cast/1000/sheet/weapons/0/damage", "1d0", "after.cast.1000.sheet"),
        (4, "after/cast/1000/effects/0/turns", 0, "after.cast.1000.effects"),
        (4, "after/cast/1000/effects/0/lose", "much", "after.cast.1000.effects"),
        (4, "after/cast/1000/effects", [{"name": "a"}, {"name": "A"}], "“effects”"),
        (5, "after/cast/1000/checks/0/on_sheet", True, "“after.cast.1000”"),
        (5, "after/cast/1000/checks/0/label", "\x1b[2J", "control character"),
        (6, "after/stage/order", [1000, 1000], "“after.stage”"),
        (7, "after/stage/had", [7000], "“after.stage”"),
        (7, "after/stage/spent", [-1], "“after.stage”"),
        (9, "retold", {"8": {"entry": {"id": 8, "command": {"kind": "turn"}}}}, "“retold”"),
        (10, "retold", {}, "“retold”"),
        (10, "retold/8", {"entry": 8}, "This JSON"),
        (10, "retold/8/entry/id", 7, "retold.8"),
        (10, "retold/8/entry/before/cast/1000/lost", 1, "retold.8"),
        (10, "retold/8/entry/after/cast/1000/lost", 2, "retold.9"),
        (10, "retold/9/entry/after/cast/1000/lost", 2, "“retold”"),
        (10, "retold/9/entry/steps/0/rule", "no.such", "“steps”"),
        (10, "retold/9/lost", {"entry": 9, "code": "no-such"}, "“lost”"),
        (11, "after/departed/loup", "Ours", "“after.departed”"),
    ],
)
def test_what_does_not_hold_together_is_refused(number, path, value, cause):
    document = json.loads(exported())
    table, (*parents, last) = document["entries"][number - 1], path.split("/")
    for key in parents:
        table = table[int(key) if isinstance(table, list) else key]
    table[last] = value
    with pytest.raises(Refusal) as caught:
        read_campaign(json.dumps(document).encode())
    assert worded(caught.value).startswith(f"Entry {number}: ")
    assert cause in worded(caught.value)
