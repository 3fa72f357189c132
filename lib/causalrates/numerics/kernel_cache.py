"""A cache of compiled kernels that is never stale, can be shared between jobs, and mends itself.

Numba's public hook, NUMBA_CACHE_LOCATOR_CLASSES, does not serve. It is one setting for the whole process, and a locator
only chooses a folder and a stamp: it can neither lock a write nor recover from a damaged file. So this subclasses
Numba's cache, and tests/test_machine.py holds each promise against the installed Numba.
"""

import contextlib
import functools
import hashlib
import os
import platform
import sys
from pathlib import Path
from typing import Any

import numba
from llvmlite import binding
from numba.core.caching import FunctionCache
from numba.core.dispatcher import Dispatcher
from numba.core.extending import _Intrinsic

_config: Any = numba.config  # its settings are made at run time


@functools.cache
def _stamp(module: str, options: str) -> str:
    """A hash of a module and of what its kernels take from others. Numba itself watches one file only."""
    digest = hashlib.sha256(Path(str(sys.modules[module].__file__)).read_bytes() + options.encode())
    for name, value in sorted(vars(sys.modules[module]).items()):
        if isinstance(value, Dispatcher | _Intrinsic) and value.__module__ != module:
            digest.update(_stamp(value.__module__, options).encode())
        elif isinstance(value, int | float) and name.isupper():  # constants are compiled in
            digest.update(f"{name}={value!r}".encode())
        elif isinstance(value, type) and issubclass(value, tuple):  # and so is the order of a named tuple's fields
            digest.update(repr(getattr(value, "_fields", ())).encode())
    return digest.hexdigest()[:16]


@functools.cache
def _cache_folder() -> Path:
    home = _config.CACHE_DIR or os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    stack = f"numba-{numba.__version__}-{platform.python_version()}-{binding.get_host_cpu_name()}"
    return Path(home) / "causalrates" / stack


@functools.cache
def _announce(message: str) -> None:
    print(message, file=sys.stderr)


class _SharedCache(FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # A crash or a full disk can leave any bytes in a file, and unpickling them can raise any error.
        with contextlib.suppress(Exception):
            if (compiled := super().load_overload(sig, target_context)) is not None:
                return compiled
        _announce(f"Compiling kernels. This happens once; they are kept in {_cache_folder()}.")
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        from filelock import FileLock

        # Numba numbers its files by reading the index first, so two unlocked writers can take one number.
        # A full disk costs only another compilation.
        with contextlib.suppress(OSError), FileLock(Path(self.cache_path) / "lock"):
            try:
                super().save_overload(sig, data)
            except OSError:
                raise
            except Exception:  # the index is damaged, so nothing says what its files hold
                for file in Path(self.cache_path).glob(f"{self._impl.filename_base}.*"):
                    file.unlink()
                super().save_overload(sig, data)


def keep_compiled(kernel: Any, options: str) -> Any:
    """Give a Numba function the cache, unless its folder cannot be written. `options` is how kernels are compiled."""
    folder, usual = _cache_folder() / _stamp(kernel.__module__, options), _config.CACHE_DIR
    _config.CACHE_DIR = str(folder)
    try:
        with contextlib.suppress(RuntimeError):  # Numba found no folder at all
            cache = _SharedCache(kernel.py_func)
            # Numba falls back on folders without the stamp, where a kernel could go stale.
            if Path(cache.cache_path).is_relative_to(folder):
                kernel._cache = cache
                return kernel
    finally:
        _config.CACHE_DIR = usual
    _announce(f"{_cache_folder()} cannot be written, so every run compiles. Set NUMBA_CACHE_DIR to a folder that can.")
    return kernel


def awaits_compiling(kernel: Any) -> bool:
    """Whether the kernel has a cache, and nothing in it."""
    cache = kernel._cache
    return isinstance(cache, _SharedCache) and not any(Path(cache.cache_path).glob(f"{cache._impl.filename_base}.*"))
