"""A hash of the code that a step runs. Snakemake does not watch imports, so rules carry this as a parameter."""

import ast
import functools
import hashlib
from collections.abc import Iterable
from pathlib import Path

from causalrates.locations import PACKAGE

_RESOURCES = (".mplstyle", ".html", ".svg", ".css")


def module_path(name: str) -> Path | None:
    stem = PACKAGE.joinpath(*name.split(".")[1:])
    return next((path for path in (stem / "__init__.py", stem.with_suffix(".py")) if path.is_file()), None)


@functools.cache
def read_module(path: Path) -> tuple[bytes, frozenset[str]]:
    """A digest of the syntax tree, blind to comments and docstrings, and the library's modules that it imports."""
    tree, imported = ast.parse(path.read_bytes()), set()
    resources = b""
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = None
        elif isinstance(node, ast.Constant) and str(node.value).endswith(_RESOURCES):
            resources += b"".join(
                file.read_bytes() for file in [path.with_name(Path(str(node.value)).name)] if file.is_file()
            )
        elif isinstance(node, ast.Import):
            imported |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            inner = [f"{node.module}.{alias.name}" for alias in node.names]
            imported |= {name if module_path(name) else str(node.module) for name in inner}
    own = frozenset(name for name in imported if name.split(".")[0] == "causalrates")
    return hashlib.sha256(ast.unparse(tree).encode() + resources).digest(), own


def fingerprint(scripts: Iterable[Path] = (), modules: Iterable[str] = ()) -> str:
    """Covers the scripts, the modules, all that they import, and the styles and templates that they name."""
    waiting, digests = [*scripts, *map(module_path, modules)], {}
    while waiting:
        path = waiting.pop()
        if path is not None and path not in digests:
            digests[path], imported = read_module(path)
            waiting += map(module_path, imported)
    return hashlib.sha256(b"".join(sorted(digests.values()))).hexdigest()[:16]
