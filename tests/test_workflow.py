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

from causalrates import InputError
from causalrates.reading.settings import validated
from causalrates.storage.shards import read_shard
from causalrates.storage.spreadsheets import as_csv
from causalrates.studies.configured import configured_studies
from causalrates.studies.stored import identity
from oracles import ROOT
from projects import ALL_KINDS, PAIR, Project, finish, study_of

CHAIN = {"simulate": 1, "evaluate": 1, "aggregate": 1, "fit": 1, "study_figure": 1}
private_mounts = pytest.mark.skipif(subprocess.run("unshare -rm true", shell=True).returncode, reason="needs unshare")
RATES = "results/studies/pair/rates.csv"
SHARD = "results/studies/pair/shards/0-3500.parquet"


def after(rule):
    return dict(list(CHAIN.items())[list(CHAIN).index(rule) :])


def full_size(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.fixture(scope="module")
def expected():
    """Each kind's tables from one shard, made in memory."""
    return {
        f"results/studies/{name}/{table}.csv": as_csv(frame).encode()
        for name, given in yaml.safe_load(yaml.safe_dump(ALL_KINDS)).items()  # in the order of a project's file
        for table, frame in finish(study_of(given, name=name)).tables.items()
    }


@pytest.fixture(scope="module")
def finished_once(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("finished"), {"pair": PAIR | {"replicates": 3500}})
    project.run(RATES, cores=1)
    return project.folder


@pytest.fixture
def finished(finished_once, tmp_path):
    """A project that has run half of the replicates of PAIR."""
    shutil.copytree(finished_once, tmp_path, dirs_exist_ok=True)
    return Project(tmp_path, {"pair": PAIR | {"replicates": 3500}})


@pytest.mark.parametrize(("shards", "others"), [(2, {}), full_size(7, {"another": PAIR})])
def test_cores_shards_and_other_studies_change_no_bit(tmp_path, expected, shards, others):
    project = Project(tmp_path, ALL_KINDS | others, shards=shards)
    jobs = project.run()
    assert jobs["simulate"] == shards * jobs["study_figure"] == shards * len(ALL_KINDS | others)
    assert project.tables().items() >= expected.items()


@pytest.mark.parametrize(("times", "studies", "shards"), [(2, {"pair": PAIR}, 3), full_size(10, ALL_KINDS, 7)])
def test_kills_change_no_bit(tmp_path, expected, times, studies, shards):
    project, moments, kills = Project(tmp_path, studies, shards=shards), random.Random(0), 0
    for _ in range(times):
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
    project.run(*(f"results/studies/{name}/rates.csv" for name in studies))
    wanted = {path: table for path, table in expected.items() if path.split("/")[2] in studies}
    assert kills == times and project.tables().items() >= wanted.items()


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
    assert not (root / "paper_figures").exists()
    record = json.loads((root / "results/studies/pair/provenance.json").read_text())
    assert record["settings"]["seed"] == 1 and "numba" in record["made_from"][0]["versions"]

    for study, settings, jobs in [
        (PAIR | {"prior": {"beta": [0.5, 2]}}, {}, after("evaluate")),
        (PAIR, {"style": {"font_size": 9}}, after("study_figure")),
        (PAIR, {"seed": 2}, CHAIN),
    ]:
        project.configure({"pair": study}, **settings)
        assert project.run("studies", "--dry-run") == jobs
    project.configure({"pair": PAIR})
    code = "UNUSED = 1\n"
    harmless = {"models/sampling.py": "# a comment\n", "planning/menu.py": code, "studies/kinds/graph/kind.py": code}
    shutil.copytree(root / "lib/causalrates/studies/kinds/graph", root / "lib/causalrates/studies/kinds/new")
    for additions, jobs in [
        (harmless, {}),
        ({"figures/journal.mplstyle": "axes.grid: True\n"}, after("study_figure")),
        ({"studies/kinds/bivariate/fit.py": code}, after("fit")),
        ({"scores/conjugate.py": code}, after("evaluate")),
    ]:
        for file, addition in additions.items():
            path = root / "lib" / "causalrates" / file
            path.write_text(path.read_text() + addition)
        assert project.run("studies", "--dry-run") == jobs, additions

    # A kernel that calls an edited one, in another file, must not come from the cache.
    before, scores = (root / RATES).read_bytes(), root / "lib/causalrates/scores/conjugate.py"
    scores.write_text(scores.read_text().replace("constant - log_det / 2", "constant - log_det"))
    project.run(RATES)
    assert (root / RATES).read_bytes() != before

    # A new sampler is noticed even after its shards have been deleted.
    shutil.rmtree(root / "results/studies/pair/shards")
    sampler = root / "lib/causalrates/models/sampling.py"
    sampler.write_text(sampler.read_text() + code)
    assert project.run("studies", "--dry-run") == CHAIN


def test_one_figure_needs_only_its_studies_and_then_one_job(tmp_path):
    project, figure = Project(tmp_path, {}, paper={"scale": 0.05}), "paper_figures/independence_observational.pdf"
    assert project.run(figure) == {"simulate": 1, "evaluate": 1, "aggregate": 1, "fit": 1, "figure": 1}
    (tmp_path / figure).unlink()
    assert project.run(figure, "--dry-run") == {"figure": 1}


def test_more_replicates_reuse_finished_shards(finished, expected):
    written = (finished.folder / SHARD).stat().st_mtime_ns
    finished.configure({"pair": PAIR})
    assert finished.run(RATES)["simulate"] == 1 and (finished.folder / SHARD).stat().st_mtime_ns == written
    assert finished.tables()[RATES] == expected[RATES]


def flipped(content):
    return content[:50_000] + bytes([content[50_000] ^ 1]) + content[50_001:]


def test_a_bad_shard_is_named_and_a_rerun_is_right(finished):
    before, shard = finished.tables(), finished.folder / SHARD
    shard.write_bytes(flipped(shard.read_bytes()))
    failed = finished.attempt(RATES)
    assert failed.returncode and "0-3500.parquet is damaged or foreign" in failed.stdout
    assert "Traceback" not in failed.stdout
    finished.run(RATES)
    assert finished.tables() == before


@pytest.mark.parametrize(
    ("damage", "changes", "first"),
    [(lambda good: good[: len(good) // 2], {}, 0), (flipped, {}, 0), (bytes, {"w": 0.7}, 0), (bytes, {}, 500)],
    ids=["cut", "flipped", "other settings", "other replicates"],
)
def test_a_damaged_or_foreign_shard_is_set_aside(finished, damage, changes, first):
    shard = finished.folder / SHARD
    assert len(list(read_shard(shard, identity("statistics", study_of(PAIR, name="pair"), 0, 3500)))) == 4
    shard.write_bytes(damage(shard.read_bytes()))
    with pytest.raises(InputError, match="damaged or foreign"):
        list(read_shard(shard, identity("statistics", study_of(PAIR | changes, name="pair"), first, 3500)))
    assert shard.with_suffix(".rejected").exists() and not shard.exists()


@private_mounts
def test_too_little_space_is_named_before_any_job(tmp_path):
    script = 'mkdir results; mount -t tmpfs -o size=500k none results; "$@"'
    result = Project(tmp_path, {"pair": PAIR}).attempt(RATES, prefix=["unshare", "-rm", "sh", "-c", script, "sh"])
    assert result.returncode and "The shards need" in result.stdout and "Traceback" not in result.stdout
    assert not (tmp_path / "logs").exists()


@private_mounts
def test_a_full_disk_is_named_and_a_rerun_is_right(tmp_path, expected):
    # The check before the first job measures results/, so a small disk below it fills up during a write.
    project, mount = Project(tmp_path, {"pair": PAIR}), "results/studies"
    script = f'mkdir -p {mount}; mount -t tmpfs -o size=500k none {mount}; "$@" && exit 1; '
    script += f'mount -o remount,size=50m {mount}; "$@"; cp {RATES} .'
    result = project.attempt(RATES, prefix=["unshare", "-rm", "sh", "-c", script, "sh"])
    assert "The disk is full" in result.stdout and "Traceback" not in result.stdout
    assert (tmp_path / "rates.csv").read_bytes() == expected[RATES]


@pytest.mark.parametrize(
    ("studies", "cause"),
    [
        ({"pair": PAIR | {"replicats": 5}}, "unknown key 'replicats'. Did you mean 'replicates'"),
        ({"../outside": PAIR}, "cannot be a name"),
    ],
)
def test_a_bad_config_is_named_before_any_job(tmp_path, studies, cause):
    result = Project(tmp_path, studies).attempt()
    assert result.returncode and cause in result.stdout and "Traceback" not in result.stdout
    assert not (tmp_path / "results").exists()


def test_a_name_cannot_hold_a_command():
    with pytest.raises(InputError, match="cannot be a name"):
        validated({"studies": {"a;touch b": PAIR}}, "the config")


@private_mounts
@pytest.mark.parametrize("jobs", [2, full_size(4)])
def test_jobs_share_a_cold_cache_from_a_read_only_install(tmp_path, jobs):
    code = "from causalrates import bivariate as b; print(b.simulate('S1', 1, [1, 1], 1, 9, 9, 300, 0)[0].sum())"
    script = f'mount --bind -o ro "$1" "$1"; shift; for job in $(seq {jobs}); do "$@" & done; wait; "$@" 2>&1'
    command = ["unshare", "-rm", "sh", "-ec", script, "sh", ROOT / "lib", sys.executable, "-c", code]
    result = subprocess.run(
        command, env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}, capture_output=True, text=True
    )
    # The last job's messages are among its output: it found the cache whole, and compiled nothing.
    assert len(result.stdout.split()) == jobs + 1 and len(set(result.stdout.split())) == 1
    assert "Compiling kernels" in result.stderr and "Traceback" not in result.stderr


def test_deleted_shards_are_made_again_only_when_needed(finished):
    shutil.rmtree((finished.folder / SHARD).parent)
    assert finished.run(RATES) == {}
    finished.configure({"pair": PAIR | {"replicates": 3500, "prior": {"beta": 2}}})
    assert finished.run(RATES, "--dry-run")["simulate"] == 1


def test_an_analysis_takes_a_file_whose_name_a_shell_would_misread(tmp_path):
    shutil.copy(ROOT / "lib/causalrates/examples/example.csv", tmp_path / "my 'data' $(x).csv")
    spec = {"files": ["my 'data' $(x).csv"], "target_column": "target"}
    project = Project(tmp_path, {}, analyses={"mine": spec})
    assert project.run("analyses") == {"analyse": 1}
    assert len(pd.read_csv(tmp_path / "results/analyses/mine/edges.csv")) == 20


def test_the_cluster_config_asks_for_a_billion_replicates(tmp_path):
    paper = yaml.safe_load((ROOT / "config/cluster.yaml").read_text())["paper"]
    studies = yaml.safe_load((ROOT / "config/config.yaml").read_text())["paper"]["studies"]
    resolved = configured_studies({"seed": 1, "paper": paper | {"studies": studies}}).values()
    assert sum(study.replicates * len(study.all_cells()) for study in resolved) >= 1e9
    assert len(studies) < Project(tmp_path, {}, paper=paper).run("all", "--dry-run")["simulate"] < 200


@pytest.mark.parametrize(
    ("before", "later"),
    [(["results/studies/mine/overview.pdf", "analyses", "plans"], []), full_size([], ["studies", "analyses", "plans"])],
)
def test_the_wheel_works_outside_the_checkout(tmp_path, before, later):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), tmp_path / "site", "zip")
    (tmp_path / "empty").mkdir()
    start = [sys.executable, "-c", "from causalrates.cli import main; main()"]
    options = {"cwd": tmp_path / "empty", "env": os.environ | {"PYTHONPATH": str(tmp_path / "site")}, "check": True}
    subprocess.run([*start, "init"], **options)
    output = subprocess.run(
        [*start, "run", *before, "--configfile", "mine.yaml", *later, "-p"], capture_output=True, text=True, **options
    )
    assert str(tmp_path / "site/causalrates/pipeline") in output.stderr
    for path in ("studies/mine/overview.pdf", "analyses/example/report.html", "plans/next/plan.csv"):
        assert (tmp_path / "empty/results" / path).stat().st_size
