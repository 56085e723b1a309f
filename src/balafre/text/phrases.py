"""A character's status in a few words, the same in the terminal, on a page and on paper."""

from collections.abc import Callable

from balafre.rules.ruleset.model import GRADES, HUMAN, Rules
from balafre.rules.terms import CONDITIONS
from balafre.text.language import Language
from balafre.text.steps import penalty_text
from balafre.views.difference import Difference
from balafre.views.status import Part, Status, Waiting


def hp(say: Language, status: Status) -> str:
    return f"{say.number(status.hp)}/{say.number(status.max_hp)}"


def state(say: Language, status: Status) -> str:
    words = [say.value(status.state, "state")]
    if status.state != "dead":
        words += [say.value(CONDITIONS[condition]) for condition in status.conditions]
    return ", ".join(words)


def identity(say: Language, status: Status) -> str:
    """The score, and what kind of character this is."""
    sheet = status.sheet
    words = [f"{say.value(status.edition, 'score')} {sheet.score}"]
    words += [] if sheet.body == HUMAN else [say.value(status.body)]
    flags = {"minor": sheet.minor, "npc": sheet.npc and not sheet.minor, "hidden": sheet.hidden}
    return " · ".join(words + [say.value(field, "field") for field, raised in flags.items() if raised])


def weapon(say: Language, status: Status) -> str:
    sheet = status.sheet
    words = [] if sheet.skill is None else [say.value(sheet.skill, "%")]
    return ", ".join(words + [say.value(word, "type") for word in (sheet.damage, sheet.type) if word])


def other_scores(say: Language, status: Status) -> list[str]:
    fields = ("spl_modifier", "shield", "ced_bonus", "ca_bonus", "resistance", "perception", "spl")
    values = {field: getattr(status.sheet, field) for field in fields}
    return [f"{say.value(field, 'field')} {say.number(value)}" for field, value in values.items() if value]


def penalties(say: Language, status: Status, *, short: bool = False) -> list[str]:
    """Each part that is not 0, then the limbs out of use and any loss of speed."""
    phrases = []
    for key, percent in status.penalties.items():
        part = status.body.limbs.get(key) or say(f"status.{key}")
        if key in status.unusable_limbs:
            phrases.append(say("status.unusable", limb=part))
        elif percent:
            amount = say.value(-percent, "%") if short else penalty_text(say, percent)
            phrases.append(f"{say.value(part)} {amount}")
    if status.movement != 1:
        phrases.append(say("status.movement", percent=100 * status.movement))
    return phrases


def outlook(say: Language, status: Status) -> str:
    phrases = [say("status.bleeds", rate=status.bleeding)] if status.bleeding else []
    if status.dies_in is not None:
        phrases.append(say("status.dies-in", turns=status.dies_in))
    return ", ".join(phrases)


def armour(say: Language, rules: Rules, status: Status) -> list[str]:
    return [
        f"{say.value(rules.armours[piece])} {left}/{status.armour_max_pd[piece]}"
        for piece, left in status.armour_pd.items()
    ]


def check(say: Language, waiting: Waiting) -> str:
    name = say.value(waiting.kind, "check")
    return f"{name} {say.value(-waiting.penalty, '+')}" if waiting.penalty else name


def check_target(say: Language, waiting: Waiting) -> str:
    if waiting.target is None:
        return say("status.check-no-score")
    return say("status.check-target", target=waiting.target, die=waiting.die)


def injury(say: Language, status: Status, part: Part) -> str:
    """The pool, or the wounds."""
    if status.edition == "pools":
        return f"{say.number(part.hp)}/{say.number(part.max_hp)}"
    counts = [
        say(f"status.wounds.{grade}", count=part.wounds[grade]) for grade in GRADES if part.wounds[grade]
    ]
    return ", ".join(reversed(counts)) or say("status.unhurt")


def part_notes(say: Language, part: Part) -> list[str]:
    flags = {"bleeding": part.bleeding, "staunched": part.staunched, "disabled": part.disabled}
    return [say(f"status.part.{name}") for name, raised in flags.items() if raised]


def part(say: Language, status: Status, shown: Part) -> str:
    """A part that is out of use through another's wound is not called unhurt."""
    silent = status.edition == "wounds" and shown.disabled and not shown.share
    return ", ".join([*([] if silent else [injury(say, status, shown)]), *part_notes(say, shown)])


def changes(say: Language, difference: Difference) -> list[tuple[str, str, str]]:
    """(what, before, after) for each thing that differs."""
    before, after = difference.before, difference.after
    if before is None or after is None:
        here, absent = say("status.present"), say("status.absent")
        return [(say("status.label.cast"), here if before else absent, here if after else absent)]
    rows: dict[str, Callable[[Status], str]] = {
        "name": lambda status: status.name,
        "hp": lambda status: hp(say, status),
        "state": lambda status: state(say, status),
        "penalties": lambda status: ", ".join(penalties(say, status, short=True)),
        "outlook": lambda status: outlook(say, status),
        "checks": lambda status: ", ".join(check(say, waiting) for waiting in status.checks),
        "pd": lambda status: " + ".join(map(str, status.armour_pd.values())),
        "ced": lambda status: " / ".join(say.value(value, "%") for value in status.ced.values()),
    }
    found = [(say(f"status.label.{key}"), row(before) or "—", row(after) or "—") for key, row in rows.items()]
    for key in after.parts:
        if key in before.parts:
            sides = (part(say, before, before.parts[key]), part(say, after, after.parts[key]))
            found.append((say.value(after.parts[key].place), *sides))
    return [row for row in found if row[1] != row[2]] or [
        (say("status.label.sheet"), "…", say("status.changed"))
    ]
