"""An evening in a few lines of plain text, to paste in a chat."""

from collections.abc import Iterable, Iterator

from balafre.base.names import numbered
from balafre.campaign.history.standing_entries import Reading
from balafre.campaign.state import State
from balafre.text import phrases
from balafre.text.fragments import at_location
from balafre.text.language import Language, capital
from balafre.views.recap import Evening, Fall, Moment, NewScar, evening
from balafre.views.status import Status

# What one message of a chat holds.
LONGEST = 2_000
# How many names a list keeps, and how many characters a note, from the fullest telling to the briefest.
_DETAIL = ((12, 500), (6, 250), (3, 100))
# Chats differ in how they escape, so each sign that one of them acts on becomes its full-width twin.
_INERT = {ord(sign): ord(sign) + 0xFEE0 for sign in "@*_~`|<>[]#\\"}


def recap_text(say: Language, reading: Reading, state: State, since: int | None = None) -> str:
    told = evening(reading, state, since)
    if not told.moments:
        return say("recap.nothing")
    for most_names, longest_note in _DETAIL:
        teller = _Teller(say, most_names, longest_note)
        title, story, party = teller.title(told), list(teller.story(told.moments)), teller.party(told)
        if len(text := _joined(title, *story, party)) <= LONGEST:
            return text
    while story and len(text) > LONGEST:
        del story[0]
        text = _joined(title, say("recap.earlier"), *story, party)
    return text if len(text) <= LONGEST else text[: LONGEST - 1] + "…"


def _joined(*paragraphs: str) -> str:
    return "\n\n".join(filter(None, paragraphs)).translate(_INERT).replace("://", "\uff1a//")


def _scenes(moments: Iterable[Moment]) -> Iterator[list[Moment]]:
    """A fight is one scene, with its notes. So are days in a row, and whatever happens between fights."""
    scene: list[Moment] = []
    for moment in moments:
        starts_fight = moment.blows and not any(each.blows for each in scene)
        if scene and moment.worth_telling and (starts_fight or bool(moment.days) != bool(scene[-1].days)):
            yield scene
            scene = []
        scene += [moment] if moment.worth_telling else []
        if scene and moment.closes and not scene[-1].days:
            yield scene
            scene = []
    if scene:
        yield scene


