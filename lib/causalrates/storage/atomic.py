"""Outputs appear whole or not at all."""

import contextlib
import glob
import uuid
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from causalrates.errors import InputError


@contextlib.contextmanager
def whole(path: Path) -> Iterator[Path]:
    """Yields a temporary path beside `path`, which takes its place only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    for leftover in path.parent.glob(f".{glob.escape(path.name)}.*.partial"):  # from a writer that was killed
        leftover.unlink(missing_ok=True)
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def check_destination(folder: Path, names: Iterable[str], inputs: Iterable[Path]) -> None:
    """Refuse, before any work, a folder where the outputs would replace an input or cannot be written."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. The results need a folder.")
    sources = [source for source in inputs if source.exists()]
    for path in (folder / name for name in names):
        if path.is_dir():
            raise InputError(f"{path} is a folder, and a result has that name. Choose another folder.")
        if path.exists() and any(path.samefile(source) for source in sources):
            raise InputError(f"The result {path} would overwrite an input. Choose another folder for the results.")


def write_all(files: Mapping[Path, str | bytes]) -> None:
    """No file is replaced until every one has been written."""
    with contextlib.ExitStack() as stack:
        for path, content in files.items():
            stack.enter_context(whole(path)).write_bytes(content.encode() if isinstance(content, str) else content)
