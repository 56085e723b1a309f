"""The catalogues, and how values are written into their sentences.

A key's first word names its file or folder in `catalogues/`, which is read only when needed; a message
is `[French, English]`. In a message:

    {n}             a number, a name, a list of them, or a refusal
    {n:tour|tours}  the number with the noun that agrees; {n:?perd|perdent} is the word alone
    {n:+} {n:%}     with its sign; as a percentage
    {n:in-turns}    « dans 3 tours », « à la fin de ce tour »
    {id:type}       one of the game's terms, from the table of that name in `rules.terms`
    {list:or}       a list of alternatives
    {name:de}       « de Bastien », « d’Aude »
    {x!c}           with a capital
    blessé{~e}      letters added, or with {~il|elle} the second word, when given `feminine=True`

The game's terms agree with `feminine` too: « inconsciente », « morte ».
"""

import os
import re
import sys
import tomllib
from collections.abc import Mapping
from fractions import Fraction
from functools import cache, lru_cache
from pathlib import Path
from string import Formatter
from typing import Any

from balafre.base.names import Named, fold, is_unprintable
from balafre.base.refusal import Refusal
from balafre.rules.terms import FEMININE, TERMS

CODES = ("fr", "en")
CATALOGUES = Path(__file__).parent / "catalogues"
_LONGEST_ECHO = 600
_UNBROKEN = r"(?<=[«→]) | (?=[:;!?»%→])|(?<=n°) |(?<=}) (?=P[VD]\b)"


def catalogue(section: str) -> dict[str, list[str]]:
    return {key: message for name in _sources(section) for key, message in _table(section, name).items()}


@lru_cache(maxsize=4096)
def _message(key: str) -> list[str] | None:
    """Only the table that holds it is parsed: whole files would take a tenth of a command's time."""
    section, name = (*key.split(".", 2), "")[:2]
    return (name in _sources(section) and _table(section, name).get(key)) or _table(section, "").get(key)


@cache
def _sources(section: str) -> dict[str, list[str]]:
    """The section's files, cut at each `[table]`. What comes before the first goes by the name ""."""
    folder = CATALOGUES / section
    files = list(folder.iterdir()) if folder.is_dir() else [CATALOGUES / f"{section}.toml"]
    sources: dict[str, list[str]] = {"": []}
    for file in sorted(each for each in files if each.suffix == ".toml"):
        head, *tables = ("\n" + file.read_text("utf-8")).split("\n[")
        sources[""].append(head)
        for text in tables:
            sources.setdefault(text.partition("]")[0].partition(".")[0], []).append(f"[{text}")
    return sources


@cache
def _table(section: str, name: str) -> dict[str, list[str]]:
    def flatten(table: Mapping[str, Any], prefix: str) -> dict[str, list[str]]:
        messages: dict[str, list[str]] = {}
        for name, value in table.items():
            key = f"{prefix}.{name}"
            messages |= flatten(value, key) if isinstance(value, dict) else {key: value}
        return messages

    tables = (flatten(tomllib.loads(text), section) for text in _sources(section)[name])
    return {key: message for table in tables for key, message in table.items()}


def preferred_code() -> str:
    """`BALAFRE_LANG`, then the locale, then the language of Windows, then French."""
    environ = os.environ
    locale = environ.get("LC_ALL") or environ.get("LC_MESSAGES") or environ.get("LANG") or ""
    wishes = [environ.get("BALAFRE_LANG", ""), *environ.get("LANGUAGE", "").split(":"), locale]
    for wish in (*wishes, _windows_locale()):
        if wish[:2].lower() in CODES:
            return wish[:2].lower()
    return "fr"


def _windows_locale() -> str:
    """Windows sets none of the variables: this is the language of its own menus, such as `en_GB`."""
    found = ""
    if sys.platform == "win32":
        import ctypes
        import locale

        found = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return found


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def elides(word: str) -> bool:
    """Whether French drops the vowel before it. An initial h could go either way, and does not.

    >>> [elides(name) for name in ("Aude", "Ysolde", "Yann", "Hugues")]
    [True, True, False, False]
    """
    return bool(re.match("[aeiou]|y[^aeiou]", fold(word)))


