"""The fight as players may know it, from the corrected past.

Of someone else they learn who attacked whom and what word the victim now has, and only if that someone was
in sight then and still is. How far back it goes is counted in turns and in what is told: a count of entries
would include the secret ones, so it only stops a search that is far longer than any fight.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, Literal, NamedTuple
from zlib import crc32

from msgspec import Struct, json
from msgspec.structs import replace

from balafre.campaign.command_table import row_of
from balafre.campaign.commands import Attack, Heal, Hit, Note, Rest, Staunch
from balafre.campaign.history.entry_lookup import corrected, mentioning, past_of
from balafre.campaign.state import Entry, State
from balafre.campaign.storage.store import Store
from balafre.rules.character import Character
from balafre.rules.ruleset.model import Rules
from balafre.rules.steps import Step
from balafre.views.players import Word, in_sight, word_for

LENGTH = 10
_TURNS = 10
# Screens wait while entries are read, and a script can put any number of them in one turn.
_MOST_READ = 2_000
_FELT = (
    "health.", "body.", "blow.", "pools.", "wounds.", "bleeding.", "check.", "helpless.", "care.", "effect.",
    "asked.", "armour.absorb", "armour.worn", "armour.layers", "armour.broken", "armour.ignored",
    "armour.bypassed", "armour.bonus", "armour.repair", "armour.piece", "creature.", "gm.overrule",
)  # fmt: skip
# These name a helper, who may be hidden, and give their skill.
_OF_THE_HELPER = {("care.aid", form) for form in ("given", "passed", "failed")} | {("care.heal", "helper")}
_OF_THE_LANDING = ("body.table", "blow.location", "armour.piece")
# Only an attack has these, and a victim cannot tell a hidden attacker's from a bare blow.
_OF_THE_DEFENCE = {("effect.bonus", "ced"), ("effect.helpless", "exposed")}

Kind = Literal[
    "hits", "misses", "struck", "bandages", "fumbles", "heals", "hurt", "down", "dead", "rises", "unhurt"
]


class Event(Struct, frozen=True):
    """What everyone saw befall `name`. `roll` and `damage` are the dice of a doer who is a player's."""

    kind: Kind
    name: str
    feminine: bool = False
    by: str = ""
    roll: int | None = None
    damage: int | None = None


class Felt(Struct, frozen=True):
    """What one entry did to a player's character, with the `rules` of its time."""

    name: str
    steps: tuple[Step, ...]
    rules: Rules

    @property
    def checksum(self) -> int:
        """It names the steps to a phone that unfolds them, and depends on nothing else."""
        return crc32(json.encode(self.steps))


class Episode(Struct, frozen=True):
    """One entry. Its `number` only sorts it, and is never shown: it counts secret entries too.

    `days` are those of a rest.
    """

    number: int
    turn: int
    events: tuple[Event, ...] = ()
    felt: tuple[Felt, ...] = ()
    note: str = ""
    days: int = 0

    @property
    def cache_key(self) -> tuple[object, ...]:
        """All that its line depends on: what has no hash first."""
        return self.felt, self.events, self.turn, self.days, self.note

    @property
    def blows(self) -> list[tuple[Event, list[str]]]:
        """Each deed once, with all who did it: a pack's attacks make a sentence or two."""
        doers: dict[Event, list[str]] = {}
        for event in self.events:
            if event.by:
                doers.setdefault(replace(event, by=""), []).append(event.by)
        return [(event, _without_repeats(names)) for event, names in doers.items()]


def _without_repeats(names: list[str]) -> list[str]:
    """Copies that follow each other are told by their numbers: “Loup 1, 2 and 4”."""
    told, pack = [], None
    for name in dict.fromkeys(names):
        stem, _, number = name.rpartition(" ")
        told.append(number if stem == pack and number.isdigit() else name)
        pack = stem if stem and number.isdigit() else None
    return told


class Chronicle(NamedTuple):
    """What everyone saw, newest first, as of entry `head`. `latest` is a blow in full, or a note."""

    head: int = 0
    episodes: tuple[Episode, ...] = ()
    latest: Episode | None = None


