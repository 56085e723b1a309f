"""Players' proposals, on the GM's screen."""

from typing import Any, NamedTuple

from litestar import Response, get, post
from litestar.params import RawBody
from markupsafe import Markup

from balafre.base.refusal import Refusal
from balafre.campaign.commands import Attack
from balafre.campaign.journal import Journal
from balafre.campaign.state import State
from balafre.text.narration import Narrator
from balafre.views.log import Line
from balafre.web import playing
from balafre.web.forms import Form, care_of
from balafre.web.gm.blow_preview import in_the_forms_words
from balafre.web.pages import fragment, language_of, page, query_of
from balafre.web.players import judging
from balafre.web.players.permissions import locations
from balafre.web.server.access import AnyRequest, table_of
from balafre.web.server.proposals import Proposal, Proposed


class Previewed(NamedTuple):
    """What a proposal would do now, or why the rules refuse it. `load` fills the GM's blow form with it."""

    proposal: Proposal
    line: Line | None
    refusal: Refusal | None
    load: dict[str, object] | None


def _previewed(journal: Journal, proposal: Proposal) -> Previewed:
    command = proposal.command
    load: dict[str, object] | None = None
    if isinstance(command, Attack):
        given = {name: getattr(command, name) for name in ("weapon", "roll", "damage", "type", "at")}
        load = {"who": proposal.target, "attacker": proposal.sender, "seed": proposal.seed}
        load |= {"proposal": proposal.id} | {name: each for name, each in given.items() if each is not None}
    try:
        with in_the_forms_words():
            entry = journal.preview(judging.as_named_now(journal.state, proposal), proposal.seed).entry
    except Refusal as refusal:
        return Previewed(proposal, None, refusal, load)
    return Previewed(proposal, Line(entry), None, load)


def waiting_html(request: AnyRequest) -> Markup:
    if not (waiting := judging.waiting(request)):
        return Markup('<div id="proposals" hidden></div>')
    journal = table_of(request).current.reader
    with journal.reading():
        previews, rules = [_previewed(journal, each) for each in waiting], journal.state.rules
    narrator = Narrator(language_of(request), rules)
    return Markup(
        fragment(
            request, "players/proposals.html", previews=previews, narrator=narrator, places=locations(rules)
        )
    )


@get("/gm/dialog/proposal", sync_to_thread=True)
def dialog(request: AnyRequest) -> Response[str]:
    """To change a bandage or a healing. An attack is changed in the blow form."""
    proposal = judging.one_waiting(request, query_of(request).text("id"))
    state = table_of(request).current.reader.state
    names = {
        key: each.name for key, each in state.cast.items() if not each.off_stage or key == proposal.target
    }
    return page(
        request,
        "players/proposal.html",
        proposal=proposal,
        names=names,
        rules=state.rules,
        places=locations(state.rules),
    )


@post("/gm/proposals/{proposal:str}", sync_to_thread=True, status_code=200)
def judge(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    form, proposal = Form(body), request.path_params["proposal"]
    campaign = playing.campaign_for(request, form)
    if form.flag("drop"):
        return {
            "sentences": [
                language_of(request)("web.proposal.dropped", name=judging.drop(request, proposal).name)
            ]
        }

    def change(_: Proposed, state: State) -> Proposed:
        return care_of(form, form.name(state))

    played = judging.accept(request, proposal, change if form.flag("who") else None)
    return playing.reply_for(request, campaign.writer, played.entry)


ROUTES = [dialog, judge]
