"""Rendering for one viewer, in their language."""

from functools import cache
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment
from litestar import MediaType, Response

from balafre.campaign.command_table import row_of
from balafre.render.templating import environment
from balafre.rules.fields import in_group
from balafre.rules.sheets import choices
from balafre.text.language import CODES, Language
from balafre.text.scars import scar_line
from balafre.views.players import bodies_of
from balafre.web.forms import Form, setting_fields
from balafre.web.fragments import FragmentCache
from balafre.web.server.access import AnyRequest, table_of

TEMPLATES = Path(__file__).parent / "templates"


@cache
def speaker(code: str) -> Language:
    return Language(code, typeset=True)


@cache
def templates(code: str) -> Environment:
    made = environment(speaker(code), TEMPLATES)
    made.globals.update(
        setting_fields=setting_fields,
        fields_in=in_group,
        choices_for=choices,
        bodies_of=bodies_of,
        row_of=row_of,
        scar_line=scar_line,
        cached=FragmentCache(),
    )
    return made


def query_of(request: AnyRequest) -> Form:
    return Form(request.scope["query_string"])


def language_of(request: AnyRequest) -> Language:
    """The viewer's own choice, then their browser's, then the server's."""
    accepted = [wish.strip()[:2].lower() for wish in request.headers.get("accept-language", "").split(",")]
    wishes = (request.query_params.get("lang"), request.cookies.get("balafre_lang"), *accepted)
    return speaker(next((wish for wish in wishes if wish in CODES), table_of(request).language))


def fragment(request: AnyRequest, template: str, /, **values: object) -> str:
    theme = request.cookies.get("balafre_theme")
    found = templates(language_of(request).code).get_template(template)
    return found.render(theme=theme if theme in ("light", "dark") else "", **values)


def html(text: str, status: int = 200) -> Response[str]:
    return Response(text, media_type=MediaType.HTML, status_code=status)


def page(request: AnyRequest, template: str, /, **values: object) -> Response[str]:
    """For the GM's pages and their fragments, which all know the campaign's name."""
    campaign = table_of(request).campaign
    known = {
        "campaign_name": campaign.name if campaign else "",
        "campaign_key": campaign.key if campaign else "",
    }
    return html(fragment(request, template, here=request.scope["path"], **known, **values))


def download(data: bytes, name: str, media_type: str) -> Response[bytes]:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return Response(data, media_type=media_type, headers={"content-disposition": disposition})
