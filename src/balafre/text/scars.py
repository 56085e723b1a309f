"""A scar in words."""

from balafre.text.language import Language
from balafre.views.scars import Scar


def scar_line(say: Language, scar: Scar) -> str:
    """« Jour 3, de la main de Mordrec »."""
    return (
        say("recap.scar.dealt", day=scar.day, by=scar.by) if scar.by else say("recap.scar.day", day=scar.day)
    )
