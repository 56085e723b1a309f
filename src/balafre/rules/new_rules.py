"""A change of rules in the middle of a campaign: what differs, and what that does to each character."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

from msgspec import Struct, json
from msgspec.structs import replace

from balafre.base.names import pick
from balafre.base.numbers import encode_fraction, plain
from balafre.base.refusal import Refusal
from balafre.rules import pools
from balafre.rules.aftermath import conclude
from balafre.rules.character import UNHURT, Character, Injury, body_of
from balafre.rules.ruleset.loading import differences
from balafre.rules.ruleset.model import Body, Rules
from balafre.rules.sheets import must_fit
from balafre.rules.steps import Outcome, Step, Value, step
from balafre.rules.terms import FIELDS

# For each body, the location that takes the injuries of one that it has lost.
Moves = dict[str, dict[str, str]]


def rule_steps(was: Rules, rules: Rules) -> list[Step]:
    """One step for each key that differs. That of a new row keeps the `row`, as JSON."""
    steps = []
    for change in differences(rules, was):
        form = "added" if change.preset is None else "removed" if change.value is None else "changed"
        values = {"key": change.key, "before": brief(change.preset), "after": brief(change.value)}
        if isinstance(change.value, dict | Struct):
            values["row"] = json.encode(change.value, enc_hook=encode_fraction).decode()
        steps.append(Step("gm.overrule", f"rule-{form}", "house", values))
    return steps


def brief(value: object) -> Value:
    """A value of the rules as a step stores it. A whole row is an ellipsis."""
    if value is None:
        return None
    if isinstance(value, Fraction):
        return plain(value)
    if isinstance(value, list | tuple):
        return "–".join(map(str, value))
    return "…" if isinstance(value, dict | Struct) else str(value)


def dropped(was: Rules, rules: Rules, character: Character) -> list[str]:
    """Their hurt locations that the new rules lack. A part lost only with the one above it needs no place."""
    old, new = body_of(was, character), rules.bodies.get(character.sheet.body)
    lost = (part for part in character.maimed if old.locations[part].below not in character.maimed)
    hurt = {*character.injuries, *lost}
    return [key for key in old.locations if key in hurt and new and key not in new.locations]


def likely_heir(old: Body, new: Body, location: str) -> str:
    """Where a lost location's injuries would go: the part that it hung from, or else one like it."""
    place = above = old.locations[location]
    while above.below:
        if above.below in new.locations:
            return above.below
        above = old.locations[above.below]

    def likeness(key: str) -> tuple[bool, ...]:
        other = new.locations[key]
        return other.zone == place.zone, other.limb == place.limb, key == new.at(place.d100[0])

    return max(new.locations, key=likeness)


def moves_meant(was: Rules, rules: Rules, typed: Mapping[str, str], cast: Iterable[Character]) -> Moves:
    """Each `OLD=NEW` applies to every body in the cast that loses OLD. None of the living may be left out."""
    everyone = list(cast)
    moves: Moves = {key: {} for each in everyone if (key := each.sheet.body) in rules.bodies}
    gone = {
        body: {
            key: at
            for key, at in was.bodies[body].locations.items()
            if key not in rules.bodies[body].locations
        }
        for body in moves
    }
    for old_name, new_name in typed.items():
        if not (anyones := {key: place for places in gone.values() for key, place in places.items()}):
            raise Refusal("move-nothing", typed=old_name)
        old = pick(old_name, anyones, FIELDS["lost-location"])
        for body in (body for body in moves if old in gone[body]):
            moves[body][old] = pick(new_name, rules.bodies[body].locations, FIELDS["location"])
    stranded, remedy = [], dict[str, str]()
    for character in (each for each in everyone if not each.dead):
        body, places = character.sheet.body, body_of(was, character).locations
        if parts := [key for key in dropped(was, rules, character) if key not in moves[body]]:
            stranded.append(Refusal("hurt-at", name=character.name, locations=[places[key] for key in parts]))
            remedy |= {key: likely_heir(was.bodies[body], rules.bodies[body], key) for key in parts}
    if stranded:
        flags = " ".join(f"--move {old}={new}" for old, new in remedy.items())
        raise Refusal("rules-drop-hurt", who=stranded, remedy=flags)
    return moves


def change_rules(was: Rules, rules: Rules, character: Character, moves: Moves | None = None) -> Outcome:
    """What new rules do to a character. A pool that shrinks to its loss is emptied as by a blow."""
    after, steps = _rehoused(was, rules, character, (moves or {}).get(character.sheet.body, {}))
    must_fit(rules, after, was)
    if character.dead:
        return after, steps
    for location in pools.newly_empty(was, character, rules, after):
        after = pools.emptied(rules, after, location)
        if character.injury(location).lost == after.injury(location).lost:
            sizes = {"before": pools.size(was, after, location), "after": pools.size(rules, after, location)}
            steps.append(step(rules, after, "pools.floor.shrunk", location=location, **sizes))
    return conclude(rules, character, after, steps, was)


def _rehoused(was: Rules, rules: Rules, character: Character, moves: Mapping[str, str]) -> Outcome:
    """With the injuries of dropped locations added to others, at no cost in global PV. The dead lose them."""
    body, steps = rules.bodies.get(character.sheet.body), list[Step]()
    if body is None or all(key in body.locations for key in (*character.injuries, *character.maimed)):
        return character, steps
    injuries = {key: injury for key, injury in character.injuries.items() if key in body.locations}
    after = replace(
        character, injuries=injuries, maimed=tuple(k for k in character.maimed if k in body.locations)
    )
    for old in dropped(was, rules, character):
        place = body_of(was, character).locations[old]
        names = {"fr": place.fr, "en": place.en}
        if character.dead:
            steps.append(step(rules, after, "gm.overrule.injury-dropped", **names))
            continue
        new = moves[old]
        after = after.with_injury(new, _together(rules, after, new, character.injury(old)))
        if old in character.maimed and body.locations[new].limb:
            after = replace(after, maimed=tuple(sorted({*after.maimed, *body.with_parts_below(new)})))
        steps.append(step(rules, after, "gm.overrule.injury-moved", location=new, **names))
    return after, steps


def _together(rules: Rules, character: Character, location: str, moved: Injury) -> Injury:
    """Bandaged only if both were."""
    held = character.injury(location)
    lost = min(held.lost + moved.lost, max(held.lost, pools.size(rules, character, location)))
    staunched = all(each.staunched for each in (held, moved) if each != UNHURT)
    return Injury(lost, held.wounds + moved.wounds, staunched, held.turns_bled)
