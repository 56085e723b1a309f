"""Nobody becomes a player's character against what the file says."""

import io

import pytest

from balafre.campaign.state import State
from balafre.exchange.rosters.reader import read_roster
from balafre.rules.ruleset.loading import preset
from tests.exchange.rosters.layouts import workbook
from tests.exchange.support import DATA, complaints, notes_of, sheets_of, xlsx


def sides(data, **choices):
    """`pc foe@Cave ally`"""
    return " ".join(
        ("foe" if each.foe else "ally" if each.npc else "pc")
        + (f"@{each.encounter}" if each.encounter else "")
        for each in sheets_of(data, **choices)
    )


def book(**sheets):
    workbook({name: [["Nom", "CON"], [who, 9]] for name, who in sheets.items()}).save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("title", ["Camp", "Type", "Rôle", "Joueur", ""])
@pytest.mark.parametrize("word", ["PNJ", "monstre", "Boss", "ENNEMIE", "npc", "P.N.J.", "PNJ hostile"])
def test_a_cell_makes_a_foe_under_any_header(title, word):
    assert sides(f"Nom;{title};CON\nAude;PJ;12\nOrque;{word};9\n") == "pc foe"


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Adversaires", "foe"),
        ("=== LES MONSTRES ===", "foe"),
        ("PNJ du chapitre 2", "foe"),
        ("Chapter 2 NPCs", "foe"),
        ("Personnages non joueurs", "foe"),
        ("Ennemis des PJ", "foe"),
        ("Groupe d’ennemis", "foe"),
        ("PNJ alliés", "ally"),
        ("Alliés du groupe", "ally"),
        ("Rencontre : La tour", "foe@La tour"),
        ("Encounter 2 - The ford", "foe@The ford"),
        ("Acte II, combat : Le gué", "foe@Le gué"),
        ("Rencontre « La tour »", "foe@La tour"),
        ("Rencontre du gué", "foe@Rencontre du gué"),
        ("Personnages joueurs", "pc"),
        ("Les PJ de Léa", "pc"),
    ],
)
def test_a_title_above_the_header_or_among_the_rows(title, expected):
    assert sides(f"{title}\nNom;CON\nBo;9\n") == sides(f"{title}\nNom;Bo\nCON;9\n") == expected
    assert sides(f"PNJ;CON\nOrque;9\n{title}\nBo;9\n") == f"foe {expected}"
    assert sides(f"Nom;CON;Armure\nAude;9;\n;{title};\nBo;9;\n") == f"pc {expected}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Adversaires\nNom;CON;Camp\nOrque;9;\nAude;12;PJ\nGarde;9;allié\n", "foe pc ally"),
        ("Alliés\nNom;CON;PNJ\nGarde;9;oui\nAude;12;non\n", "ally pc"),
        ("Le groupe\nNom;CON;Figurant\nAude;12;\nSbire;9;oui\n", "pc foe"),
        ("PJ\nNom;CON;Rencontre\nAude;12;\nOrque;9;Cave\n", "pc foe@Cave"),
        ("Nom;CON;Camp\nAude;12;\nOrque;9;ennemi\nBo;9;PJ\nCo;9;\n", "pc foe pc pc"),
        ("Nom;CON;PJ\nAude;12;x\nOrque;9;\nRat;4;non\n", "pc foe foe"),
        ("Nom;CON;Ennemi ?\nAude;12;\nOrque;9;oui\nBo;9;non\n", "pc foe pc"),
        ("Nom;CON;Joueurs\nAude;12;Léa\nOrque;9;MJ\nBo;9;Tom\n", "pc foe pc"),
        ("Nom;CON;Notes\nAude;12;ennemie du roi\nOrque;9;PNJ\n", "pc foe"),
        ("Nom;CON;Camp;Race\nAude;12;PJ;elfe\nOrque;9;PNJ;monstre\n", "pc foe"),
        ("Nom;CON;PNJ;Camp\nAude;12;non;alliée\nMule;9;oui;groupe\n", "pc ally"),
        ("Players;CON\nAude;12\n\nMonsters;CON\nOrc;9\n", "pc foe"),
        ("Rencontre : Cave\nNom;CON\nRat;4\nBoss\nOrque;9\nPJ\nAude;12\n", "foe@Cave foe@Cave pc"),
        ("Rencontre;Nom;CON\nCave;;\n;Rat;4\n;Orque;9\n", "foe@Cave foe@Cave"),
        ("Nom;CON;Rencontre;PNJ\nRat;4;Cave;x\nErmite;9;-;x\nOrque;9;Tour;x\n", "foe@Cave foe foe@Tour"),
        ("Nom;CON;Rencontre;Camp\nRat;4;Cave;PNJ\nAude;12;;PJ\n", "foe@Cave pc"),
        ("Nom;CON\nAude (PJ);12\nOrque (PNJ);9\nGarde (allié);9\nPNJ 4;9\n", "pc foe ally foe"),
        ("Nom;CON;Groupe\nAude;12;1\nBo;9;\n", "pc pc"),
        ("Rencontre :;Cave\nNom;CON\nRat;4\n", "foe@Cave"),
    ],
)
def test_cells_and_titles_together(text, expected):
    assert sides(text) == expected


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("Nom;CON;Camp\nOrque;9;ennemi\nDragon;30;Nord\n", "Row 3, column C (Camp)", "“Nord” is unknown"),
        ("Nom;CON;Type\nAude;12;PJ\nOrque;9;brute\n", "Row 3, column C (Type)", "“brute” is not one"),
        ("Nom;CON;Camp\nOrque;9;ennemi\nRat;4;\n", "Row 3, column C (Camp)", "the same side as above"),
        ("Nom;CON;PNJ;Camp\nAude;12;non;ennemi\n", "Row 2, column D (Camp)", "another side"),
        ("Nom;CON;Hostile\nRat;4;oui\nOrque;9;très\n", "Row 3, column C (Hostile)", "write yes or no"),
        ("PJ et PNJ\nNom;CON\nAude;12\n", "Row 3, column A (Nom)", "Under “PJ et PNJ”"),
        ("La nuit des monstres\nNom;CON\nAude;12\n", "Row 3, column A (Nom)", "it is unclear"),
        ("Adversaires\nNom du PJ;CON\nOrque;9\n", "Row 3, column A (Nom du PJ)", "it is unclear"),
        ("Nom;CON;Rencontre\nOrque;9;Cave\nRat;4;\nLoup;8;\n", "Row 2, column C", "(row 3 and row 4)"),
        ("Nom;CON;Rencontre;PNJ\nOrque;9;Cave;x\nRat;4;;x\n", "Row 2, column C", "(row 3)"),
        (f"Rencontre : {'x' * 81}\nNom;CON\nRat;4\n", "Row 1", "80"),
    ],
)
def test_what_is_unclear_is_refused_at_its_cell(text, place, cause):
    (found,) = complaints(text)
    assert found.startswith(place)
    assert cause in found


