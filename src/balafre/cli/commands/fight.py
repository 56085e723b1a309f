"""Blows and attacks."""

from itertools import cycle, islice
from typing import Any

import click

from balafre.base.names import fold, pick
from balafre.base.refusal import Refusal
from balafre.campaign import stage
from balafre.campaign.commands import Assault, Attack, Finish, Hit
from balafre.campaign.draft import copies
from balafre.cli import formulas, options
from balafre.cli.entries import play
from balafre.cli.framework import Decorator, command, several
from balafre.cli.session import Session
from balafre.rules.terms import DAMAGE_TYPES, FIELDS, HELPLESS


@command("hit")
@options.character("words", nargs=-1, required=True)
@options.damage_type()
@options.at()
@options.ignore_armour()
@click.option("--by", "--par", "by", shell_complete=options.NAMES)
@click.option("--weapon", "--arme", "weapon", shell_complete=options.WEAPONS)
@options.dry_run()
def hit(session: Session, words: tuple[str, ...], type: str | None, dry_run: bool, **blow: Any) -> None:
    ends_in_a_word = len(words) > 2 and words[-1].isalpha() and _ends_in_dice(words[1:-1])
    # After `--at left`, a `hand` is no damage type.
    if type is None and ends_in_a_word and (blow["at"] is None or _is_a_type(words[-1])):
        words, type = words[:-1], words[-1]
    first = max(1, formulas.start(words)) if words[1:] else 0
    targets, damage = words[:first], "".join(words[first:])
    if not targets or (
        not formulas.looks_like_dice(damage) and any(map(formulas.looks_like_dice, targets[1:]))
    ):
        raise Refusal("cli.error.hit-words", usage=hit.usage(session.say))
    if extra := _another_damage(session, targets):
        raise Refusal("cli.error.hit-damages", typed=" ".join([*words[extra:], type or ""]).strip())
    play(session, Hit(targets, damage, type, **blow), dry_run)


def _another_damage(session: Session, targets: tuple[str, ...]) -> int | None:
    """Where `5 slashing` starts, among what should be the targets of `hit A 5 slashing 3 fire`."""
    for place, word in enumerate(targets[1:], 1):
        if formulas.looks_like_dice(word):
            names = (fold(each.name) for each in session.journal.state.cast.values())
            return None if any(name.startswith(fold(word)) for name in names) else place
    return None


def _is_a_type(word: str) -> bool:
    try:
        return bool(pick(word, DAMAGE_TYPES, FIELDS["type"]))
    except Refusal:
        return False


def _ends_in_dice(words: tuple[str, ...]) -> bool:
    return formulas.looks_like_dice("".join(words[formulas.start(words) :]))


def _attack_options() -> Decorator:
    return several(
        click.option("--weapon", "--arme", "weapon", shell_complete=options.WEAPONS),
        options.whole("modifier", "modificateur"),
        click.option("--why", "--motif", "why"),
        options.field("skill"),
        options.damage(),
        options.damage_type(),
        options.at(),
        click.option("--aim", "--viser", "aim", shell_complete=options.LOCATIONS),
        options.ignore_armour(),
        options.dry_run(),
    )


@command("attack")
@options.character("attacker")
@options.character("target")
@click.option("--roll", "--jet", "roll", metavar="N")
@_attack_options()
def attack(session: Session, dry_run: bool, modifier: int | None, **fields: Any) -> None:
    play(session, Attack(modifier=modifier or 0, **fields), dry_run)


@command("assault")
@options.character("attackers", nargs=-1, required=True)
@click.option("--on", "--sur", "targets", multiple=True, required=True, shell_complete=options.NAMES)
@click.option("--roll", "--jet", "rolls", metavar="N", multiple=True)
@_attack_options()
def assault(
    session: Session,
    attackers: tuple[str, ...],
    targets: tuple[str, ...],
    rolls: tuple[str, ...],
    modifier: int | None,
    dry_run: bool,
    **fields: Any,
) -> None:
    state = session.journal.state
    standing = [key for key in stage.order(state) if not state.cast[key].dead]
    names = [name for typed in attackers for name in copies(state, typed, standing)]
    struck = [name for typed in targets for name in copies(state, typed, standing)]
    names = list(islice(cycle(names), max(len(names), len(struck))))
    if rolls and len(rolls) != len(names):
        raise Refusal("cli.error.assault-rolls", rolls=len(rolls), names=names)
    attacks = (
        Attack(name, target, roll, modifier=modifier or 0, **fields)
        for name, target, roll in zip(names, cycle(struck), cycle(rolls or [None]))
    )
    play(session, Assault(tuple(attacks)), dry_run)


@command("finish")
@options.character()
@click.argument("situation", shell_complete=options.terms(lambda _: HELPLESS))
@options.whole("penalty", "malus")
@click.option("--blind", "--aveugle", "blind", is_flag=True)
def finish(session: Session, **fields: Any) -> None:
    play(session, Finish(**fields))
