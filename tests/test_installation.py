"""Profiles outside a clone, the generic profile's status command, and the wheel in a clean environment."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from causalrates.cli import main
from causalrates.errors import InputError
from causalrates.tasks.profiles import with_shipped_profile
from oracles import ROOT
from projects import Project
from test_workflow_routes import ANALYSIS, TABLE, snakemake


def test_a_profile_is_found_or_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for words in (["--workflow-profile", "profiles/slurm"], ["--workflow-profile=profiles/slurm"]):
        assert with_shipped_profile([*words, "-n"]) == ["--workflow-profile", str(ROOT / "profiles/slurm"), "-n"]
    with pytest.raises(InputError, match="There is no profile profiles/slrum"):
        with_shipped_profile(["--workflow-profile", "profiles/slrum"])
    result = snakemake(tmp_path, "-s", ROOT / "Snakefile", "--workflow-profile", "profiles/slurm", "-n")
    assert result.returncode and "no job would be submitted" in result.stdout
    assert CliRunner().invoke(main, ["init", "--profiles"]).exit_code == 0
    assert os.access("profiles/generic/status.sh", os.X_OK)
    assert with_shipped_profile(["--workflow-profile", "profiles/slurm"])[1] == "profiles/slurm"


def stand_in(folder, name, script):
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)


FINISHED = '[ "$1" = -x ] || { echo "qstat: 7.pbs Job has finished, use -x or -H" >&2; exit 35; }; '


@pytest.mark.parametrize(
    ("job", "answer", "status"),
    [
        ("7.pbs", "echo '    job_state = Q'", "running"),
        ("7.pbs", FINISHED + "printf '    job_state = F\\n    Exit_status = 0\\n'", "success"),
        ("7.pbs", FINISHED + "printf '    job_state = F\\n    Exit_status = 271\\n'", "failed"),
        ("7.pbs", FINISHED + "echo '    job_state = F'", "failed"),  # deleted while it waited
        ("7.pbs", "echo 'qstat: Unknown Job Id 7.pbs' >&2; exit 153", "success"),
        ("7.pbs", "echo 'qstat: cannot connect to server' >&2; exit 1", "running"),
        ("Submitted batch job 7", '[ "$7" = 7 ] && echo TIMEOUT', "failed"),
        ("7;cluster", '[ "$7" = 7 ] && echo PENDING', "running"),
        ("7", "echo COMPLETED", "success"),
    ],
)
def test_the_generic_profiles_status(tmp_path, job, answer, status):
    stand_in(tmp_path, "qstat" if "." in job else "squeue", answer)
    path = {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    assert subprocess.check_output([ROOT / "profiles/generic/status.sh", job], env=path, text=True) == f"{status}\n"


@pytest.mark.slow
def test_the_generic_profile_outlives_killed_and_failed_jobs(tmp_path, monkeypatch):
    """The scheduler kills the first job, runs the others at once, and forgets them all."""
    (tmp_path / "data.csv").write_text(TABLE)
    stand_in(tmp_path, "qsub", 'for script; do :; done; [ -e killed ] && sh "$script" >&2; touch killed; echo 7.pbs')
    stand_in(tmp_path, "qstat", "echo 'qstat: Unknown Job Id 7.pbs' >&2; exit 153")
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    project = Project(tmp_path, {}, analyses={"mine": ANALYSIS})
    options = [
        "analyses",
        "--workflow-profile",
        "generic",
        "--latency-wait",
        "1",
        "--seconds-between-status-checks",
        "1",
    ]
    result = project.attempt(*options)
    assert result.returncode == 0 and "Trying to restart job" in result.stdout, result.stdout
    before = project.tables()
    (tmp_path / "data.csv").write_text("a,b\n")
    assert project.attempt(*options, "--retries", "0").returncode and project.tables() == before != {}


@pytest.mark.slow
@pytest.mark.parametrize("resolution", ["highest", "lowest-direct"])
def test_the_wheel_in_a_clean_environment(tmp_path, resolution):
    """With nothing but the wheel's own requirements: the newest of each, and then the floors that it states."""
    uv, environment, work = Path(sys.executable).with_name("uv"), tmp_path / "environment", tmp_path / "work"
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    subprocess.run([uv, "venv", "--python", sys.executable, environment], check=True)
    wanted = ["--resolution", resolution, "-r", ROOT / "pyproject.toml", *tmp_path.glob("*.whl")]
    subprocess.run([uv, "pip", "install", "--quiet", "--python", environment, *wanted], check=True)
    work.mkdir()

    def causalrates(*arguments):
        clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        command = [environment / "bin/causalrates", *arguments]
        result = subprocess.run(command, cwd=work, env=clean, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr[-3000:]
        return result.stderr

    causalrates("init")
    config = ["--configfile", "mine.yaml", "--config", "only={studies: true, analyses: true, plans: true}"]
    causalrates("run", "--cores", "1", *config)
    causalrates("run", "--report", "report.html", *config)
    assert (work / "report.html").stat().st_size and (work / "results/plans/next/plan.csv").stat().st_size
    for name in ("slurm", "generic"):
        assert f"pipeline/profiles/{name}" in causalrates(
            "run", "--workflow-profile", f"profiles/{name}", "-n", *config
        )
    assert os.access(next(environment.rglob("profiles/generic/status.sh")), os.X_OK)
