"""A command's folder of results. A run replaces only what the same command wrote there, and all of that at once.

A hidden record in the folder holds the SHA-256 of each file, by the command that wrote it.
"""

import contextlib
import hashlib
import json
import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from causalrates.errors import InputError, listed
from causalrates.storage.atomic import write_all

RECORD = ".causalrates.json"
_LOCK = ".causalrates.lock"
Record = dict[str, dict[str, list[str]]]  # the checksums that a file may have, by command and name

# Release 0.1.0 kept no record. Each command is known by a key of its summary.json, and always wrote the same files.
_UNRECORDED = {
    "analyse": (
        "best_dag",
        "report.html summary.json edges.csv effects.csv dags.csv confidence_set.csv "
        "graph.dot graph.gml graph.dagitty graph.tetrad.txt graph.adjacency.csv",
    ),
    "plan": ("goal_met", "report.html summary.json plan.csv power.csv"),
}


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _record(folder: Path) -> Record:
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        return dict(json.loads((folder / RECORD).read_bytes())["files"])
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):  # or summary.json is not ours
        summary = json.loads((folder / "summary.json").read_bytes())
        for command, (key, names) in _UNRECORDED.items():
            if key in summary and "causalrates" in summary["versions"]:
                present = [name for name in names.split() if (folder / name).is_file()]
                return {command: {name: [checksum(folder / name)] for name in present}}
    return {}


def _as_written(folder: Path, written: Mapping[str, list[str]]) -> list[str]:
    """The recorded files that nobody has changed since."""
    inside = [name for name in written if (folder / name).resolve().is_relative_to(folder.resolve())]
    return [name for name in inside if (folder / name).is_file() and checksum(folder / name) in written[name]]


def is_complete(folder: Path) -> bool:
    """Whether the folder has a record, and every file of it."""
    return (folder / RECORD).is_file() and all(
        (folder / name).is_file() for own in _record(folder).values() for name in own
    )


def _refuse_others(folder: Path, command: str, names: Iterable[str], record: Record) -> None:
    own = _as_written(folder, record.get(command, {}))
    in_the_way = [name for name in names if os.path.lexists(folder / name) and name not in own]
    if not in_the_way:
        return
    for other, written in record.items():
        if other != command and set(in_the_way) & set(_as_written(folder, written)):
            raise InputError(
                f"{folder} holds the results of `causalrates {other}`, and `{command}` would replace "
                f"{listed(in_the_way)}. Choose another folder."
            )
    changed = set(in_the_way) <= set(record.get(command, {}))
    reason = f"changed since `{command}` last ran" if changed else f"`{command}` did not write"
    raise InputError(
        f"The results would replace {listed(folder / name for name in in_the_way)}, which {reason}. "
        "Choose another folder, or move what is in the way."
    )


def check_folder(folder: Path, command: str, names: Iterable[str], inputs: Iterable[Path] = ()) -> None:
    """Refuse, before any work, a folder that cannot take the results or where they would replace another's files.

    `names` are all the files that the command may write, and may lie in subfolders.
    """
    names, record = list(names), _record(folder)
    for parent in dict.fromkeys([folder, *((folder / name).parent for name in names)]):
        nearest = next(path for path in (parent, *parent.parents) if os.path.lexists(path))
        if not nearest.is_dir():
            raise InputError(f"{nearest} is a file. The results need a folder.")
        try:
            tempfile.TemporaryFile(dir=nearest).close()
        except OSError as error:
            raise InputError(f"The results cannot be written in {nearest}: {error.strerror}.") from None
    sources = [source for source in inputs if source.exists()]
    for path in (folder / name for name in [*names, *record.get(command, {})]):
        if path.exists() and any(path.samefile(source) for source in sources):
            raise InputError(f"The result {path} would overwrite an input. Choose another folder for the results.")
    # Wait for a writer who is at work, but leave no lock in a folder that is refused.
    with _sole_writer(folder) if (folder / _LOCK).exists() else contextlib.nullcontext():
        _refuse_others(folder, command, names, _record(folder))


@contextlib.contextmanager
def _sole_writer(folder: Path) -> Iterator[None]:
    from filelock import FileLock

    with FileLock(folder / _LOCK):
        yield


@contextlib.contextmanager
def _signals_held() -> Iterator[None]:
    """Ctrl-C, or a scheduler's SIGTERM, takes effect only after the block."""
    caught: list[int] = []
    held = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    usual = {number: signal.signal(number, lambda number, _: caught.append(number)) for number in held}
    try:
        yield
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
        for each in caught:
            signal.raise_signal(each)


def _move_all(moves: Iterable[tuple[Path, Path]]) -> None:
    """Rename each file, or after a failure none."""
    with contextlib.ExitStack() as undo:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            source.rename(target)
            undo.callback(target.rename, source)
        undo.pop_all()


def write_folder(folder: Path, command: str, files: Mapping[str, str | bytes]) -> None:
    """Put these files, by name, in the place of all that the command wrote there before."""
    contents = {name: text.encode() if isinstance(text, str) else text for name, text in files.items()}
    new = {name: [hashlib.sha256(content).hexdigest()] for name, content in contents.items()}
    folder.mkdir(parents=True, exist_ok=True)
    staging = folder / ".causalrates.partial"
    with _sole_writer(folder), _signals_held():
        record = _record(folder)
        _refuse_others(folder, command, files, record)  # again, since the work took time

        def keep_record(written: Mapping[str, list[str]]) -> None:
            write_all({folder / RECORD: json.dumps({"files": {**record, command: written}}, indent=1) + "\n"})

        old = {name: record[command][name] for name in _as_written(folder, record.get(command, {}))}
        shutil.rmtree(staging, ignore_errors=True)  # from a writer that was killed
        try:
            write_all({staging / "new" / name: content for name, content in contents.items()})
            # All the old files leave before a new one comes, so even a kill leaves no mixture. The record
            # owns both meanwhile, so that the next run can finish the job.
            keep_record({name: old.get(name, []) + new.get(name, []) for name in old | new})
            leaving = [(folder / name, staging / "old" / name) for name in old]
            _move_all(leaving + [(staging / "new" / name, folder / name) for name in new])
            keep_record(new)
        finally:
            shutil.rmtree(staging, ignore_errors=True)
