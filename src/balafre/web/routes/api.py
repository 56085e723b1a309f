"""The JSON API: the same commands and documents as the command line, for bots."""

from typing import Annotated, Any, TypedDict, TypeVar

import msgspec
from litestar import get, post
from litestar.params import RawBody
from msgspec import Meta, Struct

from balafre.base.numbers import within
from balafre.base.refusal import Refusal
from balafre.campaign.commands import Command, SetEffect
from balafre.campaign.handlers.effects import from_preset
from balafre.campaign.journal import Expect
from balafre.campaign.storage.proposals import Proposed
from balafre.table import documents
from balafre.table.open_campaign import LONGEST_REQUEST
from balafre.table.player import Player
from balafre.text.language import Language
from balafre.text.narration import Narrator
from balafre.text.recap import recap_text
from balafre.views.log import line_json, lines_of
from balafre.views.rulebook import rules_json
from balafre.views.status import table_json
from balafre.web.pages import language_of, query_of
from balafre.web.server.access import AnyRequest, gm_only, is_gm, player_of, table_of
from balafre.web.server.rates import LARGEST_FROM_A_PLAYER

LOG_PAGE = 1_000

T = TypeVar("T")
RequestId = Annotated[str, Meta(max_length=LONGEST_REQUEST)]


class Order(Struct, forbid_unknown_fields=True):
    """A command. Sent again with the same `request`, it applies once. `dry_run` only previews it.

    With `preset`, an effect's `label` names a preset of the rules, which gives what the command does not.
    """

    command: Command
    request: RequestId | None = None
    seed: Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)] | None = None
    dry_run: bool = False
    expect: Expect | None = None
    preset: bool = False


class Proposing(Struct, forbid_unknown_fields=True):
    """What a player would do. Sent again with the same `request`, it gets the same id."""

    command: Proposed
    request: RequestId | None = None


class Verdict(Struct, forbid_unknown_fields=True):
    """`true` plays the proposal, once; `false` drops it."""

    accept: bool


class Fault(TypedDict):
    code: str
    message: str


class Refused(TypedDict):
    """Nothing was changed."""

    error: Fault


def _decoded(body: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(body, type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise Refusal("bad-command", detail=str(error)) from None


def _player(request: AnyRequest) -> Player:
    if is_gm(request):
        raise Refusal("table.error.forbidden")
    return player_of(request)


def _players_order(body: bytes) -> Order:
    if len(body) > LARGEST_FROM_A_PLAYER:
        raise Refusal("web.error.too-large")
    order = _decoded(body, Order)
    if order.seed is not None or order.dry_run or order.preset:
        raise Refusal("table.error.forbidden")
    return order


@get("/api/state", guards=[gm_only], sync_to_thread=True)
def state(request: AnyRequest) -> documents.StateJSON:
    now = table_of(request).current.reader.state
    return {**table_json(now), "last_entry": now.head}


@get("/api/log", guards=[gm_only], sync_to_thread=True)
def log(request: AnyRequest) -> documents.Log:
    after = query_of(request).whole("after") or 0
    within("after", after, 0, 2**53)
    with table_of(request).current.reading() as (store, views):
        narrator = Narrator(language_of(request), views.state.rules)
        lines = list(lines_of(store, store.entries(after + 1, after + LOG_PAGE)))
    return {"entries": [{**line_json(line), "text": narrator.summary(line)} for line in lines]}


@get("/api/rules", guards=[gm_only], sync_to_thread=True)
def rules(request: AnyRequest) -> dict[str, Any]:
    return rules_json(table_of(request).current.reader.state.rules)


@get("/api/recap", guards=[gm_only], sync_to_thread=True)
def recap(request: AnyRequest) -> documents.Recap:
    journal, say = table_of(request).current.writer, Language(language_of(request).code)
    return {"text": recap_text(say, journal.reading, journal.state, query_of(request).whole("since"))}


@get("/api/scars", guards=[gm_only], sync_to_thread=True)
def scars(request: AnyRequest) -> documents.Scars:
    return documents.all_scars_json(table_of(request).current)


@get("/api/me", sync_to_thread=True)
def me(request: AnyRequest) -> documents.SeatJSON:
    return documents.seat_json(_player(request).view())


@post("/api/commands", sync_to_thread=True, status_code=200)
def commands(request: AnyRequest, body: RawBody) -> documents.PlayedJSON | documents.SeatJSON:
    if not is_gm(request):
        player, order = player_of(request), _players_order(body)
        player.answer(order.command, order.request, order.expect)
        return documents.seat_json(player.view())
    campaign, order, say = table_of(request).current, _decoded(body, Order), language_of(request)
    command = order.command
    if order.preset:
        if not isinstance(command, SetEffect):
            raise Refusal("table.error.preset-of-an-effect")
        command = from_preset(campaign.reader.state.rules, command, say.code)
    if order.dry_run:
        played, line = campaign.preview(command, order.seed)
        return documents.told_json(say, played, line, played.before.head)
    played, line = campaign.play(command, seed=order.seed, request=order.request, expect=order.expect)
    return documents.told_json(say, played, line, played.after.head)


@post("/api/proposals", sync_to_thread=True, status_code=200, request_max_body_size=LARGEST_FROM_A_PLAYER)
def propose(request: AnyRequest, body: RawBody) -> documents.Made:
    """Read as any order, so that what is not a player's to send is refused as such, and not as malformed."""
    player, order = _player(request), _players_order(body)
    if order.expect:
        raise Refusal("table.error.forbidden")
    return {"id": player.propose(order.command, order.request).id}


@get("/api/proposals", guards=[gm_only], sync_to_thread=True)
def proposals(request: AnyRequest) -> documents.Proposals:
    return {"proposals": documents.waiting_json(table_of(request).current)}


@post("/api/proposals/{id:str}", guards=[gm_only], sync_to_thread=True, status_code=200)
def judge(request: AnyRequest, body: RawBody) -> documents.Accepted | documents.Settled:
    campaign, accept = table_of(request).current, _decoded(body, Verdict).accept
    return documents.judge(language_of(request), campaign, request.path_params["id"], accept)


ROUTES = [state, log, rules, recap, scars, me, commands, propose, proposals, judge]
