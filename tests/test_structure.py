"""Promises about the project itself: imports, locks and stored formats."""

import re
import subprocess
import sys
import tomllib

import numpy as np
import pytest
import yaml

from causalrates import __version__
from causalrates.storage.shards import read_shard, record_of, span_of
from causalrates.studies.finished import read_study
from causalrates.studies.simulation import simulate
from causalrates.studies.stored import identity
from causalrates.studies.study import Study
from oracles import ROOT

PACKAGE = ROOT / "lib" / "causalrates"


def test_rule_scripts_fit_on_a_screen():
    assert max(len(path.read_text().splitlines()) for path in (ROOT / "workflow" / "scripts").glob("*.py")) <= 50


def test_help_loads_no_heavy_library():
    code = "import sys, causalrates.cli; print({'numpy', 'numba', 'pandas', 'yaml'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.strip() == "set()"


def test_conda_and_pip_pin_the_same_versions():
    lock, environment = (ROOT / "requirements.lock").read_text(), (ROOT / "envs" / "causalrates.yaml").read_text()
    pip = dict(re.findall(r"^([\w.-]+)==(\S+)", lock, re.MULTILINE))
    conda = dict(pin.split("==") for pin in yaml.safe_load(environment)["dependencies"])
    conda |= {"matplotlib": conda["matplotlib-base"], "seaborn": conda["seaborn-base"]}
    conda["tzdata"] = pip["tzdata"]  # conda's tzdata is another thing
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    direct = {re.split("[<>=]", requirement)[0] for requirement in project["dependencies"]}
    assert direct <= pip.keys() and {name for name in direct if "snakemake" not in name} <= conda.keys()
    assert {name: conda[name] for name in pip if name in conda} == {name: pip[name] for name in pip if name in conda}
    assert "://" not in lock + environment
    assert project["version"] == __version__ == str(yaml.safe_load((ROOT / "CITATION.cff").read_text())["version"])


def test_format_1_still_opens_and_its_streams_are_unchanged():
    folder = ROOT / "tests" / "stored" / "format-1"
    results, (shard,) = read_study(folder), (folder / "shards").iterdir()
    assert results.summaries[0, "against"].mean == results.outcome("against")["mean"].iloc[0]
    assert results.summaries[0, "against"].count == 40 and len(results.rates) == 1
    again = simulate(Study.from_record(record_of(shard)["settings"]["spec"]), *span_of(shard))
    for stored, (_, drawn) in zip(read_shard(shard), again, strict=True):
        assert stored == pytest.approx(np.asarray(drawn), rel=1e-12)


def test_format_1_is_taken_for_its_own_study_and_no_other():
    folder = ROOT / "tests" / "stored" / "format-1"
    study, summary = read_study(folder).study, record_of(folder / "summary.parquet")["settings"]
    assert identity("statistics", study, 0, 40).matches(record_of(folder / "shards" / "0-40.parquet")["settings"])
    assert identity("summaries", study, 0, 40).matches(summary)
    assert not identity("summaries", Study.from_record(study.record() | {"prior": {"beta": 2}}), 0, 40).matches(summary)
