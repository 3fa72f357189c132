"""What a result can be traced to."""

import hashlib
import json
import platform
import sys
from collections.abc import Mapping
from typing import Any

from causalrates import __version__
from causalrates.locations import PACKAGE

FORMAT_VERSION = 1
_PACKAGES = ("numpy", "numba", "llvmlite", "scipy", "pandas", "pyarrow", "matplotlib")


def library_hash() -> str:
    """Of every source file, to the byte."""
    sources = sorted(path for path in PACKAGE.rglob("*.py") if "pipeline" not in path.relative_to(PACKAGE).parts)
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]


def provenance(settings: Mapping[str, Any]) -> dict[str, Any]:
    loaded = {name: sys.modules[name].__version__ for name in _PACKAGES if name in sys.modules}
    versions = {"causalrates": __version__, "python": platform.python_version()} | loaded
    return {"format_version": FORMAT_VERSION, "settings": settings, "library": library_hash(), "versions": versions}


def as_json(record: Mapping[str, Any]) -> str:
    return json.dumps(record, indent=2, ensure_ascii=False, allow_nan=False) + "\n"
