"""A4 pages: health sheets, and the GM's reference."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from jinja2 import Template
from markupsafe import Markup
from msgspec.structs import replace

from balafre.campaign.state import State
from balafre.render.templating import STATIC, environment
from balafre.rules import checks, health
from balafre.rules.character import Character, Check, Sheet
from balafre.rules.fields import SeenBy, in_group
from balafre.rules.ruleset.model import Rules
from balafre.rules.ruleset.provenance import provenance
from balafre.text import thresholds
from balafre.text.fragments import piece_name
from balafre.text.language import Language
from balafre.text.scars import scar_line
from balafre.views.scars import Scar, for_players
from balafre.views.status import status_of

_STYLES = ("figure.css", "paper.css")


class Pages(NamedTuple):
    """The characters by id. A `blank` sheet has the thresholds and the scars, but no open wound.

    A foe's memo is on its sheet. The party's sheets go to players, so their `memos` take a page of their own.
    """

    keys: list[int]
    blank: bool
    reference: bool
    memos: bool = False


def kept_apart(characters: Iterable[Character]) -> list[Sheet]:
    return [each.sheet for each in characters if each.sheet.memo and each.sheet.side == "party"]


def printable(
    say: Language, state: State, pages: Pages, scars: Mapping[int, Sequence[Scar]], *, served: bool
) -> str:
    """A `served` document links to its styles, as the table's security policy demands; a file holds them."""
    rules, sheets = state.rules, []
    for key in sorted(pages.keys, key=lambda key: state.cast[key].sheet.minor):
        character, own = state.cast[key], scars.get(key, ())
        if character.sheet.side == "party":
            own = for_players(own)
        character = Character(character.sheet) if pages.blank else character
        turn = None if character.off_stage else state.clock.turn
        sheets.append(_health_sheet(rules, character, own, turn, "gm"))
    memos = kept_apart(state.cast[key] for key in pages.keys) if pages.memos else []
    used = [each.sheet for each in state.cast.values()]
    return _document(say, rules, pages, served, sheets=sheets, memos=memos, optional=_rules_in_use(used))


def own_sheet(say: Language, rules: Rules, character: Character, scars: Sequence[Scar] = ()) -> str:
    """For its player to take home: one file, with only what they may see."""
    sheets = [_health_sheet(rules, character, for_players(scars), None, "owner")]
    return _document(say, rules, Pages([], blank=False, reference=False), False, sheets=sheets, memos=[])


def _health_sheet(
    rules: Rules, character: Character, scars: Sequence[Scar], turn: int | None, audience: SeenBy
) -> dict[str, object]:
    return {
        "character": character,
        # The sheet will be used once they are on stage.
        "status": status_of(rules, replace(character, off_stage=False), audience),
        "scars": scars,
        "turn": turn,
        "shock": health.shock_limit(rules, character),
        "resistance": checks.target(character, Check("resistance")),
    }


def _rules_in_use(sheets: list[Sheet]) -> list[str]:
    """The reference spends room on pieces and traits only if someone has them."""
    traits = [field.id for field in in_group("traits") if any(getattr(each, field.id) for each in sheets)]
    return ["armour.piece"] * any(each.has_pieces for each in sheets) + [f"creature.{key}" for key in traits]


def _document(say: Language, rules: Rules, pages: Pages, served: bool, **values: object) -> str:
    inline = "" if served else Markup("\n".join((STATIC / name).read_text("utf-8") for name in _STYLES))
    values |= {
        "thresholds": thresholds,
        "provenance": provenance,
        "scar_line": scar_line,
        "piece_name": piece_name,
    }
    template = _template(say.code)
    return template.render(rules=rules, pages=pages, styles=_STYLES, inline=inline, **values)


@cache
def _template(code: str) -> Template:
    return environment(Language(code, typeset=True)).get_template("paper.html")
