"""The Rules page: the rulebook, whose numbers the GM changes in a draft, then reviews and applies."""

import json
from itertools import groupby
from typing import Any

from litestar import Response, get, post
from litestar.params import RawBody

from balafre.base import limits
from balafre.base.files import decode
from balafre.campaign.handlers.rules_change import must_suit
from balafre.campaign.state import State
from balafre.campaign.storage.store import encode
from balafre.rules.ruleset.loading import forgotten_lines, parse_rules
from balafre.rules.ruleset.model import Rules
from balafre.rules.ruleset.provenance import provenance, rules_of
from balafre.table.digests import digest
from balafre.text.language import Language
from balafre.text.narration import Narrator
from balafre.text.rulebook import difference_rows
from balafre.text.rules_file import starting_file
from balafre.web import playing
from balafre.web.forms import Form
from balafre.web.forms.rules_draft import View, edit
from balafre.web.lab.forecast import forecast
from balafre.web.pages import download, language_of, page, query_of
from balafre.web.rules import placing, review
from balafre.web.rules.bodies import shown_body
from balafre.web.rules.checking import check
from balafre.web.rules.draft import RulesDraft
from balafre.web.rules.fields import Fields
from balafre.web.rules.shape import shape_at
from balafre.web.server.access import AnyRequest, table_of

_FORM: dict[str, Any] = {
    "sync_to_thread": True,
    "status_code": 200,
    "request_max_body_size": limits.FILE_BYTES,
}


def _state(request: AnyRequest, form: Form) -> State:
    return playing.campaign_for(request, form).reader.state


def _draft(request: AnyRequest, state: State, form: Form) -> RulesDraft:
    return RulesDraft(language_of(request), state.rules, form.text("draft"))


def _version(request: AnyRequest, rules: Rules) -> str:
    return digest(table_of(request).current.key + encode(rules).decode())


def _sent(draft: RulesDraft) -> str:
    return json.dumps(changes, ensure_ascii=False) if (changes := draft.changes) else ""


def _rulebook(request: AnyRequest, template: str, draft: RulesDraft, view: View) -> Response[str]:
    """Its sentences have the draft's numbers, while those are all sound."""
    drafted, faults = check(draft)
    rules, fields = drafted or draft.in_force, Fields(draft, faults, view.unfolded)
    chapters = {
        chapter: {key: provenance(rules, key) for key in keys}
        for chapter, keys in groupby(rules_of(rules.edition), lambda key: key.partition(".")[0])
    }
    return page(
        request,
        template,
        rules=rules,
        chapters=chapters,
        differences=difference_rows(draft.say, draft.in_force),
        places=placing.places(rules.edition),
        setting_of=placing.SETTING_OF,
        is_value=lambda key: shape_at(key).is_value,
        fields=fields,
        body=shown_body(fields, view.body),
        view=view,
        draft=_sent(draft),
        size=draft.size,
        faults=faults,
        version=_version(request, draft.in_force),
    )


@get("/rules", sync_to_thread=True)
def rulebook(request: AnyRequest) -> Response[str]:
    draft = RulesDraft(language_of(request), table_of(request).current.reader.state.rules)
    return _rulebook(request, "rules/page.html", draft, View())


@get("/rules/version", sync_to_thread=True)
def version(request: AnyRequest) -> str:
    """It differs once the page is out of date."""
    return _version(request, _state(request, query_of(request)).rules)


@post("/rules/draft", **_FORM)
def edit_draft(request: AnyRequest, body: RawBody) -> Response[str]:
    form = Form(body)
    draft = _draft(request, _state(request, form), form)
    return _rulebook(request, "rules/book.html", draft, edit(draft, form))


@post("/rules/read", **_FORM)
def read_file(request: AnyRequest, body: RawBody) -> dict[str, str]:
    """A rules file as a draft, with a `warning` about any changed line left behind its `#`."""
    state, rules = _state(request, query_of(request)), parse_rules(body)
    # The review would refuse it too, but only once the page had turned into the other edition's.
    if rules.edition != state.rules.edition:
        must_suit(rules, state)
    (draft := RulesDraft(language_of(request), state.rules)).become(rules)
    warnings = map(draft.say.refusal, forgotten_lines(decode(body), rules))
    return {"draft": _sent(draft), "warning": " ".join(warnings)}


@post("/rules/review", **_FORM)
def review_draft(request: AnyRequest, body: RawBody) -> Response[str]:
    form = Form(body)
    draft = _draft(request, state := _state(request, form), form)
    return page(
        request, "rules/review.html", draft=_sent(draft), moves=review.moves(state, review.rules_of(draft))
    )


@post("/rules/preview", **_FORM)
def preview(request: AnyRequest, body: RawBody) -> Response[str]:
    form, say = Form(body), language_of(request)
    command = review.command_of(_draft(request, _state(request, form), form), form.under("move"))
    (entry, before, after), _ = playing.campaign_for(request, form).preview(command)
    return page(
        request,
        "rules/preview.html",
        differences=difference_rows(say, after.rules, before.rules),
        consequences=Narrator(say, after.rules).brief(
            [each for each in entry.steps if each.who in entry.names], entry.names
        ),
        forecast=forecast(say, before, after),
        last_entry=before.head,
    )


@post("/rules/apply", **_FORM)
def apply(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    form = Form(body)
    done = playing.play(
        request, form, lambda state: review.command_of(_draft(request, state, form), form.under("move"))
    )
    # The review has just listed each change.
    return done | {"go": "/rules", "sentences": done["sentences"][:1]}


@get("/rules/file", sync_to_thread=True)
def rules_file(request: AnyRequest) -> Response[bytes]:
    say, rules = Language(language_of(request).code), table_of(request).current.reader.state.rules
    return download(
        starting_file(say, rules).encode(), f"{say('web.rules.file-name')}.toml", "application/toml"
    )


ROUTES = [rulebook, version, edit_draft, read_file, review_draft, preview, apply, rules_file]
