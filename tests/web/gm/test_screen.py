"""What the GM's screen offers, from its HTML."""

import re

import pytest

from tests.web.support import Inside, keys

MARKUP = "<i x='\"'>"


@pytest.fixture
def table(cli):
    cli("new --rules wounds")
    with Inside(cli.path) as served:
        yield served


def test_the_screen_offers_what_the_rules_allow_and_keeps_text_as_text(table):
    def view(name):
        return table.gm.get("/gm/view", params={"who": keys(table)[name]}).text

    def offered(name):
        actions = view(name).partition('id="actions-')[2].partition("<details")[0]
        return re.findall(r">(\w+)</button>", actions)

    table.play("add", name="Aude", ste=60, memo=MARKUP)
    assert offered("Aude") == ["Heal", "Effect", "Sheet"]
    table.play("hit", targets=["Aude"], damage=21, at="left-thigh")
    assert offered("Aude") == ["Staunch", "Heal", "Effect", "Sheet"]

    table.play("add", name=MARKUP, ste=40, count=11, encounter=MARKUP)
    table.play("weapon", name="Aude", weapon=MARKUP, skill=50, damage=5)
    table.play("effect", names=["Aude"], label=MARKUP)
    pages = [view("Aude")]
    table.play("encounter", action="start", name=MARKUP)
    aude, foe, *_ = keys(table).values()
    pages += [
        view("Aude"),
        table.gm.post("/gm/preview", data={"kind": "blow", "attacker": aude, "who": foe}).text,
    ]
    assert all("&lt;i x=&#39;&#34;&#39;&gt;" in page and "<i x" not in page.lower() for page in pages)

    table.play("edit", name="Aude", wounds={"head": [0, 0, 1]})
    assert "coma" in table.character("Aude")["conditions"]
    assert "cannot act" in view("Aude")
    assert 'data-fit="' + foe in view("Aude")

    table.play("edit", name="Aude", state="dead")
    assert offered("Aude") == ["Sheet"]
