"""The smoke config under conda and on a real Slurm. Slow, and needs root: `make cluster-check`."""

import io
import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from oracles import ROOT
from projects import PAIR, Project

pytestmark = pytest.mark.cluster
SLURM = ["--workflow-profile", str(ROOT / "profiles" / "slurm"), "--slurm-init-seconds-before-status-checks", "2"]
# Cancels the first job that is seen running, while the command goes on.
CANCEL_ONE = """
(until job=$(squeue --noheader --states running --format %i | head -1); [ -n "$job" ]; do sleep 0.2; done
 scancel "$job"; echo "cancelled $job") &
watcher=$!
"$@"
status=$?
kill "$watcher" 2>/dev/null
exit "$status"
"""


def smoke(folder):
    project = Project(folder, {})
    shutil.copy(ROOT / "lib/causalrates/examples/example.csv", project.folder)
    analysis = "analyses: {example: {files: [example.csv], target_column: target}}\n"
    (project.folder / "mine.yaml").write_text((ROOT / "config" / "smoke.yaml").read_text() + analysis)
    return project


@pytest.fixture(scope="module")
def conda(tmp_path_factory):
    return ["--sdm", "conda", "--conda-prefix", str(tmp_path_factory.mktemp("environments"))]


@pytest.fixture(scope="module")
def under_conda(tmp_path_factory, conda):
    project = smoke(tmp_path_factory.mktemp("conda"))
    project.run("all", *conda)
    return project


@pytest.fixture(scope="module")
def under_pip(tmp_path_factory):
    project = smoke(tmp_path_factory.mktemp("pip"))
    project.run("all", cores=1)
    return project


def test_conda_agrees_with_pip(under_conda, under_pip):
    first, second, worst = under_conda.tables(), under_pip.tables(), 0.0
    assert first.keys() == second.keys()
    different = [name for name in first if first[name] != second[name]]
    for name in different:
        a, b = (pd.read_csv(io.BytesIO(tables[name])) for tables in (first, second))
        assert (
            a.select_dtypes(exclude="number")
            .drop(columns="statement", errors="ignore")
            .equals(b.select_dtypes(exclude="number").drop(columns="statement", errors="ignore"))
        )
        x, y = (np.nan_to_num(table.select_dtypes("number").to_numpy(float)) for table in (a, b))
        worst = max(worst, (abs(x - y) / np.maximum(abs(y), 1)).max())
    print(
        f"{len(first) - len(different)} of {len(first)} tables are identical; the rest within {worst:.2g}: {different}"
    )
    assert worst < 1e-6


@pytest.mark.parametrize("environment", ["pip", "conda"])
def test_slurm_gives_the_local_bits_after_a_cancelled_job(tmp_path, request, environment):
    local, project = request.getfixturevalue(f"under_{environment}"), smoke(tmp_path)
    options = request.getfixturevalue("conda") if environment == "conda" else []
    result = project.attempt(
        "all", *SLURM, *options, prefix=[ROOT / "tools" / "with_slurm.sh", "sh", "-c", CANCEL_ONE, "sh"]
    )
    assert result.returncode == 0, result.stdout[-3000:]
    assert "cancelled" in result.stdout and "Trying to restart job" in result.stdout
    assert project.tables() == local.tables()
    made, expected = (
        json.loads((each.folder / "results/studies/smoke/provenance.json").read_text()) for each in (project, local)
    )
    assert made["made_from"] == expected["made_from"]


SBATCH = "sbatch --parsable --cpus-per-task {threads} --mem {resources.mem_mb} --time {resources.runtime}"
PROFILES = {"slurm": SLURM[2:], "generic": ["--cluster-generic-submit-cmd", SBATCH]}


@pytest.mark.parametrize("profile", PROFILES)
def test_a_profile_outside_the_clone_outlives_a_cancelled_job_and_a_failed_one(tmp_path, profile):
    table = tmp_path / "data.csv"
    table.write_text("a,b\n1,2\n2,1\n3,5\n4,4\n5,7\n")
    analyses = {"mine": {"files": [str(table)], "model": "textbook"}}
    local, project = (Project(tmp_path / name, {"pair": PAIR}, analyses=analyses) for name in ("local", "cluster"))
    local.run("studies", "analyses")

    def submit(*options, prefix=()):
        # The time limit is inside, so that the script still stops its daemons.
        command = [ROOT / "tools" / "with_slurm.sh", *prefix, "timeout", "--kill-after=10", "600"]
        command += [Path(sys.executable).with_name("causalrates"), "run"]
        command += ["--configfile", "mine.yaml", "studies", "analyses", "--workflow-profile", f"profiles/{profile}"]
        return subprocess.run(
            [*command, *PROFILES[profile], *options], cwd=project.folder, capture_output=True, text=True
        )

    result = submit(prefix=["sh", "-c", CANCEL_ONE, "sh"])
    assert result.returncode == 0, result.stderr[-3000:]
    assert "cancelled" in result.stdout and "Trying to restart job" in result.stderr
    assert project.tables() == local.tables()
    table.write_text("a,b\n")
    assert submit("--retries", "0").returncode and project.tables() == local.tables()
