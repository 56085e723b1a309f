"""The forms that write on a sheet: adding, editing, overruling, and calling on the bestiary."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import asdict, replace

from balafre.base.names import numbered
from balafre.base.numbers import parse_whole
from balafre.base.refusal import Refusal, located
from balafre.campaign import commands as c
from balafre.campaign.state import State
from balafre.exchange.bestiary import creatures
from balafre.rules.character import Sheet, Weapon
from balafre.rules.fields import SHEET_FIELDS, Field
from balafre.rules.ruleset.model import GRADES
from balafre.rules.sheets import CLEARABLE, as_recruit
from balafre.rules.terms import FIELDS
from balafre.web.forms.form import Form


def _value(form: Form, field: Field) -> object:
    match field.kind:
        case "switch":
            return form.flag(field.id)
        case "whole":
            return form.whole(field.id)
        case "factors":
            return form.under(field.id) or None
        case "weapons":
            return tuple(_weapons(form, field.id)) or None
    return form.text(field.id)


def _weapons(form: Form, prefix: str) -> list[Weapon]:
    """One of them may have no name."""
    listed = [_weapon(**row) for row in form.rows(prefix, Weapon.__struct_fields__)]
    if sum(not weapon.name for weapon in listed) > 1:
        raise Refusal("web.weapons.nameless")
    return listed


def _weapon(name: str, skill: str, damage: str, type: str, hands: str, effect: str) -> Weapon:
    with located("web.error.at-field", field=name or FIELDS["skill"]):
        percent = parse_whole(skill.removesuffix("%")) if skill else None
    return Weapon(name, percent, damage or None, type or None, hands or "either", effect or None)


def _rearmed(form: Form, sheet: Sheet) -> tuple[Weapon, ...] | None:
    """The rows that the GM touched apply; any other weapon stays as the sheet now has it."""
    shown, wanted = _weapons(form, "was.weapons"), _weapons(form, "weapons")
    if shown == wanted:
        return None
    held = {weapon.name: weapon for weapon in sheet.weapons}
    listed = {weapon.name for weapon in (*shown, *wanted)}
    kept = (held.get(weapon.name) if weapon in shown else weapon for weapon in wanted)
    return (*filter(None, kept), *(weapon for weapon in sheet.weapons if weapon.name not in listed))


def _add(form: Form, _state: State) -> c.Add:
    fields: dict[str, Any] = {name: _value(form, field) for name, field in SHEET_FIELDS.items()}
    fields["name"] = fields["name"] or ""
    if not fields["shield"]:
        fields["shield_arm"] = None
    return c.Add(**fields, count=form.whole("count"))


def _edit(form: Form, state: State) -> c.Edit:
    """Several who are alike can be edited at once."""
    if not (names := form.names(state)):
        raise Refusal("nobody")
    sheet = state.cast[form.ids("who")[0]].sheet
    touched = {key: _value(form, field) for key, field in SHEET_FIELDS.items() if form.changed(key)}
    # An arm is proposed even where there is no shield, and then means nothing.
    if not form.whole("shield") and not form.flag("was.shield_arm"):
        touched.pop("shield_arm", None)
    clear = tuple(key for key, value in touched.items() if value is None and key in CLEARABLE)
    fields: dict[str, Any] = {
        key: 0 if value is None else value for key, value in touched.items() if key not in clear
    }
    factors = {kind: form.text(f"takes.{kind}") or 1 for kind in form.changed_under("takes")}
    fields |= {"takes": factors or None}
    weapons = _rearmed(form, sheet)
    if (
        weapons is not None
        and all(weapon.name for weapon in weapons)
        and sheet.named_weapons != sheet.weapons
    ):
        clear += ("skill", "damage", "type")
    if fields.pop("name", None) is not None:
        fields["rename"] = form.text("name") or ""
    fields |= {key: form.text(key) for key in ("hp", "state") if form.changed(key)}
    wounded = dict.fromkeys(at for grade in GRADES for at in form.changed_under(grade))
    usable = {at: not form.flag(f"disabled.{at}") for at in form.changed_under("disabled")}
    return c.Edit(
        name=names[0],
        names=names[1:],
        weapons=weapons,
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
    name, count = form.text("name") or "", 1 if count is None else count
    return creatures.summon(state.rules, name, count, code, encounter=form.text("encounter"))


def _copy(form: Form, state: State) -> c.Add:
    """One more like that one, numbered after the others."""
    stem, _ = numbered(form.name(state))
    model = as_recruit(state.rules, state.cast[form.ids("who")[0]].sheet)
    return c.Add(**asdict(replace(model, name=stem, count=1)), number_on=True)


READERS: dict[str, Callable[[Form, State], c.Command]] = {
    "add": _add,
    "edit": _edit,
    "summon": _summon,
    "copy": _copy,
}
