"""Players' proposals, on the GM's screen."""

from functools import partial
from typing import Any, NamedTuple

from litestar import Response, get, post
from litestar.params import RawBody
from markupsafe import Markup

from balafre.base.refusal import Refusal
from balafre.campaign.storage import proposals
from balafre.campaign.storage.proposals import Proposal
from balafre.table import judging
from balafre.table.open_campaign import OpenCampaign
from balafre.table.permissions import locations
from balafre.text.narration import Narrator
from balafre.views.log import Line
from balafre.views.players import bodies_of
from balafre.web import playing
from balafre.web.forms import Form
from balafre.web.gm.blow_preview import in_the_forms_words
from balafre.web.pages import fragment, language_of, page, query_of
from balafre.web.players import forms
from balafre.web.server.access import AnyRequest, server_of, table_of


class Previewed(NamedTuple):
    """What a proposal would do now, or why the rules refuse it."""

    proposal: Proposal
    line: Line | None
    refusal: Refusal | None


def _previewed(campaign: OpenCampaign, proposal: Proposal) -> Previewed:
    try:
        with in_the_forms_words():
            return Previewed(proposal, Line(judging.preview(campaign, proposal.id).entry), None)
    except Refusal as refusal:
        return Previewed(proposal, None, refusal)


def waiting_html(request: AnyRequest) -> Markup:
    """With them comes the public address of last time, for which phones may be waiting too."""
    campaign, awaited = table_of(request).current, server_of(request).network.awaited
    with campaign.reading() as (store, views):
        previews = [_previewed(campaign, each) for each in proposals.waiting(store)]
    if not (previews or awaited):
        return Markup('<div id="proposals" hidden></div>')
    rules = views.state.rules
    values = {"narrator": Narrator(language_of(request), rules), "places": locations(rules)}
    return Markup(fragment(request, "players/proposals.html", previews=previews, awaited=awaited, **values))


@get("/gm/dialog/proposal", sync_to_thread=True)
def dialog(request: AnyRequest) -> Response[str]:
    with table_of(request).current.reading() as (store, views):
        proposal = judging.still_waiting(proposals.find(store, query_of(request).text("id") or ""))
    state = views.state
    asked = judging.as_named_now(state, proposal)
    present = {key: each for key, each in state.cast.items() if not each.off_stage or key == proposal.target}
    return page(
        request,
        "players/proposal.html",
        proposal=proposal,
        asked=asked,
        sender=state.cast[proposal.sender].sheet,
        present=present,
        rules=state.rules,
        bodies=bodies_of(state.rules, (state.cast[key].sheet for key in (proposal.target, *present))),
    )


def _change(form: Form) -> judging.Change | None:
    return partial(forms.changed, form) if form.flag("who") else None


@post("/gm/proposals/{proposal:str}/preview", sync_to_thread=True, status_code=200)
def preview(request: AnyRequest, body: RawBody) -> Response[str]:
    form = Form(body)
    with in_the_forms_words():
        played = judging.preview(
            playing.campaign_for(request, form), request.path_params["proposal"], _change(form)
        )
    narrator = Narrator(language_of(request), played.after.rules)
    return page(request, "players/proposal-preview.html", line=Line(played.entry), narrator=narrator)


@post("/gm/proposals/{proposal:str}", sync_to_thread=True, status_code=200)
def judge(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    form, proposal = Form(body), request.path_params["proposal"]
    campaign, named = playing.campaign_for(request, form), form.text("request")
    if form.flag("drop"):
        dropped = judging.drop(campaign, proposal, named)
        return {"sentences": [language_of(request)("web.proposal.dropped", name=dropped.name)]}
    with in_the_forms_words():
        return playing.reply_to(request, *judging.accept(campaign, proposal, _change(form), named))


ROUTES = [dialog, preview, judge]
