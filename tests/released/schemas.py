"""The shape of everything that is stored, with its format's number: `python -m tests.released.schemas`.

That rewrites the snapshot. A shape that has changed under the same number is refused, unless `--unreleased`
says that no release has saved that format yet.
"""

import json
import sqlite3
import sys
from contextlib import closing

from msgspec import NODEFAULT, inspect

from balafre.campaign.history.corrected_entry import Retelling
from balafre.campaign.state import Entry, State
from balafre.campaign.storage import schema
from balafre.campaign.storage.proposals import Proposal
from balafre.campaign.storage.store import encode
from balafre.exchange.archive.campaign_json import Archive
from balafre.exchange.bestiary import saved_file
from balafre.rules.ruleset import loading
from balafre.rules.ruleset.model import Rules
from tests import DATA

SNAPSHOT = DATA / "frozen" / "schemas.json"


def shape(**roots):
    """A line for each stored key: its path, its type, and its default, which is what its absence means.

    No name of a class is in it, so renaming one changes nothing.
    """
    lines, seen = [], {}

    def of_struct(struct, path):
        path += f"<{struct.tag}>" if struct.tag else ""
        if struct.cls not in seen:
            seen[struct.cls] = path
            for field in sorted(struct.fields, key=lambda each: each.encode_name):
                default = field.default if field.default_factory is NODEFAULT else field.default_factory()
                absent = "" if default is NODEFAULT else f" = {encode(default).decode()}"
                lines.append(
                    f"{path}.{field.encode_name}: {of(field.type, f'{path}.{field.encode_name}')}{absent}"
                )
        return f"@{seen[struct.cls]}"

    def of(kind, path):
        match kind:
            case inspect.StructType() | inspect.NamedTupleType():
                return (
                    of_struct(kind, path)
                    if hasattr(kind, "tag")
                    else str([of(f.type, path) for f in kind.fields])
                )
            case inspect.UnionType():
                return " | ".join(sorted(of(each, path) for each in kind.types))
            case inspect.DictType():
                return f"{{{of(kind.key_type, path)}: {of(kind.value_type, path)}}}"
            case inspect.CollectionType():
                return f"[{of(kind.item_type, path)}…]"
            case inspect.TupleType():
                return f"[{', '.join(of(each, path) for each in kind.item_types)}]"
            case inspect.LiteralType():
                return " | ".join(map(json.dumps, kind.values))
            case inspect.Metadata():
                return of(kind.type, path)
        return getattr(kind, "cls", type(kind)).__name__.removesuffix("Type").lower()

    for name, root in roots.items():
        of(inspect.type_info(root), name)
    return sorted(lines)


def tables():
    with closing(sqlite3.connect(":memory:")) as connection:
        schema.create(connection)
        rows = connection.execute("SELECT sql FROM sqlite_master WHERE sql IS NOT NULL ORDER BY name")
        return [" ".join(sql.split()) for (sql,) in rows]


def today():
    """The export holds the campaign's rules and entries, and shares its number."""
    journal = shape(state=State, entry=Entry, retold=Retelling, proposal=Proposal, export=Archive)
    return {
        "campaign and export": {"format": schema.FORMAT, "shape": [*tables(), *journal]},
        "bestiary": {"format": saved_file.FORMAT, "shape": shape(bestiary=saved_file.Bestiary)},
        "rules file": {"format": loading.FORMAT, "shape": shape(rules=Rules)},
    }


def unnumbered(old, new):
    """What has changed shape with no higher number."""
    return [name for name in old if old[name] != new[name] and new[name]["format"] <= old[name]["format"]]


if __name__ == "__main__":
    if "--unreleased" not in sys.argv and (changed := unnumbered(json.loads(SNAPSHOT.read_bytes()), today())):
        sys.exit(f"Raise the format of: {', '.join(changed)}. Or pass --unreleased.")
    SNAPSHOT.write_text(json.dumps(today(), indent=1, ensure_ascii=False) + "\n", "utf-8")
