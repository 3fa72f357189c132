"""Whether the results of an analysis or a plan are current, judged by content.

Snakemake goes by dates, and forgets a job's settings when it fails. So the job leaves a receipt: a digest of its
settings, its code and its input files, and of the record of what it wrote.
"""

import contextlib
import hashlib
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from causalrates.storage.atomic import write_all
from causalrates.storage.folders import RECORD, checksum, is_complete
from causalrates.tasks.contents import input_files


def _request(settings: Mapping[str, Any]) -> str:
    inputs = [checksum(Path(path)) for path in input_files(settings["spec"])]
    return hashlib.sha256(json.dumps([settings, inputs], sort_keys=True).encode()).hexdigest()


def _receipt(request: str, folder: Path) -> str:
    return f"{request} {checksum(folder / RECORD)}\n"


@contextlib.contextmanager
def leaving_receipt(path: Path, settings: Mapping[str, Any]) -> Iterator[None]:
    """Around the work. The inputs are hashed first, so one that changes meanwhile makes the results stale."""
    request = _request(settings)
    yield
    write_all({path: _receipt(request, path.parent)})


def is_current(path: Path, settings: Mapping[str, Any]) -> bool:
    """Whether the receipt at `path` is for these settings and today's inputs, and every result is still there."""
    if not (path.is_file() and is_complete(path.parent)):
        return False
    try:
        return path.read_text() == _receipt(_request(settings), path.parent)
    except OSError:
        return False  # Snakemake makes a missing input, or names it
