"""What the blow form shows before anything is played: the outcome, and the attacker's weapons."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from balafre.base.refusal import Refusal
from balafre.campaign.commands import Assault, Attack
from balafre.campaign.journal import Journal, Played
from balafre.campaign.state import State
from balafre.rules import attack, parsing
from balafre.rules.character import Character
from balafre.rules.steps import Step
from balafre.rules.terms import DAMAGE_TYPES
from balafre.text.language import Language
from balafre.text.narration import Narrator
from balafre.views.log import Line, line_of
from balafre.views.status import Status, status_of
from balafre.web.forms import Form, blows, command_of
from balafre.web.gm import weapon_chips

# Refusals that advise a command or an option, and what the table says instead.
_REWORDED = {
    "attack-needs": "web.blow.needs",
    "type-needed": "web.blow.type-needed",
    "type-needed-creature": "web.blow.type-needed-creature",
    "off-stage": "web.blow.absent",
}
_NO_CHIPS: dict[str, Any] = {"chips": None, "chances": {}}


@contextmanager
def in_the_forms_words() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        cause = refusal.values.get("cause") if refusal.code == "weapon-others" else refusal
        if isinstance(cause, Refusal) and cause.code in _REWORDED:
            raise Refusal(_REWORDED[cause.code], **cause.values) from None
        raise


def blow_preview(say: Language, journal: Journal, form: Form) -> dict[str, Any]:
    """An attack that is refused still shows its weapons, since another of them may be the remedy."""
    with journal.reading():
        state = journal.state
        attackers = _attackers(form, state)
        targets = [key for key in form.ids("who") if key in state.cast]
        present = {key for key in targets if not state.cast[key].off_stage}
        aimed = not attackers or (bool(present) and not set(attackers) <= present)
        played = line = fault = None
        try:
            with in_the_forms_words():
                if aimed:
                    played = journal.preview(command_of(form, state), form.whole("seed"))
                    line = line_of(journal, played.entry)
        except Refusal as refusal:
            if not attackers:
                raise
            fault = refusal
    command = line.entry.command if line else None
    spread = isinstance(command, Assault) and len(attackers) > 1 and len(targets) > 1
    narrator = Narrator(say, state.rules)
    return {
        "line": line,
        "blind": form.flag("blind") and isinstance(command, Attack | Assault),
        "volley": _volley(narrator, played) if played and isinstance(command, Assault) else None,
        "fault": fault,
        "narrator": narrator,
        **(_chips(form, state, attackers[0], targets if aimed else []) if len(attackers) == 1 else _NO_CHIPS),
        "traits": _traits(narrator, line) if line else [],
        "weapon": form.text("weapon") or "",
        "keys": {state.cast[key].name: key for key in (*attackers, *targets)},
        "targets": {key: state.cast[key].name for key in targets},
        "pairs": command.attacks if spread and isinstance(command, Assault) else (),
    }


class Volley(NamedTuple):
    """An assault at a glance: each target before and after, then each attacker with what came of it."""

    tolls: list[tuple[Status, Status]]
    attacks: list[tuple[str, list[str]]]


def _volley(narrator: Narrator, played: Played) -> Volley:
    entry, before, after = played
    runs: list[list[Step]] = []
    for step in entry.steps:
        if step.rule == "fight.assault":
            runs.append([])
        runs[-1].append(step)
    struck = dict.fromkeys(run[0].who for run in runs if run[0].form == "strikes")
    told = [narrator.brief(run, entry.names) for run in runs]
    return Volley(
        [
            (status_of(before.rules, before.cast[key]), status_of(after.rules, after.cast[key]))
            for key in struck
        ],
        [(opening, rest) for opening, *rest in told],
    )


def _attackers(form: Form, state: State) -> list[int]:
    return [key for key in form.ids("attacker") if key in state.cast]


def _traits(narrator: Narrator, line: Line) -> list[str]:
    """What the targets' traits change in this blow, each said once."""
    steps = (step for step in line.entry.steps if step.rule.startswith("creature."))
    return list(dict.fromkeys(narrator.step(step, line.entry.names[step.who]) for step in steps))


def _chips(form: Form, state: State, key: int, targets: list[int]) -> dict[str, Any]:
    """The weapons and, for who aims, the chance at each part. Several targets have no one chance to give."""
    attacker, target = state.cast[key], state.cast[targets[0]] if len(targets) == 1 else None
    typed = _typed(form, state, target)
    chips = weapon_chips.chips(state.rules, attacker, target, typed)
    usable = [chip.option.weapon for chip in chips if chip.option.chance is not None]
    held = next((each for each in usable if each.name == (typed.weapon or "")), next(iter(usable), None))
    if not (form.flag("aiming") and target and held):
        return {"chips": chips, "chances": {}}
    chances = attack.aimed_chances(state.rules, attacker, target, held, typed.modifier, typed.ignore_armour)
    return {"chips": chips, "chances": chances}


def _typed(form: Form, state: State, target: Character | None) -> Attack:
    """What bears on a weapon's chance. A value being mistyped counts as none."""
    given: dict[str, Any] = {}
    for name in ("skill", "modifier"):
        with suppress(Refusal):
            given |= {name: number} if (number := form.whole(name)) is not None else {}
    kind, (at, aim) = form.text("type"), blows.location(form)
    kind = kind if kind in DAMAGE_TYPES else None
    if target:
        with suppress(Refusal):
            blow = parsing.blow(state.rules, target, 0, kind, at, False, aim=aim)
            given["aim" if blow.aimed else "at"] = blow.at
    return Attack(
        "", "", type=kind, ignore_armour=form.flag("ignore_armour"), weapon=form.text("weapon"), **given
    )
