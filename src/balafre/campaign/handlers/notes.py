"""The GM's own lines in the log."""

from balafre.base import limits
from balafre.base.names import tidy
from balafre.base.refusal import Refusal
from balafre.campaign.commands import Note
from balafre.campaign.draft import Draft
from balafre.rules.terms import FIELDS


def note(_: Draft, command: Note) -> Note:
    if not (text := tidy(command.text, FIELDS["note"], limits.NOTE_LENGTH)):
        raise Refusal("note-empty")
    return Note(text, command.public)
