"""A run replaces only what the same command wrote, and never leaves a mixture."""

import json
import os
import signal
import threading
from pathlib import Path

import pytest
from click.testing import CliRunner

from causalrates.cli import main
from causalrates.errors import InputError
from causalrates.storage.folders import check_folder, write_folder

ANALYSE = ["analyse", "example.csv", "--out"]
PLAN = ["plan", "model.yaml", "--out"]


def call(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def shown(folder):
    """The files that are not hidden, with their contents."""
    paths = [path.relative_to(folder) for path in Path(folder).rglob("*") if path.is_file()]
    return {str(path): (folder / path).read_bytes() for path in paths if not str(path).startswith(".")}


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    call("init")
    Path("example.csv").write_text("a,b\n1,2\n2,1\n3,5\n4,4\n5,7\n")
    Path("model.yaml").write_text(Path("model.yaml").read_text() + "replicates: 500\n")
    return tmp_path


@pytest.mark.parametrize("name", ["edges.csv", "report.html", "summary.json"])
def test_a_users_own_file_is_refused_before_any_work(here, name):
    Path(name).write_text('["mine"]')
    Path("example.csv").write_text("never read")
    before = sorted(here.iterdir())
    result = call(*ANALYSE, ".")
    assert result.exit_code == 2 and f"{name}, which `analyse` did not write" in result.stderr
    assert Path(name).read_text() == '["mine"]' and sorted(here.iterdir()) == before


def test_each_command_replaces_its_own_results_only(here):
    for command, other, folder in ((ANALYSE, PLAN, here), (PLAN, ANALYSE, here / "plan")):
        assert call(*command, str(folder)).exit_code == 0 and call(*command, str(folder)).exit_code == 0
        before = shown(folder)
        assert f"holds the results of `causalrates {command[0]}`" in call(*other, str(folder)).stderr
        assert shown(folder) == before


def test_the_results_of_the_first_release_are_replaced(here):
    out = here / "out"
    out.mkdir()
    summary = {"best_dag": "[a][b|a]", "format_version": 1, "versions": {"causalrates": "0.1.0"}}
    old = {"summary.json": json.dumps(summary), "report.html": "old", "edges.csv": "old", "graph.dot": "old"}
    for name, text in (old | {"notes.txt": "mine"}).items():
        (out / name).write_text(text)
    assert "holds the results of `causalrates analyse`" in call(*PLAN, "out").stderr
    assert call(*ANALYSE, "out").exit_code == 0
    assert b"old" not in shown(out).values() and shown(out)["notes.txt"] == b"mine"


def test_files_that_are_no_longer_written_go_and_edited_ones_stay(tmp_path):
    write_folder(tmp_path, "analyse", {"a.csv": "1", "figures/b.png": b"1", "c.csv": "1"})
    (tmp_path / "c.csv").write_text("edited")
    for attempt in (check_folder, write_folder):
        with pytest.raises(InputError, match=r"c\.csv, which changed since"):
            attempt(tmp_path, "analyse", {"a.csv": "2", "c.csv": "2"})
    write_folder(tmp_path, "analyse", {"a.csv": "2", "figures/d.png": b"2"})
    assert shown(tmp_path) == {"a.csv": b"2", "figures/d.png": b"2", "c.csv": b"edited"}


def test_a_destination_that_cannot_take_results_is_named(tmp_path):
    (tmp_path / "file").touch()
    (tmp_path / "link.csv").symlink_to("nowhere")
    for folder, name, cause in (
        ("file/inner", "a.csv", "file is a file"),
        (".", "file/a.png", "file is a file"),
        (".", "link.csv", "did not write"),
    ):
        with pytest.raises(InputError, match=cause):
            check_folder(tmp_path / folder, "analyse", [name])


@pytest.mark.skipif(not Path("/proc/self").is_dir(), reason="needs a folder that even root cannot write")
def test_a_read_only_destination_is_named():
    with pytest.raises(InputError, match="cannot be written in /proc"):
        check_folder(Path("/proc/results"), "analyse", ["a.csv"])


def run(number):
    return {f"{name}.csv": str(number).encode() for name in "abc"}


def test_writers_at_once_leave_the_files_of_one(tmp_path, monkeypatch):
    """The second writer starts when the first is half through, and gets every chance to overtake it."""
    rename, second = Path.rename, threading.Thread(target=write_folder, args=(tmp_path, "analyse", run(2)))

    def slowly(source, target):
        if target == tmp_path / "b.csv" and second.ident is None:
            second.start()
            second.join(0.3)
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", slowly)
    write_folder(tmp_path, "analyse", run(1))
    second.join()
    assert shown(tmp_path) == run(2)


@pytest.mark.parametrize("step", range(6))
def test_no_moment_is_mixed_and_a_failure_puts_everything_back(tmp_path, monkeypatch, step):
    write_folder(tmp_path, "analyse", run(1))
    rename, moments = Path.rename, []

    def failing(source, target):
        moments.append(set(shown(tmp_path).values()))
        # After a kill at this moment, the next run must own both the old files and the new.
        recorded = json.loads((tmp_path / ".causalrates.json").read_text())["files"]["analyse"]
        assert {name: len(checksums) for name, checksums in recorded.items()} == dict.fromkeys(run(1), 2)
        if len(moments) == step + 1:
            raise PermissionError(13, "It is open in another program", str(source))
        return rename(source, target)

    with monkeypatch.context() as patch, pytest.raises(PermissionError):
        patch.setattr(Path, "rename", failing)
        write_folder(tmp_path, "analyse", run(2))
    assert max(map(len, moments)) == 1 and shown(tmp_path) == run(1)
    write_folder(tmp_path, "analyse", run(3))
    assert shown(tmp_path) == run(3)


def test_a_signal_waits_until_the_folder_is_whole(tmp_path, monkeypatch):
    rename, seen = Path.rename, []
    monkeypatch.setattr(Path, "rename", lambda *paths: (os.kill(os.getpid(), signal.SIGTERM), rename(*paths)))
    before = signal.signal(signal.SIGTERM, lambda *_: seen.append(shown(tmp_path)))
    try:
        write_folder(tmp_path, "analyse", run(1))
    finally:
        signal.signal(signal.SIGTERM, before)
    assert seen[0] == run(1)
