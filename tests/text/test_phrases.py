"""What `show` and the log say of a character."""

import ctypes
import sys
from unittest.mock import Mock

import pytest

from balafre.text.language import preferred_code


@pytest.fixture
def french(cli):
    """Plays some lines, and gives what the last one printed."""
    cli("new")
    return lambda *lines: [cli(line, "--lang", "fr") for line in lines][-1]


@pytest.mark.parametrize(("gender", "e"), [("--genre féminin", "e"), ("--genre m", ""), ("", "")])
def test_french_agrees_with_the_character(french, gender, e):
    assert f"; mort{e} à −12." in french(f"add A --con 12 --minor --ally --hidden {gender}")
    assert f"Figurant{e} : pas de localisation." in french("hit A 6")
    sheet = french("show A")
    for words in (
        f"figurant{e} · allié{e} · caché{e}\n",
        f"Mort{e} à",
        f"conscient{e}\n",
        f"guéri{e} dans 6 jours",
    ):
        assert words in sheet
    assert f"A est maintenant inconscient{e}." in french("edit A --state unconscious")
    assert f"inconscient{e} " in french("show")
    assert f"A reste mort{e}." in french("hit A 50", "edit A --hp 3")
    assert f"  mort{e}\n" in french("show A")


def test_english_has_nothing_to_agree(cli):
    cli("new")
    cli("add A --con 12 --gender feminine")
    assert "A is now unconscious." in cli("edit A --state unconscious")


def test_a_lost_foot_is_not_a_lost_leg(french):
    sheet = french("add A --con 12", "hit A 12 --at left-foot", "show A")
    assert ("pied gauche hors d’usage" in sheet, "jambe gauche hors d’usage" in sheet) == (True, False)
    assert "jambe gauche hors d’usage" in french("hit A 24 --at left-thigh", "show A")


def test_a_coma_reads_cannot_act(cli):
    for line in ("new --rules wounds", "add A --ste 60", "hit A 21 --at head"):
        cli(line)
    assert "cannot act" in cli("show A")
    assert "cannot act" in cli("show")


def test_suffocation_is_not_shown_as_no_penalty(cli):
    for line in ("new --rules wounds", "add A --ste 60", "hit A 45 --at chest"):
        cli(line)
    assert "no physical action" in cli("show A")


def test_an_effect_shows_its_end_and_dice_make_the_countdown_the_earliest(french):
    sheet = french("add A --con 12", "turn 3", "effect A Venin --lose 1d20 --turns 3 --ced -5", "show A")
    assert "Venin (perd 1d20 PV par tour, CED −5 %, jusqu’à la fin du tour 6)" in sheet
    assert "meurt dans 3 tours au plus tôt" in sheet
    assert "pas de repos possible" in sheet
    assert "encore 3 tours" in french("bench A", "show A")


def test_the_end_of_a_turn_says_what_effects_cost_and_which_ran_out(french):
    told = french("add A --con 12", "effect A Venin --lose 2 --turns 1", "turn")
    assert "Venin : A perd 2 PV (39 → 37). Venin prend fin pour A." in told


def test_a_sheet_has_its_weapons_and_its_memo_as_text(french):
    french("add A --con 12 --memo '[bold]Doit {30} écus[/bold]'", "hit A 12 --at left-hand")
    french("weapon A arc --skill 75 --damage 1d8 --hands both", "weapon A dague --skill 50 --damage 2")
    sheet = french("hit A 3 --at right-hand", "show A")
    assert "arc (75 %, 1d8, deux mains) — main gauche hors d’usage" in sheet
    assert "dague (50 %, 2) — 40 % en ce moment" in sheet
    assert "[bold]Doit {30} écus[/bold]" in sheet
    assert "de repos, qui ne guériront pas tout" in sheet


def test_the_cast_is_shown_in_order_with_the_marker_then_those_off_stage(french):
    french("add A --con 12", "add Loup --con 8 --encounter Meute", "add B --con 12", "order B", "next")
    names = [line.split("  ")[0] for line in french("show").splitlines() if "█" in line or "couliss" in line]
    assert names == ["▶ B", "A", "En coulisses", "Loup (Meute)"]


@pytest.mark.parametrize(("language", "code"), [(0x0809, "en"), (0x0C0C, "fr"), (0x0407, "fr")])
def test_windows_is_asked_for_its_language(monkeypatch, language, code):
    """British English, Canadian French, then German."""
    for name in ("BALAFRE_LANG", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(name, raising=False)
    windows = Mock(**{"kernel32.GetUserDefaultUILanguage.return_value": language})
    with monkeypatch.context() as patched:
        patched.setattr(ctypes, "windll", windows, raising=False)
        patched.setattr(sys, "platform", "win32")
        assert preferred_code() == code
        patched.setenv("BALAFRE_LANG", "en")
        assert preferred_code() == "en"


def test_a_sum_leaves_out_its_zeros(cli):
    for line in ("new", "add A --con 12 --armour plate", "add B --con 12 --skill 65 --damage 1 --type blunt"):
        cli(line)
    assert "CED: SPL −3, armour +22 = 19%.\n  Attack: skill 65 − CED 19 = 46; 99" in cli(
        "attack B A --roll 99"
    )
    assert "CED: 0%.\n  Attack: skill 50; 99" in cli("attack A B --skill 50 --damage 1 --roll 99")