def test_a_title_that_gives_no_side_is_skipped_and_named():
    text = "Monstre;CON\nOrque;9\nHéros déchus\nMordrec;14\n"
    assert sides(text) == "foe foe"
    (note,) = notes_of(text)
    assert note.startswith("Row 3 skipped: “Héros déchus” is a title that gives no side.")


def test_a_title_that_ends_the_players_characters_leaves_a_doubt_but_a_subtitle_does_not():
    for between in ("La crypte\n", "\nLa crypte\nNom;CON\n"):
        (found,) = complaints(f"PJ\nNom;CON\nAude;12\n{between}Gobelin;6\n")
        assert "Under “La crypte”, it is unclear" in found
    assert sides("PJ\nNom;CON\nDevant\nAude;12\nDerrière\nBo;9\n") == "pc pc"


@pytest.mark.parametrize("header", ["Rencontres", "Nom de la rencontre", "Encounter name"])
def test_an_encounter_s_header_in_other_words(header):
    assert sides(f"Nom;CON;{header}\nAude;12;\nOrque;9;La tour\n") == "pc foe@La tour"


@pytest.mark.parametrize(
    ("header", "cell"),
    [("Recontre", "La tour"), ("Combat", "La tour"), ("Figurent", "x"), ("Rôle", "Boss final")],
)
def test_a_column_that_may_make_foes_is_not_skipped_into_making_players_characters(header, cell):
    (found,) = complaints(f"Nom;CON;{header}\nAude;12;\nOrque;9;{cell}\n")
    assert found.startswith(f"Row 3, column C ({header})")
    assert sides(f"Nom;CON;Camp;{header}\nAude;12;PJ;{cell}\nOrque;9;PNJ;{cell}\n") == "pc foe"
    assert sides("Nom;CON;Combat\nAude;12;60\n") == "pc"


def test_sheets_by_their_names():
    data = book(**{"PJ": "Aude", "PNJ": "Orque", "Rencontre La tour": "Rat", "Le gué": "Loup"})
    assert sides(data) == "pc foe foe@La tour"
    assert sides(data, sheets=["PNJ"]) == "foe"
    assert sides(data, sheets=["le gué", "1"], encounter="Cave") == "foe@Cave foe@Cave"
    (found,) = complaints(data, sheets=["PJ", "Le gué"])
    assert found.startswith("Sheet “Le gué”. Row 2, column A (Nom): Under “Le gué”, it is unclear")
    assert "row 2 of the sheet “PJ”" in complaints(book(PJ="Aude", PNJ="Aude"))[0]


def test_a_file_s_name_can_only_make_foes():
    def is_foe(name):
        return bool(read_roster(b"Nom;CON\nBo;9\n", name, State(preset("pools"))).characters[0].npc)

    assert [is_foe(name) for name in ("monstres.csv", "pnj/groupe.csv", "alliés.csv")] == [True, False, False]


def test_what_is_hidden_hides_characters_and_never_their_side():
    def hide(sheet):
        sheet.row_dimensions[3].hidden = sheet.column_dimensions["C"].hidden = True

    assert sides(xlsx([["Nom", "CON"], ["Aude", 12], ["Ennemis"], ["Orque", 9]], hide)) == "pc foe"
    assert sides(xlsx([["Nom", "CON", "Camp"], ["Orque", 9, "PNJ"], ["Parti", 9, "PJ"]], hide)) == "foe"
    turned = xlsx([["Nom", "Orque", "Parti"], ["CON", 9, 9], ["Camp", "PNJ", "PJ"]], hide)
    assert (sides(turned), notes_of(turned)) == ("foe", ["Hidden column skipped: C."])


def test_the_preview_says_each_side_in_words(cli, tmp_path):
    cli("new")
    (path := tmp_path / "a.csv").write_bytes((DATA / "roster-titled.csv").read_bytes() + b"Amis\nGarde;9\n")
    rows = [line.split()[:2] for line in cli("import --dry-run --lang fr", path).splitlines()]
    assert all(each in rows for each in (["Aude", "PJ"], ["Gobelin", "adversaire"], ["Garde", "allié"]))
