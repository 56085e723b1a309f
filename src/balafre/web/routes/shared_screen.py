"""The shared screen in a window of the GM's own, which needs no link."""

from litestar import Response, get
from litestar.response import ServerSentEvent

from balafre.campaign.invites import SHARED_SCREEN
from balafre.table.player import Player, SeatView
from balafre.table.seats import Seat
from balafre.web.players import pages
from balafre.web.server.access import AnyRequest, table_of


def _seen(request: AnyRequest) -> SeatView:
    return Player(table_of(request).current, Seat(SHARED_SCREEN)).view()


@get("/screen", sync_to_thread=True)
def page(request: AnyRequest) -> Response[str]:
    return pages.whole(request, _seen)


@get("/screen/view")
async def view(request: AnyRequest) -> Response[str]:
    return await pages.view_alone(request, _seen)


@get("/screen/events")
async def changes(request: AnyRequest) -> ServerSentEvent:
    return pages.stream(request, _seen)


ROUTES = [page, view, changes]
