"""What the Rules page's form does to its draft: its fields, then the button that was pressed."""

from contextlib import suppress
from typing import NamedTuple

from balafre.base.refusal import Refusal
from balafre.rules.ruleset.loading import preset
from balafre.rules.ruleset.model import HUMAN
from balafre.web.forms.form import Form
from balafre.web.rules import d100
from balafre.web.rules.draft import RulesDraft
from balafre.web.rules.pasting import paste
from balafre.web.rules.shape import Key, dotted, shape_at


class View(NamedTuple):
    """The body on show, the row that is unfolded, and the field to type in next.

    `left_out` has a table that was just pasted, with the titles of the columns that it had no place for.
    """

    body: str = HUMAN
    unfolded: str = ""
    focus: str = ""
    left_out: tuple[str, list[str]] = ("", [])


def edit(draft: RulesDraft, form: Form) -> View:
    """Only the fields named in `typed` count: the others may date from before the rules last changed."""
    for name in form.all("typed"):
        with suppress(KeyError):
            if (key := tuple(name.split("."))) != ("edition",) and shape_at(key).is_value:
                draft.type_in(key, ", ".join(form.all(name)))
    view = View(form.text("body") or HUMAN, form.text("unfolded") or "")
    verb, _, target = (form.text("act") or "").partition(" ")
    key, tables = tuple(target.split(".")), list(draft.tables())
    if verb == "reset":
        draft.become(preset(draft.in_force.edition))
    elif verb == "add" and key in tables:
        return _on_new_row(draft, view, _add(draft, key))
    elif verb == "paste" and key in tables and key != ("bodies",):
        return view._replace(left_out=(target, paste(draft, key, form.raw("pasted"))))
    elif key[:-1] in tables and draft.at(key) is not None:
        return _on_row(draft, view, verb, key)
    elif verb:
        raise Refusal("web.rules.fault.gone")
    return view


def _add(draft: RulesDraft, table: Key) -> Key:
    """A location fills the first gap. A body starts as the human one, since an empty one is no help."""
    if table == ("bodies",):
        return draft.copy((*table, HUMAN))
    return draft.add(
        table,
        draft.blank(table) | ({"d100": d100.first_gap(draft, table)} if table[-1] == "locations" else {}),
    )


def _on_row(draft: RulesDraft, view: View, verb: str, row: Key) -> View:
    if verb == "copy":
        return _on_new_row(draft, view, draft.copy(row))
    if verb == "show":
        return View(row[-1])
    if verb == "remove" and row != ("bodies", HUMAN):
        draft.remove(row)
        return view._replace(unfolded="")
    return view._replace(unfolded="" if view.unfolded == dotted(row) else dotted(row))


def _on_new_row(draft: RulesDraft, view: View, row: Key) -> View:
    name = dotted((*row, draft.say.code))
    return View(row[-1], "", name) if row[:-1] == ("bodies",) else view._replace(unfolded="", focus=name)
