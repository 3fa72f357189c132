"""Outputs appear whole or not at all."""

import contextlib
import glob
import uuid
from collections.abc import Iterator, Mapping
from pathlib import Path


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


def write_all(files: Mapping[Path, str | bytes]) -> None:
    """No file is replaced until every one has been written."""
    with contextlib.ExitStack() as stack:
        for path, content in files.items():
            stack.enter_context(whole(path)).write_bytes(content.encode() if isinstance(content, str) else content)
