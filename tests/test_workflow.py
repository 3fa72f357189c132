import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time

import pandas as pd
import pytest
import yaml

from causalrates.studies.configured import configured_studies
from oracles import ROOT
from projects import ALL_KINDS, PAIR, Project

CHAIN = {"simulate": 1, "evaluate": 1, "aggregate": 1, "fit": 1, "study_figure": 1}
private_mounts = pytest.mark.skipif(subprocess.run("unshare -rm true", shell=True).returncode, reason="needs unshare")
RATES = "results/studies/pair/rates.csv"


def after(rule):
    return dict(list(CHAIN.items())[list(CHAIN).index(rule) :])


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("expected"), ALL_KINDS)
    project.run(cores=1)
    assert len(project.tables()) == 9
    return project.tables()


def test_cores_shards_and_other_studies_change_no_bit(tmp_path, expected):
    project = Project(tmp_path, ALL_KINDS | {"another": PAIR}, shards=7)
    assert project.run()["simulate"] == 28
    assert project.tables().items() >= expected.items()
    assert project.tables()["results/studies/another/rates.csv"] != expected[RATES]


def test_ten_kills_change_no_bit(tmp_path, expected):
    project, moments, kills = Project(tmp_path, ALL_KINDS, shards=7), random.Random(0), 0
    for _ in range(10):
        process = subprocess.Popen(
            project.command(),
            cwd=tmp_path,
            stderr=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            text=True,
            start_new_session=True,
        )
        with process:
            # Counting from the first job keeps the kills among the work on a machine of any speed.
            next((line for line in process.stderr if line.startswith("localrule")), None)
            time.sleep(moments.uniform(0, 0.9))
            kills += process.poll() is None
            os.killpg(process.pid, signal.SIGKILL)
        project.run("--unlock")
    project.run()
    assert kills == 10 and project.tables() == expected


def test_an_edit_reruns_what_it_affects_and_nothing_else(tmp_path):
    root = tmp_path / "checkout"
    for name in ("lib", "workflow", "config", "envs", "profiles"):
        shutil.copytree(ROOT / name, root / name)
    for name in ("Snakefile", "studies"):
        shutil.copy(ROOT / name, root)
    project = Project(root, {"pair": PAIR}, root)
    # The word after the config file is the target, as the manual writes it.
    subprocess.run(
        [sys.executable, "-m", "snakemake", "--cores", "2", "--configfile", "mine.yaml", "studies"],
        cwd=root,
        check=True,
    )
    assert not (root / "paper_figures").exists() and project.run() == {}
    record = json.loads((root / "results/studies/pair/provenance.json").read_text())
    assert record["settings"]["seed"] == 1 and "numba" in record["made_from"][0]["versions"]

    for study, settings, jobs in [
        (PAIR | {"prior": {"beta": 2}}, {}, after("evaluate")),
        (PAIR, {"style": {"font_size": 9}}, after("study_figure")),
        (PAIR, {"seed": 2}, CHAIN),
        (PAIR | {"w": 0.7}, {}, CHAIN),
    ]:
        project.configure({"pair": study}, **settings)
        assert project.run("studies", "--dry-run") == jobs
    project.configure({"pair": PAIR})
    for file, addition, jobs in [
        ("models/sampling.py", "# a comment\n", {}),
        ("studies/kinds/graph/settings.py", "UNUSED = 1\n", {}),
        ("planning/menu.py", "UNUSED = 1\n", {}),
        ("figures/journal.mplstyle", "axes.grid: True\n", after("study_figure")),
        ("studies/kinds/bivariate/fit.py", "UNUSED = 1\n", after("fit")),
        ("scores/conjugate.py", "UNUSED = 1\n", after("evaluate")),
        ("models/sampling.py", "UNUSED = 1\n", CHAIN),
    ]:
        path = root / "lib" / "causalrates" / file
        path.write_text(path.read_text() + addition)
        assert project.run("studies", "--dry-run") == jobs, file

    # A kernel that calls an edited one, in another file, must not come from the cache.
    before, scores = (root / RATES).read_bytes(), root / "lib/causalrates/scores/conjugate.py"
    scores.write_text(scores.read_text().replace("constant - log_det / 2", "constant - log_det"))
    project.run()
    assert (root / RATES).read_bytes() != before


def test_one_figure_needs_only_its_studies_and_then_one_job(tmp_path):
    project, figure = Project(tmp_path, {}, paper={"scale": 0.05}), "paper_figures/concentration.pdf"
    assert project.run(figure) == {"simulate": 2, "evaluate": 2, "aggregate": 2, "fit": 2, "figure": 1}
    (tmp_path / figure).unlink()
    assert project.run(figure) == {"figure": 1}


def test_more_replicates_reuse_finished_shards(tmp_path, expected):
    project = Project(tmp_path, {"pair": PAIR | {"replicates": 3000}})
    project.run(RATES)
    shard = tmp_path / "results/studies/pair/shards/0-3000.parquet"
    written = shard.stat().st_mtime_ns
    project.configure({"pair": PAIR})
    assert project.run(RATES)["simulate"] == 1 and shard.stat().st_mtime_ns == written
    assert project.tables()[RATES] == expected[RATES]