class _Teller:
    def __init__(self, say: Language, most_names: int, longest_note: int) -> None:
        self.say, self.most_names, self.longest_note = say, most_names, longest_note

    def title(self, told: Evening) -> str:
        first = told.day - sum(each.days for each in told.moments)
        return self.say(
            "recap.title" if first == told.day else "recap.title-days", first=first, last=told.day
        )

    def story(self, moments: list[Moment]) -> Iterator[str]:
        for scene in _scenes(moments):
            sentences = list(self._fight(scene))
            if days := sum(each.days for each in scene):
                sentences.append(self.say("recap.day" if days == 1 else "recap.days", days=days))
            falls = [fall for each in scene for fall in each.falls]
            dead = {each.name for each in falls if each.fate == "dead"}
            sentences += self._falls(falls)
            sentences += self._scars([scar for each in scene for scar in each.scars if scar.name not in dead])
            notes = [self._note(each.note) for each in scene if each.note]
            if lines := [*([" ".join(sentences)] if sentences else []), *notes]:
                yield "\n".join(lines)

    def _fight(self, scene: list[Moment]) -> Iterator[str]:
        """Who is a foe is the GM's to know: it is against the packs that traded blows with the party."""
        npcs = list(dict.fromkeys(name for each in scene for name in each.npcs))
        if not npcs:
            if struck := list(dict.fromkeys(name for each in scene for name in each.struck)):
                yield self.say("recap.struck", names=self._names(struck), count=len(struck))
            return
        turns = [each.turn for each in scene if each.blows]
        packs = {numbered(name)[0] for each in scene for name in each.foes}
        foes = [name for name in npcs if numbered(name)[0] in packs]
        key = ("recap.fight" if turns[-1] > turns[0] else "recap.skirmish") + ("-against" if foes else "")
        yield self.say(key, turns=turns[-1] - turns[0] + 1, names=self._names(foes or npcs))
        if others := [name for name in npcs if foes and name not in foes]:
            yield self.say("recap.others", names=self._names(others), count=len(others))

    def _falls(self, falls: list[Fall]) -> Iterator[str]:
        """How each ended, in the order of the blows. NPCs who share a fate and its cause share a sentence."""
        ends: dict[str, tuple[int, str, Fall]] = {}
        for when, fall in enumerate(falls):
            then, _, fell = ends.get(fall.name, (when, "", None))
            if fell and fell.fate != "rises" and fall.fate == "rises":
                ends[fall.name] = then, "rallies", fell._replace(fate="rises")
            elif fell and fell.fate == "down" and fell.by and not fall.by:
                ends[fall.name] = then, "succumbs", fell
            else:
                ends[fall.name] = when, fall.fate, fall
        groups: dict[tuple[str, str, str], list[str]] = {}
        for _, end, fall in sorted(ends.values()):
            slain = fall.by and not fall.played and end in ("dead", "succumbs")
            form = "slain" if slain else f"{end}-by" if fall.by else end
            groups.setdefault((form, fall.by, fall.name if fall.played else ""), []).append(fall.name)
        for (form, by, _), names in groups.items():
            yield capital(self.say(f"recap.fall.{form}", names=self._names(names), count=len(names), by=by))

    def _scars(self, scars: list[NewScar]) -> Iterator[str]:
        """A sentence for each one scarred, with the places that they owe to each hand."""
        by_name: dict[str, dict[str, dict[str, None]]] = {}
        for scar in scars:
            at = self.say("recap.scar.at", at=at_location(self.say, scar.place).lstrip(), location=scar.place)
            by_name.setdefault(scar.name, {}).setdefault(scar.by, {})[at] = None
        for name, hands in by_name.items():
            told = [
                self.say(
                    "recap.scar." + ("more" if rank else "first") + ("-by" if by else ""),
                    places=self._few(list(places)),
                    count=len(places),
                    by=by,
                )
                for rank, (by, places) in enumerate(hands.items())
            ]
            yield self.say(
                "recap.scar.keeps", name=name, scars=self.say("recap.scar.and").join(self._few(told))
            )

    def _note(self, text: str) -> str:
        text = " ".join(text.split())
        short = text if len(text) <= self.longest_note else text[: self.longest_note].rstrip() + "…"
        return self.say("recap.note", text=short)

    def _names(self, names: list[str]) -> list[str]:
        """« Loup × 3 » stands for three numbered copies. Two are named."""
        packs: dict[str, list[str]] = {}
        for name in names:
            packs.setdefault(numbered(name)[0], []).append(name)
        told = ([f"{stem} × {len(pack)}"] if pack[2:] else pack for stem, pack in packs.items())
        return self._few([name for pack in told for name in pack])

    def _few(self, items: list[str]) -> list[str]:
        return items if len(items) <= self.most_names else [*items[: self.most_names], "…"]

    def party(self, told: Evening) -> str:
        lines = [self.say("recap.member", name=each.name, how=self._how(each)) for each in told.party]
        return "\n".join([self.say("recap.party"), *lines]) if lines else ""

    def _how(self, status: Status) -> str:
        say = self.say
        if status.state == "dead":
            return phrases.state(say, status)
        hurt = status.hp != status.max_hp or any(part.share for part in status.parts.values())
        words = [say("recap.hp", hp=phrases.hp(say, status)) if hurt else say("recap.unhurt")]
        words += [phrases.state(say, status)] if status.state != "conscious" else []
        words += [say("recap.bleeds")] if status.bleeding else []
        return ", ".join(words + self._few([say.value(each.label) for each in status.effects]))
