"""The workflow keeps results current by content, and runs from a clone, a module or a git source."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from snakemake.common.configfile import load_configfile

from causalrates.reading.settings_layers import workflow_settings
from causalrates.storage.folders import write_folder
from causalrates.studies.configured import configured_studies
from causalrates.tasks.receipts import is_current, leaving_receipt
from oracles import ROOT
from projects import PAIR, Project

TABLE = "a,b\n1,2\n2,1\n3,5\n4,4\n5,7\n"
ANALYSIS = {"files": ["data.csv"], "model": "textbook", "samples": 100}
EDGES = "results/analyses/mine/edges.csv"


def replace_keeping_the_date(path, text):
    before = path.stat()
    path.write_text(text)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def snakemake(folder, *arguments):
    command = [sys.executable, "-m", "snakemake", "--cores", "1", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def test_a_failed_job_fails_again_and_its_earlier_results_stay(tmp_path):
    (tmp_path / "data.csv").write_text(TABLE)
    project = Project(tmp_path, {}, analyses={"mine": ANALYSIS})
    project.run(EDGES)
    before = project.tables()
    assert project.run(EDGES, "analyses") == {}
    replace_keeping_the_date(tmp_path / "data.csv", TABLE.replace("3,5", "3,x"))
    for target in ("analyses", EDGES):
        result = project.attempt(target)
        assert result.returncode and "Error: " in result.stdout and "Nothing to be done" not in result.stdout
        assert project.tables() == before


@pytest.mark.slow
def test_a_study_fails_again_after_its_code_is_replaced_by_an_older_file(tmp_path):
    method = tmp_path / "method.py"
    method.write_text("def fit(frame, seed):\n    return frame.drop(columns=['target', 'condition']).corr() > 2\n")
    study = {"kind": "recovery", "graphs": {"variables": 3, "edges_per_node": 1}, "sample_sizes": [30], "replicates": 2}
    project = Project(tmp_path, {"mine": study | {"methods": {"mine": {"function": "method.py:fit"}}}})
    target = "results/studies/mine/recovery.csv"
    project.run(target)
    before = project.tables()
    replace_keeping_the_date(method, "import a_module_that_is_not_installed\n" + method.read_text())
    for _ in range(2):
        assert project.attempt(target).returncode and project.tables() == before


def test_a_receipt_follows_content_and_not_dates(tmp_path):
    data, out = tmp_path / "data.csv", tmp_path / "out"
    settings, receipt = {"spec": {"pilot": {"files": [str(data)]}}, "code": "1"}, out / ".receipt"
    changes = [
        lambda: replace_keeping_the_date(data, TABLE.replace("5", "6")),
        lambda: settings.update(code="2"),
        lambda: (out / "plan.csv").unlink(),
        lambda: write_folder(out, "plan", {"plan.csv": "by the command, with other settings"}),
        data.unlink,
    ]
    for change in changes:
        data.write_text(TABLE)
        with leaving_receipt(receipt, settings):
            write_folder(out, "plan", {"plan.csv": "1"})
        data.touch()
        assert is_current(receipt, settings)
        change()
        assert not is_current(receipt, settings)


GRAPH_STUDY = """
paper:
studies:
  010:
    kind: graph
    variables: [NO, 2E1, 010]
    edges: [{cause: NO, effect: 2E1, weight: 2E-1}]
    variances: {NO: 2}
    sample_sizes: [1e3, 1e4]
    replicates: 1e2
    shards:
"""


@pytest.mark.parametrize("as_module", [False, True])
def test_a_config_file_is_read_as_typed(tmp_path, as_module):
    file = tmp_path / "mine.yaml"
    file.write_text("causal:" + GRAPH_STUDY.replace("\n", "\n  ") if as_module else GRAPH_STUDY)
    config = load_configfile(file)
    settings = workflow_settings(config["causal"] if as_module else config, [file])
    study = configured_studies(settings)["studies/010"]
    assert study.replicates == 100 and study.settings.model.names == ("NO", "2E1", "010")
    assert study.settings.model.weights[0, 1] == 0.2 and study.settings.model.variances[0] == 2
    assert settings["paper"]["scale"] == 1 and "rates_s1" in settings["paper"]["studies"]


def test_an_empty_value_takes_a_shipped_study_away():
    assert "rates_s1" not in workflow_settings({"paper": {"studies": {"rates_s1": None}}})["paper"]["studies"]


def test_the_workflow_refuses_a_repeated_key_and_takes_nested_values(tmp_path):
    project = Project(tmp_path, {"pair": PAIR})
    nested = ["--config", "studies={pair: {replicates: 9000, shards: 3, w: 1e-1}}", "only={studies: true}"]
    # With no target, through the Snakefile that the catalogue names.
    result = snakemake(tmp_path, "-s", ROOT / "workflow/Snakefile", "--configfile", "mine.yaml", "-np", *nested)
    assert result.stdout.count("rule simulate:") == 3 and '"w": 0.1' in result.stdout, result.stdout
    (tmp_path / "mine.yaml").write_text("seed: 1\nseed: 2\n")
    assert "line 2: the key 'seed' repeats" in project.attempt("-n").stdout


def test_both_snakefiles_say_the_same():
    assert (
        (ROOT / "workflow/Snakefile").read_text().endswith((ROOT / "Snakefile").read_text().replace('"workflow/', '"'))
    )


MODULE = """
configfile: "mine.yaml"

module causalrates:
    snakefile: {source!r}
    config: config["causal"]
    prefix: "causal"

use rule * from causalrates as causal_*

rule export:
    input: "raw.csv"
    output: "data.csv"
    shell: "cp {{input}} {{output}}"

rule count:
    default_target: True
    input: "causal/{edges}"
    output: "lines.txt"
    shell: "wc -l < {{input}} > {{output}}"
"""


def as_module(folder, source):
    folder.mkdir(exist_ok=True)
    (folder / "raw.csv").write_text(TABLE)
    (folder / "mine.yaml").write_text(json.dumps({"causal": {"analyses": {"mine": ANALYSIS}}, "other": 1}))
    (folder / "Snakefile").write_text(MODULE.format(source=str(source), edges=EDGES))


def test_as_a_module_with_a_prefix(tmp_path):
    as_module(tmp_path, ROOT / "Snakefile")
    result = snakemake(tmp_path)
    assert result.returncode == 0 and int((tmp_path / "lines.txt").read_text()) == 3, result.stdout
    assert "Nothing to be done" in snakemake(tmp_path, "-n").stdout
    replace_keeping_the_date(tmp_path / "data.csv", TABLE.replace("5", "6"))
    again = snakemake(tmp_path, "-n").stdout
    assert "rule causal_analyse:" in again and "rule count:" in again


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_as_a_module_from_a_git_source(tmp_path):
    source = tmp_path / "source"
    shutil.copytree(ROOT / "workflow", source / "workflow")
    commit = "git add -A && git -c user.name=a -c user.email=a@example.org commit -qm {0} && git tag {0}"
    steps = f"git init -q && {commit.format('v1')} && echo 'X = 1' >> workflow/rules/data.smk && {commit.format('v2')}"
    subprocess.run(steps, shell=True, cwd=source, check=True)
    as_module(tmp_path / "work", f"git+file://{source}/workflow/Snakefile@v1")
    result = snakemake(tmp_path / "work")
    assert result.returncode == 0 and (tmp_path / "work/lines.txt").exists(), result.stdout
    as_module(tmp_path / "work", f"git+file://{source}/workflow/Snakefile@v2")
    assert "data.smk differs from that of the causalrates installed" in snakemake(tmp_path / "work", "-n").stdout
