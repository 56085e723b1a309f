"""The forms that amend or void an entry."""

from typing import Any

from balafre.base.refusal import Refusal
from balafre.campaign import commands as c
from balafre.campaign.state import Entry, State
from balafre.web.forms.form import Form


def correction_of(form: Form, state: State, entry: Entry) -> c.Correction:
    """Only what the GM touched is amended."""
    if form.text("kind") == "void":
        return c.Void(entry.id)
    fields: dict[str, Any] = {
        name: form.text(name) for name in ("type", "at", "pace", "wound") if form.changed(name)
    }
    # Emptied, a die is Balafre's again, a weapon is the one with no name, and nothing is aimed at.
    emptied = ("damage", "roll", "weapon", "aim")
    fields |= {name: form.text(name) or "" for name in emptied if form.changed(name)}
    if form.changed("by"):
        fields["by"] = form.name(state, "by") if form.flag("by") else ""
        # The weapon was the other's.
        fields |= {"weapon": ""} if isinstance(entry.command, c.Hit) and entry.command.weapon else {}
    fields |= {name: form.whole(name) for name in ("turns", "days") if form.changed(name)}
    if form.changed("modifier"):
        fields["modifier"] = form.whole("modifier") or 0
    if form.changed("ignore_armour"):
        fields["ignore_armour"] = form.flag("ignore_armour")
    if set(form.all("who")) != set(form.all("was.who")):
        fields["targets"] = _targets(form, state, entry)
    return c.Amend(entry.id, part=form.whole("part"), **fields)


def _targets(form: Form, state: State, entry: Entry) -> tuple[str, ...]:
    """One who has left since can stay a target."""
    names, keys = entry.names | {key: each.name for key, each in state.cast.items()}, form.ids("who")
    if not keys or any(key not in names for key in keys):
        raise Refusal("web.error.gone" if keys else "nobody")
    return tuple(names[key] for key in keys)
