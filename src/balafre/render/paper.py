"""A4 pages: health sheets, and the GM's reference."""

from typing import NamedTuple

from markupsafe import Markup

from balafre.render.templating import STATIC, environment
from balafre.rules import checks, health
from balafre.rules.character import Character, Check
from balafre.rules.ruleset.model import Rules
from balafre.rules.ruleset.provenance import provenance
from balafre.text import thresholds
from balafre.text.language import Language
from balafre.views.status import status_of

_STYLES = ("figure.css", "paper.css")


class Pages(NamedTuple):
    """A `blank` sheet has the thresholds but none of the harm done so far."""

    characters: list[Character]
    blank: bool
    reference: bool


def printable(say: Language, rules: Rules, pages: Pages, *, served: bool) -> str:
    """A `served` document links to its styles, as the table's security policy demands; a file holds them."""
    characters = [Character(each.sheet) if pages.blank else each for each in pages.characters]
    sheets = [
        {
            "character": each,
            "status": status_of(rules, each),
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
            styles=_STYLES,
            inline=inline,
            thresholds=thresholds,
            provenance=provenance,
        )
    )
