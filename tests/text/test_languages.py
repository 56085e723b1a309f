"""Everything that a user reads exists in French and in English."""

import ast
import re
from contextlib import closing
from functools import cache
from random import Random
from string import Formatter

import pytest

from balafre.base.names import Named
from balafre.campaign.commands import Add, Edit, Hit, Void
from balafre.campaign.journal import Journal
from balafre.cli.registry import COMMANDS
from balafre.rules.character import Weapon
from balafre.rules.ruleset.provenance import RULES, rules_of
from balafre.text.language import CATALOGUES, CODES, Language, catalogue
from balafre.text.narration import Narrator
from balafre.views.log import read_lines
from tests import ROOT
from tests.campaign import fights
from tests.exchange.support import play_evening
from tests.released.support import released_messages

SECTIONS = sorted(path.stem for path in CATALOGUES.iterdir())


@cache
def source():
    """The calls and the constants of all the source."""
    modules = (ast.parse(path.read_bytes()) for path in sorted((ROOT / "src" / "balafre").rglob("*.py")))
    return [node for each in modules for node in ast.walk(each) if isinstance(node, ast.Call | ast.Constant)]


def placeholders(message):
    return {name for _, name, _, _ in Formatter().parse(message) if name and not name.startswith("~")}


@pytest.mark.parametrize("section", SECTIONS)
def test_each_message_is_in_both_languages_with_the_same_placeholders(section):
    def unlike(french, english):
        """`at` is the location with its preposition."""
        names = placeholders(french) ^ placeholders(english)
        return names and names != {"at", "location"}

    messages = catalogue(section)
    assert [key for key, pair in messages.items() if len(pair) != 2 or not all(pair)] == []
    assert [key for key, pair in messages.items() if unlike(*pair)] == []


@pytest.mark.parametrize("section", SECTIONS)
def test_french_is_translated_and_punctuated_as_french(section):
    def is_amiss(french, english):
        prose = re.sub(r"\{[^}]*\}", "x", french)
        untranslated = french == english and len(re.findall("[a-z]{4,}", prose)) > 2
        return untranslated or re.search(r"\w[:;!?](?: |$)|[“”]|\w'\w|«\S|\S»", prose)

    pairs = {key: pair for key, pair in catalogue(section).items() if not key.endswith(".example")}
    assert [key for key, pair in pairs.items() if is_amiss(*pair)] == []


def refusals():
    """Each refusal that the source raises by a literal code: its key, and the values that it is given."""
    for node in source():
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("Refusal", "located"):
            given = {each.arg for each in node.keywords} | ({"cause"} if node.func.id == "located" else set())
            first = node.args[0]
            for code in (first.body, first.orelse) if isinstance(first, ast.IfExp) else (first,):
                if isinstance(code, ast.Constant) and None not in given:
                    yield code.value if "." in code.value else f"error.{code.value}", given


@pytest.mark.parametrize("code", CODES)
def test_every_refusal_can_be_worded_from_its_values(code):
    say, raised = Language(code), list(refusals())
    assert len(raised) > 150
    for key, given in raised:
        assert say(key, **dict.fromkeys(given, 2)).strip()


def test_no_error_message_is_left_unused():
    written = {node.value for node in source() if isinstance(node, ast.Constant)}
    unreleased = catalogue("error").keys() - released_messages()
    assert sorted(key for key in unreleased if key.removeprefix("error.") not in written) == []


