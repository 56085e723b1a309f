"""Splitting a script's line into words, as a POSIX shell would."""

from balafre.base import limits
from balafre.base.refusal import Refusal

# A word processor's quotes work like the straight ones they replaced.
_CLOSERS = {'"': '"', "'": "'", "“": '”"', "„": "“”", "«": "»", "‘": "’'"}
_APOSTROPHES = "'’‘"


def split(line: str) -> list[str]:
    """An apostrophe inside a word, as in d'Artagnan, stays a letter."""
    if len(line) > limits.SCRIPT_LINE_LENGTH:
        raise Refusal("cli.error.script-wide", most=limits.SCRIPT_LINE_LENGTH)
    words: list[str] = []
    word: str | None = None
    index = 0
    while index < len(line):
        letter = line[index]
        if letter.isspace():
            words += [] if word is None else [word]
            word = None
        elif letter == "#" and word is None:
            break
        elif letter == "\\":
            index += 1
            if index == len(line):
                raise Refusal("cli.error.script-backslash")
            word = (word or "") + line[index]
        elif letter in _CLOSERS and not _inside_word(line, index):
            quoted, index = _quoted(line, index)
            word = (word or "") + quoted
        elif letter in "–—" and word is None and line[index + 1 : index + 2].isalpha():
            word = "--"
        else:
            word = (word or "") + letter
        index += 1
    return words if word is None else [*words, word]


def _inside_word(line: str, index: int) -> bool:
    between = line[index - 1 : index].isalnum() and line[index + 1 : index + 2].isalnum()
    return line[index] in _APOSTROPHES and between


def _quoted(line: str, start: int) -> tuple[str, int]:
    """The text between the quotes, and where they close."""
    opener, letters, index = line[start], list[str](), start + 1
    while index < len(line):
        letter = line[index]
        if letter in _CLOSERS[opener] and not _inside_word(line, index):
            text = "".join(letters)
            return text.strip() if opener == "«" else text, index
        if opener == '"' and letter == "\\" and line[index + 1 : index + 2] in ('"', "\\", "$", "`"):
            index += 1
        letters.append(line[index])
        index += 1
    raise Refusal("cli.error.script-quote", quote=opener)
