"""Rosters as text: what people save, and what they get wrong."""

import codecs
import unicodedata

import pytest

from balafre.rules.character import Sheet, Weapon
from tests.exchange.support import DATA, PARTY, complaints, notes_of, sheets_of

CLEAN = (DATA / "roster-clean.csv").read_text("utf-8")
SEMICOLONS = CLEAN.replace(",", ";")

SAME_PARTY = {
    "clean": CLEAN,
    "french-excel": (DATA / "roster-excel-fr.csv").read_bytes(),
    "bom": codecs.BOM_UTF8 + CLEAN.encode(),
    "windows-1252": SEMICOLONS.encode("cp1252"),
    "macintosh-line-ends": CLEAN.replace("\n", "\r"),
    "in-columns": "\n".join(
        map(";".join, zip(*(line.split(",") for line in CLEAN.splitlines()), strict=True))
    ),
    "unicode-text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "utf-16-without-mark": CLEAN.encode("utf-16-be"),
    "sep-line": f"sep=;\r\n{SEMICOLONS}",
    "pipes": CLEAN.replace(",", "|"),
    "no-last-line-end": CLEAN.rstrip(),
    "title-with-commas": f"Nom du groupe : un, deux, trois, quatre, cinq, six, sept\n\n{SEMICOLONS}",
    "empty-rows-and-columns": "".join(f";;{line.replace(',', ';;')};\n;;;\n" for line in CLEAN.splitlines()),
    "upper-headers": CLEAN.replace("name,con,armour", "NAME,CON,ARMOR"),
    "options-as-headers": CLEAN.replace("name,con,armour,shield", "Nom *,--con,Armure :,Bouclier (%)"),
    "stray-spaces": CLEAN.replace(",", " \u00a0, ").replace("Le ", "Le\u202f "),
    "invisible-marks": CLEAN.replace("Aude", "\u200eAude\u200b"),
    "all-quoted": "".join('"' + line.replace(",", '" , "') + '"\n' for line in CLEAN.splitlines()),
    "decomposed": unicodedata.normalize("NFD", CLEAN),
    "decimal-commas": SEMICOLONS.replace(";12;", ";12,00;").replace(";10;", ";10,0\u00a0%;"),
    "exponent": CLEAN.replace(",12,", ",1.2E+01,"),
    "dashes-for-nothing": CLEAN.replace("9,,0,no,1", "9,—,-,-,n/a"),
    "header-again": CLEAN.replace("Sbire", f"{CLEAN.splitlines()[0]}\nSbire"),
    "reordered": "".join(",".join(line.split(",")[::-1]) + "\n" for line in CLEAN.splitlines()),
}


@pytest.mark.parametrize("variant", SAME_PARTY)
def test_every_way_of_saving_gives_the_same_party(variant):
    assert sheets_of(SAME_PARTY[variant]) == PARTY


def test_windows_text_needs_no_word_from_the_user():
    names = ["Željko", "Šárka", "Božena", "d’Éon…", "l‘ombre", "O‘Brien", "Ça", "évêque", *ACCENTED]
    text = "nom;CON\n" + "".join(f"{name};9\n" for name in names)
    assert [sheet.name for sheet in sheets_of(text.encode("cp1252"))] == names


@pytest.mark.parametrize(
    ("typed", "codec"), [("MS-DOS", "cp850"), ("mac", "mac-roman"), ("cp1250", "cp1250")]
)
def test_any_other_encoding_is_named_by_the_user(cli, tmp_path, typed, codec):
    cli("new")
    (path := tmp_path / "groupe.csv").write_bytes("nom;CON\nCéleste;9\nÉloi;9\n".encode(codec))
    assert "is not in utf-8" in cli.refused("import --encoding utf-8", path)
    assert "“hex” is unknown" in cli.refused("import --encoding hex", path)
    cli("importer --encodage", typed, path)
    assert [each["name"] for each in cli.json("show")["characters"]] == ["Céleste", "Éloi"]


ACCENTED = [
    "Céleste", "Zoé", "Hélène", "Éloi", "Benoît", "Anaïs", "Maëlle", "Noë", "Rôdeur", "Gaëtan", "Pâris",
    "Loïc", "Björn", "Brûlot", "Ève", "GENEVIÈVE", "Søren", "Aëlis", "Fëanor", "Nazgûl", "Août", "Ysaÿe",
    "Ingård", "Glóin", "Ramón",
    "Óin", "Île", "Âme", "Niccolò", "Bo « le Rouge »",
]  # fmt: skip


