"""Opening the table, or showing the one that is already open, for a GM who may have no terminal."""

import sys
import tempfile
import threading
import webbrowser
from contextlib import ExitStack, suppress
from html import escape
from pathlib import Path

from balafre.base.refusal import Refusal, located
from balafre.campaign.invites import join_path
from balafre.cli.session import Session
from balafre.web.server import gm_token, running_tables
from balafre.web.server.network import Network, public_origin


def open_table(
    session: Session, port: int | None, lan: bool, public_url: str | None, public_gm: bool, browser: bool
) -> None:
    with located("at-option", option="--public-url"):
        public = None if public_url is None else public_origin(public_url)
    network = Network(lan=lan, public=public, public_gm=public_gm)
    with ExitStack() as starting:
        # A port that is asked for by number is a table of its own.
        if port is None:
            starting.enter_context(running_tables.starting())
            if (running := _already_open(session.named_path, network)) and (token := gm_token.saved()):
                starting.close()
                link = running.direct + join_path(token)
                session.answer({"url": link, "running": True}, session.say("web.start.running", link=link))
                if browser:
                    webbrowser.open(link)
                return
        ready = False

        def announce(notice: running_tables.RunningTable, token: str, warnings: list[Refusal]) -> None:
            nonlocal ready
            ready = True
            starting.close()
            link = _announce(session, notice, token, warnings)
            if browser:
                threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()

        try:
            from balafre.web.lifecycle import serve_table

            serve_table(session.named_path, port, network, session.say.code, announce)
        except Exception as error:
            if browser and not ready and not (sys.stderr and sys.stderr.isatty()):
                _show_failure(session, error)
            raise


def _already_open(named: Path | None, wanted: Network) -> running_tables.RunningTable | None:
    """A table that holds that file, or any that was given none; and that is as widely open as was asked."""
    for notice in running_tables.running():
        same = notice.campaign == str(named.resolve()) if named else notice.named is None
        as_open = notice.lan >= wanted.lan and notice.public_gm >= wanted.public_gm
        if same and as_open and wanted.public in (None, notice.public):
            return notice
    return None


def _announce(
    session: Session, notice: running_tables.RunningTable, token: str, warnings: list[Refusal]
) -> str:
    """The GM's own link needs no proxy, which may not be up yet."""
    say, link = session.say, notice.direct + join_path(token)
    document, lines = {"url": link}, [say("cli.serving", link=link)]
    if notice.public and notice.public_gm:
        document["public_url"] = notice.public + join_path(token)
        lines.append(say("web.start.public", link=document["public_url"]))
    elif notice.public:
        lines.append(say("web.start.players", url=notice.public))
    else:
        lines.append(say("cli.serving-lan" if notice.lan else "cli.serving-local"))
    session.answer(document, "\n".join([*lines, *map(say.refusal, warnings), say("web.start.stop")]))
    return link


def _show_failure(session: Session, error: Exception) -> None:
    """Nobody reads standard error after a double click: the browser says it instead."""
    say = session.say
    cause = (
        say.refusal(error) if isinstance(error, Refusal) else say("cli.error.internal", detail=repr(error))
    )
    title = escape(say("web.start.failed"))
    page = (
        f'<!doctype html><html lang="{say.code}"><meta charset="utf-8"><title>{title}</title>'
        '<body style="max-width: 36rem; margin: 4rem auto; padding: 1rem; font: 1.1rem/1.5 sans-serif">'
        f"<h1>{title}</h1><p>{escape(cause)}</p>"
    )
    with suppress(OSError):
        with tempfile.NamedTemporaryFile("wb", prefix="balafre-", suffix=".html", delete=False) as file:
            file.write(page.encode(errors="replace"))
        webbrowser.open(Path(file.name).as_uri())
