"""What a page's form sent. Forms name characters by id, which a rename cannot confuse."""

from collections.abc import Iterable
from itertools import zip_longest
from urllib.parse import parse_qs

from balafre.base.numbers import parse_whole
from balafre.base.refusal import Refusal, located
from balafre.campaign.journal import Expect
from balafre.campaign.state import State
from balafre.rules.terms import FIELDS


def ids_in(text: str) -> list[int]:
    return [parse_whole(key) for key in text.split(",")]


def names_of(state: State, keys: list[int]) -> tuple[str, ...]:
    if any(key not in state.cast for key in keys):
        raise Refusal("web.error.gone")
    return tuple(state.cast[key].name for key in keys)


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

    def raw(self, name: str) -> str:
        """Untrimmed: the first of some pasted cells may be empty."""
        return next(iter(self._fields.get(name, [])), "")

    def whole(self, name: str) -> int | None:
        text = self.text(name)
        with located("web.error.at-field", field=FIELDS.get(name.partition(".")[0], name)):
            return None if text is None else parse_whole(text.removesuffix("%"))

    def size(self, name: str) -> int:
        """For a field whose name gives the sign: a penalty is the same typed as 3 or as −3."""
        return abs(self.whole(name) or 0)

    def rows(self, prefix: str, columns: Iterable[str]) -> list[dict[str, str]]:
        """Those that are not blank, of a table whose cells are all named `<prefix>.<column>`."""
        cells = {
            name: [cell.strip() for cell in self._fields.get(f"{prefix}.{name}", [])] for name in columns
        }
        rows = zip_longest(*cells.values(), fillvalue="")
        return [dict(zip(cells, row, strict=True)) for row in rows if any(row)]

    def ids(self, name: str) -> list[int]:
        """Repeated, or joined by commas."""
        return [key for value in self.all(name) for key in ids_in(value)]

    def names(self, state: State, field: str = "who") -> tuple[str, ...]:
        return names_of(state, self.ids(field))

    def name(self, state: State, field: str = "who") -> str:
        if len(names := self.names(state, field)) != 1:
            raise Refusal("web.error.one-target")
        return names[0]

    def flag(self, name: str) -> bool:
        return self.text(name) is not None

    def changed(self, name: str) -> bool:
        """Only what the GM touched is applied, so that a form left open overwrites nothing newer."""
        return f"was.{name}" in self._fields and self.all(name) != self.all(f"was.{name}")

    def under(self, prefix: str) -> dict[str, str]:
        """Each `<prefix>.<key>` that was given, by its key."""
        given = {name: self.text(name) for name in self._fields if name.startswith(f"{prefix}.")}
        return {name.removeprefix(f"{prefix}."): text for name, text in given.items() if text}

    def shown_under(self, prefix: str) -> list[str]:
        """The key of each `<prefix>.<key>`, even if it is empty."""
        return [name.removeprefix(f"{prefix}.") for name in self._fields if name.startswith(f"{prefix}.")]

    def changed_under(self, prefix: str) -> list[str]:
        return [key for key in self.shown_under(f"was.{prefix}") if self.changed(f"{prefix}.{key}")]

    @property
    def expect(self) -> Expect:
        return Expect(self.whole("last_entry"), self.whole("turn"), self.whole("checks"), self.text("check"))
