"""Names as people type them: any case, with or without accents or hyphens, by unique prefix."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from msgspec import Struct

from balafre.base.refusal import Refusal

Key = TypeVar("Key")

_FOLDED = str.maketrans({"œ": "oe", "æ": "ae"} | dict.fromkeys("-\u2010–—_'’‘", " "))
_JOINERS = "\u200c\u200d"
_SHOWN_CHOICES = 20


class Named(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Something with a name in each language, and other words that mean it."""

    fr: str = ""
    en: str = ""
    aliases: tuple[str, ...] = ()


def words(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", text.casefold())
    if not letters.isascii():
        letters = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return letters.casefold().translate(_FOLDED).split()


def fold(text: str) -> str:
    """What is left of a name once case, accents, spaces and hyphens are gone."""
    return "".join(words(text))


def numbered(name: str) -> tuple[str, int | None]:
    """A copy's name and its number, apart.

    >>> numbered("Loup gris 12"), numbered("Aude")
    (('Loup gris', 12), ('Aude', None))
    """
    stem, _, tail = name.rpartition(" ")
    return (stem, int(tail)) if stem and tail.isascii() and tail.isdigit() else (name, None)


def is_unprintable(letter: str) -> bool:
    """Control characters, which could drive a terminal or reorder the text around them."""
    return unicodedata.category(letter) in ("Cc", "Cf", "Cs", "Zl", "Zp") and letter not in _JOINERS


def tidy(typed: str, what: Named, longest: int) -> str:
    """Users' own text as it is stored: composed, on one line, with single spaces."""
    text = " ".join(unicodedata.normalize("NFC", typed).split())
    if len(text) > longest:
        raise Refusal("too-long", what=what, longest=longest)
    if any(map(is_unprintable, text)):
        raise Refusal("unprintable", what=what, typed=text)
    return text


def pick(typed: str, choices: Mapping[str, Named], what: Named) -> str:
    """The id meant by an id, a French or English name or an alias. Words may come in any order."""
    if typed in choices:
        return typed
    labels = {key: (named.fr, named.en, key, *named.aliases) for key, named in choices.items()}
    return choose(typed, labels, choices, what, any_order=True)


def choose(
    typed: str,
    labels: Mapping[Key, Sequence[str]],
    shown: Mapping[Key, object],
    what: Named,
    *,
    any_order: bool = False,
) -> Key:
    """The key with that label; failing that, the only one with a label that starts so.

    Unless words may come in `any_order`, the labels are users' own, and a number in one matches whole.
    """
    wanted = fold(typed)
    folded = {key: [fold(label) for label in names] for key, names in labels.items()}
    found = [key for key, names in folded.items() if wanted and wanted in names]
    found = found or [key for key, names in folded.items() if wanted and _starts(names, wanted, any_order)]
    if not found and wanted and any_order:
        found = _by_words(typed, labels)
    if len(found) == 1:
        return found[0]
    if found:
        raise Refusal("ambiguous", what=what, typed=typed, choices=_some(shown[key] for key in found))
    if not labels:
        raise Refusal("unknown-none", what=what, typed=typed)
    owners = {name: key for key, names in folded.items() for name in names}
    close = nearest(wanted, owners)
    guesses = (_by_words(typed, labels) if wanted else []) or ([] if close is None else [owners[close]])
    if guesses:
        raise Refusal("unknown-near", what=what, typed=typed, nearest=shown[guesses[0]])
    raise Refusal("unknown", what=what, typed=typed, choices=_some(shown.values()))


def nearest(typed: str, known: Iterable[str], cutoff: float = 0.55) -> str | None:
    """The same letters in another order, or else the most alike."""
    from difflib import get_close_matches

    names, letters = list(known), sorted(typed)
    shuffled = [name for name in names if len(name) == len(typed) and sorted(name) == letters]
    return next(iter(shuffled or get_close_matches(typed[:100], names, n=1, cutoff=cutoff)), None)


def _starts(names: Iterable[str], prefix: str, within_numbers: bool) -> bool:
    cut = len(prefix)
    return any(
        name.startswith(prefix) and (within_numbers or not name[cut - 1 : cut + 1].isdigit())
        for name in names
    )


def _by_words(typed: str, labels: Mapping[Key, Sequence[str]]) -> list[Key]:
    parts = words(typed)

    def holds(label: str) -> bool:
        left = words(label)
        for part in parts:
            word = next((word for word in left if word.startswith(part)), None)
            if word is None:
                return False
            left.remove(word)
        return True

    return [key for key, names in labels.items() if any(map(holds, names))]


def _some(choices: Iterable[object]) -> list[object]:
    every = list(choices)
    return every if len(every) <= _SHOWN_CHOICES else [*every[:_SHOWN_CHOICES], "…"]
