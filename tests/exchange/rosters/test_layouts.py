"""Rosters as GMs lay them out."""

import pytest

from balafre.exchange.rosters.cast_csv import model_csv
from balafre.rules.character import Sheet, Weapon
from balafre.rules.ruleset.loading import preset
from tests.exchange.rosters.layouts import BOW, SWORD, THREE
from tests.exchange.support import (
    DATA,
    EN,
    FR,
    complaints,
    notes_of,
    ods,
    roster_of,
    sheets_of,
    two_sheets,
    unzipped,
    xlsx,
    zipped,
)


@pytest.mark.parametrize(
    ("name", "named"),
    [("totals", ["Total du groupe"]), ("in-columns", []), ("own-words", ["(Type) skipped"])],
)
def test_the_samples_give_one_cast(name, named):
    data = (DATA / f"roster-{name}.csv").read_bytes()
    assert sheets_of(data) == THREE
    assert all(words in note for words, note in zip(named, notes_of(data), strict=True))


@pytest.mark.parametrize(
    "title",
    [
        "PJ",
        "P.J.",
        "Personnage (PJ)",
        "Noms des PJ",
        "Nom du héros",
        "Nom complet",
        "PC name",
        "Stats",
        "",
        "Players",
        "Joueur",
        "Party member name",
    ],
)
def test_any_usual_title_for_names(title):
    assert sheets_of(f"{title};CON\nAude;12\n") == sheets_of(f"{title};Aude\nCON;12\n") == [Sheet("Aude", 12)]


def test_a_player_s_name_is_not_their_character_s():
    assert "“name” column is missing" in complaints("Nom du joueur;CON\nLéa;12\n")[0]


@pytest.mark.parametrize("title", ["Constitution (CON)", "Score de CON"])
def test_the_score_in_other_words(title):
    assert sheets_of(f"Nom;{title}\nAude;12\n") == [Sheet("Aude", 12)]
    assert "“douze” is not a number" in complaints(f"Nom;{title}\nAude;douze\n")[0]


@pytest.mark.parametrize(
    "row",
    [
        "TOTAL :;21",
        "Moyenne des PJ;10,5",
        "Sous-total;",
        "Party average;#DIV/0!",
        "Total de la troupe;21",
        "Total (2 persos);40",
        "Moyenne de la troupe;11",
        "Médiane;11",
        "Total troupe;21",
        ";21",
    ],
)
def test_sums_and_averages_are_skipped_and_named(row):
    text = f"nom;CON\nAude;12\nBo;9\n{row}\n"
    assert [sheet.name for sheet in sheets_of(text)] == ["Aude", "Bo"]
    assert notes_of(text)[0].startswith("Row 4 skipped")


def test_a_name_that_only_sounds_like_a_sum_is_a_character():
    text = "nom;CON\nAude;12\nBo;9\nMean Jack;14\n'Total;9\n"
    assert [sheet.name for sheet in sheets_of(text)] == ["Aude", "Bo", "Mean Jack", "Total"]


def test_two_lists_may_have_their_own_headers():
    text = "PJ;CON\nAude;12\n\nEn face\nPNJ;Armure;CON\nOrque;peau;14\n"
    assert sheets_of(text) == [Sheet("Aude", 12), Sheet("Orque", 14, "hide", npc=True)]


@pytest.mark.parametrize(
    "text",
    [
        "Arme;Compétence;Dégâts;Type;Arme 2;Compétence 2;Dégâts 2;Type 2;Mains 2\n"
        "Aude;12;épée;60 %;2d6+2;tranchant;arc court;45;1d8;perforant;2",
        "Arme 1;Compétence;Dégâts;Type;Weapon 2;Weapon 2 skill;Dégâts de l’arme 2;Type arme 2;Mains 2\n"
        "Aude;12;épée;60 %;2d6+2;tranchant;arc court;45;1d8;perforant;deux mains",
        "Arme;Compétence;Dégâts;Type;Mains;Arme;Compétence;Dégâts;Type;Mains\n"
        "Aude;12;épée;60;2d6+2;tranchant;;arc court;45;1d8;perforant;les deux",
        "Arme;Compétence;Dégâts;Type;Mains\n"
        "Aude;12;épée;60;2d6+2;tranchant;1\n\n;;arc court;45;1d8;perforant;2",
        'Armes\nAude;12;"épée 60 % 2d6+2 tranchant ; arc court 45% 1d8 perforant, à deux mains"',
        'Armes\nAude;12;"épée : 60, 2D6 + 2, tranchant\narc court - 45 - 1d8 deux mains perforant"',
        "Armes\nAude;12;épée (60 %, 2d6+2, tranchant), arc court (1d8, 45 %, perforant, 2 mains)",
        "Arme principale;Arme secondaire\nAude;12;épée 60 2d6+2 tranchant;arc court 45 1d8 perforant 2 mains",
    ],
)
def test_weapons_in_columns_in_rows_or_written_out(text):
    assert (sheets_of(f"Nom;CON;{text}"), notes_of(f"Nom;CON;{text}")) == (
        [Sheet("Aude", 12, weapons=(SWORD, BOW))],
        [],
    )


