"""A list of numbers, anywhere in a graph, a world or a method, stands for each of them in turn."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import Any

from causalrates.errors import InputError

Label = dict[str, Any]  # the swept values, by the column in which they stand
_PREFIXES = {"prior": "prior_", "variances": "variance_"}


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _combined(choices: list[Iterator[tuple[Label, Any]]]) -> Iterator[tuple[Label, list[Any]]]:
    for chosen in product(*choices):
        yield {column: value for label, _ in chosen for column, value in label.items()}, [each for _, each in chosen]


def swept(settings: Any, column: str = "") -> Iterator[tuple[Label, Any]]:
    """Each combination of the listed numbers, with the settings that have them in place of the lists.

    >>> list(swept({"batch": [0, 3], "drift": 0.1}))
    [({'batch': 0}, {'batch': 0, 'drift': 0.1}), ({'batch': 3}, {'batch': 3, 'drift': 0.1})]
    """
    if isinstance(settings, Mapping):
        prefix = _PREFIXES.get(column, "")
        suffix = f"_{settings['cause']}_{settings['effect']}" if column == "edges" else ""
        for label, values in _combined([swept(value, prefix + key + suffix) for key, value in settings.items()]):
            yield label, dict(zip(settings, values, strict=True))
    elif not isinstance(settings, list | tuple):
        yield {}, settings
    elif settings and all(map(_is_number, settings)):
        if len(set(settings)) < len(settings):
            raise InputError(f"The list for {column} has a value twice.")
        yield from (({column: value}, value) for value in settings)
    else:
        yield from _combined([swept(item, column) for item in settings])


def columns_of(entries: Iterable[Any]) -> list[str]:
    """The columns that the lists in any of these settings give."""
    return list(dict.fromkeys(column for entry in entries for column in next(swept(entry))[0]))
