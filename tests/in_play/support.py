"""A campaign in play, with no server and no file."""

import contextlib
import io
import shlex

from balafre import BalafreError, Campaign
from balafre.base.refusal import Refusal
from balafre.cli.root import root
from balafre.cli.session import Session
from balafre.web.pages import speaker
from balafre.web.players.pages import written
from tests.web.support import text_of


class Evening(Campaign):
    @property
    def table(self):
        return self._table

    def __call__(self, *lines):
        """Plays lines of the command line."""
        for line in lines:
            session = Session()
            session.journal = self._journal
            with contextlib.redirect_stdout(io.StringIO()):
                root.main(shlex.split(line), standalone_mode=False, obj=session)

    def seated(self, name):
        """The table's own player, behind the library's. `None` is the shared screen."""
        return self.player(name)._seated

    def page(self, name, language="en"):
        return written(speaker(language), self.seated(name).view())

    def read(self, name, element, language="en"):
        return text_of(self.page(name, language), element)


def refusal(call, *arguments, **fields):
    """Its code and message; `None` if the call is accepted."""
    try:
        call(*arguments, **fields)
    except BalafreError as error:
        return error.code, str(error)
    except Refusal as error:
        return error.root.code.rpartition(".")[2], speaker("en").refusal(error)
    return None