def test_a_weapon_without_its_numbers_is_named_and_the_others_are_kept():
    text = "nom;CON;arme;compétence;dégâts\nAude;12;épée;60;2d6\nBo;9;bâton;40;\nLoup;8;;55;1d6\n"
    assert sheets_of(text) == [
        Sheet("Aude", 12, weapons=(Weapon("épée", 60, "2d6"),)),
        Sheet("Bo", 9).with_own_weapon(skill=40),
        Sheet("Loup", 8).with_own_weapon(skill=55, damage="1d6"),
    ]
    assert notes_of(text) == ["“arme” is not read on row 3. A weapon takes a name, a skill and a damage."]


def test_sides_encounters_genders_and_memos(cli, tmp_path):
    (path := tmp_path / "soirée.csv").write_text(
        "Nom;CON;Sexe;Camp;Rencontre;Nombre;Notes\n"
        "Aude;12;F;PJ;Le gué;;Doit 10 écus\n"
        "Garde;11;H;allié;;;\n"
        "Brigand;8;;ennemi;Le gué;2;\n"
        "Brigand;9;autre;adversaires;La tour;2;\n",
        "utf-8",
    )
    cli("new")
    assert "“Rencontre” is not read on row 2. A player’s character" in cli.attempt("import", path).err
    shown = cli.json("show")["characters"]
    assert [
        (each["name"], each["side"], each["on_stage"], each["sheet"].get("encounter")) for each in shown
    ] == [
        ("Aude", "party", True, None),
        ("Garde", "party", True, None),
        ("Brigand 1", "foes", False, "Le gué"),
        ("Brigand 2", "foes", False, "Le gué"),
        ("Brigand 3", "foes", False, "La tour"),
        ("Brigand 4", "foes", False, "La tour"),
    ]
    assert (shown[0]["sheet"]["gender"], shown[0]["sheet"]["memo"]) == ("feminine", "Doit 10 écus")
    assert "4 problems" in cli.refused("import", path)
    path.write_text("nom;CON\nBrigand;8\n")
    assert not cli.json("import --encounter Cave", path)["characters"][0]["on_stage"]


@pytest.mark.parametrize(("title", "cell"), [("Allié", "oui"), ("Camp", "alliés")])
def test_someone_said_to_be_no_npc_stays_a_player_s_character_on_stage(title, cell):
    assert sheets_of(f"Nom;CON;PNJ;Rencontre;{title}\nAude;12;non;Le gué;{cell}\n") == [Sheet("Aude", 12)]


def test_sides_genders_and_armour_in_short():
    assert sheets_of(
        "Nom;PJ/PNJ;CON;Sexe;Armure\nAude;PJ;12;♀;une cotte de mailles\nBo;PNJ;9;♂;chain mail\n"
    ) == [
        Sheet("Aude", 12, "mail", gender="feminine"),
        Sheet("Bo", 9, "mail", npc=True, gender="masculine"),
    ]


def test_cells_merged_over_an_encounter_or_over_a_character_s_weapons():
    rows = [
        ["Rencontre", "Nom", "CON", "PNJ", "Arme"],
        ["Le gué", "Chef", 12, "x", "épée 60 2d6+2 tranchant"],
        [None, None, None, None, "arc court 45 1d8 perforant deux mains"],
        [None, "Sbire", 8, "x"],
        [None, "Ermite", 7, "x"],
    ]
    data = xlsx(rows, lambda sheet: [sheet.merge_cells(span) for span in ("A2:A4", "B2:B3", "C2:C3")])
    assert sheets_of(data) == [
        Sheet("Chef", 12, npc=True, encounter="Le gué", weapons=(SWORD, BOW)),
        Sheet("Sbire", 8, npc=True, encounter="Le gué"),
        Sheet("Ermite", 7, npc=True),
    ]


@pytest.mark.parametrize(
    ("title", "first", "second"),
    [
        ("Allié", "oui", "Bastien"),
        ("Genre", "F", "humain"),
        ("Camp", "ennemi", "Nord"),
        ("Bras du bouclier", "", "gauche"),
        ("Armes", "épée 60 2d6", "crocs 50 1d6 deux mains"),
        ("Armes", "épée 60 2d6", "crocs 1d6"),
        ("Arme", "épée 60 2d6 rouillée", ""),
        ("Rencontre", "x" * 81, "-"),
        ("Mémo", "#REF!", ""),
        ("Mains", "calleuses", ""),
        ("Dégâts 2", "beaucoup", ""),
    ],
)
def test_a_bad_cell_is_refused_in_any_column(title, first, second):
    (found,) = complaints(f"{title};nom;CON;corps\n{first};Aude;12;\n{second};Loup;8;quadrupède\n")
    assert found.startswith("Row ")
    assert title in found


