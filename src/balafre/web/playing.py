"""Playing a command on the GM's behalf, from any of their forms."""

from collections.abc import Callable
from typing import Any

from balafre.base.refusal import Refusal
from balafre.campaign.command_table import row_of
from balafre.campaign.commands import Command, Correction
from balafre.campaign.journal import Played
from balafre.campaign.state import State
from balafre.table.open_campaign import OpenCampaign
from balafre.text.narration import Narrator
from balafre.views.log import Line
from balafre.web.forms import Form
from balafre.web.pages import language_of
from balafre.web.server import receipts
from balafre.web.server.access import AnyRequest, table_of


def campaign_for(request: AnyRequest, form: Form) -> OpenCampaign:
    """A screen that still shows another campaign must not write to this one."""
    campaign = table_of(request).current
    if form.text("campaign") not in (None, campaign.key):
        raise Refusal("web.error.other-campaign")
    return campaign


def play(request: AnyRequest, form: Form, read: Callable[[State], Command]) -> dict[str, Any]:
    """`read` runs under the write lock, on the state that its command will meet."""
    played, line = campaign_for(request, form).play(
        read,
        seed=form.whole("seed"),
        request=form.text("request"),
        expect=form.expect,
        while_saving=table_of(request).foresee,
    )
    return reply_to(request, played, line)


def correct(request: AnyRequest, form: Form, command: Correction) -> dict[str, Any]:
    """The preview must be current when the GM confirms it. What is played after that is caught up with."""
    played, line = campaign_for(request, form).play(
        command,
        request=form.text("request"),
        expect=form.expect,
        progress=receipts.progress_of(request),
        catch_up=True,
    )
    return reply_to(request, played, line)


def reply_to(request: AnyRequest, played: Played, line: Line) -> dict[str, Any]:
    """What the GM's screen says of an entry that it has just made, and whom it then shows."""
    entry, narrator = played.entry, Narrator(language_of(request), played.after.rules)
    sentences = [*narrator.sentences(line), *narrator.consequences(entry)]
    sentences += [narrator.step(step, "") for step in entry.steps if step.form == "outside"][:1]
    arrivals = entry.after.cast if row_of(entry).arrival else {}
    newcomer = next((key for key, each in arrivals.items() if each and not each.off_stage), None)
    return {"sentences": sentences, "entry": entry.id, "select": newcomer}
