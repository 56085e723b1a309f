"""Jinja, set up alike for pages and for paper."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from balafre.render import figure
from balafre.render.hosting import HOSTING
from balafre.rules import terms
from balafre.rules.ruleset.validation import span
from balafre.text import phrases, rulebook
from balafre.text.fragments import penalty_text
from balafre.text.language import Language, capital
from balafre.text.narration import MARKS

TEMPLATES = Path(__file__).parent / "templates"
STATIC = Path(__file__).parent / "static"


def environment(say: Language, *folders: Path) -> Environment:
    """One for each language, so that macros can speak without being handed it."""
    made = Environment(
        loader=FileSystemLoader([*folders, TEMPLATES]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.globals.update(
        say=say, phrases=phrases, rulebook=rulebook, terms=terms, drawing=figure, marks=MARKS, span=span
    )
    made.globals.update(hosting=HOSTING, root=HOSTING.root)
    made.filters.update(say=say.value, capital=capital, penalty=lambda percent: penalty_text(say, percent))
    return made