@pytest.mark.parametrize(
    ("text", "layout"),
    [
        ("Nom;CON;;Nom;CON\nAude;12;;Orque;9\n", "side by side"),
        ("PJ;CON;;PNJ;CON\nAude;12;;Orque;9\n", "side by side"),
        ("Nom;Aude;;Nom;Bo\nCON;12;;CON;9\nArmure;cuir;;Armure;\nPV;39;;PV;30\n", None),
        ("Nom;Aude;CON;12;;Nom;Bo;CON;9\nArmure;cuir;Bouclier;10;;Armure;;Bouclier;\n", "as forms"),
        ("Nom;Aude;CON;12\nArmure;cuir;Bouclier;10\n", "as forms"),
        ("Nom;Aude\nCON;12\n\nNom;Bo\nCON;9\n", "as forms"),
        ("Nom;Aude;;Nom;Bo\nCON;12;;CON;9\n\nNom;Co;;Nom;Do\nCON;12;;CON;9\n", "as forms"),
        ("Aude;;;Bo\nCON;12;;CON;9\nArmure;cuir;;Armure;\n", "as forms"),
        ("Nom : Aude;Nom : Bo\nCON : 12;CON : 9\n", "as forms"),
    ],
)
def test_sheets_laid_out_as_forms_are_read_or_named_as_such(text, layout):
    if layout is None:
        assert sheets_of(text) == [Sheet("Aude", 12, "leather"), Sheet("Bo", 9)]
    else:
        (found,) = complaints(text)
        assert layout in found


def test_a_markdown_table_under_its_headings():
    assert sheets_of((DATA / "roster-markdown.md").read_bytes()) == [Sheet("Aude", 12), Sheet("Bastien", 10)]
    text = "# Séance 3\n\n## Ennemis\n\nNom | CON\n--- | ---\n**Orque** | 9\nRat | x\n"
    assert [each.partition(":")[0] for each in complaints(text)] == ["Row 8, column B (CON)"]
    assert sheets_of(text.removesuffix("Rat | x\n")) == [Sheet("Orque", 9, npc=True)]


def test_a_bonus_that_a_formula_joined_to_the_dice():
    assert sheets_of("Nom;CON;Dégâts\nAude;12;1d6+-1\n")[0].damage == "1d6-1"
    assert sheets_of("Nom;CON;Arme\nAude;12;dague 50 1d4 + −1\n")[0].weapons[0].damage == "1d4-1"


def test_tick_boxes_below_the_last_character_are_no_characters():
    assert sheets_of("Nom;CON;PNJ;Caché\nAude;12;FAUX;FAUX\n;;FAUX;FAUX\n") == [Sheet("Aude", 12)]


def test_a_row_with_only_a_remark_is_still_no_character():
    assert sheets_of("nom;CON;notes\nAude;12;\n;;à revoir\n") == [Sheet("Aude", 12)]


def test_another_sheet_can_be_chosen(cli, tmp_path):
    (path := tmp_path / "tous.xlsx").write_bytes(data := two_sheets())
    assert roster_of(data).sheets == ("Orques", "Lundi")
    assert sheets_of(data, sheets=["2"]) == [Sheet("Aude", 12)]
    cli("new")
    assert "--sheet" in cli.attempt("import --dry-run", path).err
    assert "Lundi" in cli.refused("import --sheet Décor", path)
    both = cli.json("import --feuille lundi --sheet 1", path)["characters"]
    assert [each["name"] for each in both] == ["Orque", "Aude"]
    assert "no sheet to choose" in cli.refused("import --sheet 1", DATA / "roster-clean.csv")


def test_workbooks_in_columns():
    rows = [["Le groupe"], ["Nom", "Aude", "Bo", "Total"], ["CON", 12, 9, 21], ["Joueur", "Léa", "Tom"]]
    for data in (xlsx(rows), ods(rows)):
        assert sheets_of(data) == [Sheet("Aude", 12), Sheet("Bo", 9)]
        assert [note.partition(":")[0] for note in notes_of(data)] == ["Row 4 skipped", "Column D skipped"]


def test_a_workbook_from_another_program():
    parts = unzipped(xlsx([["nom", "CON"], ["Aude", 12]]))
    moved = {
        name.replace("xl/", "data/").replace("workbook.xml", "book.xml"): body.replace(
            b"xl/workbook", b"data/book"
        )
        .replace(b"/xl/", b"/data/")
        .replace(b'<c r="B2"', b'<c s="" r="B2"')
        for name, body in parts.items()
    }
    assert sheets_of(zipped(moved)) == [Sheet("Aude", 12)]
    strict = {
        name: body.replace(
            b"schemas.openxmlformats.org/spreadsheetml/2006", b"purl.oclc.org/ooxml/spreadsheetml"
        )
        for name, body in parts.items()
    }
    assert sheets_of(zipped(strict)) == [Sheet("Aude", 12)]


@pytest.mark.parametrize("say", [FR, EN])
@pytest.mark.parametrize("edition", ["pools", "wounds"])
def test_the_model_imports_with_nothing_left_out(edition, say):
    data = model_csv(preset(edition), say)
    assert notes_of(data, edition) == []
    assert [len(sheet.weapons) for sheet in sheets_of(data, edition)] == [2, 1, 1, 1, 1, 1, 1]
