"""A recovery study through Snakemake: what an edit reruns, and what cores and shards leave alone."""

import shutil

from projects import Project

METHOD = """
import numpy as np

def fit(frame, seed):
    strength = frame.corr(numeric_only=True).abs()
    return (strength > {threshold} * np.random.random()) & ~np.eye(len(strength), dtype=bool)
"""
TABLE = "results/studies/mine/recovery.csv"


def test_only_what_is_new_runs_and_shards_change_nothing(tmp_path):
    worlds, methods = {"ideal": {}}, {"ours": {}, "mine": {"function": "mine.py:fit"}}
    study = {"kind": "recovery", "graphs": {"variables": 4}, "sample_sizes": [60], "replicates": 5}
    studies = {"mine": study | {"worlds": worlds, "methods": methods}}
    project = Project(tmp_path, studies)
    (tmp_path / "mine.py").write_text(METHOD.format(threshold=0.8))
    assert project.run(TABLE, cores=1)["measure"] == 2
    whole = project.tables()
    assert len(whole) == 5

    shutil.rmtree(tmp_path / "results")
    project.configure(studies, shards=2)
    assert project.run(TABLE, cores=2)["measure"] == 4
    assert project.tables() == whole

    (tmp_path / "mine.py").write_text(METHOD.format(threshold=0.5))
    worlds["shift"], methods["gies"] = {}, {}
    project.configure(studies, shards=2)
    planned = project.attempt(TABLE, "--dry-run").stdout
    outputs = [
        line.split("/outcomes/")[1] for line in planned.splitlines() if "output: " in line and "/outcomes/" in line
    ]
    parts = {output.rpartition("/")[0] for output in outputs}
    assert parts == {"ideal/mine", "ideal/gies", "shift/ours", "shift/mine", "shift/gies"}