@pytest.mark.parametrize("codec", ["cp850", "mac-roman"])
def test_an_encoding_that_was_not_named_garbles_no_name(codec):
    for name in ACCENTED:
        assert "choose its encoding" in complaints(f"nom;CON\n{name};9\n".encode(codec))[0], name


@pytest.mark.parametrize(
    ("sample", "names"),
    [("ms-dos", ["Benoît", "Anaïs", "Rôdeur"]), ("macintosh", ["Maëlle", "Loïc", "Le Bœuf"])],
)
def test_each_garbled_name_is_a_bad_cell_until_the_encoding_is_named(sample, names):
    data = (DATA / f"roster-{sample.removeprefix('ms-')}.csv").read_bytes()
    assert [each.partition(":")[0] for each in complaints(data)] == [
        f"Row {n}, column A (Nom)" for n in (2, 3, 4)
    ]
    assert [sheet.name for sheet in sheets_of(data, encoding=sample)] == names
    assert len(sheets_of(data, encoding="windows")) == 3


def test_a_garbled_header_or_title_is_not_skipped_and_an_odd_name_can_be_meant():
    for text in ("Nom;CON;Caché\nBo;9;oui\n", "Alliés\nNom;CON\nBo;9\n"):
        assert "--encoding" in complaints(text.encode("cp850"))[0]
    assert sheets_of("Nom;CON\n'Hawai‘i;9\n") == [Sheet("Hawai‘i", 9)]


def test_every_option_of_add_has_a_french_column():
    text = (
        "nom;STÉ;armure;corps;PNJ;figurant;caché;mod. SPL;bouclier;bonus CED;bonus de CA;résistance;"
        "perception;SPL;compétence;dégâts;type\n"
        "Ombre;60;harnois;ailé;x;;VRAI;−2;15 %;-5%;1;55 %;40;35;65 %;2D6 + 2;Tranchant\n"
    )
    bonuses = {"spl_modifier": -2, "shield": 15, "ced_bonus": -5, "ca_bonus": 1}
    scores = {
        "resistance": 55,
        "perception": 40,
        "spl": 35,
        "weapons": (Weapon("", 65, "2d6+2", "slashing"),),
    }
    expected = Sheet("Ombre", 60, "full-plate", "winged", npc=True, hidden=True, **bonuses, **scores)
    assert sheets_of(text, "wounds") == [expected]


def test_all_problems_come_at_once_by_row_and_column():
    text = "Groupe\nnom;CON;armure;figurant\nAude;douze;cuire;non\n\n;9;;peut-être\nAUDÉ;0;;\nBo;;plat;\n"
    found = complaints(text)
    assert [each.partition(":")[0] for each in found] == [
        "Row 3, column B (CON)",
        "Row 3, column C (armure)",
        "Row 5, column A (nom)",
        "Row 5, column D (figurant)",
        "Row 6, column A (nom)",
        "Row 6, column B (CON)",
        "Row 7, column B (CON)",
    ]
    assert "Did you mean “leather”?" in found[1]
    assert "already on row 3" in found[4]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "nothing to read"),
        ("Aude,12\nBo,9\n", "No row of headers"),
        ("name,con\n", "no character under these headers"),
        ("name,armour\nAude,mail\n", "A “CON” column is missing"),
        ("con,armour\n12,mail\n", "A “name” column is missing"),
        ("name,ste\nAude,60\n", "pools edition takes a CON column"),
        ("name,con,Constitution\nAude,12,13\n", "Row 1, column C (Constitution): Column B already gives"),
        ("name,con\nAude,12,5\n", "Row 2, column C: “5” lies past the headers"),
        ('name,con,note\nAude,12,"open\nBo,9,\n', 'Row 2: A quote (") is not closed'),
        ("name;con\nAude;12,5\n", "not a whole number"),
        ("name;con\nAude;1,000\n", "can be read in two ways"),
        ("name;con\nAude;12 %\n", "not a number"),
        ("name;con;shield\nAude;12;0,1\n", "If it means 10%"),
        ("name,con,armour\nAude,12,cotte\n", "ambiguous"),
        ("name,con,damage\nAude,12,2d\n", "not a dice formula"),
        ("name,con,count\nAude,12,0\n", "from 1 to 1000"),
        ("name,con,count\nSbire,8,2\nSbire 2,8,\n", "“Sbire 2” is already on row 2"),
        ("name,con,count\nA,8,600\nB,8,600\nC,8,600\n", "Row 3, column A (name): A campaign holds at most"),
        ("Nom;Aude;Bo\nCON;12;neuf\n", "Row 2, column C (CON): “neuf” is not a number"),
        ("Nom;Aude\nArmure;cuir\n", "A “CON” row is missing"),
        ("PNJ;CON\noui;12\n", "A “name” column is missing"),
        ("name,con,type\nAude,12,blunt\nBo,9,archer\n", "Row 3, column C (type)"),
        ("name,con\n#REF!,12\n", "calculation error"),
        ("name,con\nCÃ©leste,12\n", "garbled"),
        ("name,con\n\u202eAude,12\n", "control character"),
        ("name,con\n\x1b[31mAude,12\n", "not a readable text file"),
        ("name,con\nCéleste,9\n".encode() + "Zoé,9\n".encode("cp1252"), "garbled by a wrong encoding"),
        ('{"balafre": "campaign"}', "This is JSON"),
        ("<html><table></table></html>", "Save it as .csv"),
        (b"%PDF-1.7\n\xe2\xe3\0", "Save it as .csv"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + b"\xff" * 99, "not a readable text file"),
    ],
)
def test_one_fault_is_one_message_that_names_it(text, cause):
    (found,) = complaints(text)
    assert cause in found


