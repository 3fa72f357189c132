"""Numba's decorators as the library uses them."""

from collections.abc import Callable
from typing import Any

import numba
from numba.extending import intrinsic

from causalrates.numerics.kernel_cache import keep_compiled

# Every option stands in this table, which is a part of the cache's stamp.
# A helper that did not refuse fastmath would inherit it from whichever kernel compiled it first.
_COMMON = {"nogil": True, "error_model": "numpy", "fastmath": False, "no_cfunc_wrapper": True}
_OPTIONS: dict[str, dict[str, Any]] = {
    "plain": _COMMON,
    "inlined": _COMMON | {"forceinline": True},
    "lean": _COMMON | {"forceinline": True, "_nrt": False},
    "reordering": _COMMON | {"fastmath": {"reassoc": True, "contract": True, "nsz": True}},
}


def helper(function: Callable[..., Any]) -> Any:
    """Compile a function that kernels call. It is cached as a part of them."""
    return numba.njit(function, **_OPTIONS["plain"])


def inlined(function: Callable[..., Any]) -> Any:
    """A helper that is always inlined, since a loop that holds a call does not vectorise."""
    return numba.njit(function, **_OPTIONS["inlined"])


def lean(function: Callable[..., Any]) -> Any:
    """An inlined helper that allocates nothing and so counts no references, as Numba's own sorts are compiled.

    Counting every array of a chain's state at every call would take longer than the call's work.
    """
    return numba.njit(function, **_OPTIONS["lean"])


def instruction(function: Callable[..., Any]) -> Any:
    """A function for kernels that writes LLVM's instructions itself. They call it without its first argument."""
    return intrinsic(function)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that Python calls, and cache it outside the installation."""
    return keep_compiled(helper(function), repr(_OPTIONS))


def reordering_kernel(function: Callable[..., Any]) -> Any:
    """A kernel whose sums may be vectorised. Its last bits depend on the processor, so studies use none."""
    return keep_compiled(numba.njit(function, **_OPTIONS["reordering"]), repr(_OPTIONS))