class Language:
    """`typeset` keeps punctuation, arrows and units attached with no-break spaces, for pages and paper."""

    def __init__(self, code: str, *, typeset: bool = False) -> None:
        self.code = code
        self._space = "\u00a0" if typeset else " "
        self._parsed: dict[str, list[tuple[str, str | None, str | None, str | None]]] = {}

    def __call__(self, key: str, /, **values: object) -> str:
        pieces, feminine = [], bool(values.get("feminine"))
        for literal, name, spec, conversion in self._parsed.get(key) or self._parse(key):
            pieces.append(literal)
            if name is None:
                continue
            if name.startswith("~"):
                text = name[1:].rpartition("|")[2 if feminine else 0]
            else:
                text = self.value(values[name], spec or "", feminine)
            pieces.append(capital(text) if conversion == "c" else text)
        return "".join(pieces)

    def _parse(self, key: str) -> list[tuple[str, str | None, str | None, str | None]]:
        if (pair := _message(key)) is None:
            raise KeyError(key)
        message = pair[CODES.index(self.code)]
        if self._space != " ":
            message = re.sub(_UNBROKEN, self._space, message)
        self._parsed[key] = list(Formatter().parse(message))
        return self._parsed[key]

    def has(self, key: str) -> bool:
        return _message(key) is not None

    def value(self, value: object, spec: str = "", feminine: bool = False) -> str:
        if isinstance(value, list | tuple):
            return self.join([self.value(each, spec, feminine) for each in value], alternatives=spec == "or")
        if isinstance(value, int | float | Fraction):
            return self._quantity(value, spec)
        if isinstance(value, Named):
            name = value.fr if self.code == "fr" else value.en
            return self.value(name, spec) if spec == "de" else name
        if isinstance(value, Mapping):
            return str(value.get(self.code, ""))
        if isinstance(value, Refusal):
            return self.refusal(value)
        if value is None:
            return "—"
        if spec == "de":
            return ("d’" if elides(str(value)) else "de ") + printable(str(value))
        if spec in TERMS and value in TERMS[spec]:
            term = self.value(TERMS[spec][str(value)])
            return FEMININE.get(term, term) if feminine and self.code == "fr" else term
        return printable(str(value))

    def _quantity(self, number: int | float | Fraction, spec: str) -> str:
        if spec == "in-turns":
            return self(f"brief.in-turns.{'one' if number == 1 else 'more'}", turns=number)
        if "|" in spec:
            one, many = spec.removeprefix("?").split("|")
            singular = -2 < number < 2 if self.code == "fr" else number in (1, -1)
            noun = one if singular else many
            return noun if spec.startswith("?") else f"{self.number(number)}{self._space}{noun}"
        sign = "+" if "+" in spec and number >= 0 else ""
        percent = "" if "%" not in spec else f"{self._space}%" if self.code == "fr" else "%"
        return sign + self.number(number) + percent

    def number(self, number: int | float | Fraction) -> str:
        """Exactly: as a decimal where it ends, as a fraction where it does not."""
        if isinstance(number, int) or (isinstance(number, Fraction) and number.denominator == 1):
            return str(number).replace("-", "−")
        exact = Fraction(number).limit_denominator(10**7) if isinstance(number, float) else number
        text = str(exact)
        if exact.denominator > 1 and 10**8 % exact.denominator == 0:
            whole, part = divmod(abs(exact) * 10**8, 10**8)
            point = "," if self.code == "fr" else "."
            text = f"{'-' if exact < 0 else ''}{whole}{point}{int(part):08}".rstrip("0")
        return text.replace("-", "−")

    def join(self, items: list[str], alternatives: bool = False) -> str:
        if len(items) < 2 or items[-1] == "…":
            return ", ".join(items)
        words = ("ou", "or") if alternatives else ("et", "and")
        return f"{', '.join(items[:-1])} {words[CODES.index(self.code)]} {items[-1]}"

    def refusal(self, refusal: Refusal) -> str:
        """A code is a key of the `error` catalogue, or, if it has a dot, a whole key."""
        return self(refusal.code if "." in refusal.code else f"error.{refusal.code}", **refusal.values)


def printable(text: str) -> str:
    """What a user typed, made safe to echo."""
    if len(text) > _LONGEST_ECHO:
        text = text[:_LONGEST_ECHO] + "…"
    if text.isprintable():
        return text
    return "".join("\ufffd" if is_unprintable(letter) else letter for letter in text)
