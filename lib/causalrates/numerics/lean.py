"""Helpers for the innermost loops, which allocate nothing."""

from collections.abc import Callable
from typing import Any

import numba


def lean(function: Callable[..., Any]) -> Any:
    """A helper without reference counts, as Numba's own sorts are compiled.

    Counting every array of a chain's state at every call would take longer than the call's work.
    """
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False, "forceinline": True}
    return numba.njit(function, **options)
