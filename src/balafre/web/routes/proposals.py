"""Players' proposals, on the GM's screen."""

from markupsafe import Markup

from balafre.web.server.access import AnyRequest


def waiting_html(request: AnyRequest) -> Markup:
    return Markup('<div id="proposals"></div>')


ROUTES: list[object] = []
