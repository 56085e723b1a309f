"""Most of a screen is the same from one blow to the next, and need not be written again."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import Any, Protocol

from markupsafe import Markup

_GENERATION = 2_000


class Keyed(Protocol):
    @property
    def cache_key(self) -> tuple[Any, ...]: ...


class FragmentCache:
    """For templates: `{% call cached([what it shows], other, inputs) %}…{% endcall %}`.

    What it shows is frozen but has no hash: it counts by identity, and is held so that its id is not reused.
    """

    def __init__(self) -> None:
        self._recent: dict[Hashable, tuple[object, str]] = {}
        self._older: dict[Hashable, tuple[object, str]] = {}

    def __call__(self, shown: Iterable[object], *inputs: Hashable, caller: Callable[[], str]) -> str:
        key = (*map(id, shown), *inputs)
        known = self._recent.get(key) or self._older.get(key) or (shown, caller())
        if len(self._recent) >= _GENERATION:
            self._recent, self._older = {}, self._recent
        self._recent[key] = known
        return known[1]

    def each(self, items: Iterable[Keyed], macro: Callable[..., str], *more: object) -> Markup:
        """The macro for each item, unless its `cache_key` is known. A loop in a template is far slower."""
        return Markup("".join(self(*item.cache_key, caller=partial(macro, item, *more)) for item in items))
