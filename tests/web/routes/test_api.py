"""Real answers, held to the OpenAPI document: no key may be missing, and none undeclared."""

import copy
import random

import jsonschema

from tests.campaign import fights
from tests.web.support import Inside, token_of


def closed(document):
    for schema in (document := copy.deepcopy(document))["components"]["schemas"].values():
        if "properties" in schema:
            schema["additionalProperties"] = False
    return document


def test_every_answer_of_an_evening_is_as_documented(cli):
    journal, dice, seen = fights.seated("pools", cli.path), random.Random(3), set()
    with Inside(cli.path) as table:
        document = closed(table.gm.get("/openapi.json").json())
        player = table.client(token_of(cli, "Aude"))

        def call(client, method, path, body=None, **parameters):
            answer = client.request(method, path.format(**parameters), json=body)
            documented = document["paths"][path][method]["responses"][str(answer.status_code)]
            schema = documented["content"]["application/json"]["schema"]
            jsonschema.Draft202012Validator(schema | {"components": document["components"]}).validate(
                answer.json()
            )
            seen.add((method, path, answer.status_code))
            return answer.json()

        for accept in (True, False):
            care = {"command": {"kind": "heal", "name": "Bastien", "points": "1d4"}}
            proposal = call(player, "post", "/api/proposals", care)["id"]
            call(table.gm, "get", "/api/proposals")
            call(player, "get", "/api/me")
            call(table.gm, "post", "/api/proposals/{id}", {"accept": accept}, id=proposal)
        table.play("ask", label="Escalade", skill=50)
        call(player, "post", "/api/commands", {"command": {"kind": "check", "name": "Aude", "answer": 3}})
        for _ in range(80):
            seats = {each.sheet.perception - 1: each.name for each in journal.state.cast.values()}
            deed = fights.any_command(dice, journal)
            try:
                command = fights.by_name(deed.fields, seats)
            except KeyError:
                continue
            call(table.gm, "post", "/api/commands", {"command": command, "seed": deed.seed})
        entries = call(table.gm, "get", "/api/log")["entries"]
        for path in ("/api/state", "/api/rules", "/api/recap", "/api/scars"):
            call(table.gm, "get", path)
        call(player, "get", "/api/state")
    journal.close()
    documented = {(method, path, 200) for path, methods in document["paths"].items() for method in methods}
    assert documented - seen == {("get", "/api/events", 200)}
    assert {"corrected", "lost", "target"} <= {key for entry in entries for key in entry}


def test_a_bot_lays_a_preset_and_reads_the_scars_and_the_recap(inside, cli):
    order = {"command": {"kind": "effect", "names": ["Aude"], "label": "burning", "turns": 1}, "preset": True}
    (effect,) = inside.gm.post("/api/commands?lang=fr", json=order).json()["characters"][0]["effects"]
    assert (effect["name"], effect["lose"], effect["turns"]) == ("En feu", "1d6", 1)
    assert inside.gm.post("/api/commands", json=order | {"command": {"kind": "turn"}}).status_code == 422
    cli("hit Bastien 15 --type blunt --at chest --by Mordrec")
    scar = {"location": "chest", "day": 1, "entry": 6, "by": "Mordrec"}
    assert inside.gm.get("/api/scars").json()["scars"]["Bastien"] == [scar]
    assert inside.gm.get("/api/recap?since=6").json() == cli.json("recap --since 6")
    assert inside.gm.get("/api/recap?since=7").status_code == 422
