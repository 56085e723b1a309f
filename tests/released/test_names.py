"""The names that files store and that programs rely on. More may come; none may go."""

import inspect
import json
import pkgutil
import shutil
import subprocess
import sys

import pytest

import balafre
from tests import DATA
from tests.released.support import (
    EDITIONS,
    RECORDS,
    RELEASE,
    every_record,
    keys_of,
    messages,
    open_frozen,
    recorded,
    released_messages,
)
from tests.table import Served

NAMES = {record: recorded("names", record) for record in RECORDS.values()}
COMMANDS = {}
for names in NAMES.values():
    for command, words in names["commands"].items():
        COMMANDS[command] = {key: {*COMMANDS.get(command, words)[key], *words[key]} for key in words}
LINES = {group: lines for record in NAMES for group, lines in recorded("command-keys", record).items()}
SIGNATURES = {
    f"{record.name}-{name}": (name, signature)
    for record, names in NAMES.items()
    for name, signature in names["library"]["signatures"].items()
}


def test_every_released_step_and_error_keeps_its_message_in_both_languages():
    worded = {key for key, pair in messages().items() if len(pair) == 2 and all(pair)}
    assert sorted(released_messages() - worded) == []


@pytest.mark.parametrize("edition", EDITIONS)
def test_a_refusal_keeps_its_code(cli, edition):
    open_frozen(cli, edition)
    with balafre.Campaign.open(cli.path) as campaign:
        for code, kind, fields in recorded("refusals")[edition]:
            with pytest.raises(balafre.BalafreError) as refused:
                campaign.play(kind, **fields)
            assert refused.value.code == code, (kind, fields)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_keeps_its_aliases_and_flags(cli, command):
    """An unknown flag, or one that has gained or lost its value, is refused before help is given."""
    known, usage = COMMANDS[command], f"Usage: balafre {command}"
    valued = " ".join(f"{flag}={'en' if flag.startswith('--lang') else 1}" for flag in known["options"])
    lines = [f"{name} --help" for name in known["aliases"]]
    lines += [f"{command} --help {flags}" for flags in (valued, *known["switches"])]
    for line in lines:
        assert cli(line).startswith(usage), line


def test_help_is_not_given_past_a_wrong_flag(cli):
    for flag in ("--no-such-flag", "--at", "--dry-run=1"):
        assert flag.partition("=")[0] in cli.refused("hit --help", flag)


@pytest.mark.parametrize("group", LINES)
def test_json_outputs_keep_their_keys(cli, group, tmp_path, monkeypatch):
    """A group's lines are played in order, on a campaign of their own."""
    monkeypatch.chdir(tmp_path)
    for file in (DATA / "melee.toml", *RELEASE.glob("roster-*.csv"), RELEASE / "house-pools.toml"):
        shutil.copy(file, tmp_path)
    (tmp_path / "show.txt").write_text("show\n")
    for line, keys in LINES[group]:
        assert sorted(set(keys) - keys_of(cli.json(line))) == [], line


def test_serve_announces_its_url_in_json(cli):
    cli("new")
    command = ["-m", "balafre", "serve", "--json", "--no-browser", "--port=0", f"--file={cli.path}"]
    with subprocess.Popen([sys.executable, *command], stdout=subprocess.PIPE) as server:
        try:
            assert "/join/" in json.loads(server.stdout.readline())["url"]
        finally:
            server.terminate()


@every_record
def test_the_api_keeps_its_routes_answers_and_commands(cli, record):
    open_frozen(cli, "pools", record)
    link = NAMES[record]["links"]["pools"]
    with Served(cli.path) as table, table.client(link.rpartition("/")[2]) as player, table.client() as nobody:
        clients = {"gm": table.gm, "player": player, "nobody": nobody}
        for (who, method, path, body), status, code, keys in recorded("api", record):
            answer = clients[who].request(method, path, json=body)
            assert answer.status_code == status, (method, path, body)
            assert answer.json().get("error", {}).get("code") == code, (method, path, body)
            assert sorted(set(keys) - keys_of(answer.json())) == [], (method, path, body)
        with table.gm.stream("GET", "/api/events") as events:
            assert "event: change" in events.iter_lines()
        for joining in (link, table.link):
            with table.client() as browser:
                assert "Witness" in browser.get(joining, follow_redirects=True).text
        assert cli.json("invite Witness")["url"].endswith(link)
        document = nobody.get("/openapi.json").json()
    routes = {f"{method.upper()} {path}" for path, methods in document["paths"].items() for method in methods}
    assert sorted(set(NAMES[record]["routes"]) - routes) == []
    kinds = {
        kind: schema
        for schema in document["components"]["schemas"].values()
        for kind in schema.get("properties", {}).get("kind", {}).get("enum", ())
        if len(schema["properties"]["kind"]["enum"]) == 1
    }
    for kind, known in NAMES[record]["kinds"].items():
        assert set(known["fields"]) <= kinds[kind]["properties"].keys(), kind
        assert set(kinds[kind]["required"]) <= {"kind", *known["required"]}, kind


@every_record
def test_the_library_keeps_its_names(record):
    library = NAMES[record]["library"]
    assert set(library["exports"]) <= set(balafre.__all__) & set(dir(balafre))
    assert list(balafre.Report._fields[: len(library["Report"])]) == library["Report"]
    assert set(library["Status"]) <= balafre.Status.__required_keys__


@pytest.mark.parametrize(("name", "released"), SIGNATURES.values(), ids=SIGNATURES)
def test_a_signature_accepts_the_released_calls(name, released):
    """A parameter is recorded as its name, its kind, and its default if it has one."""
    signature = inspect.signature(pkgutil.resolve_name(f"balafre:{name}"))
    now = signature.parameters

    def named(*kinds):
        return [each for each, kind, *_ in released if kind in kinds]

    def bind(positional, keywords):
        bound = signature.bind(*positional, **{each: each for each in keywords}).arguments
        assert [each for each in named("POSITIONAL_OR_KEYWORD") if bound.get(each, each) != each] == []

    only, either = named("POSITIONAL_ONLY"), named("POSITIONAL_OR_KEYWORD")
    required = [each for each, kind, *default in released if not default and not kind.startswith("VAR")]
    bind(only + either, named("KEYWORD_ONLY"))
    bind(only, either + named("KEYWORD_ONLY"))
    bind(only, [each for each in required if each not in only])
    assert {kind for _, kind, *_ in released if kind.startswith("VAR")} <= {p.kind.name for p in now.values()}
    for each, _, *default in released:
        if default:
            assert json.dumps(now[each].default) == json.dumps(default[0]), each
