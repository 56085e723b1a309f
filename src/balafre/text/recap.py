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
            sentences, turns = [], [each.turn for each in scene if each.blows]
            if npcs := list(dict.fromkeys(name for each in scene for name in each.npcs)):
                key = "recap.fight" if turns[-1] > turns[0] else "recap.skirmish"
                sentences.append(self.say(key, turns=turns[-1] - turns[0] + 1, names=self._names(npcs)))
            if days := sum(each.days for each in scene):
                sentences.append(self.say("recap.day" if days == 1 else "recap.days", days=days))
            falls = [fall for each in scene for fall in each.falls]
            dead = {each.name for each in falls if each.fate == "dead"}
            sentences += self._falls(falls)
            sentences += self._scars([scar for each in scene for scar in each.scars if scar.name not in dead])
            notes = [self._note(each.note) for each in scene if each.note]
            if lines := [*([" ".join(sentences)] if sentences else []), *notes]:
                yield "\n".join(lines)

    def _falls(self, falls: list[Fall]) -> Iterator[str]:
        """How each ended. The NPCs who share a fate and its cause share a sentence, and come first."""
        last, fell = (
            {each.name: each for each in falls},
            {each.name: each for each in falls if each.fate != "rises"},
        )
        groups: dict[tuple[bool, str, str, str], list[Fall]] = {}
        for name, fall in last.items():
            end = "rallies" if fall.fate == "rises" and name in fell else fall.fate
            by = fell[name].by if name in fell else ""
            groups.setdefault((fall.played, end, by, name if fall.played else ""), []).append(fall)
        for (played, key, by, _), group in sorted(groups.items(), key=lambda each: each[0][0]):
            form = "slain" if by and key == "dead" and not played else f"{key}-by" if by else key
            names = self._names([each.name for each in group])
            yield capital(self.say(f"recap.fall.{form}", names=names, count=len(group), by=by))

    def _scars(self, scars: list[NewScar]) -> Iterator[str]:
        by_name: dict[str, dict[str, None]] = {}
        for scar in scars:
            key = "recap.scar.at-by" if scar.by else "recap.scar.at"
            at = at_location(self.say, scar.place).lstrip()
            by_name.setdefault(scar.name, {})[self.say(key, at=at, by=scar.by)] = None
        for name, places in by_name.items():
            key = "recap.scar.keeps" if len(places) == 1 else "recap.scar.keeps-several"
            yield self.say(key, name=name, places=self._few(list(places)))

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
