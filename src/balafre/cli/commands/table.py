"""The live table, and players' links to it."""

import click

from balafre.base.numbers import within
from balafre.base.refusal import Refusal
from balafre.campaign import invites
from balafre.campaign.draft import find_in
from balafre.cli import options
from balafre.cli.framework import command
from balafre.cli.session import Session


@command("serve")
@options.whole("port")
@click.option("--lan", "--reseau", "lan", is_flag=True)
@click.option("--public-url", "--adresse-publique", "public_url", metavar="URL")
@click.option("--public-gm", "--mj-public", "public_gm", is_flag=True)
@click.option("--no-browser", "--sans-navigateur", "no_browser", is_flag=True)
def serve(
    session: Session, port: int | None, lan: bool, public_url: str | None, public_gm: bool, no_browser: bool
) -> None:
    within("--port", port or 0, 0, 65535)
    from balafre.cli.serving import open_table

    open_table(session, port, lan, public_url, public_gm, browser=not no_browser)


@command("invite")
@options.character(required=False)
@click.option("--screen", "--ecran", "screen", is_flag=True)
@click.option("--revoke", "--revoquer", "revoke", is_flag=True)
def invite(session: Session, name: str | None, screen: bool, revoke: bool) -> None:
    if screen == (name is not None):
        raise Refusal("cli.error.invite-who")
    journal, say = session.journal, session.say
    cast = journal.state.cast
    key = invites.SHARED_SCREEN if name is None else find_in(journal.state, name)
    who = say("cli.shared-screen") if name is None else cast[key].name
    if revoke:
        from balafre.table import judging

        judging.revoke(session.campaign, key)
        session.answer({"path": None}, say("cli.revoked", name=who))
        return
    from balafre.web.server.running_tables import origin_of

    path, origin = invites.join_path(invites.invite(journal, key)), origin_of(journal.path)
    if session.json:
        session.print_json({"path": path} | ({"url": origin + path} if origin else {}))
    elif origin:
        session.print(say("cli.invited", name=who, link=origin + path))
        _print_qr_code(session, origin + path)
    else:
        session.print(say("cli.invited-offline", name=who, path=path))


def _print_qr_code(session: Session, link: str) -> None:
    import io

    import segno

    drawing = io.StringIO()
    segno.make(link, micro=False).terminal(drawing, border=2, compact=True)
    session.print(drawing.getvalue().rstrip("\n"))
