import re

from balafre.text.language import catalogue
from tests import ROOT

CHART_SETTING = "figure.facecolor"
SOURCE = "\n".join(
    path.read_text("utf-8")
    for path in (ROOT / "src" / "balafre").rglob("*")
    if path.suffix in (".py", ".html")
)


def test_every_key_that_a_page_names_has_a_message():
    named = set(re.findall(r"""["']((?:web|paper|figure)\.[\w.-]*[a-z0-9])["']""", SOURCE))
    keys = {key for key in named - {CHART_SETTING} if not key.endswith((".html", ".css"))}
    assert len(keys) > 150
    assert {key for key in keys if key not in catalogue(key.partition(".")[0])} == set()
