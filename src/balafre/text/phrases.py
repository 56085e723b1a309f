"""A character's status in a few words, the same in the terminal, on a page and on paper."""

from collections.abc import Callable, Mapping
from fractions import Fraction

from msgspec.structs import asdict

from balafre.base.names import Named
from balafre.base.refusal import Refusal
from balafre.rules import effects
from balafre.rules.character import BARE, PIECES, Effect, Sheet, Weapon
from balafre.rules.fields import in_group
from balafre.rules.ruleset.model import GRADES, HUMAN, Rules
from balafre.rules.terms import CONDITIONS
from balafre.text.fragments import penalty_text, piece_name
from balafre.text.language import Language
from balafre.views.difference import CharacterDifference
from balafre.views.status import Part, Status, Waiting


def hp(say: Language, status: Status) -> str:
    return f"{say.number(status.hp)}/{say.number(status.max_hp)}"


def state(say: Language, status: Status) -> str:
    words = [say.value(status.state, "state", status.feminine)]
    if status.state != "dead":
        words += [say.value(CONDITIONS[condition]) for condition in status.conditions]
    if status.state == "conscious" and not status.can_act:
        words.append(say("status.helpless"))
    return ", ".join(words)


def identity(say: Language, status: Status) -> str:
    """The score, and what kind of character this is."""
    sheet = status.sheet
    words = [f"{say.value(status.edition, 'score')} {sheet.score}"]
    words += [] if sheet.body == HUMAN else [say.value(status.body)]
    flags = {
        "minor": sheet.minor,
        "npc": sheet.npc and not sheet.minor,
        "ally": sheet.ally,
        "hidden": sheet.hidden,
    }
    return " · ".join(words + [say.value(key, "field", sheet.feminine) for key in flags if flags[key]])


def traits(say: Language, status: Status) -> list[str]:
    return sheet_traits(say, status.sheet)


def sheet_traits(say: Language, sheet: Sheet) -> list[str]:
    """« exsangue », « feu ×2 », « régénère 3 »."""
    words = [
        say.value(key, "field") for key in ("bloodless", "painless", "relentless") if getattr(sheet, key)
    ]
    for kind, factor in sheet.takes:
        shown = "½" if factor == Fraction(1, 2) else factor
        words.append(say("status.takes", type=kind, factor=shown))
    return words + ([say("status.regenerates", points=sheet.regenerates)] if sheet.regenerates else [])


def sheet_pieces(say: Language, rules: Rules, sheet: Sheet) -> list[str]:
    """« casque de plates », « bras nus »."""
    return [
        say(f"status.uncovered.{slot}") if row == BARE else piece_name(say, slot, rules.armours.get(row, row))
        for slot in PIECES
        if (row := getattr(sheet, slot))
    ]


def weapon(say: Language, status: Status) -> str:
    """The sheet's own."""
    return _weapon_words(say, status.sheet.own_weapon, status.weapon_effects)


def weapon_name(say: Language, held: Weapon) -> str:
    return held.name or say("status.own-weapon")


def weapon_numbers(say: Language, held: Weapon, rules: Rules) -> str:
    """« 75 %, 1d8, perforant, deux mains, + Poison »."""
    return _weapon_words(say, held, rules.effects)


def _weapon_words(say: Language, held: Weapon, presets: Mapping[str, Named]) -> str:
    words = [] if held.skill is None else [say.value(held.skill, "%")]
    words += [say.value(word, "type") for word in (held.damage, held.type) if word]
    words += [] if held.hands == "either" else [say.value(held.hands, "hands")]
    words += [f"+ {say.value(presets.get(held.effect, held.effect))}"] if held.effect else []
    return ", ".join(words)


def why_not(say: Language, refusal: Refusal) -> str:
    """Why a weapon cannot be used, short enough for a chip: « main droite hors d’usage »."""
    key = f"status.why.{refusal.code}"
    return say(key, **refusal.values) if say.has(key) else say.refusal(refusal)


def effect_numbers(say: Language, laid: Effect) -> str:
    """« −1d6 PV par tour, CA +2 »; empty for a mere label."""
    values = asdict(laid) | {"penalty": -laid.penalty}
    values["per"] = say("status.effect.a-day" if laid.days else "status.effect.a-turn")
    keys = ("helpless", "lose", "gain", "penalty", "ca", "ced")
    return ", ".join(say(f"status.effect.{key}", **values) for key in keys if values[key])


def effect_end(say: Language, laid: Effect, turn: int | None = None) -> str:
    """`turn` is the present one; `None` off stage, where time stands still."""
    if laid.days:
        return say("status.effect.days", days=laid.days)
    if laid.turns is None:
        return say("status.effect.lasting")
    if turn is None:
        return say("status.effect.left", turns=laid.turns)
    return say("status.effect.until", turn=effects.last_turn(laid, turn))


def effect(say: Language, laid: Effect, turn: int | None = None) -> str:
    """« Poison (−2 PV par tour, jusqu’à la fin du tour 5) »."""
    details = ", ".join(filter(None, (effect_numbers(say, laid), effect_end(say, laid, turn))))
    return f"{say.value(laid.label)} ({details})"


def recovery(say: Language, status: Status) -> str:
    """« guérie dans 6 jours », and what rest will not mend; empty if there is nothing to say."""
    days = status.recovery_days
    if days is None:
        ills = [each.label for each in status.effects if each.days and each.lose]
        form = "ailing" if ills and "rest" in status.allowed else "forbidden"
        return "" if status.state == "dead" else say(f"status.recovery.{form}", effects=ills)
    form = "partial" if status.needs_more_than_rest else "whole"
    if not days:
        return say("status.recovery.none") if status.needs_more_than_rest else ""
    return say(f"status.recovery.{form}", days=days, feminine=status.feminine)


