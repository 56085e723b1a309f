"""The Rules page's routes, in this process."""

import html
import json
import re
from fnmatch import fnmatchcase

import pytest

from balafre.rules.ruleset.loading import preset
from balafre.text.language import Language
from balafre.web.rules.draft import document_of
from tests.web.rules.support import values_of
from tests.web.support import Inside

FRENCH = {"accept-language": "fr"}
IDLE = {
    "pools": (
        "wounds.*",
        "rest.*_days",
        "settings.merging",
        "settings.suffocation_turns",
        "bodies.*.effects",
    ),
    "wounds": ("pools.*", "rest.pool_per_day"),
}


def words(response):
    assert response.status_code == 200, response.text
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


def drafted(table, toml):
    return table.gm.post("/rules/read", content=toml).json()


@pytest.mark.parametrize("edition", ["pools", "wounds"])
def test_every_value_that_the_edition_reads_has_one_field(cli, edition):
    cli("new --rules", edition)
    unfolded = (
        "armours.plate",
        "effects.poison",
        "bodies.human.locations.head",
        "bodies.human.limbs.left-arm",
    )
    with Inside(cli.path) as table:
        pages = [table.gm.post("/rules/draft", data={"unfolded": row}).text for row in unfolded]
    fields = [re.findall(r'<(?:input(?: type="checkbox")?|select) name="([^"]+)"', page) for page in pages]
    assert [name for name in fields[1] if fields[1].count(name) > 1] == []
    keys = {".".join(key) for key in values_of(document_of(Language("en"), preset(edition)))}
    # One row stands for its table, and a location's limb is chosen with its zone.
    others = r"edition|bodies\.(?!human).*|(armours|effects|bodies\.human\.l\w+s)\..*"
    wanted = {
        key
        for key in keys
        if not re.fullmatch(others, key) or key.startswith(tuple(f"{row}." for row in unfolded))
    }
    wanted = {
        key for key in wanted if not any(fnmatchcase(key, each) for each in (*IDLE[edition], "bodies.*.limb"))
    }
    assert wanted - {name for page in fields for name in page} == set()
    assert [name for name in fields[0] if any(fnmatchcase(name, each) for each in IDLE[edition])] == []


def test_a_file_is_previewed_in_french_then_applied_once(inside):
    house = 'extends = "pools"\nname = "<b>Nous</b>"\nsettings.bleeding = "quarters"\narmours.plate.pd = 50'
    draft, entries = drafted(inside, house), len(inside.entries())
    preview = inside.gm.post("/rules/preview", data=draft, headers=FRENCH)
    assert "<b>Nous" not in preview.text.replace("<b>&lt;", "")
    assert all(
        each in words(preview)
        for each in ("Saignement selon la zone par quarts", "plates · PD", "Aude", "Bastien")
    )
    assert len(inside.entries()) == entries
    for _ in range(2):
        assert inside.gm.post("/rules/apply", data=draft | {"request": "once"}).json()["go"] == "/rules"
    assert len(inside.entries()) == entries + 1
    assert "Saignement selon la zone par quarts" in words(inside.gm.get("/rules", headers=FRENCH))


def test_a_file_with_a_changed_line_left_behind_its_mark_comes_with_a_warning(inside):
    read = drafted(inside, 'extends = "pools"\n[health]\n# hp_per_score = 4')
    assert (read["draft"], read["warning"].startswith("Line 3")) == ("", True)


def test_a_file_of_the_other_edition_makes_no_draft(inside):
    assert drafted(inside, 'extends = "wounds"')["error"]["code"] == "edition-fixed"


def test_nothing_applies_on_a_preview_that_the_table_has_overtaken(inside, cli):
    draft = drafted(inside, 'extends = "pools"\nhealth.hp_per_score = 1')
    seen = re.search(r'name="last_entry" value="(\d+)"', inside.gm.post("/rules/preview", data=draft).text)[1]
    cli("hit Bastien 12 --type fall")
    assert inside.gm.post("/rules/apply", data=draft | {"last_entry": seen}).status_code == 409
    assert (
        "Bastien"
        in re.search('class="notice">(.*?)</ul>', inside.gm.post("/rules/preview", data=draft).text)[1]
    )


def test_an_armour_that_someone_wears_is_not_removed_and_the_preview_says_who(inside):
    answer = inside.gm.post("/rules/preview", data={"draft": json.dumps({"armours": {"plate": False}})})
    assert (answer.status_code, "Mordrec" in answer.json()["error"]["message"]) == (422, True)


@pytest.mark.parametrize(
    "draft",
    [
        "[",
        "[1]",
        "[" * 5000,
        '{"armours": 3, "bodies": false, "settings": {"bleeding": {}}}',
        '{"edition": "chess", "bodies": {"human": {"locations": {"head": {"below": "head", "limb": "x"}}}}}',
        '{"armours": {"#": "ring nothing", "a.b": {}, "<i>": {"layers": "<i>, x, y"}}}',
        '{"wounds": {"effects": {"x": {}, "head": false}}}',
    ],
    ids=range(7),
)
def test_a_draft_that_no_page_made_is_shown_or_refused(inside, draft):
    for route in ("draft", "review", "preview", "apply"):
        answer = inside.gm.post(f"/rules/{route}", data={"draft": draft})
        assert (answer.status_code in ((200, 422) if route == "draft" else (422,)), "<i>" in answer.text) == (
            True,
            False,
        )
