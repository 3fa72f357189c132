"""Objects from users' own Python files, which a config names as `file.py:NAME`."""

import functools
import hashlib
import importlib.util
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from causalrates.errors import InputError, suggestion


def file_of(reference: str) -> Path:
    """The file of `file.py:NAME`, which must exist."""
    file, _, name = reference.rpartition(":")
    if not file.endswith(".py") or not name.isidentifier():
        raise InputError(f"{reference!r} must be a Python file and a name in it, as in my_file.py:NAME.")
    if not Path(file).is_file():
        raise InputError(f"There is no file {file}. Paths start at the folder in which the workflow runs.")
    return Path(file)


@functools.cache
def _module(path: Path) -> ModuleType:
    name = f"_user_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    found = importlib.util.spec_from_file_location(name, path)
    assert found is not None
    # The file may import its neighbours, which come last so that they hide no package.
    sys.path.append(str(path.parent))
    module = sys.modules[name] = importlib.util.module_from_spec(found)
    # Python's cache of byte code misses an edit that keeps a file's size and comes within the second.
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module


def load(reference: str) -> Any:
    """Run the file of `file.py:NAME`, once, and return its NAME."""
    path, name = file_of(reference), reference.rpartition(":")[2]
    names = vars(_module(path.resolve()))
    if name not in names:
        raise InputError(f"{path} has no {name!r}. {suggestion(name, (each for each in names if each[0] != '_'))}")
    return names[name]
