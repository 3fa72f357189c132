"""A hash of the code that a step runs. Snakemake does not watch imports, so rules carry this as a parameter."""

import ast
import functools
import hashlib
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from causalrates.locations import PACKAGE

# A schema only checks settings, and so changes no result.
_RESOURCE = r"[\w./-]+\.(?:mplstyle|html|svg|css|js|j2|jinja|(?<!schema\.)yaml)"


def _module_file(stem: Path) -> Path | None:
    return next((path for path in (stem / "__init__.py", stem.with_name(f"{stem.name}.py")) if path.is_file()), None)


def module_file(name: str) -> Path:
    """The source of a module of the library."""
    path = _module_file(PACKAGE.joinpath(*name.split(".")[1:]))
    assert path is not None, name
    return path


def _lookup(name: str, level: int, importer: Path) -> tuple[Path, list[str]]:
    """The folder in which an import starts, and the steps from there."""
    steps = name.split(".") if name else []
    if level:
        return importer.parents[level - 1], steps
    if steps[0] == PACKAGE.name:
        return PACKAGE.parent, steps
    # A user's file may import its neighbours. In the library such a name is another package's.
    return importer.parent, [] if importer.is_relative_to(PACKAGE) else steps


def _lazy_sources(package: Path, name: str | None) -> Iterator[Path]:
    """The files behind one name of a package that loads lazily, or behind all. Its stub lists them."""
    stub = package / "__init__.pyi"
    for node in ast.parse(stub.read_bytes()).body if stub.is_file() else ():
        if isinstance(node, ast.ImportFrom):
            wanted = [alias.name for alias in node.names if name in (None, "*", alias.name)]
            if wanted:
                yield from _imported(node.module or "", node.level, wanted, stub)


def _imported(module: str, level: int, names: list[str] | None, importer: Path) -> Iterator[Path]:
    """The files of `from module import names`, or without names of `import module`."""
    stem, steps = _lookup(module, level, importer)
    if not steps and not level:
        return
    for step in steps:
        stem = stem / step
        yield from filter(None, [_module_file(stem)])
        if names is None:
            yield from _lazy_sources(stem, None)
    for name in names or ():
        yield from filter(None, [_module_file(stem / name)])
        yield from _lazy_sources(stem / name, None)
        if not _module_file(stem / name):
            yield from _lazy_sources(stem, name)


def _resources(names: Iterable[str], folder: Path) -> Iterator[Path]:
    """Styles, templates and texts, which lie beside the file that names them, or in `templates` or the folder above."""
    places = (folder, folder / "templates", folder.parent)
    return (place / name for name in names for place in places if (place / name).is_file())


def _prune(tree: ast.Module, without: frozenset[str]) -> None:
    """Drop what cannot change a result: docstrings, imports for type checkers, and the methods `without`."""
    for node in ast.walk(tree):
        if isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING"):
            node.body = [ast.Pass()]
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node) is not None:
            node.body = node.body[1:]
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
    spare = [(each, method) for each in classes for method in each.body if getattr(method, "name", "") in without]
    for each, method in spare:
        each.body.remove(method)
    # A method that the rest may call counts after all, as do those that it calls in turn.
    while spare:
        called = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
        needed = [pair for pair in spare if getattr(pair[1], "name", "") in called]
        for each, method in needed:
            each.body.append(method)
        spare = [pair for pair in spare if pair not in needed] if needed else []


@functools.cache
def _read(path: Path, without: frozenset[str]) -> tuple[bytes, frozenset[Path]]:
    """A file's digest, and the files that it uses. Of Python the syntax tree counts, and so no comment."""
    if path.suffix != ".py":
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").digest()
        text = path.read_text(encoding="utf-8") if re.fullmatch(_RESOURCE, path.name) else ""
        return digest, frozenset(_resources(re.findall(rf"""["']({_RESOURCE})["']""", text), path.parent))
    tree = ast.parse(path.read_bytes(), path)
    _prune(tree, without)
    used: set[Path] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and re.fullmatch(_RESOURCE, node.value):
            used.update(_resources([node.value], path.parent))
        elif isinstance(node, ast.Import):
            used.update(file for alias in node.names for file in _imported(alias.name, 0, None, path))
        elif isinstance(node, ast.ImportFrom):
            used.update(_imported(node.module or "", node.level, [alias.name for alias in node.names], path))
    return hashlib.sha256(ast.unparse(tree).encode()).digest(), frozenset(used)


def fingerprint(files: Iterable[Path], without: frozenset[str] = frozenset()) -> str:
    """Covers the files, all that they import from the library or their own folder, and their styles and templates.

    Methods named in `without` are left out of the given files, with all that only they import.
    """
    given = {file.resolve() for file in files}
    waiting, digests = list(given), {}
    while waiting:
        path = waiting.pop()
        if path not in digests:
            digests[path], used = _read(path, without if path in given else frozenset())
            waiting += used
    return hashlib.sha256(b"".join(sorted(digests.values()))).hexdigest()[:16]
