"""From a form to its command. Only a form that is not laid out as its command needs a reader here."""

from collections.abc import Callable

from msgspec.structs import replace

from balafre.base.names import numbered
from balafre.base.refusal import Refusal
from balafre.campaign import commands as c, stage
from balafre.campaign.draft import copies
from balafre.campaign.state import State
from balafre.web.forms import blows, default, sheets
from balafre.web.forms.form import Form, ids_in, names_of
from balafre.web.forms.settings import settings_of


def _heal(form: Form, state: State) -> c.Heal:
    """`what` is `*` for a potion, empty for global PV, a location for its pool, or `location:grade`."""
    potion = form.text("what") == "*"
    at, _, wound = ("" if potion else form.text("what") or "").partition(":")
    if not wound and not form.flag("points"):
        raise Refusal("web.error.no-points")
    points, both = None if wound else form.text("points"), bool(at) and form.flag("both")
    helper = form.name(state, "who.by") if form.flag("who.by") else None
    return c.Heal(form.name(state), points, at or None, wound or None, both, by=helper, everywhere=potion)


def _rest(form: Form, state: State) -> c.Command:
    """Unless the GM asks for `some` alone, everyone rests and the days go by."""
    return (
        _of_those_ticked(form, state) if form.flag("some") else replace(default.read(form, state), names=())
    )


def answer_of(form: Form) -> str:
    """The button that was pressed, or else the die that was typed."""
    if not (answer := form.text("answer") or form.text("die")):
        raise Refusal("web.error.no-answer")
    return answer


def _of_those_ticked(form: Form, state: State) -> c.Command:
    """For commands that take no names to mean everyone, which no tick does not."""
    if not form.names(state):
        raise Refusal("nobody")
    return default.read(form, state)


def _penalised(form: Form, state: State) -> c.Command:
    """Pages write a penalty as −3, so its sign is left to the fields' names: `penalty` and `bonus`."""
    command = default.read(form, state)
    assert isinstance(command, c.Finish | c.SetEffect)
    if not (form.flag("penalty") or form.flag("bonus")):
        return command
    return replace(command, penalty=form.size("penalty") - form.size("bonus"))


def _next(form: Form, state: State) -> c.Next:
    """`marked` is whose go the screen showed, or 0: a press that comes late must not skip anyone."""
    if form.flag("who"):
        return c.Next(form.name(state))
    if form.whole("marked") not in (None, stage.acting(state) or 0):
        raise Refusal("web.error.marker-moved")
    return c.Next()


def _initiative(form: Form, state: State) -> c.Order:
    """`initiative.4,5` holds the number of the characters 4 and 5, and `formula` stands for an empty one.

    Numbers that were only kept are not sent again for a latecomer, or those who have delayed would move back.
    """
    fields = [f"initiative.{keys}" for keys in form.shown_under("initiative")]
    typed = {field: form.text(field) or form.text("formula") for field in fields}
    fresh = {field: score for field, score in typed.items() if score and not form.flag(f"was.{field}")}
    anew = any(score and form.text(f"was.{field}") not in (None, score) for field, score in typed.items())
    scores: dict[str, c.Number] = {}
    for field, score in (typed if anew or not fresh else fresh).items():
        names = names_of(state, ids_in(field.partition(".")[2]))
        scores |= dict.fromkeys(_as_one_pack(state, names), score) if score else {}
    if not scores:
        raise Refusal("web.error.no-initiative")
    return c.Order(initiative=scores)


def _as_one_pack(state: State, names: tuple[str, ...]) -> tuple[str, ...]:
    """Their common name where it stands for just these among the living, so that they share one roll."""
    stem, dead = numbered(names[0])[0], {each.name for each in state.cast.values() if each.dead}
    return (
        (stem,) if names[1:] and set(copies(state, stem, stage.order(state))) - dead == set(names) else names
    )


_READERS: dict[str, Callable[[Form, State], c.Command]] = {
    **sheets.READERS,
    "blow": blows.read,
    "heal": _heal,
    "rest": _rest,
    "ask": _of_those_ticked,
    "finish": _penalised,
    "effect": _penalised,
    "next": _next,
    "initiative": _initiative,
    "rules": lambda form, _: c.ChangeRules(settings_of(form)),
    "check": lambda form, state: c.Answer(form.name(state), answer_of(form)),
}
KINDS = tuple(dict.fromkeys([*_READERS, *default.STRUCTS]))


def command_of(form: Form, state: State) -> c.Command:
    return _READERS.get(form.text("kind") or "", default.read)(form, state)
