"""The rules page, and house rules brought to the table."""

from itertools import groupby
from typing import Any

from litestar import Response, get, post
from litestar.params import RawBody

from balafre.base import limits
from balafre.base.files import decode
from balafre.campaign.commands import ChangeRules
from balafre.rules.ruleset.loading import parse_rules
from balafre.rules.ruleset.provenance import provenance, rules_of
from balafre.text.language import Language
from balafre.text.narration import Narrator
from balafre.text.rulebook import difference_rows
from balafre.text.rules_file import starting_file
from balafre.web import playing
from balafre.web.forms import Form, settings_of
from balafre.web.pages import download, language_of, page, query_of
from balafre.web.server.access import AnyRequest, table_of


@get("/rules", sync_to_thread=True)
def rulebook(request: AnyRequest) -> Response[str]:
    rules = table_of(request).current.reader.state.rules
    chapters = {
        chapter: {key: provenance(rules, key) for key in keys}
        for chapter, keys in groupby(rules_of(rules.edition), lambda key: key.partition(".")[0])
    }
    differences = difference_rows(language_of(request), rules)
    return page(request, "rules/page.html", rules=rules, chapters=chapters, differences=differences)


@get("/rules/file", sync_to_thread=True)
def rules_file(request: AnyRequest) -> Response[bytes]:
    say, rules = Language(language_of(request).code), table_of(request).current.reader.state.rules
    return download(
        starting_file(say, rules).encode(), f"{say('web.rules.file-name')}.toml", "application/toml"
    )


@post("/rules/preview", sync_to_thread=True, status_code=200, request_max_body_size=limits.FILE_BYTES)
def preview(request: AnyRequest, body: RawBody) -> Response[str]:
    entry, before, after = playing.campaign_for(request, query_of(request)).writer.preview(_change(body))
    say, steps = language_of(request), [step for step in entry.steps if step.who in entry.names]
    return page(
        request,
        "rules/preview.html",
        differences=difference_rows(say, after.rules, before.rules),
        consequences=Narrator(say, after.rules).brief(steps, entry.names),
    )


@post("/rules/load", sync_to_thread=True, status_code=200, request_max_body_size=limits.FILE_BYTES)
def load(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    command = _change(body)
    return playing.play(request, query_of(request), lambda _: command) | {"go": "/rules"}


@post("/rules/settings", sync_to_thread=True, status_code=200)
def settings(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    form = Form(body)
    return playing.play(request, form, lambda _: ChangeRules(settings_of(form))) | {"go": "/rules"}


@post("/rules/reset", sync_to_thread=True, status_code=200)
def reset(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    done = playing.play(
        request, Form(body), lambda state: ChangeRules(toml=f'extends = "{state.rules.edition}"')
    )
    return done | {"go": "/rules"}


def _change(data: bytes) -> ChangeRules:
    parse_rules(data)
    return ChangeRules(toml=decode(data))


ROUTES = [rulebook, rules_file, preview, load, settings, reset]
