"""The one error that means "the input is at fault", and help with wording it."""

import difflib
import errno
from collections.abc import Iterable


class InputError(ValueError):
    """Bad input. The message names the cause and, where there is one, the way out."""


def listed(names: Iterable[object], most: int = 12) -> str:
    """Join names for a message, and count those that do not fit.

    >>> listed("abcd", most=2)
    'a, b and 2 more'
    """
    texts = [str(name) for name in names]
    return ", ".join(texts[:most]) + (f" and {len(texts) - most} more" if len(texts) > most else "")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def suggestion(wrong: object, known: Iterable[str]) -> str:
    """A sentence that points to the nearest known name, or lists them."""
    names = list(known)
    close = difflib.get_close_matches(str(wrong), names, n=1)
    return f"Did you mean {close[0]!r}?" if close else f"Choose from {listed(names, most=24)}."


def describe_failure(error: Exception) -> str:
    """One line for a failure that is no fault of the code."""
    if isinstance(error, MemoryError):
        return "The machine ran out of memory. Choose fewer columns, or give the job more."
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "The disk is full. Nothing was left half written; free some space and run again."
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return str(error)