def test_a_bad_shard_is_named_and_a_rerun_is_right(tmp_path, expected):
    project = Project(tmp_path, {"pair": PAIR | {"shards": 2}})
    project.run(RATES)
    shard, other = (tmp_path / "results/studies/pair/shards" / name for name in ("0-3500.parquet", "3500-7000.parquet"))
    good = shard.read_bytes()
    flipped = good[:50_000] + bytes([good[50_000] ^ 1]) + good[50_001:]
    for content in (good[: len(good) // 2], flipped, other.read_bytes()):
        shard.write_bytes(content)
        failed = project.attempt(RATES)
        assert (
            failed.returncode
            and "0-3500.parquet is damaged or foreign" in failed.stdout
            and "Traceback" not in failed.stdout
        )
        project.run(RATES)
        assert project.tables()[RATES] == expected[RATES]


@private_mounts
@pytest.mark.parametrize(
    ("mount", "message"), [("results", "The shards need"), ("results/studies", "The disk is full")]
)
def test_a_full_disk_is_named_and_a_rerun_is_right(tmp_path, expected, mount, message):
    # The check before the first job measures results/, so a small disk below it fills up during a write.
    project = Project(tmp_path, {"pair": PAIR})
    script = f'mkdir -p {mount}; mount -t tmpfs -o size=500k none {mount}; "$@" && exit 1; '
    script += f'mount -o remount,size=50m {mount}; "$@"; cp {RATES} .'
    result = project.attempt(RATES, prefix=["unshare", "-rm", "sh", "-c", script, "sh"])
    assert message in result.stdout and "Traceback" not in result.stdout
    assert (tmp_path / "rates.csv").read_bytes() == expected[RATES]


@pytest.mark.parametrize(
    ("studies", "cause"),
    [
        ({"pair": PAIR | {"replicats": 5}}, "unknown key 'replicats'. Did you mean 'replicates'"),
        ({"pair": PAIR | {"eta": [1.2]}}, "studies.pair.eta[1]: 1.2 is greater"),
        ({"pair": PAIR | {"truth": "S3"}}, "must be 0 under S3"),
        ({"pair": PAIR | {"replicates": "1e15"}}, "Ask for fewer"),
        ({"../outside": PAIR}, "cannot be a name"),
        ({"a;touch b": PAIR}, "cannot be a name"),
        ({"dags": ALL_KINDS["mixture"] | {"rivals": ["chian"]}}, "Did you mean 'chain'"),
    ],
)
def test_a_bad_config_is_named_before_any_job(tmp_path, studies, cause):
    result = Project(tmp_path, studies).attempt()
    assert result.returncode and cause in result.stdout and "Traceback" not in result.stdout
    assert not (tmp_path / "results").exists()


@private_mounts
def test_jobs_share_a_cold_cache_from_a_read_only_install(tmp_path):
    code = "from causalrates import bivariate as b; print(b.simulate('S1', 1, [1, 1], 1, 9, 9, 300, 0)[0].sum())"
    script = 'mount --bind -o ro "$1" "$1"; shift; for job in 1 2 3 4; do "$@" & done; wait; "$@" 2>&1'
    command = ["unshare", "-rm", "sh", "-ec", script, "sh", ROOT / "lib", sys.executable, "-c", code]
    result = subprocess.run(
        command, env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}, capture_output=True, text=True
    )
    # The fifth job's messages are among its output: it found the cache whole, and compiled nothing.
    assert len(result.stdout.split()) == 5 and len(set(result.stdout.split())) == 1
    assert "Compiling kernels" in result.stderr and "Traceback" not in result.stderr


def test_deleted_shards_are_made_again_only_when_needed(tmp_path):
    project = Project(tmp_path, {"pair": PAIR})
    project.run(RATES)
    shutil.rmtree(tmp_path / "results/studies/pair/shards")
    assert project.run(RATES) == {}
    project.configure({"pair": PAIR | {"prior": {"beta": 2}}})
    assert project.run(RATES, "--dry-run")["simulate"] == 1


def test_a_failed_analysis_keeps_its_earlier_results(tmp_path):
    shutil.copy(ROOT / "lib/causalrates/examples/example.csv", tmp_path / "my 'data' $(x).csv")
    spec = {"files": ["my 'data' $(x).csv"], "target_column": "target"}
    project = Project(tmp_path, {}, analyses={"mine": spec})
    assert project.run("analyses") == {"analyse": 1}
    before = project.tables()
    project.configure({}, analyses={"mine": spec | {"log": True, "columns": ["nope", "light"]}})
    assert "no column 'nope'" in project.attempt("analyses").stdout
    assert project.tables() == before and len(pd.read_csv(tmp_path / "results/analyses/mine/edges.csv")) == 20


def test_the_cluster_config_asks_for_a_billion_replicates(tmp_path):
    paper = yaml.safe_load((ROOT / "config/cluster.yaml").read_text())["paper"]
    studies = yaml.safe_load((ROOT / "config/config.yaml").read_text())["paper"]["studies"]
    resolved = configured_studies({"seed": 1, "paper": paper | {"studies": studies}}).values()
    assert sum(study.replicates * len(study.all_cells()) for study in resolved) >= 1e9
    assert len(studies) < Project(tmp_path, {}, paper=paper).run("all", "--dry-run")["simulate"] < 200


def test_the_wheel_works_outside_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), tmp_path / "site", "zip")
    (tmp_path / "empty").mkdir()
    start = [sys.executable, "-c", "from causalrates.cli import main; main()"]
    options = {"cwd": tmp_path / "empty", "env": os.environ | {"PYTHONPATH": str(tmp_path / "site")}, "check": True}
    subprocess.run([*start, "init"], **options)
    output = subprocess.run(
        [*start, "run", "--configfile", "mine.yaml", "studies", "analyses", "plans", "-p"],
        capture_output=True,
        text=True,
        **options,
    )
    assert str(tmp_path / "site/causalrates/pipeline") in output.stderr
    for path in ("studies/mine/overview.pdf", "analyses/example/report.html", "plans/next/plan.csv"):
        assert (tmp_path / "empty/results" / path).stat().st_size