# What random evenings seldom or never do.
RARE = {
    "pools": """
        add A --con 30 --armour gambeson --ca-bonus 1 --perception 10 --spl 10
        add B --con 10 --armour leather
        hit A 4 --type blunt --at chest
        hit A 4 --type blunt --at chest
        hit A 4 --type blunt --at chest
        hit A 2 --type fall
        hit B 2 --ignore-armour --at left-foot
        edit B --con 12 --type blunt --npc --pool chest=0 --pd 3 --disable left-hand --enable right-hand
        edit B --no-npc --reopen chest --drop-checks --state unconscious
        edit B --hp 0
        wake B
        hit A 2 --type blunt --at left-hand
        add D --con 10 --resistance 19
        hit D 5 --at throat
        check D 1
        hit D 5 --at throat
        heal D 1 --at throat
        hit D 10 --type fire
        check D 20
        finish A asleep
        check A pass
        finish A bound
        check A pass
        finish A bound
        check A fail
        add C --con 10
        edit C --body winged
        finish C asleep
        finish C tied
        finish B tied
        rules --set suffocation_turns=3
        rules --set suffocation_turns=off
        add E --con 20 --armour mail --shield 10 --spl 10 --skill 50 --damage 1 --type blunt
        add F --con 20 --npc --shield 5
        edit E --shield-arm left --gender feminine --memo Secret
        weapon F club --skill 90 --damage 2 --type slashing
        weapon F club --hands both
        effect F Curse --penalty 10 --lose 1 --gain 1d2 --turns 9
        effect E Ward --ca 1 --ced 5
        hit E 22 --type slashing --at left-hand
        attack F E --modifier 5 --roll 1
        attack F E --modifier 5 --why dusk --roll 100
        heal E 1d4 --at left-hand --both
        ask E Climb --with arms
        check E fail
        ask E Climb
        check E pass
        ask E spl
        check E 1
        ask E Climb --skill 50
        check E 100
        hit F 2 --at chest
        effect E Venom --lose 1d2 --gain 1 --turns 2
        turn
        turn 2
        effect F Curse --end
        weapon F club --drop
        edit E --armour none
        edit E --armour mail
        hit E 22 --ignore-armour --at right-foot
        hit E 16 --ignore-armour --at chest
        finish E bound
        effect F Sleep --helpless
        attack E F
        edit F --state unconscious
        attack E F
        finish F tied
        edit F --hp 5
        rules --load frail.toml
        effect E Troll --gain 9
        turn 2
        add G --con 10
        effect G Venom --lose 1
        add H --con 10
        effect H Venom --lose 1d2
        add I --con 10
        effect I Troll --gain 9
        hit I 9 --at chest
        add J --con 10
        hit J 9 --at chest
        assault F G --on H --skill 50 --damage 1
        encounter end
    """,
    "wounds": """
        add A --ste 90
        edit A --wounds abdomen=3,1,0
        hit A 1 --at abdomen
        hit A 45 --at left-hand
        staunch A
        heal A 90
        rest 1 A
        rules --set suffocation_turns=2 --set bleeding=off
        hit A 30 --at throat
        turn 2
        add B --ste 90
        hit B 1 --at left-foot
        rest 7 B
    """,
}


CRYPT = """
    add A --con 20 --armour plate --helmet none --bracers mail --first-aid 50 --spl 10
    add B --con 20 --skill 90 --damage 2 --type blunt
    add T --con 30 --npc --regenerates 3 --takes fire=2 --takes poison=0
    add Z --con 12 --npc --bloodless --painless --relentless
    add M --con 12 --minor
    edit T --takes spell=1/2 --greaves leather
    weapon B dard --skill 90 --damage 3 --type piercing --effect burning
    attack B A --weapon dard --aim head --roll 1
    attack B A --aim left-hand --roll 1
    attack B M --aim head --roll 1
    weapon B dard --effect none
    effect A Burning --end
    hit Z 18 --at chest
    hit Z 30 --at chest
    hit T 9 --type fire --at chest
    effect T Poison --preset
    turn
    turn
    turn 2
    effect T Feu --lose 1 --type fire --turns 1
    turn 2
    rules --set clotting=3
    hit B 15 --at chest
    staunch B --by A --roll 100
    staunch B --by A --roll 1
    hit B 1 --at chest
    turn 3
    hit B 1 --at chest
    staunch B --by B
    heal B 2 --everywhere --by A
    ask A spl
    order --initiative A=1d20
    next A
    staunch A --by A
    effect A Choc --helpless --turns 1
    effect A Fièvre --days 3 --lose 1 --gain 1d2
    effect B Fièvre --days 3 --lose 1d2 --gain 1
    staunch A B T
    rest 2 --pace nursed
    give A T bracers
    give A M armour
    give B M weapon
    hit B 1 --at left-hand
    edit Z --pool left-hand=1
    rules --load handless.toml --move left-hand=left-forearm
    add Gob --con 6 --minor --count 2 --encounter Cave
    encounter start Cave
    hit 'Gob 1' 3
    encounter end
    encounter renew Cave
"""
FILES = {
    "frail.toml": "bodies.human.locations.chest.pool = 0.5",
    "handless.toml": "[bodies.human.locations]\nleft-hand = false\nright-hand.d100 = [67, 70]",
}


