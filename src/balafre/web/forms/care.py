"""A proposal of care, as a form holds it."""

from balafre.base.refusal import Refusal
from balafre.campaign.commands import Heal, Staunch
from balafre.web.forms.form import Form


def care_of(form: Form, name: str) -> Staunch | Heal:
    """From a phone's form, or the GM's dialog, which has the same fields."""
    at, wound = form.text("at"), form.text("wound")
    if form.text("kind") == "staunch":
        return Staunch(name, at)
    if not wound and not form.flag("points"):
        raise Refusal("web.error.no-points")
    if wound and not at:
        raise Refusal("web.error.wound-where")
    return Heal(name, None if wound else form.text("points"), at, wound, bool(at) and form.flag("both"))
