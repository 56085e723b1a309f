"""A result or a clear refusal, never a 500: from the OpenAPI document, and from forms."""

import random
from collections import Counter

import pytest
import schemathesis
from hypothesis import given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.generation import GenerationMode
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from balafre.web import forms
from balafre.web.server.rates import Allowance, Rate
from tests import cases
from tests.web.support import keys, seated, token_of

FIELDS = [
    "name", "con", "ste", "count", "armour", "body", "minor", "damage", "type", "at", "d100",
    "attacker", "roll", "skill", "points", "what", "days", "turns", "title", "entry", "answer", "die",
    "situation", "penalty", "pd", "hp", "state", "note", "reopen", "seed", "request", "log", "whole",
    "forget", "pool.head", "light.head", "pd.mail", "disabled.left-hand", "disabled.tail",
    "set.bleeding", "set.spl_percent", "set.nothing", "draft", "typed", "act", "unfolded", "pasted",
]  # fmt: skip
VALUES = [
    "", " ", "0", "1", "3", "5", "12", "-1", "2,5", "1/0", "1e99", "9" * 30, "9" * 5_000, "nan", "2d6",
    "1001d6", "head", "head:light", "head:", "none", "blunt", "pass", "dead", "bound", "quarters",
    "Brigand", "<b>", "\x00", "é\u202e", "²",
]  # fmt: skip
PAGES = [
    "/", "/gm/view", "/history", "/history/table", "/print", "/rules", "/gm/entry/5", "/gm/export/md",
    *(f"/gm/dialog/{name}" for name in ("amend", "void", "edit", "overrule", "heal", "players", "rest")),
]  # fmt: skip
ACTIONS = [
    "/gm/invite",
    "/gm/bestiary",
    "/history/what-if",
    "/rules/draft",
    "/rules/apply",
    "/rules/preview",
    "/gm/roster",
]


@pytest.mark.parametrize("mode", GenerationMode)
def test_the_api_keeps_to_its_document(table, cli, mode):
    schema = schemathesis.openapi.from_dict(table.client().get("/openapi.json").json())
    checks = [not_a_server_error, status_code_conformance, response_schema_conformance]
    player, statuses = token_of(cli, "Aude"), set()

    def fuzz(path, method, token, examples):
        @settings(max_examples=examples)
        @given(case=schema[path][method].as_strategy(generation_mode=mode))
        def call(case):
            response = case.call(base_url=table.origin, headers={"Authorization": f"Bearer {token}"})
            statuses.add(response.status_code)
            case.validate_response(response, checks=checks)

        call()

    fuzz("/api/commands", "POST", table.token, cases(25, 120))
    fuzz("/api/proposals/{id}", "POST", table.token, 5)
    played = table.entries()
    fuzz("/api/commands", "POST", player, cases(5, 15))
    fuzz("/api/proposals", "POST", player, cases(8, 35))
    assert table.entries() == played
    fuzz("/api/log", "GET", table.token, cases(5, 15))
    fuzz("/api/recap", "GET", table.token, cases(3, 10))
    if mode is GenerationMode.POSITIVE:
        for path in ("/api/state", "/api/rules", "/api/scars", "/api/me", "/api/proposals"):
            for token in (table.token, player):
                fuzz(path, "GET", token, 1)
    assert {200, 422} <= statuses if mode is GenerationMode.POSITIVE else 422 in statuses


def test_forms_and_pages_take_any_field(inside, cli):
    cli("hit Aude 9 --type blunt --at head")
    chance, who, played = random.Random(1), list(keys(inside).values()), 0
    for _ in range(tries := cases(250, 900)):
        fields = {name: chance.choice(VALUES) for name in chance.sample(FIELDS, chance.randint(0, 6))}
        fields |= {f"was.{name}": "" for name in fields}
        fields |= {"kind": chance.choice(list(forms.KINDS)), "who": chance.choice([*who, *who, "0", "x"])}
        if chance.random() < 0.25:
            response = inside.gm.get(chance.choice(PAGES), params=fields)
        else:
            response = inside.gm.post(chance.choice(["/gm/do", "/gm/preview"] * 5 + ACTIONS), data=fields)
        assert response.status_code in (200, 422), (response.request.url, fields)
        played += "sentences" in response.text[:15]
    assert played > tries / 30


def test_a_player_s_proposals_take_any_value_and_so_does_the_gm_s_preview(inside, cli):
    """Random names match nobody, so here the names are real, and the rest is anything."""
    inside.server.proposing = inside.server.sending = Allowance(Rate(10**6, 1, 0))
    chance, token, statuses = random.Random(2), token_of(cli, "Aude"), Counter()
    (phone, home), bot = seated(inside, token), inside.client(token)
    who = list(keys(inside).values())
    kinds = {
        "attack": ["weapon", "roll", "damage", "at", "aim"],
        "staunch": ["at", "roll"],
        "heal": ["points", "at", "wound"],
    }
    for _ in range(tries := cases(80, 160)):
        kind, name = chance.choice(list(kinds)), chance.choice(["Aude", "Bastien", "Mordrec", "Zéphyr"])
        fields = {key: chance.choice(VALUES) for key in kinds[kind] if chance.random() < 0.2} | {"kind": kind}
        if chance.random() < 0.5:
            answer = phone.post(
                f"{home}/proposals",
                data=fields | {"target": name, "how": chance.choice(["potion", "place", ""])},
            )
        else:
            names = {"attacker": "Aude", "target": name} if kind == "attack" else {"name": name}
            answer = bot.post("/api/proposals", json={"command": fields | names})
        statuses[answer.status_code] += 1
        if answer.status_code == 200:
            assert [phone.get(f"{home}/view").status_code, inside.gm.get("/gm/view").status_code] == [
                200,
                200,
            ]
            proposal = answer.json()["id"]
            changed = {
                key: chance.choice(VALUES)
                for key in (*kinds[kind], "modifier", "direct")
                if chance.random() < 0.3
            }
            changed |= {f"was.{key}": "" for key in changed} | {"kind": kind, "who": chance.choice(who)}
            assert inside.gm.get(f"/gm/dialog/proposal?id={proposal}").status_code == 200
            assert inside.gm.post(f"/gm/proposals/{proposal}/preview", data=changed).status_code in (200, 422)
    assert statuses.keys() == {200, 413, 422}
    assert statuses[200] > tries / 6
