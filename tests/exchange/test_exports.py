"""The cast as CSV, a fight as Markdown, a backup, and where `export` will not write."""

import codecs
import csv
import io
from contextlib import closing

import pytest
from hypothesis import assume, given, settings, strategies as st
from markdown_it import MarkdownIt

from balafre.base.refusal import Refusal
from balafre.campaign.commands import Add
from balafre.campaign.journal import Journal
from balafre.campaign.state import State
from balafre.exchange.rosters.cast_csv import cast_csv
from balafre.rules.character import Character, Sheet, Weapon
from balafre.rules.ruleset.loading import preset
from balafre.rules.sheets import Recruit, recruit
from balafre.rules.terms import HANDS
from tests import cases
from tests.conftest import Cli
from tests.exchange.support import DATA, EN, FR, play_evening, sheets_of


def exported(cli, name, *options):
    path = cli.path.with_name(name)
    assert cli.json("export", path, *options) == {"file": str(path)}
    return path.read_bytes()


def test_the_csv_is_what_french_excel_expects(cli):
    cli("new")
    cli("import", DATA / "roster-clean.csv")
    data = exported(cli, "cast.CSV", "--lang", "fr")
    assert data.startswith(codecs.BOM_UTF8 + b"Nom;CON;Armure;")
    assert "\r\nLe Bœuf;16;écailles;humain;non;".encode() in data


@pytest.mark.parametrize(
    "name", ["=1+1", "+33", "-Bo-", "@Bo", "'=x", 'a;"b"', "Total", "#REF!", "'t Hooft", "Nom"]
)
def test_a_name_stays_text_and_comes_back(name):
    (sheet,) = recruit(preset("pools"), Recruit(name=name, con=9))
    data = cast_csv(State(preset("pools"), {1: Character(sheet)}), FR)
    _, row = csv.reader(io.StringIO(data.decode("utf-8-sig")), delimiter=";")
    assert row[0][0] not in "=+-@"
    assert sheets_of(data) == [sheet]


_LABELS = st.sampled_from(
    [
        "épée",
        "=1+1",
        "aucune",
        "'sans",
        "-x",
        'a;"b"',
        "Total",
        "AK 47 2d6",
        "#N/A",
        "1",
        "d20",
        "Ana‹s",
        "boss",
    ]
)
_WEAPONS = st.builds(
    Weapon,
    _LABELS | st.just(""),
    st.integers(0, 200),
    st.sampled_from(["0", "2d6*2"]),
    st.sampled_from([None, "fire"]),
    st.sampled_from(list(HANDS)),
    st.sampled_from([None, "poison", "burning"]),
)
_SHEETS = st.fixed_dictionaries(
    {"name": st.text(st.characters(max_codepoint=0xBF) | st.sampled_from("éœ’😀"), min_size=1, max_size=8)},
    optional={
        "armour": st.sampled_from(list(preset("pools").armours)),
        "body": st.sampled_from(list(preset("pools").bodies)),
        "damage": st.sampled_from(["0", "7", "2d6+2", "5-1d4", "d%"]),
        "type": st.sampled_from(["blunt", "fire", "spell"]),
        **dict.fromkeys(
            ("npc", "minor", "hidden", "ally", "bloodless", "painless", "relentless"), st.booleans()
        ),
        **dict.fromkeys(("helmet", "greaves"), st.sampled_from(["none", "mail", "plate"])),
        "takes": st.dictionaries(st.sampled_from(["fire", "blunt"]), st.sampled_from([0, 2, "1/2", "4/3"])),
        **dict.fromkeys(("memo", "encounter"), _LABELS),
        "gender": st.sampled_from(["feminine", "masculine"]),
        "shield_arm": st.sampled_from(["left", "right"]),
        "weapons": st.lists(_WEAPONS, max_size=3).map(tuple),
        **dict.fromkeys(("spl_modifier", "ced_bonus"), st.integers(-1000, 1000)),
        **dict.fromkeys(("shield", "ca_bonus", "skill", "regenerates", "first_aid"), st.integers(0, 1000)),
        **dict.fromkeys(("resistance", "perception", "spl"), st.integers(1, 100_000)),
    },
)


@settings(max_examples=cases(40, 300))
@given(_SHEETS, st.sampled_from([("pools", "con"), ("wounds", "ste")]), st.sampled_from([FR, EN]))
def test_any_sheet_imports_again(fields, scored, say):
    edition, score = scored
    try:
        (sheet,) = recruit(preset(edition), Recruit(**fields, **{score: 12}))
    except Refusal:
        assume(False)
    assert sheets_of(cast_csv(State(preset(edition), {1: Character(sheet)}), say), edition) == [sheet]


