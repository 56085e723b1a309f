"""A4 pages: health sheets, and the GM's reference."""

from collections.abc import Iterable
from typing import NamedTuple

from markupsafe import Markup
from msgspec.structs import replace

from balafre.campaign.state import State
from balafre.render.templating import STATIC, environment
from balafre.rules import checks, health
from balafre.rules.character import Character, Check, Sheet
from balafre.rules.ruleset.provenance import provenance
from balafre.text import thresholds
from balafre.text.language import Language
from balafre.views.status import status_of

_STYLES = ("figure.css", "paper.css")


class Pages(NamedTuple):
    """A `blank` sheet has the thresholds but none of the harm done so far.

    A foe's memo is on its sheet. The party's sheets go to players, so their `memos` take a page of their own.
    """

    characters: list[Character]
    blank: bool
    reference: bool
    memos: bool = False


def kept_apart(characters: Iterable[Character]) -> list[Sheet]:
    return [each.sheet for each in characters if each.sheet.memo and each.sheet.side == "party"]


def printable(say: Language, state: State, pages: Pages, *, served: bool) -> str:
    """A `served` document links to its styles, as the table's security policy demands; a file holds them."""
    rules = state.rules
    characters = [Character(each.sheet) if pages.blank else each for each in pages.characters]
    sheets = [
        {
            "character": each,
            # The sheet will be used once they are on stage.
            "status": status_of(rules, replace(each, off_stage=False)),
            "turn": None if each.off_stage else state.clock.turn,
            "shock": health.shock_limit(rules, each),
            "resistance": checks.target(each, Check("resistance")),
        }
        for each in sorted(characters, key=lambda each: each.sheet.minor)
    ]
    inline = "" if served else Markup("\n".join((STATIC / name).read_text("utf-8") for name in _STYLES))
    return (
        environment(say)
        .get_template("paper.html")
        .render(
            rules=rules,
            pages=pages,
            sheets=sheets,
            memos=kept_apart(characters) if pages.memos else [],
            styles=_STYLES,
            inline=inline,
            thresholds=thresholds,
            provenance=provenance,
        )
    )
