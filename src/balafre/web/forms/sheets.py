"""The forms that write on a sheet: adding, editing, overruling, and calling on the bestiary."""

from typing import Any

from balafre.campaign import commands as c
from balafre.campaign.state import State
from balafre.exchange.bestiary import creatures
from balafre.rules.ruleset.model import GRADES
from balafre.rules.sheets import CLEARABLE, SWITCHES, WORDS, SheetFields
from balafre.web.forms.form import Form


def _sheet_field(form: Form, name: str) -> object:
    return form.flag(name) if name in SWITCHES else form.text(name) if name in WORDS else form.whole(name)


def _add(form: Form, _state: State) -> c.Add:
    fields: dict[str, Any] = {name: _sheet_field(form, name) for name in SheetFields.__struct_fields__}
    fields["name"] = fields["name"] or ""
    return c.Add(**fields, count=form.whole("count"))


def _edit(form: Form, state: State) -> c.Edit:
    touched = {name: _sheet_field(form, name) for name in SheetFields.__struct_fields__ if form.changed(name)}
    clear = tuple(name for name, value in touched.items() if value is None and name in CLEARABLE)
    fields: dict[str, Any] = {
        name: 0 if value is None else value for name, value in touched.items() if name not in clear
    }
    if fields.pop("name", None) is not None:
        fields["rename"] = form.text("name") or ""
    fields |= {name: form.text(name) for name in ("hp", "state") if form.changed(name)}
    wounded = dict.fromkeys(at for grade in GRADES for at in form.changed_under(grade))
    usable = {at: not form.flag(f"disabled.{at}") for at in form.changed_under("disabled")}
    return c.Edit(
        name=form.name(state),
        clear=clear,
        pools={at: form.text(f"pool.{at}") or "" for at in form.changed_under("pool")},
        wounds={at: _counts(form, at) for at in wounded},
        pd={piece: form.whole(f"pd.{piece}") or 0 for piece in form.changed_under("pd")},
        disable=tuple(at for at in usable if not usable[at]),
        enable=tuple(at for at in usable if usable[at]),
        reopen=tuple(form.all("reopen")),
        drop_checks=form.flag("drop_checks"),
        note=form.text("note"),
        **fields,
    )


def _counts(form: Form, at: str) -> tuple[int, int, int]:
    light, serious, critical = (form.whole(f"{grade}.{at}") or 0 for grade in GRADES)
    return light, serious, critical


def _summon(form: Form, state: State) -> c.Add:
    """`lang` is the language in which the list of creatures was shown."""
    count = form.whole("count")
    code = "en" if form.text("lang") == "en" else "fr"
    return creatures.summon(state.rules, form.text("name") or "", 1 if count is None else count, code)


READERS = {"add": _add, "edit": _edit, "summon": _summon}