def play(cli, script, folder):
    for name, text in FILES.items():
        (folder / name).write_text(f'extends = "pools"\n{text}')
        script = script.replace(name, repr(str(folder / name)))
    (folder / "script.txt").write_text(script, "utf-8")
    cli("run", folder / "script.txt")


def journals(cli, tmp_path):
    cli("new")
    play(cli, CRYPT, tmp_path)
    with closing(Journal.open(cli.path)) as journal:
        journal.play(Edit(name="A", weapons=(Weapon("", 50, "1", hands="both"),)), 0)
        journal.play(Add(name="X", con=9), 0)
        added = journal.state.head
        journal.play(Hit(("A", "X"), "1", "fire"), 0)
        journal.play(Void(added), 0)
    yield Journal.open(cli.path)
    for edition, script in RARE.items():
        cli.path = tmp_path / f"{edition}.balafre"
        play_evening(cli, edition)
        play(cli, script, tmp_path)
        yield Journal.open(cli.path)
        for seed in range(20):
            dice, journal = Random(seed), fights.seated(edition)
            for _ in range(60):
                fights.attempt(journal, fights.any_command(dice, journal))
            yield journal


def test_every_step_is_taken_and_told_in_both_languages(cli, tmp_path):
    taken = set()
    for journal in journals(cli, tmp_path):
        french, english = (Narrator(Language(code), journal.state.rules) for code in CODES)
        for line in read_lines(journal):
            assert french.summary(line) != english.summary(line)
            assert all(french.loss(lost) != english.loss(lost) for lost in line.entry.lost)
            for step in (*line.entry.steps, *(line.told.steps if line.retold else ())):
                assert step.rule in rules_of(journal.state.rules.edition)
                assert not re.search("None|[{}]", french.step(step, "A") + english.step(step, "A"))
                taken.add(f"step.{step.rule}.{step.form}")
        journal.close()
    # A released step is told from the frozen campaigns, whether or not anything still takes it.
    assert " ".join(sorted(catalogue("step").keys() - taken - released_messages())) == ""


@pytest.mark.parametrize("code", CODES)
@pytest.mark.parametrize(
    "rules",
    [
        "pools",
        "pools --set bleeding=off --set rounding=down --set movement=both-legs --set shock_threshold=off",
        "wounds",
        "wounds --set rounding=up --set merging=body --set suffocation_turns=5",
    ],
)
def test_every_rule_is_worded(cli, rules, code):
    cli(f"new --rules {rules}")
    worded = re.findall(r"  (\w+\.\w+) · .*\n.+", cli("rules --lang", code))
    other = "wounds." if rules.startswith("pools") else ("pools.", "care.both")
    assert worded == [key for key in RULES if not key.startswith(other)]


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_every_command_has_its_help(cli, command):
    french, english = (cli(f"--lang {code} {command} --help") for code in CODES)
    assert french.startswith(f"Syntaxe : balafre {command}")
    assert english.startswith(f"Usage: balafre {command}")
    assert "Show this help" not in french


def test_a_term_takes_its_preposition_as_a_name_does():
    terms = [Named(fr="la cible", en="the target"), Named(fr="un garde", en="a guard")]
    assert [Language("fr").value(each, "de") for each in terms] == ["de la cible", "d’un garde"]