def chronicle(store: Store, state: State, known: Chronicle, hidden: int | None = None) -> Chronicle:
    """Adds to what is `known`, which must be of the same past and the same people in sight.

    For the player of a `hidden` character, who sees what that character does.
    """

    def shows(key: int, character: Character) -> bool:
        return in_sight(character) or (key == hidden and not character.off_stage)

    known = _if_recent(known, state)
    episodes, latest, oldest = list[Episode](), None, state.clock.turn - _TURNS
    seen = {key: each for key, each in state.cast.items() if shows(key, each)}
    then, rules = set(seen), state.rules
    for entry in _standing(store, state.head, known.head):
        before, after = entry.before.clock, entry.after.clock
        if entry.turn < oldest or (
            before and after and (before.turn > after.turn or before.day != after.day)
        ):
            known = Chronicle()
            break
        if isinstance(entry.command, Note) and entry.command.public and not store.marks(entry.id).voided_by:
            episodes.append(Episode(entry.id, entry.turn, note=entry.command.text))
            latest = latest or episodes[-1]
        for key, character in entry.before.cast.items():
            if key in seen and character and shows(key, character):
                then.add(key)
            else:
                then.discard(key)
        witnessed = {
            key: seen[key]
            for key in entry.names
            if key in then and ((later := entry.after.cast.get(key)) is None or shows(key, later))
        }
        visible = replace(state, rules=rules, cast=witnessed)
        blows, changes = list(blows_seen(entry, visible)), list(_changes(entry, visible))
        if blows and not latest:
            latest = _as_last_blow(entry, visible, blows, changes)
        if events := (*(each for each in blows if each.by), *_care_seen(entry, visible), *changes):
            episodes.append(Episode(entry.id, entry.turn, events))
        if len(episodes) >= LENGTH and latest:
            break
        rules = entry.before.rules or rules
    kept = [each for each in (*episodes, *known.episodes) if each.turn >= oldest][:LENGTH]
    latest = latest or known.latest
    return Chronicle(state.head, tuple(kept), latest if latest and latest.turn >= oldest else None)


def _if_recent(known: Chronicle, state: State) -> Chronicle:
    return known if state.head - known.head <= _MOST_READ else Chronicle()


def _standing(store: Store, head: int, after: int) -> Iterator[Entry]:
    """Newest first. Undos and corrections tell nothing themselves: they have changed the others."""
    past = past_of(store)
    for number in range(head, after, -1)[:_MOST_READ]:
        if not store.entry(number).target and not store.marks(number).undone:
            yield corrected(store, number, past)


def blows_seen(entry: Entry, visible: State) -> Iterator[Event]:
    """An attack from someone unseen is a blow from nowhere, or nothing at all if it misses."""
    by_name = {entry.names[key]: character for key, character in visible.cast.items()}
    command = entry.command
    named = (
        command.attacker if isinstance(command, Attack) else command.by if isinstance(command, Hit) else None
    )
    attacker = by_name.get(named or "")
    roll = None
    for step in entry.steps:
        if (step.rule, step.form) == ("fight.assault", "strikes"):
            attacker = by_name.get(str(step.values["attacker"]))
        if step.rule not in ("armour.attack", "blow.damage") or not (victim := visible.cast.get(step.who)):
            continue
        event = Event("struck", victim.name, victim.sheet.feminine, attacker.name if attacker else "")
        shown = attacker and not attacker.sheet.npc
        if step.rule == "armour.attack":
            roll = step.values["roll"] if shown else None
            if attacker and step.form == "misses":
                yield replace(event, kind="misses", roll=roll)
        elif step.form in ("rolled", "given"):
            damage = step.values["damage"] if shown else None
            yield replace(event, kind="hits", roll=roll, damage=damage) if attacker else event


def _care_seen(entry: Entry, visible: State) -> Iterator[Event]:
    command = entry.command
    if not (isinstance(command, Staunch | Heal) and command.by and entry.steps):
        return
    by_name = {entry.names[key]: character for key, character in visible.cast.items()}
    if (helper := by_name.get(command.by)) and (patient := by_name.get(command.name)):
        tried = next((step for step in entry.steps if step.rule == "care.aid"), None)
        roll: Any = tried.values.get("roll") if tried and not helper.sheet.npc else None
        kind: Kind = "heals" if isinstance(command, Heal) else "bandages"
        if tried and tried.form == "failed":
            kind = "fumbles"
        yield Event(kind, patient.name, patient.sheet.feminine, helper.name, roll)


