"""From a form to its command. Only a form that is not laid out as its command needs a reader here."""

from collections.abc import Callable

from msgspec.structs import replace

from balafre.base.numbers import parse_number
from balafre.base.refusal import Refusal, located
from balafre.campaign import commands as c, stage
from balafre.campaign.state import State
from balafre.web.forms import blows, default, sheets
from balafre.web.forms.form import Form, ids_in, names_of
from balafre.web.forms.settings import settings_of


def _heal(form: Form, state: State) -> c.Heal:
    """`what` is empty for global PV, a location for its pool, or `location:grade` for a wound."""
    at, _, wound = (form.text("what") or "").partition(":")
    if not wound and not form.flag("points"):
        raise Refusal("web.error.no-points")
    points, both = None if wound else form.text("points"), bool(at) and form.flag("both")
    return c.Heal(form.name(state), points, at or None, wound or None, both)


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
    """`initiative.4,5` holds the number of the characters 4 and 5."""
    scores: dict[str, c.Number] = {}
    for keys, score in form.under("initiative").items():
        names = names_of(state, ids_in(keys))
        with located("web.error.at-field", field=names):
            parse_number(score)
        scores |= dict.fromkeys(names, score)
    if not scores:
        raise Refusal("web.error.no-initiative")
    return c.Order(initiative=scores)


_READERS: dict[str, Callable[[Form, State], c.Command]] = {
    **sheets.READERS,
    "blow": blows.read,
    "heal": _heal,
    "rest": _of_those_ticked,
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
