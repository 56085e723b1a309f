import tomllib

import pytest

from tests import DATA

CASES = tomllib.loads((DATA / "cases.toml").read_text("utf-8"))["case"]


def part_of(actual, expected):
    if isinstance(expected, dict):
        return {key: part_of(actual[key], value) for key, value in expected.items()}
    return actual


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_worked_case(cli, case):
    cli("new --rules", case["rules"], *(f"--set={key}={value}" for key, value in case.get("set", {}).items()))
    for line in case["script"]:
        cli(line)
    (character,) = cli.json("show")["characters"]
    assert part_of(character, case["expect"]) == case["expect"]
