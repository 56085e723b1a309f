"""Playing a command on the GM's behalf, from any of their forms."""

from collections.abc import Callable
from typing import Any

from balafre.base.refusal import Refusal
from balafre.campaign.commands import Command
from balafre.campaign.journal import Journal
from balafre.campaign.state import Entry, State
from balafre.text.narration import Narrator
from balafre.views.log import line_of
from balafre.web.forms import Form
from balafre.web.pages import language_of
from balafre.web.server.access import AnyRequest, table_of
from balafre.web.server.open_campaign import OpenCampaign
from balafre.web.server.receipts import LONGEST_REQUEST


def campaign_for(request: AnyRequest, form: Form) -> OpenCampaign:
    """A screen that still shows another campaign must not write to this one."""
    campaign = table_of(request).current
    if form.text("campaign") not in (None, campaign.key):
        raise Refusal("web.error.other-campaign")
    return campaign


def request_id(sender: str, given: str | None) -> str | None:
    """Ids are kept apart by sender, so that nobody can ask for another's entry by guessing one."""
    if given and (len(given) > LONGEST_REQUEST or not given.isprintable()):
        raise Refusal("web.error.malformed")
    return f"{sender}:{given}" if given else None


def play(request: AnyRequest, form: Form, read: Callable[[State], Command]) -> dict[str, Any]:
    """`read` runs under the write lock, on the state that its command will meet."""
    journal, known_as = campaign_for(request, form).writer, request_id("gm", form.text("request"))
    with journal.writing() as store:
        earlier = store.requested(known_as) if known_as else None
        command = earlier.command if earlier else read(journal.state)
        played = journal.play(command, form.whole("seed"), known_as, form.expect)
    table_of(request).ring()
    return reply_for(request, journal, played.entry)


def reply_for(request: AnyRequest, journal: Journal, entry: Entry) -> dict[str, Any]:
    """What the GM's screen says of an entry that it has just made, and whom it then shows."""
    with journal.reading():
        line, narrator = line_of(journal, entry), Narrator(language_of(request), journal.state.rules)
    sentences = [*narrator.sentences(line), *narrator.consequences(entry)]
    sentences += [narrator.step(step, "") for step in entry.steps if step.form == "outside"][:1]
    arrivals = entry.after.cast if entry.kind == "add" else {}
    newcomer = next((key for key, each in arrivals.items() if each and not each.off_stage), None)
    return {"sentences": sentences, "entry": entry.id, "select": newcomer}
