"""Freezes what today's Balafre stores and promises: `python -m tests.released.record FOLDER`, once a release.

The folder holds a script for each edition, `commands.toml` with the lines and requests whose answers to pin,
and the files that these name. Its scripts need only what the earlier records lack.
"""

import inspect
import json
import os
import pkgutil
import shutil
import sys
import tomllib
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import msgspec

import balafre
from balafre.campaign.command_table import COMMANDS as ROWS
from balafre.cli.framework import load
from balafre.cli.registry import COMMANDS
from balafre.cli.root import root
from tests import DATA
from tests.conftest import Cli
from tests.released.support import EDITIONS, documented, keys_of, messages, released_messages
from tests.table import Served


def save(path, document):
    """An item a line, two levels down, so that a failure can be looked up."""

    def laid_out(value, depth):
        if depth and value and isinstance(value, list):
            return "[\n" + ",\n".join(laid_out(each, 0) for each in value) + "\n]"
        if depth and value and isinstance(value, dict):
            items = (f"{json.dumps(key)}: {laid_out(each, depth - 1)}" for key, each in value.items())
            return "{\n" + ",\n".join(items) + "\n}"
        return json.dumps(value, ensure_ascii=False)

    path.write_text(laid_out(document, 2) + "\n", "utf-8")


def freeze(cli, folder, edition, more):
    """Returns a player's link."""
    cli("new --rules", edition)
    cli("run --seed 1", folder / f"{edition}.txt")
    with balafre.Campaign.open(cli.path) as campaign:
        for command in more:
            campaign.play(command.pop("kind"), **command, seed=1)
        campaign.player("Witness").propose("staunch", name="Witness")
    link = cli.json("invite Witness")["path"]
    shutil.copyfile(cli.path, folder / f"{edition}.sqlite")
    cli("export --force", folder / f"{edition}.export.json")
    (folder / f"{edition}.rules.toml").unlink(missing_ok=True)
    cli("rules --write", folder / f"{edition}.rules.toml")
    for name in ("show", "log"):
        save(folder / f"{edition}.{name}.json", cli.json(name))
    return link


def flags(command, aliases):
    options = [each for each in command.params if isinstance(each, click.Option)]
    return {
        "aliases": aliases,
        "options": [flag for each in options if not each.is_flag for flag in each.opts],
        "switches": [flag for each in options if each.is_flag for flag in (*each.opts, *each.secondary_opts)],
    }


def kinds(entries):
    """For each kind of command among them, the fields that they hold and those that it requires."""
    held = {}
    for entry in entries:
        held.setdefault(entry["kind"], set()).update(entry["command"].keys() - {"kind"})
    required = {
        kind: sorted(each.encode_name for each in msgspec.structs.fields(ROWS[kind].type) if each.required)
        for kind in held
    }
    return {kind: {"fields": sorted(held[kind]), "required": required[kind]} for kind in held}


def signature(name):
    return [
        [each.name, each.kind.name, *([] if each.default is each.empty else [each.default])]
        for each in inspect.signature(pkgutil.resolve_name(f"balafre:{name}")).parameters.values()
    ]


def library():
    methods = [f"Campaign.{name}" for name in dir(balafre.Campaign) if not name.startswith("_")]
    functions = [name for name in (*balafre.__all__, *methods) if is_function(name)]
    return {
        "exports": documented(balafre.__all__),
        "Report": balafre.Report._fields,
        "Status": documented(balafre.Status.__required_keys__),
        "signatures": {name: signature(name) for name in functions if documented([name])},
    }


def is_function(name):
    return inspect.isroutine(pkgutil.resolve_name(f"balafre:{name}"))


def ask_the_api(cli, link, requests):
    """Returns each request with its answer's status, error and keys; and the routes."""
    with Served(cli.path) as table, table.client(link.rpartition("/")[2]) as player:
        clients, answers = {"gm": table.gm, "player": player}, []
        for who, method, path, *sent in requests:
            body = json.loads(sent[0]) if sent else None
            answer = clients[who].request(method, path, json=body)
            code, keys = answer.json().get("error", {}).get("code"), documented(keys_of(answer.json()))
            answers.append([[who, method, path, body], answer.status_code, code, keys])
        paths = table.gm.get("/openapi.json").json()["paths"]
    return answers, [f"{method.upper()} {path}" for path, methods in paths.items() for method in methods]


def record(folder):
    """From a scratch folder that holds a copy of `folder`."""
    wanted = tomllib.loads((folder / "commands.toml").read_text("utf-8"))
    links = {
        edition: freeze(Cli(Path(f"{edition}.balafre")), folder, edition, wanted[edition])
        for edition in EDITIONS
    }
    answers, routes = ask_the_api(Cli(Path("pools.balafre")), links["pools"], wanted["requests"])
    save(folder / "api.json", answers)
    cli = Cli(Path("lines.balafre"))
    keys = [[line, documented(keys_of(cli.json(line)))] for line in wanted["lines"]]
    save(folder / "command-keys.json", {folder.name: keys})
    shutil.copyfile(Path(os.environ["BALAFRE_HOME"]) / "bestiary.json", folder / "bestiary.json")
    logs = [json.loads((folder / f"{edition}.log.json").read_bytes())["entries"] for edition in EDITIONS]
    entries = [entry for log in logs for entry in log]
    told = [each for entry in entries for each in (entry, entry.get("corrected")) if each]
    steps = {f"{step['rule']}.{step['form']}" for entry in told for step in entry["steps"]}
    names = {
        "steps": sorted(steps),
        "story": sorted(key for key in messages() if key.removeprefix("brief.") in steps),
        "errors": sorted(key.removeprefix("error.") for key in messages() if key.startswith("error.")),
        "purposes": sorted({purpose for entry in entries for purpose in entry["dice"]}),
        "kinds": kinds(entries),
        "commands": {"": flags(root, [])}
        | {name: flags(load(name), listed.aliases) for name, listed in COMMANDS.items()},
        "routes": routes,
        "links": links,
        "library": library(),
    }
    save(folder / "names.json", names)
    never = {key for key in messages() if key.startswith("step.")} - released_messages()
    print("Steps that no script takes:", *sorted(never) or ["none"])


if __name__ == "__main__":
    target = Path(sys.argv[1]).resolve()
    with TemporaryDirectory() as scratch, chdir(shutil.copytree(target, Path(scratch) / "work")):
        os.environ |= {"BALAFRE_HOME": str(Path(scratch) / "home"), "BALAFRE_LANG": "en"}
        shutil.copy(DATA / "melee.toml", ".")
        record(target)
