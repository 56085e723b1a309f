"""From a form to its command. Only a form that is not laid out as its command needs a reader here."""

from collections.abc import Callable
from typing import Any

from balafre.base.refusal import Refusal
from balafre.campaign import commands as c
from balafre.campaign.state import State
from balafre.web.forms import blows, default, sheets
from balafre.web.forms.form import Form


def _heal(form: Form, state: State) -> c.Heal:
    """`what` is empty for global PV, a location for its pool, or `location:grade` for a wound."""
    at, _, wound = (form.text("what") or "").partition(":")
    if not wound and not form.flag("points"):
        raise Refusal("web.error.no-points")
    return c.Heal(form.name(state), None if wound else form.text("points"), at or None, wound or None)


def _amend(form: Form, state: State) -> c.Amend:
    fields: dict[str, Any] = {
        name: form.text(name) for name in ("damage", "type", "at", "roll") if form.changed(name)
    }
    if form.changed("ignore_armour"):
        fields["ignore_armour"] = form.flag("ignore_armour")
    retargeted = set(form.all("who")) != set(form.all("was.who"))
    return c.Amend(form.whole("entry") or 0, targets=form.names(state) if retargeted else (), **fields)


def answer_of(form: Form) -> str:
    """The button that was pressed, or else the die that was typed."""
    if not (answer := form.text("answer") or form.text("die")):
        raise Refusal("web.error.no-answer")
    return answer


def _rest(form: Form, state: State) -> c.Rest:
    if not (names := form.names(state)):
        raise Refusal("nobody")
    return c.Rest(form.whole("days") or 0, names)


_READERS: dict[str, Callable[[Form, State], c.Command]] = {
    **sheets.READERS,
    "blow": blows.read,
    "amend": _amend,
    "heal": _heal,
    "rest": _rest,
    "check": lambda form, state: c.Answer(form.name(state), answer_of(form)),
}
KINDS = tuple(dict.fromkeys([*_READERS, *default.STRUCTS]))


def command_of(form: Form, state: State) -> c.Command:
    return _READERS.get(form.text("kind") or "", default.read)(form, state)
