"""Numba's decorators as the library uses them, with a cache that is never stale and can be shared."""

import contextlib
import functools
import hashlib
import os
import platform
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import numba
from llvmlite import binding
from numba.core.caching import FunctionCache
from numba.core.dispatcher import Dispatcher

_config: Any = numba.config  # its settings are made at run time
Item = TypeVar("Item")
Result = TypeVar("Result")


@functools.cache
def _stamp(module: str) -> str:
    """A hash of a module and of those whose kernels it imports. Numba itself watches one file only."""
    callees = {value.__module__ for value in vars(sys.modules[module]).values() if isinstance(value, Dispatcher)}
    digest = hashlib.sha256(Path(str(sys.modules[module].__file__)).read_bytes() + Path(__file__).read_bytes())
    for callee in sorted(callees - {module}):
        digest.update(_stamp(callee).encode())
    return digest.hexdigest()[:16]


@functools.cache
def _cache_folder() -> Path:
    home = _config.CACHE_DIR or os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    stack = f"numba-{numba.__version__}-{platform.python_version()}-{binding.get_host_cpu_name()}"
    return Path(home) / "causalrates" / stack


@functools.cache
def _announce() -> None:
    print(f"Compiling kernels. This happens once; they are kept in {_cache_folder()}.", file=sys.stderr)


class _SharedCache(FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        compiled = super().load_overload(sig, target_context)
        if compiled is None:
            _announce()
        return compiled

    def save_overload(self, sig: Any, data: Any) -> None:
        from filelock import FileLock

        # Numba numbers its files by reading the index first, so two unlocked writers can take one number.
        # A full disk costs only another compilation.
        with contextlib.suppress(OSError), FileLock(Path(self.cache_path) / "lock"):
            super().save_overload(sig, data)


def helper(function: Callable[..., Any]) -> Any:
    """Compile a function that kernels call. It is cached as a part of them."""
    return numba.njit(function, nogil=True, error_model="numpy")


def inlined(function: Callable[..., Any]) -> Any:
    """A helper that is always inlined, since a loop that holds a call does not vectorise."""
    return numba.njit(function, nogil=True, error_model="numpy", forceinline=True)


def kernel(function: Callable[..., Any], **options: Any) -> Any:
    """Compile a function that Python calls, and cache it outside the installation."""
    compiled: Any = numba.njit(function, nogil=True, error_model="numpy", **options)
    usual = _config.CACHE_DIR
    _config.CACHE_DIR = str(_cache_folder() / _stamp(function.__module__))
    try:
        compiled._cache = _SharedCache(function)
    finally:
        _config.CACHE_DIR = usual
    return compiled


def reordering_kernel(function: Callable[..., Any]) -> Any:
    """A kernel whose sums may be vectorised. Its last bits depend on the processor, so studies use none."""
    return kernel(function, fastmath={"reassoc", "contract", "nsz"})


def thread_count() -> int:
    """The cores granted to this process, or NUMBA_NUM_THREADS."""
    return int(_config.NUMBA_NUM_THREADS)


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item], worthwhile: bool = True) -> list[Result]:
    """Map over items on threads. Kernels release the interpreter's lock."""
    if not worthwhile or thread_count() == 1:
        return [work(item) for item in items]
    with ThreadPoolExecutor(thread_count()) as pool:
        return list(pool.map(work, items))
