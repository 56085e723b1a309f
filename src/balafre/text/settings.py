"""Settings as a French GM types them."""

from balafre.base.names import words
from balafre.rules.ruleset.model import Settings
from balafre.text.language import catalogue


def setting_ids(key: str, value: str) -> tuple[str, str]:
    """`saignement=quarts` is `bleeding=quarters`. What is not understood stays, for the rules to refuse."""
    french = {name.removeprefix("rule.setting."): texts[0] for name, texts in catalogue("rule").items()}
    key = _meant(key, {name: french[f"{name}.label"] for name in Settings.__struct_fields__})
    values = {
        name.partition(".")[2]: text
        for name, text in french.items()
        if name.startswith(f"{key}.") and f"{key}.label" in french and name != f"{key}.label"
    }
    return key, _meant(value, values)


def _meant(typed: str, labels: dict[str, str]) -> str:
    """The only id whose label has all the words typed."""
    wanted = set(words(typed))
    found = [key for key, label in labels.items() if wanted and wanted <= set(words(label))]
    return found[0] if len(found) == 1 and typed not in labels else typed