def other_scores(say: Language, status: Status) -> list[str]:
    """The numbers of the sheet that no other phrase shows."""
    sheet, phrases = status.sheet, []
    for field in in_group("defence", "checks"):
        if field.kind == "whole" and (value := getattr(sheet, field.attribute)):
            arm = (
                f" ({say.value(sheet.shield_arm, 'arm')})"
                if field.id == "shield" and sheet.shield_arm
                else ""
            )
            number = say.value(value, "%" if field.id == "first_aid" else "")
            phrases.append(f"{say.value(field.name)} {number}{arm}")
    return phrases


def penalties(say: Language, status: Status, *, short: bool = False) -> list[str]:
    """Each part that is not 0, then what is out of use and any loss of speed.

    Of someone who cannot act, or not physically, it says so first.
    """
    phrases = [] if status.can_act or status.state == "dead" else [say("status.cannot-act")]
    if status.can_act and status.action_costs["physical"] is None:
        phrases.append(say("status.cannot-move"))
    lost = [status.body.locations[key] for key in status.lost_parts]
    for key, percent in status.penalties.items():
        part = status.body.limbs.get(key) or say(f"status.{key}")
        if key in status.lost_limbs:
            phrases.append(say("status.unusable", limb=part))
            continue
        if percent:
            amount = say.value(-percent, "+%") if short else penalty_text(say, percent)
            phrases.append(f"{say.value(part)} {amount}")
        phrases += [say("status.unusable", limb=place) for place in lost if place.limb == key]
    if status.movement != 1:
        phrases.append(say("status.movement", percent=100 * status.movement))
    return phrases


def dies_in(say: Language, status: Status) -> str:
    """« meurt dans 6 tours », with « au plus tôt » where dice decide; empty if nothing kills."""
    if status.dies_in is None:
        return ""
    key = "status.dies-at-earliest" if status.dies_at_earliest else "status.dies-in"
    return say(key, turns=status.dies_in)


def outlook(say: Language, status: Status) -> str:
    bleeds = say("status.bleeds", rate=status.bleeding) if status.bleeding else ""
    return ", ".join(filter(None, (bleeds, dies_in(say, status))))


def still_ails(say: Language, status: Status) -> list[str]:
    """What hurts, hinders or bleeds, for the preview of some care; nothing if they are whole."""
    hurt = [
        f"{say.value(each.place)} {injury(say, status, each)}" for each in status.parts.values() if each.share
    ]
    down = [] if status.state == "conscious" else [state(say, status)]
    return [*down, *hurt, *penalties(say, status, short=True), *filter(None, [outlook(say, status)])]


def rest_outcome(say: Language, before: Status, after: Status) -> tuple[str, str]:
    """Whether some days make one who `dies`, `worsens`, `heals` or stays the `same`, and that in words."""
    mends = any(after.parts[key].share < each.share for key, each in before.parts.items())
    kind = "heals" if after.hp > before.hp or mends or before.state != after.state == "conscious" else "same"
    if after.state == "dead" or after.hp < before.hp:
        kind = "dies" if after.state == "dead" else "worsens"
    whole = after.hp == after.max_hp and not any(each.share for each in after.parts.values())
    key = "whole" if kind == "heals" and whole else "unhurt" if whole else kind
    return kind, say(f"status.rested.{key}", before=before.hp, after=after.hp, feminine=after.feminine)


def armour(say: Language, rules: Rules, status: Status) -> list[str]:
    """The suit's layers, then the pieces, each with its PD."""
    words = [
        f"{say.value(rules.armours[layer])} {left}/{status.armour_max_pd[layer]}"
        for layer, left in status.armour_pd.items()
    ]
    for slot in PIECES:
        if piece := status.pieces.get(slot):
            words.append(f"{piece_name(say, slot, piece.row)} {piece.pd}/{piece.max_pd}")
        elif getattr(status.sheet, slot) == BARE and status.sheet.armour:
            words.append(say(f"status.uncovered.{slot}"))
    return words


def check(say: Language, waiting: Waiting) -> str:
    name = say.value(waiting.name or waiting.kind, "check")
    return f"{name} {say.value(-waiting.penalty, '+')}" if waiting.penalty else name


def check_target(say: Language, waiting: Waiting) -> str:
    if waiting.target is None:
        return say("status.check-no-skill" if waiting.name else "status.check-no-score")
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


def changes(say: Language, difference: CharacterDifference) -> list[tuple[str, str, str]]:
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
        "outlook" if before.bleeding or after.bleeding else "danger": lambda status: outlook(say, status),
        "checks": lambda status: ", ".join(check(say, waiting) for waiting in status.checks),
        "effects": lambda status: ", ".join(effect(say, each) for each in status.effects),
        "weapons": lambda status: ", ".join(
            f"{say.value(each.name)} ({_weapon_words(say, each, status.weapon_effects)})"
            for each in status.sheet.named_weapons
        ),
        "stage": lambda status: say("status.on-stage" if status.on_stage else "status.off-stage"),
        "side": lambda status: say.value(status.sheet.side, "side"),
        "pd": lambda status: " + ".join(map(str, status.armour_pd.values())),
        "pieces": lambda status: ", ".join(
            f"{piece_name(say, slot, each.row)} {each.pd}/{each.max_pd}"
            for slot, each in status.pieces.items()
        ),
        "traits": lambda status: ", ".join(traits(say, status)),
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
