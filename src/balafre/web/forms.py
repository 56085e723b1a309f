"""From a page's form to a command. Forms name characters by id, which a rename cannot confuse."""

from collections.abc import Callable, Iterator
from typing import Any, get_args
from urllib.parse import parse_qs

from msgspec import structs

from balafre.base.numbers import parse_whole
from balafre.base.refusal import Refusal, located
from balafre.campaign import commands as c
from balafre.campaign.journal import Expect
from balafre.campaign.state import State
from balafre.exchange.bestiary import creatures
from balafre.rules.ruleset.model import GRADES, Rules, Settings
from balafre.rules.sheets import CLEARABLE, SWITCHES, WORDS, SheetFields
from balafre.rules.terms import FIELDS
from balafre.text.language import Language
from balafre.text.rulebook import setting_text

_WOUNDS_ONLY = ("merging", "suffocation_turns")


class Form:
    """An empty field is one that was not given. `was.<field>` holds a field's value when the form opened."""

    def __init__(self, encoded: bytes) -> None:
        try:
            self._fields = parse_qs(encoded.decode(), keep_blank_values=True, max_num_fields=3_000)
        except ValueError:
            raise Refusal("web.error.malformed") from None

    def all(self, name: str) -> list[str]:
        return [value.strip() for value in self._fields.get(name, []) if value.strip()]

    def text(self, name: str) -> str | None:
        return next(iter(self.all(name)), None)

    def whole(self, name: str) -> int | None:
        text = self.text(name)
        with located("web.error.at-field", field=FIELDS.get(name.partition(".")[0], name)):
            return None if text is None else parse_whole(text.removesuffix("%"))

    def ids(self, name: str) -> list[int]:
        return [parse_whole(value) for value in self.all(name)]

    def flag(self, name: str) -> bool:
        return self.text(name) is not None

    def changed(self, name: str) -> bool:
        """Only what the GM touched is applied, so that a form left open overwrites nothing newer."""
        return f"was.{name}" in self._fields and self.all(name) != self.all(f"was.{name}")

    def changed_under(self, prefix: str) -> list[str]:
        stem = f"was.{prefix}."
        return [
            key.removeprefix(stem) for key in self._fields if key.startswith(stem) and self.changed(key[4:])
        ]

    @property
    def expect(self) -> Expect:
        return Expect(self.whole("last_entry"), self.whole("turn"), self.whole("checks"))


def _names(form: Form, state: State, field: str = "who") -> tuple[str, ...]:
    keys = form.ids(field)
    if any(key not in state.cast for key in keys):
        raise Refusal("web.error.gone")
    return tuple(state.cast[key].name for key in keys)


def _name(form: Form, state: State) -> str:
    if len(names := _names(form, state)) != 1:
        raise Refusal("web.error.one-target")
    return names[0]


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
        name=_name(form, state),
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


def _blow(form: Form, state: State) -> c.Hit | c.Attack:
    damage, kind, at = form.text("damage"), form.text("type"), form.text("d100") or form.text("at")
    if attackers := _names(form, state, "attacker"):
        target, roll, skill = _name(form, state), form.text("roll"), form.whole("skill")
        return c.Attack(attackers[0], target, roll, skill, damage, kind, at, form.flag("ignore_armour"))
    if damage is None:
        raise Refusal("web.error.no-damage")
    return c.Hit(_names(form, state), damage, kind, at, form.flag("ignore_armour"))


def _heal(form: Form, state: State) -> c.Heal:
    """`what` is empty for global PV, a location for its pool, or `location:grade` for a wound."""
    at, _, wound = (form.text("what") or "").partition(":")
    if not wound and not form.flag("points"):
        raise Refusal("web.error.no-points")
    return c.Heal(_name(form, state), None if wound else form.text("points"), at or None, wound or None)


def _amend(form: Form, state: State) -> c.Amend:
    fields: dict[str, Any] = {
        name: form.text(name) for name in ("damage", "type", "at", "roll") if form.changed(name)
    }
    if form.changed("ignore_armour"):
        fields["ignore_armour"] = form.flag("ignore_armour")
    retargeted = set(form.all("who")) != set(form.all("was.who"))
    return c.Amend(form.whole("entry") or 0, targets=_names(form, state) if retargeted else (), **fields)


def answer_of(form: Form) -> str:
    """The button that was pressed, or else the die that was typed."""
    if not (answer := form.text("answer") or form.text("die")):
        raise Refusal("web.error.no-answer")
    return answer


def settings_of(form: Form) -> dict[str, c.Number]:
    if not (keys := form.changed_under("set")):
        raise Refusal("web.error.same-settings")
    return {key: form.text(f"set.{key}") or "off" for key in keys}


def setting_fields(say: Language, rules: Rules) -> Iterator[tuple[str, str | None, dict[str, str]]]:
    """Each setting's key, its value as a field shows it, and its choices if it is not a number."""
    for field in structs.fields(Settings):
        if rules.edition == "pools" and field.name in _WOUNDS_ONLY:
            continue
        value = getattr(rules.settings, field.name)
        if isinstance(value, str):
            choices = {each: setting_text(say, field.name, each) for each in get_args(field.type)}
            yield field.name, value, choices
        else:
            yield field.name, None if value is None else say.number(value), {}


def _rest(form: Form, state: State) -> c.Rest:
    if not (names := _names(form, state)):
        raise Refusal("nobody")
    return c.Rest(form.whole("days") or 0, names)


def _summon(form: Form, state: State) -> c.Add:
    """`lang` is the language in which the list of creatures was shown."""
    count = form.whole("count")
    code = "en" if form.text("lang") == "en" else "fr"
    return creatures.summon(state.rules, form.text("name") or "", 1 if count is None else count, code)


_READERS: dict[str, Callable[[Form, State], c.Command]] = {
    "add": _add,
    "summon": _summon,
    "edit": _edit,
    "blow": _blow,
    "heal": _heal,
    "amend": _amend,
    "rest": _rest,
    "remove": lambda form, state: c.Remove(_name(form, state)),
    "check": lambda form, state: c.Answer(_name(form, state), answer_of(form)),
    "finish": lambda form, state: c.Finish(
        _name(form, state), form.text("situation") or "", form.whole("penalty"), form.flag("blind")
    ),
    "staunch": lambda form, state: c.Staunch(_name(form, state), form.text("at")),
    "wake": lambda form, state: c.Wake(_name(form, state)),
    "repair": lambda form, state: c.Repair(_name(form, state), form.whole("pd")),
    "turn": lambda form, _: c.Turn(form.whole("turns") or 0) if form.flag("turns") else c.Turn(),
    "fight": lambda form, _: c.Fight(form.text("title") or ""),
    "void": lambda form, _: c.Void(form.whole("entry") or 0),
    "undo": lambda _form, _state: c.Undo(),
    "redo": lambda _form, _state: c.Redo(),
}


def command_of(form: Form, state: State) -> c.Command:
    if (reader := _READERS.get(form.text("kind") or "")) is None:
        raise Refusal("web.error.malformed")
    return reader(form, state)
