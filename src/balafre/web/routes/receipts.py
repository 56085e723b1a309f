"""A screen asks what became of a request whose reply it lacks. A POST also withdraws it, if there is time."""

import json
from typing import Any

from litestar import route
from litestar.concurrency import sync_to_thread

from balafre.base.refusal import Refusal
from balafre.campaign.storage import database, proposals
from balafre.table.open_campaign import GM, LONGEST_REQUEST, request_id
from balafre.web import playing
from balafre.web.pages import language_of
from balafre.web.server import receipts
from balafre.web.server.access import AnyRequest, player_of, table_of


@route("/gm/requests/{name:str}", http_method=["GET", "POST"], status_code=200)
async def of_the_gm(request: AnyRequest) -> dict[str, Any]:
    return await _fate(request)


@route("/p/{seat:str}/requests/{name:str}", http_method=["GET", "POST"], status_code=200)
async def of_a_player(request: AnyRequest) -> dict[str, Any]:
    await sync_to_thread(player_of, request)
    return await _fate(request)


async def _fate(request: AnyRequest) -> dict[str, Any]:
    if len(name := request.path_params["name"]) > LONGEST_REQUEST:
        raise Refusal("web.error.malformed")
    if request.method == "POST":
        receipts.withdraw(request, name)
    receipt = receipts.find(request, name)
    if receipt and receipt.working:
        return {"fate": "working", "progress": receipt.progress}
    if receipt is None or (receipt.receiving and not receipt.withdrawn):
        return {"fate": "unknown"}
    if receipt.status == 200:
        return {"fate": "done", "reply": _document(receipt.body)}
    # The table may have been restarted since, or have failed just after writing.
    if (reply := await sync_to_thread(_recorded, request, name)) is not None:
        return {"fate": "done", "reply": reply}
    if not receipt.withdrawn and (error := _document(receipt.body).get("error")):
        return {"fate": "refused", "status": receipt.status, "error": error}
    message = language_of(request)("web.error.withdrawn")
    return {"fate": "refused", "status": 409, "error": {"code": "withdrawn", "message": message}}


def _document(body: bytes) -> dict[str, Any]:
    return dict(json.loads(body)) if body.startswith(b"{") else {}


def _recorded(request: AnyRequest, name: str) -> dict[str, Any] | None:
    """A player is told that it counted, and reads the rest on their own page."""
    if (campaign := table_of(request).campaign) is None:
        return None
    known_as = request_id(sender := receipts.sender_of(request), name) or ""
    try:
        with campaign.writer.reading() as store:
            if proposal := proposals.requested(store, known_as):
                return {} if sender == GM else {"id": proposal.id}
            if played := campaign.recall(store, known_as):
                return playing.reply_to(request, *played) if sender == GM else {}
            return None
    except Refusal as refusal:
        # A damaged file will never tell, and the screen must be free to restore it.
        if refusal.root.code in database.DAMAGE:
            return None
        raise


ROUTES = [of_the_gm]
PLAYERS_ROUTES = [of_a_player]
