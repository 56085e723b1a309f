"""The JSON API: the same commands and documents as the command line, for bots."""

from typing import Annotated, Any

import msgspec
from litestar import get, post
from litestar.params import RawBody
from msgspec import Meta, Struct

from balafre.base.names import fold
from balafre.base.numbers import within
from balafre.base.refusal import Refusal
from balafre.campaign.commands import Answer, Command
from balafre.campaign.invites import SHARED_SCREEN
from balafre.campaign.journal import Expect
from balafre.text.narration import Narrator
from balafre.views.log import entry_json, lines_of, play_and_read, played_json
from balafre.views.rulebook import rules_json
from balafre.views.status import status_json, table_json
from balafre.web.pages import language_of
from balafre.web.playing import LONGEST_REQUEST, request_id
from balafre.web.routes.gm import query_of
from balafre.web.routes.players import answer_check, sight_of
from balafre.web.server.access import AnyRequest, Seat, gm_only, is_gm, seat_of, table_of

LOG_PAGE = 1_000


class Order(Struct, forbid_unknown_fields=True):
    """A command. Sent again with the same `request`, it applies once. `dry_run` only previews it."""

    command: Command
    request: Annotated[str, Meta(max_length=LONGEST_REQUEST)] | None = None
    seed: Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)] | None = None
    dry_run: bool = False
    expect: Expect | None = None


@get("/api/state", guards=[gm_only], sync_to_thread=True)
def state(request: AnyRequest) -> dict[str, Any]:
    now = table_of(request).current.reader.state
    return table_json(now) | {"last_entry": now.head}


@get("/api/log", guards=[gm_only], sync_to_thread=True)
def log(request: AnyRequest) -> dict[str, Any]:
    after = query_of(request).whole("after") or 0
    within("after", after, 0, 2**53)
    with table_of(request).current.reading() as (store, views):
        narrator = Narrator(language_of(request), views.state.rules)
        lines = list(lines_of(store, store.entries(after + 1, after + LOG_PAGE)))
    return {
        "entries": [entry_json(line.entry, line.marks) | {"text": narrator.summary(line)} for line in lines]
    }


@get("/api/rules", guards=[gm_only], sync_to_thread=True)
def rules(request: AnyRequest) -> dict[str, Any]:
    return rules_json(table_of(request).current.reader.state.rules)


@get("/api/me", sync_to_thread=True)
def me(request: AnyRequest) -> dict[str, Any]:
    if is_gm(request):
        raise Refusal("web.error.forbidden")
    return _seat_json(request, seat_of(request))


def _seat_json(request: AnyRequest, seat: Seat) -> dict[str, Any]:
    _, audience, now = sight_of(table_of(request), seat.token)
    return {
        "turn": audience.turn,
        "characters": [status_json(now.rules, each) for each in audience.shown],
        "others": [{"name": other.name, "word": other.word} for other in audience.others],
    }


@post("/api/commands", sync_to_thread=True, status_code=200)
def commands(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    table, seat = table_of(request), None if is_gm(request) else seat_of(request)
    try:
        order = msgspec.json.decode(body, type=Order)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise Refusal("bad-command", detail=str(error)) from None
    if seat:
        return _as_player(request, seat, order)
    known_as = None if order.dry_run else request_id("gm", order.request)
    journal = table.current.writer
    played, line = play_and_read(journal, order.command, order.seed, order.dry_run, order.expect, known_as)
    if not order.dry_run:
        table.ring()
    text = Narrator(language_of(request), played.after.rules).summary(line)
    last = played.before.head if order.dry_run else played.after.head
    return played_json(played) | {"text": text, "seed": played.entry.seed, "last_entry": last}


def _as_player(request: AnyRequest, seat: Seat, order: Order) -> dict[str, Any]:
    """Every other order gets one and the same refusal, whoever it names."""
    table, command, expect = table_of(request), order.command, order.expect or Expect()
    plain = order.seed is None and not order.dry_run and expect == Expect(checks=expect.checks)
    if seat.character == SHARED_SCREEN or not plain or not isinstance(command, Answer):
        raise Refusal("web.error.forbidden")
    if fold(command.name) != fold(sight_of(table, seat.token).audience.shown[0].name):
        raise Refusal("web.error.forbidden")
    answer_check(table, seat, command.answer, order.request, expect.checks)
    return _seat_json(request, seat)


ROUTES = [state, log, rules, me, commands]
