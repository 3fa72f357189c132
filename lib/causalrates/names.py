"""Matching the names that people type to the names of variables."""

import unicodedata
from collections.abc import Sequence

from causalrates.errors import InputError, suggestion


def plain(name: object) -> str:
    """Without the differences that people do not see or mean: case, spacing, and how an accent is composed."""
    return unicodedata.normalize("NFC", " ".join(str(name).split())).casefold()


def find(name: object, names: Sequence[str]) -> int | None:
    """The position of a name. Case and stray spaces count only where they tell two names apart.

    >>> find(" pip2", ["PKA", "PIP2"]), find("a", ["A", "a"]), find("x", ["y"])
    (1, 1, None)
    """
    if str(name).strip() in names:
        return names.index(str(name).strip())
    wanted = plain(name)
    alike = [index for index, known in enumerate(names) if plain(known) == wanted]
    return alike[0] if len(alike) == 1 else None


def locate(name: object, names: Sequence[str], where: str) -> int:
    """As `find`, but an unknown name is an error that says `where` it stood."""
    index = find(name, names)
    if index is None:
        raise InputError(f"Unknown variable {str(name)!r} in {where}. {suggestion(name, names)}")
    return index
