"""From the key that a rules file is refused for, to the line and the slip that its writer made."""

from collections.abc import Iterator, Mapping
from typing import Any

from balafre.base.names import fold, nearest
from balafre.base.refusal import Refusal
from balafre.base.toml_files import conform_to, means_unset
from balafre.base.toml_lines import Statement, holding, statements
from balafre.rules.ruleset import keys
from balafre.rules.ruleset.model import HUMAN, Rules

_ROWS = ("armours", f"bodies.{HUMAN}.locations", f"bodies.{HUMAN}.limbs", "effects")


def with_guess(base: Mapping[str, Any], refusal: Refusal) -> Refusal:
    """A misspelt id starts a new row, which then lacks its keys. Say which row was probably meant."""
    if refusal.root.code not in ("key-missing", "expected-table", "exchange.rules.unused-effects"):
        return refusal
    path = str(refusal.values["key"]).split(".")
    for part in path[:-1] if refusal.code == "key-missing" else path:
        if part not in base:
            rows = {key: row for key, row in base.items() if isinstance(row, dict)}
            ids = {fold(name): key for key, row in rows.items() for name in (row.get("fr", key), key)}
            if close := nearest(fold(part), ids, cutoff=0.75):
                return Refusal("exchange.rules.new-row", cause=refusal, typed=part, nearest=ids[close])
        if not isinstance(row := base.get(part), dict):
            break
        base = row
    return refusal


def at_its_line(text: str, refusal: Refusal, preset: Rules) -> Refusal:
    """With its line; and if that stands under the wrong table, that in place of the cause."""
    cause = refusal.values["cause"] if refusal.code == "exchange.rules.new-row" else refusal
    key = cause.values.get("key") if isinstance(cause, Refusal) else None
    if refusal.root.code == "d100-overlap":
        rows = (holding(text, f"{key}.{refusal.root.values[side]}") for side in ("second", "first"))
        found = max(filter(None, rows), key=lambda each: len(each.path), default=None)
    else:
        found = holding(text, key) if isinstance(key, str) else None
    if found is None:
        return refusal
    if home := _home(found, preset):
        under, name = ".".join(found.path[: found.depth]), found.path[found.depth]
        refusal = Refusal("wrong-table" if under else "no-table", name=name, under=under, table=home)
    return Refusal("at-line", line=found.line, cause=refusal)


def _home(line: Statement, preset: Rules) -> str | None:
    """The table that the line belongs under, if that is plainly another."""
    under, (name, *inner) = ".".join(line.path[: line.depth]), line.path[line.depth :] or ("",)
    fields = set(inner[:1] or keys.children(line.value))
    if not name or _fits(under, name, fields):
        return None
    tables = (*keys.SECTIONS, *_ROWS, "pools.penalty_per_quarter", "wounds.effects", "wounds.thresholds")
    homes = [table for table in dict.fromkeys(tables) if _fits(table, name, fields)]
    known = keys.values(preset)
    holding_it = [table for table in homes if any(key.startswith(f"{table}.{name}") for key in known)]
    return homes[0] if len(homes := holding_it or homes) == 1 else None


def _fits(table: str, name: str, fields: set[str]) -> bool:
    try:
        described = keys.describe(f"{table}.{name}".lstrip("."))
    except Refusal:
        return False
    if described.kind not in ("table", "rows"):
        return not fields
    return bool(fields) and (not described.choices or fields <= set(described.choices))


def left_behind(text: str, preset: Rules) -> Iterator[Statement]:
    """The lines behind a `#` that do not show the preset's value, and so were probably meant to count."""
    unchanged = keys.values(preset)
    for line in (each for each in statements(text) if each.is_comment and each.path[0] in keys.SECTIONS):
        key = ".".join(line.path)
        if any(_differs(unchanged, *pair) for pair in keys.values(line.value, key).items()):
            yield line


def _differs(unchanged: Mapping[str, object], key: str, typed: object) -> bool:
    try:
        value = None if keys.describe(key).optional and means_unset(typed) else typed
        return conform_to(value, keys.type_at(key), key) != unchanged.get(key)
    except Refusal:
        return False
