"""A campaign, and a lone blow, from Python."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Self

from msgspec import to_builtins

from balafre.base.refusal import Refusal
from balafre.campaign.commands import Command, SetEffect, parse_command
from balafre.campaign.draft import find_in
from balafre.campaign.handlers.effects import from_preset
from balafre.campaign.invites import SHARED_SCREEN
from balafre.campaign.journal import Journal
from balafre.library.errors import refusals
from balafre.library.player import Player
from balafre.rules.ruleset.model import Rules
from balafre.table import documents, player, seats
from balafre.table.open_campaign import OpenCampaign
from balafre.text.language import CODES, Language, preferred_code
from balafre.text.narration import Narrator
from balafre.text.recap import recap_text
from balafre.views.encounters import encounters_json
from balafre.views.json_shapes import Status as Status
from balafre.views.log import line_json, played_json, read_lines
from balafre.views.scars import ScarIndex, scars_json
from balafre.views.status import table_json


class Report(NamedTuple):
    """What a command did: in a sentence or two, step by step, as `log --json` has it, and to whom."""

    summary: str
    explanation: list[str]
    entry: dict[str, Any]
    characters: list[Status]


def _language(code: str | None) -> Language:
    if code not in (None, *CODES):
        with refusals(Language(preferred_code())):
            raise Refusal("not-a-choice", typed=code, choices=CODES)
    return Language(code or preferred_code())


def _rules(source: str | PathLike[str], settings: Mapping[str, object] | None) -> Rules:
    from balafre.rules.ruleset.loading import load_rules, with_settings

    return with_settings(
        load_rules(str(source)), {key: str(value) for key, value in (settings or {}).items()}
    )


class Campaign:
    """Get one from `open`, `create` or `in_memory`. Names may be typed as loosely as on the command line."""

    def __init__(self, journal: Journal, say: Language) -> None:
        self._journal = journal
        self._table = OpenCampaign(journal)
        self._say = say
        self._scars = ScarIndex()

    @classmethod
    def open(cls, path: str | PathLike[str], *, lang: str | None = None) -> Self:
        with refusals(say := _language(lang)):
            return cls(Journal.open(Path(path)), say)

    @classmethod
    def create(
        cls,
        path: str | PathLike[str],
        rules: str | PathLike[str] = "pools",
        *,
        settings: Mapping[str, object] | None = None,
        lang: str | None = None,
    ) -> Self:
        """`rules` is `pools`, `wounds` or a rules file. An existing file is never overwritten."""
        with refusals(say := _language(lang)):
            return cls(Journal.create(Path(path), _rules(rules, settings)), say)

    @classmethod
    def in_memory(
        cls,
        rules: str | PathLike[str] = "pools",
        *,
        settings: Mapping[str, object] | None = None,
        lang: str | None = None,
    ) -> Self:
        with refusals(say := _language(lang)):
            return cls(Journal.in_memory(_rules(rules, settings)), say)

    def close(self) -> None:
        self._journal.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def play(
        self,
        kind: str,
        /,
        *,
        seed: int | None = None,
        dry_run: bool = False,
        request: str | None = None,
        **fields: object,
    ) -> Report:
        """Any command, by its name and fields: `play("staunch", name="Aude", at="tête")`.

        Python keeps the word `with` to itself, so that field of `ask` may be written `with_`.
        """
        with refusals(self._say):
            command = self._command(kind, fields)
            played, line = (
                self._table.preview(command, seed)
                if dry_run
                else self._table.play(command, seed=seed, request=request)
            )
            narrator, document = Narrator(self._say, played.after.rules), played_json(played)
            explanation = [text for told in narrator.details(played.entry) for _, text in told.steps]
            summary = narrator.summary(line)
            if names := document.get("revealed"):
                summary += " " + self._say("brief.shown.sentence", names=names)
            return Report(summary, explanation, document["entry"], document["characters"])

    def _command(self, kind: str, fields: dict[str, object]) -> Command:
        """Effects that Balafre names are named in the campaign's language."""
        if "with_" in fields:
            fields["with"] = fields.pop("with_")
        if "keep" in fields:
            fields.setdefault("lang", self._say.code)
        is_preset = kind == "effect" and fields.pop("preset", False)
        command = parse_command({**fields, "kind": kind})
        if is_preset and isinstance(command, SetEffect):
            return from_preset(self._journal.state.rules, command, self._say.code)
        return command

    def add(self, name: str, **sheet: object) -> Report:
        """`sheet` takes the options of the `add` command: `con=12, armour="mail", npc=True`."""
        return self.play("add", seed=None, dry_run=False, request=None, name=name, **sheet)

    def hit(
        self,
        target: str,
        damage: str | int,
        *,
        type: str | None = None,
        at: str | int | None = None,
        ignore_armour: bool = False,
        seed: int | None = None,
        dry_run: bool = False,
    ) -> Report:
        blow = {"damage": damage, "type": type, "at": at, "ignore_armour": ignore_armour}
        return self.play("hit", seed=seed, dry_run=dry_run, request=None, targets=[target], **blow)

    def turn(self, turns: int = 1, *, seed: int | None = None) -> Report:
        return self.play("turn", seed=seed, turns=turns)

    def undo(self) -> Report:
        return self.play("undo")

    def redo(self) -> Report:
        return self.play("redo")

    def status(self, name: str) -> Status:
        with refusals(self._say):
            state = self._journal.state
            return table_json(state, [find_in(state, name)])["characters"][0]

    def show(self) -> dict[str, Any]:
        """What `show --json` prints."""
        with refusals(self._say):
            return dict(table_json(self._journal.state))

    def encounters(self) -> list[dict[str, Any]]:
        """Those of `encounter --json`."""
        with refusals(self._say):
            return encounters_json(self._journal.state)

    def log(self) -> list[dict[str, Any]]:
        """The entries of `log --json`."""
        with refusals(self._say):
            return [dict(line_json(line)) for line in read_lines(self._journal)]

    def scars(self, name: str) -> list[dict[str, Any]]:
        """That character's, as in `story --json`."""
        with refusals(self._say), self._journal.reading() as store:
            state = self._journal.state
            return scars_json(self._scars.scars(store, state).get(find_in(state, name), ()))

    def recap(self, since: int | None = None) -> str:
        """The last evening as the players saw it, or all from the entry `since` on."""
        with refusals(self._say):
            return recap_text(self._say, self._journal.reading, self._journal.state, since)

    def player(self, name: str | None, *, own_dice: bool = True) -> Player:
        """That character's player; with `None`, the shared screen. Without `own_dice`, Balafre rolls."""
        with refusals(self._say):
            key = SHARED_SCREEN if name is None else seats.named(self._journal.state, name)
            return Player(player.Player(self._table, seats.Seat(key), own_dice), self._say)

    def proposals(self) -> list[dict[str, Any]]:
        """Those of `GET /api/proposals`, whether they come from a phone or a program."""
        with refusals(self._say):
            return list(to_builtins(documents.waiting_json(self._table)))

    def judge(self, proposal: str, accept: bool) -> dict[str, Any]:
        """Play a proposal once, or drop it. Returns what `POST /api/proposals/ID` does."""
        with refusals(self._say):
            return dict(documents.judge(self._say, self._table, proposal, accept))


def resolve_blow(
    damage: str | int,
    *,
    con: int | None = None,
    ste: int | None = None,
    armour: str | None = None,
    type: str | None = None,
    at: str | int | None = None,
    name: str | None = None,
    seed: int | None = None,
    lang: str | None = None,
) -> Report:
    """One blow on an unhurt character, with no file: in the pools edition for `con`, wounds for `ste`."""
    name = name or _language(lang)("status.target")
    with Campaign.in_memory("pools" if ste is None else "wounds", lang=lang) as campaign:
        campaign.add(name, con=con, ste=ste, armour=armour)
        return campaign.hit(name, damage, type=type, at=at, seed=seed)
