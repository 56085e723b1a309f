"""The JSON API: the same commands and documents as the command line, for bots."""

from typing import Any, TypeVar, cast

import msgspec
from litestar import get, post
from litestar.params import RawBody

from balafre.base.numbers import within
from balafre.base.refusal import Refusal
from balafre.campaign.journal import Expect, Played
from balafre.text.narration import Narrator
from balafre.views.log import Line, line_json, line_of, lines_of, play_and_read, played_json
from balafre.views.rulebook import rules_json
from balafre.views.status import status_json, table_json
from balafre.web import answers
from balafre.web.pages import language_of, query_of
from balafre.web.players import acting, judging
from balafre.web.players.sight import sight_of
from balafre.web.playing import request_id
from balafre.web.server.access import AnyRequest, Seat, gm_only, is_gm, seat_of, table_of
from balafre.web.server.rates import LARGEST_FROM_A_PLAYER

LOG_PAGE = 1_000

T = TypeVar("T")


def _decoded(body: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(body, type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise Refusal("bad-command", detail=str(error)) from None


def _player(request: AnyRequest) -> Seat:
    if is_gm(request):
        raise Refusal("web.error.forbidden")
    return seat_of(request)


def _players_order(body: bytes) -> answers.Order:
    if len(body) > LARGEST_FROM_A_PLAYER:
        raise Refusal("web.error.too-large")
    order = _decoded(body, answers.Order)
    if order.seed is not None or order.dry_run:
        raise Refusal("web.error.forbidden")
    return order


@get("/api/state", guards=[gm_only], sync_to_thread=True)
def state(request: AnyRequest) -> answers.Table:
    now = table_of(request).current.reader.state
    return {**table_json(now), "last_entry": now.head}


@get("/api/log", guards=[gm_only], sync_to_thread=True)
def log(request: AnyRequest) -> answers.Log:
    after = query_of(request).whole("after") or 0
    within("after", after, 0, 2**53)
    with table_of(request).current.reading() as (store, views):
        narrator = Narrator(language_of(request), views.state.rules)
        lines = list(lines_of(store, store.entries(after + 1, after + LOG_PAGE)))
    return {"entries": [{**line_json(line), "text": narrator.summary(line)} for line in lines]}


@get("/api/rules", guards=[gm_only], sync_to_thread=True)
def rules(request: AnyRequest) -> dict[str, Any]:
    return rules_json(table_of(request).current.reader.state.rules)


@get("/api/me", sync_to_thread=True)
def me(request: AnyRequest) -> answers.Seat:
    return _seen(request, _player(request))


def _seen(request: AnyRequest, seat: Seat) -> answers.Seat:
    sight = sight_of(request, seat.token)
    audience, proposal = sight.audience, sight.proposal
    return {
        "turn": audience.turn,
        "characters": [status_json(audience.rules, each) for each in audience.shown],
        "others": [{"name": other.name, "word": other.word} for other in audience.others],
        "order": [each.name for each in audience.lineup.order],
        "acting": audience.lineup.acting or None,
        "next": audience.lineup.next or None,
        "proposal": {"id": proposal.id, "status": proposal.fate, "command": proposal.command}
        if proposal
        else None,
        "check": str(sight.ticket) if sight.ticket else None,
        "own_dice": sight.own_dice,
    }


@post("/api/commands", sync_to_thread=True, status_code=200)
def commands(request: AnyRequest, body: RawBody) -> answers.Played | answers.Seat:
    if not is_gm(request):
        seat, order = seat_of(request), _players_order(body)
        acting.answer(request, seat, lambda _: order.command, order.request, order.expect or Expect())
        return _seen(request, seat)
    table, order = table_of(request), _decoded(body, answers.Order)
    known_as = None if order.dry_run else request_id("gm", order.request)
    journal = table.current.writer
    played, line = play_and_read(journal, order.command, order.seed, order.dry_run, order.expect, known_as)
    if not order.dry_run:
        table.ring()
    return _played(request, played, line, played.before.head if order.dry_run else played.after.head)


def _played(request: AnyRequest, played: Played, line: Line, last: int) -> answers.Played:
    text = Narrator(language_of(request), played.after.rules).summary(line)
    return cast(
        answers.Played, played_json(played) | {"text": text, "seed": played.entry.seed, "last_entry": last}
    )


@post("/api/proposals", sync_to_thread=True, status_code=200, request_max_body_size=LARGEST_FROM_A_PLAYER)
def propose(request: AnyRequest, body: RawBody) -> answers.Receipt:
    """Read as any order, so that what is not a player's to send is refused as such, and not as malformed."""
    seat, order = _player(request), _players_order(body)
    if order.expect:
        raise Refusal("web.error.forbidden")
    return {"id": acting.propose(request, seat, lambda _: order.command, order.request)}


@get("/api/proposals", guards=[gm_only], sync_to_thread=True)
def proposals(request: AnyRequest) -> answers.Proposals:
    waiting = judging.waiting(request)
    return {"proposals": [{"id": each.id, "from": each.name, "command": each.command} for each in waiting]}


@post("/api/proposals/{id:str}", guards=[gm_only], sync_to_thread=True, status_code=200)
def judge(request: AnyRequest, body: RawBody) -> answers.Accepted | answers.Settled:
    proposal, journal = request.path_params["id"], table_of(request).current.writer
    if not _decoded(body, answers.Verdict).accept:
        return answers.Settled(id=judging.drop(request, proposal).id, status="dropped")
    played = judging.accept(request, proposal)
    told = _played(request, played, line_of(journal, played.entry), played.after.head)
    accepted: answers.Accepted = {**told, "id": proposal, "status": "accepted"}
    return accepted


ROUTES = [state, log, rules, me, commands, propose, proposals, judge]