def test_what_is_left_out_is_said():
    text = "Bo,9\nname,con,,Joueur,armur,STÉ\nAude,12,x,A.,mail,60\n,,,B.\n"
    assert sheets_of(text) == [Sheet("Aude", 12)]
    assert notes_of(text) == [
        "Column D skipped: “Joueur” is not a field of the sheet.",
        "Column E skipped: “armur” is not a field of the sheet. Did you mean “armour”?",
        "Row 2, column F (STÉ): This score is not read: this campaign’s pools edition takes a CON column.",
        "Cells skipped for want of a header, in column C.",
        "Rows skipped, outside the table: 1 and 4.",
    ]


def test_a_thousand_rows_fit_and_no_more():
    text = "name,con\n" + "".join(f"N{number},9\n" for number in range(1000))
    assert len(sheets_of(text)) == 1000
    assert complaints(text + "Last,9\n") == ["A campaign holds at most 1000 characters."]


def test_size_limits():
    assert complaints(b"x" * 10_000_001) == ["This file is over the limit of 10 MB."]
    assert "more than 200000 filled cells" in complaints("name,con\n" + ("x," * 999 + "\n") * 201)[0]
    assert "not a table that Balafre can read" in complaints("x" * 200_000)[0]
    assert "more than 10000 filled rows" in complaints("name,con\n" + "Total\n" * 10_000)[0]
    assert "more than 1000 columns" in complaints("name,con" + ",x" * 1000)[0]


def test_an_import_is_one_entry_that_undo_takes_back(cli):
    cli("new")
    done = cli.attempt("import", DATA / "roster-excel-fr.csv", "--json")
    assert "Joueur" in done.err
    assert len(done.out.splitlines()) == 1
    assert [each["name"] for each in cli.json("show")["characters"]] == [sheet.name for sheet in PARTY]
    assert [entry["kind"] for entry in cli.json("log")["entries"]] == ["import"]
    cli("undo")
    assert cli.json("show")["characters"] == []


def test_a_dry_run_shows_the_sheets_and_keeps_nothing(cli):
    cli("new")
    assert "mail and gambeson" in cli("import --dry-run", DATA / "roster-clean.csv")
    assert cli.json("log") == {"entries": []}


def test_clashes_with_the_cast_import_nobody(cli):
    cli("new")
    cli("add celeste --con 9")
    cli("add 'Sbire 2' --con 9")
    message = cli.refused("importer --lang fr", DATA / "roster-clean.csv")
    assert "Ligne 3, colonne A (name) : Il y a déjà un personnage nommé « celeste »" in message
    assert "Ligne 5, colonne A" in message
    assert "2 problèmes à corriger" in message


def test_an_unreadable_file_is_named(cli, tmp_path):
    cli("new")
    (tmp_path / "vide.CSV").touch()
    assert "vide.CSV: There is nothing to read" in cli.refused("import", tmp_path / "vide.CSV")
    assert "does not exist" in cli.refused("import", tmp_path / "absent.csv")
