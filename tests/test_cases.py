import tomllib

import pytest

from tests import DATA

CASES = [
    case
    for name in ("cases.toml", "fight-cases.toml", "campaign-cases.toml")
    for case in tomllib.loads((DATA / name).read_text("utf-8"))["case"]
]


def part_of(actual, expected):
    """TOML has no null, and spells it "null". Of things that have a name, some keys are enough."""
    if isinstance(expected, dict):
        return {key: part_of(actual[key], value) for key, value in expected.items()}
    if (
        isinstance(expected, list)
        and len(expected) == len(actual)
        and all("name" in each for each in expected)
    ):
        return list(map(part_of, actual, expected))
    return "null" if actual is None else actual


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_worked_case(cli, case):
    assert case.keys() & {"expect", "table", "refused"}
    cli("new --rules", case["rules"], *(f"--set={key}={value}" for key, value in case.get("set", {}).items()))
    for line in case["script"]:
        cli(line)
    if "refused" in case:
        assert cli.refused(case["refused"]).startswith("Refused")
    table = cli.json("show")
    (character,) = cli.json("show", case["who"])["characters"] if "who" in case else table["characters"][:1]
    assert part_of(character, case.get("expect", {})) == case.get("expect", {})
    assert part_of(table, case.get("table", {})) == case.get("table", {})