def test_a_cast_with_encounters_imports_again():
    sheets = [Sheet("Rat", 4, npc=True, encounter="Cave"), Sheet("Boss", 9, npc=True), Sheet("Aude", 12)]
    assert sheets_of(cast_csv(State(preset("pools"), dict(enumerate(map(Character, sheets)))), FR)) == sheets


@pytest.mark.parametrize("memo", ["é" * 2000, "- un\n\n- deux", 'dit "non" ;\n"oui" ; puis fuit'], ids=len)
def test_a_memo_comes_back_whole(memo):
    (sheet,) = recruit(preset("pools"), Recruit(name="Aude", con=9, memo=memo))
    assert sheets_of(cast_csv(State(preset("pools"), {1: Character(sheet)}), FR)) == [sheet]


def test_markdown_tells_the_current_fight_turn_by_turn(cli):
    cli("new")
    for line in (
        "add Aude --con 12",
        "fight Le-gué",
        "hit Aude 4 --at chest",
        "turn",
        "hit Aude 1 --at head",
        "undo",
    ):
        cli(line)
    lines = [line for line in exported(cli, "fight.md").decode().splitlines() if line]
    assert [line for line in lines if line.startswith("#")] == [
        "# Le-gué",
        "## Turn 1",
        "## Turn 2",
        "## Outcome",
    ]
    assert lines[2].startswith("- **3.** Aude takes 4")
    assert lines[5].startswith("- **5.** ~~")
    assert lines[5].endswith("~~ *(undone)*")
    assert lines[-1].startswith("| Aude | 35/39 | conscious |")


def test_markdown_of_the_whole_campaign_has_every_fight_and_lost_entries(cli):
    play_evening(cli, "wounds")
    text = exported(cli, "all.md", "--all", "--lang", "fr").decode()
    assert "- **1.** Aude entre en jeu." in text
    assert "## Nouveau combat : Le gué.\n\n### Tour 1" in text
    assert "  - Le n° 11 n’a plus d’objet." in text


def test_users_words_are_never_markup(cli):
    name = "<b>*a*</b> [x](y) `c` ~~d~~ | _e_ &amp; \\"
    cli("new")
    cli("fight", f"{name} #")
    cli("add --con 9", name)
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(exported(cli, "f.md").decode())
    pieces = [child for token in tokens for child in token.children or ()]
    assert {piece.type for piece in pieces} == {"text", "strong_open", "strong_close"}
    assert sum(name in piece.content for piece in pieces) == 3


def test_export_overwrites_only_when_asked_and_never_the_campaign(tmp_path):
    cli, other = Cli(tmp_path / "campaign.json"), tmp_path / "other.md"
    cli("new")
    other.write_text("mine")
    assert "--force" in cli.refused("export", other)
    assert other.read_text() == "mine"
    assert exported(cli, "other.md", "--force").startswith(b"# Fight\n\nNothing has happened yet.")
    assert "the campaign itself" in cli.refused("export --force", tmp_path / "." / "campaign.json")
    assert "must end in .json" in cli.refused("export", tmp_path / "cast.xlsx")
    assert "does not exist" in cli.refused("export", tmp_path / "absent" / "cast.csv")
    assert sorted(each.name for each in tmp_path.iterdir()) == ["campaign.json", "other.md"]


def test_a_backup_taken_during_a_write_holds_what_was_saved(cli, tmp_path):
    copy = Cli(tmp_path / "copy.balafre")
    cli("new")
    cli("add Aude --con 12")
    with closing(Journal.open(cli.path)) as table, table.writing():
        table.play(Add(name="Bo", con=9))
        assert cli.json("backup", copy.path) == {"file": str(copy.path)}
    assert [each["name"] for each in copy.json("show")["characters"]] == ["Aude"]
    assert len(cli.json("show")["characters"]) == 2
    assert "already exists" in cli.refused("backup", copy.path)


def test_a_file_that_windows_holds_open_is_named_as_such_and_kept(cli, monkeypatch):
    def locked(*_):
        raise PermissionError(13, "Access is denied")

    cli("new")
    before = exported(cli, "cast.csv")
    cli("add Aude --con 12")
    monkeypatch.setattr("os.replace", locked)
    assert "open in another program" in cli.refused("export --force", cli.path.with_name("cast.csv"))
    assert cli.path.with_name("cast.csv").read_bytes() == before
    assert not list(cli.path.parent.glob("*.tmp"))


def test_any_fight_can_be_exported_after_a_new_one_began(cli):
    cli("new")
    for line in ("add Aude --con 12", "fight Gué", "hit Aude 3", "fight Tour", "hit Aude 2", "fight"):
        cli(line)
    assert exported(cli, "last.md").startswith(b"# Tour")
    assert exported(cli, "first.md", "--combat", 1).decode().startswith("# Gué")
    assert "only applies to a log" in cli.refused("export --fight 1", cli.path.with_name("cast.csv"))
