"""From a command to the entry that it would become. Nothing is written here."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec.structs import replace

from balafre.base.refusal import Refusal
from balafre.campaign import commands as c
from balafre.campaign.command_table import perform
from balafre.campaign.draft import Draft
from balafre.campaign.state import Cursor, Entry, State
from balafre.campaign.storage.schema import FORMAT
from balafre.campaign.storage.store import Store

if TYPE_CHECKING:
    from balafre.campaign.history.corrections import PreparedCorrection, Progress
    from balafre.campaign.history.standing_entries import Reading


def prepare(
    reading: "Reading", current: Callable[[], State], command: c.Command, progress: "Progress | None" = None
) -> "PreparedCorrection | None":
    """The long part of a correction, to be done before any lock is taken. Other commands have none."""
    if not isinstance(command, c.Amend | c.Void):
        return None
    from balafre.campaign.history import corrections

    return corrections.prepare(reading, current, command, progress)


def resolve(
    store: Store, state: State, command: c.Command, seed: int, prepared: "PreparedCorrection | None" = None
) -> Entry:
    number = state.head + 1
    cursor = Cursor(undo=number)
    blank = Entry(id=number, command=command, format=FORMAT, turn=state.clock.turn, seed=seed, cursor=cursor)
    if isinstance(command, c.Undo):
        return _undo(store, state, blank)
    if isinstance(command, c.Redo):
        return _redo(store, state, blank)
    if isinstance(command, c.Amend | c.Void):
        from balafre.campaign.history.corrections import correct

        return prepared.finish(store, state, blank) if prepared else correct(store, state, blank, command)
    draft = Draft(state, number, seed)
    spelt_out = perform(draft, command)
    return replace(
        blank,
        command=spelt_out,
        dice=draft.roller.rolls,
        names=draft.names,
        steps=tuple(draft.steps),
        before=draft.state.change_to(state),
        after=state.change_to(draft.state),
        passed=draft.passed,
    )


def _undo(store: Store, state: State, blank: Entry) -> Entry:
    """Each entry stores the cursor that follows it, so both stacks are read off its predecessor."""
    if not state.cursor.undo:
        raise Refusal("nothing-to-undo")
    done = store.entry(state.cursor.undo)
    cursor = Cursor(undo=store.cursor_before(done.id).undo, redo=blank.id)
    return replace(
        blank, target=done.id, names=done.names, before=done.after, after=done.before, cursor=cursor
    )


def _redo(store: Store, state: State, blank: Entry) -> Entry:
    if not state.cursor.redo:
        raise Refusal("nothing-to-redo")
    undo = store.entry(state.cursor.redo)
    cursor = store.cursor_before(undo.id)
    return replace(
        blank, target=undo.target, names=undo.names, before=undo.after, after=undo.before, cursor=cursor
    )