def _changes(entry: Entry, visible: State) -> Iterator[Event]:
    for key, character in visible.cast.items():
        before, after = entry.before.cast.get(key), entry.after.cast.get(key)
        if before and after:
            was, now = word_for(entry.before.rules or visible.rules, before), word_for(visible.rules, after)
            if was != now:
                yield Event(_change(was, now), character.name, character.sheet.feminine)


def _change(was: Word, now: Word) -> Kind:
    return "rises" if was in ("down", "dead") and now in ("unhurt", "hurt") else now


def _as_last_blow(entry: Entry, visible: State, blows: list[Event], changes: list[Event]) -> Episode:
    """The players' characters are on the shared screen with their numbers, so their part is told in full."""
    felt = tuple(
        Felt(character.name, _losses_summed(steps), visible.rules)
        for key, character in visible.cast.items()
        if not character.sheet.npc and (steps := _felt(entry, key))
    )
    told = {each.name for each in felt}
    events = [*blows, *(each for each in changes if each.kind != "hurt")]
    return Episode(
        entry.id, entry.turn, tuple(each for each in events if each.by or each.name not in told), felt
    )


def _losses_summed(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    """Several blows are one toll, which a line of the shared screen can hold."""
    losses: list[dict[str, Any]] = [step.values for step in steps if step.rule == "blow.loss"]
    if len(losses) < 2:
        return steps
    toll = {"net": sum(each["net"] for each in losses), "location": None, "after": losses[-1]["after"]}
    first = next(step for step in steps if step.rule == "blow.loss")
    return replace(first, values=first.values | toll), *(step for step in steps if step.rule != "blow.loss")


def own_story(store: Store, state: State, key: int, known: Chronicle) -> Chronicle:
    """The latest things that happened to one character, added to what is `known` of the same past."""
    past, name, known = past_of(store), state.cast[key].name, _if_recent(known, state)
    entries = _standing(store, state.head, known.head) if known.head else mentioning(store, key)

    def episodes() -> Iterator[Episode]:
        for entry in entries:
            if key in entry.after.cast and not row_of(entry).arrival and (steps := _felt(entry, key)):
                rules = past.rules_of(store, entry.id, past.retelling(store, entry.id) is not None)
                days = entry.command.days if isinstance(entry.command, Rest) else 0
                yield Episode(
                    entry.id, entry.turn, felt=(Felt(name, steps, rules or state.rules),), days=days
                )

    return Chronicle(state.head, tuple(islice(chain(episodes(), known.episodes), LENGTH)))


def _felt(entry: Entry, key: int) -> tuple[Step, ...]:
    """Not the attack roll, which shows the attacker's skill, nor the attacker's dice, nor the GM's notes."""
    hidden = _OF_THE_HELPER | _OF_THE_DEFENCE if row_of(entry).blow else _OF_THE_HELPER
    felt, landing = list[Step](), list[Step]()
    for step in entry.steps:
        if step.who != key:
            continue
        if step.rule == "armour.attack":
            # Against armour in pieces, an attack is located first. It is told like a bare blow, if it lands.
            landing = []
            while felt and felt[-1].rule in _OF_THE_LANDING:
                landing.insert(0, felt.pop())
        elif step.rule.startswith(_FELT) and step.form != "note" and (step.rule, step.form) not in hidden:
            felt.append(_without_dice(step))
            if step.rule == "blow.damage":
                felt, landing = felt + landing, []
    return tuple(felt)


def _without_dice(step: Step) -> Step:
    if step.rule != "blow.damage" or step.form not in ("rolled", "given"):
        return replace(step, who=0)
    values = {name: value for name, value in step.values.items() if name not in ("dice", "faces")}
    return replace(step, form="given", values=values, who=0)


def merged(own: Iterable[Episode], public: Iterable[Episode], name: str) -> tuple[Episode, ...]:
    """One player's story. They know more of themselves than a word, and no other player's dice."""
    story = {each.number: each for each in own}
    for episode in public:
        events = tuple(
            each if each.by == name else replace(each, roll=None, damage=None)
            for each in episode.events
            if each.by or each.name != name
        )
        if events or episode.note:
            story[episode.number] = replace(story.get(episode.number, episode), events=events)
    return tuple(story[number] for number in sorted(story, reverse=True)[:LENGTH])
