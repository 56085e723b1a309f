"""The Rules page's form, without a server."""

from urllib.parse import urlencode

from msgspec import json

from balafre.rules.ruleset.loading import differences, parse_rules, preset
from balafre.text.language import Language
from balafre.web.forms import Form
from balafre.web.forms.rules_draft import edit
from balafre.web.rules import review
from balafre.web.rules.checking import check
from balafre.web.rules.draft import RulesDraft
from balafre.web.rules.shape import dotted

HUMAN = "bodies.human.locations"


class Page:
    """Each edit goes through a form, and the draft through the text that the page keeps."""

    def __init__(self, rules=None, lang="fr"):
        self.draft = RulesDraft(Language(lang), rules or preset("pools"))

    def _send(self, **fields):
        self.view = edit(self.draft, Form(urlencode(fields, doseq=True).encode()))
        self.draft = RulesDraft(self.draft.say, self.draft.in_force, json.encode(self.draft.changes).decode())
        return self

    def type(self, **values):
        return self._send(typed=list(values), **values)

    def act(self, verb, key="", pasted=""):
        """Returns the key of the row that it adds, if any."""
        return self._send(act=f"{verb} {key}", pasted=pasted).view.focus.rpartition(".")[0]

    @property
    def faults(self):
        return {dotted(key): self.draft.say.refusal(each) for key, each in check(self.draft).faults.items()}

    @property
    def rules(self):
        """As the entry would leave them."""
        assert self.faults == {}
        return parse_rules(review.command_of(self.draft, {}).toml.encode())

    @property
    def locations(self):
        places = self.rules.bodies["human"].locations.values()
        return [(each.fr.capitalize(), each.d100, each.pool, each.limb or each.zone) for each in places]


def changed(page):
    return {
        each.key: each.value for each in differences(page.rules, page.draft.in_force) if each.key != "altered"
    }


def values_of(document, key=()):
    for name, part in document.items():
        yield from values_of(part, (*key, name)) if isinstance(part, dict) else [(*key, name)]
