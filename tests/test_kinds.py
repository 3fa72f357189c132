"""The seam between the chain and a kind of study."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from causalrates import InputError
from causalrates.numerics.streams import stream
from causalrates.storage import fingerprint as fingerprints
from causalrates.storage.fingerprint import fingerprint
from causalrates.studies import fitting, jobs
from causalrates.studies.aggregation import aggregate
from causalrates.studies.configured import configured_studies
from causalrates.studies.drawing import draw
from causalrates.studies.finished import FinishedStudy
from causalrates.studies.measuring import measure
from causalrates.studies.stored import identity, write_outcomes
from causalrates.studies.study import Study
from oracles import ROOT
from projects import ALL_KINDS, PAIR, Project

TOY = {
    "kind": "my_kind.py:KIND",
    "methods": {"mean": "mean.py:estimate", "median": "median.py:estimate"},
    "sample_sizes": [5, 20],
    "replicates": 30,
}


def checked(given):
    return configured_studies({"seed": 1, "studies": {"mine": given}})["studies/mine"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copy(ROOT / "tests" / "toy_kind.py", tmp_path / "my_kind.py")
    (tmp_path / "mean.py").write_text("def estimate(rows):\n    return rows.mean()\n")
    # It fails whenever the first row is negative.
    median = "import numpy as np\ndef estimate(rows):\n    return np.median(rows) if rows[0] > 0 else np.nan\n"
    (tmp_path / "median.py").write_text(median)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))
    fingerprints._read.cache_clear()


def test_a_kind_from_outside_goes_down_the_chain(folder):
    project = Project(folder, {"mine": TOY})
    assert project.run() == {"measure": 2, "aggregate": 1, "fit_errors_differences": 1, "study_figure": 2}
    results = folder / "results/studies/mine"
    rows = np.array([stream(1, "studies/mine", 20, replicate).standard_normal(20) for replicate in range(30)])
    means, medians = rows.mean(1) ** 2, np.where(rows[:, 0] > 0, np.median(rows, 1) ** 2, np.nan)
    errors = pd.read_csv(results / "errors.csv").query("rows == 20")
    assert list(errors["mean"]) == pytest.approx([means.mean(), np.nanmean(medians)], rel=1e-12)
    assert list(errors["replicates"]) == [30, (rows[:, 0] > 0).sum()]
    gaps = pd.read_csv(results / "overview-again.csv").query("rows == 20")["gap"]
    assert list(gaps) == pytest.approx(medians - means, nan_ok=True)
    assert not (results / "shards").exists() and (folder / "logs/studies/mine/fit.tsv").exists()

    # A new method and an edited one run, and the third does not.
    edit("median.py", "> 0", "> -1")
    project.configure({"mine": TOY | {"methods": TOY["methods"] | {"second": "mean.py:estimate"}}})
    planned = project.attempt("studies", "--dry-run").stdout
    assert [f"shard={name}/0-30" in planned for name in ("mean", "median", "second")] == [False, True, True]


def measured(given, results):
    """The chain of a kind that keeps its outcomes, without Snakemake."""
    study = checked(given)
    paths = [Path(path) for path in jobs.evaluated_shards(study, results)]
    for path in paths:
        shard = jobs.Shard.named(study, f"{path.parent.name}/{path.stem}")
        span = Study.from_record(shard.evaluation()["study"]), shard.first, shard.stop
        write_outcomes(path, identity("outcomes", *span), measure(*span))
    summaries = aggregate(study, paths)
    return FinishedStudy(study, fitting.fitted_tables(study, summaries, paths), summaries)


def test_kept_outcomes_give_the_same_bits_in_any_shards(folder, monkeypatch):
    monkeypatch.setattr(fitting, "REPLICATES_AT_ONCE", 8)
    one, many = (measured(TOY | {"shards": shards}, folder / str(shards)).tables for shards in (1, 30))
    assert len(list(folder.glob("30/outcomes/*/*.parquet"))) == 60 == len(one["differences"])
    assert all(one[name].equals(many[name]) for name in one)


def test_a_kind_from_outside_gets_a_grid(folder):
    grid, alone = measured(TOY | {"spread": [1, 3]}, folder / "grid"), measured(TOY | {"spread": 3}, folder / "alone")
    for name, table in alone.tables.items():
        assert grid.at_point(1).tables[name].drop(columns="spread").equals(table), name
    assert "spread = 1, the first of 2 points" in draw(grid)[0].get_suptitle()


def test_an_edit_to_a_kind_reruns_no_earlier_step(folder):
    study, steps = checked(TOY), ("simulate", "outcomes", "fit", "figure")
    for old, new, first in [("panels(1)", "panels(1, 1)", 3), ("[:2]", "[0:2]", 2), ("** 2", "** 2.0", 1)]:
        before = [jobs.kind_code(study, step) for step in steps]
        edit("my_kind.py", old, new)
        changed = [jobs.kind_code(study, step) != code for step, code in zip(steps, before, strict=True)]
        assert changed == [index >= first for index in range(4)]


@pytest.mark.parametrize("given", ALL_KINDS.values(), ids=list(ALL_KINDS))
def test_settings_reach_a_job_whole(given):
    study = checked(given)
    assert Study.from_record(study.record()) == study
    design = Study.from_record(study.simulation_record())
    assert [cell.key for cell in design.cells] == [cell.key for cell in study.cells]


def test_rivals_and_priors_are_no_part_of_the_simulation():
    mixture = ALL_KINDS["mixture"]
    more = mixture | {"models": mixture["models"] | {"none": "[a][b][c]"}, "level": 0.9}
    for before, after in [(mixture, more), (PAIR, PAIR | {"prior": {"lambda": 2}})]:
        assert checked(before).simulation_record() == checked(after).simulation_record()
        assert checked(before).evaluation_record() != checked(after).evaluation_record()


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (PAIR | {"kind": "graf"}, "Did you mean 'graph'"),
        (PAIR | {"replicats": 5}, "at studies.mine: unknown key 'replicats'. Did you mean 'replicates'"),
        (PAIR | {"eta": [1.2]}, r"studies.mine.eta\[1\]: 1.2 is greater"),
        (PAIR | {"truth": "S3"}, "must be 0 under S3"),
        (PAIR | {"replicates": 1e15}, "Ask for fewer"),
        (ALL_KINDS["mixture"] | {"rivals": ["chian"]}, "Did you mean 'chain'"),
        (TOY | {"kind": "other.py:KIND"}, "no file other.py"),
        (TOY | {"kind": "my_kind.py"}, "as in my_file.py:NAME"),
        (TOY | {"kind": "my_kind.py:KINDS"}, "Did you mean 'KIND'"),
        (TOY | {"kind": "my_kind.py:Centres"}, "must be an instance"),
        (TOY | {"spraed": 2}, "Did you mean 'spread'"),
        (TOY | {"sample_sizes": [2.5]}, "2.5 is not a whole number"),
        (TOY | {"methods": {"../up": "mean.py:estimate"}}, "cannot name a part"),
        ({"kind": TOY["kind"], "replicates": 2}, "'methods' is missing"),
    ],
)
def test_a_bad_study_is_named(folder, given, cause):
    with pytest.raises(InputError, match=cause):
        checked(given)


def test_a_shard_asks_for_what_its_size_needs():
    study = checked(PAIR | {"replicates": 10**9})
    shard = jobs.Shard.named(study, "0-1000000")
    assert shard.bytes == 4 * 6 * 8 * 10**6  # cells, statistics, bytes and replicates
    assert jobs.Shard.named(study, "0-1000000000").minutes > shard.minutes >= 5
    jobs.check_space([shard], shard.bytes)
    with pytest.raises(InputError, match=r"need 0\.384 GB"):
        jobs.check_space([shard, shard], shard.bytes)


@pytest.fixture
def package(tmp_path, monkeypatch):
    files = {
        "__init__.py": "",
        "__init__.pyi": "from . import inner as inner\nfrom .inner.fitting import fit as fit\n",
        "inner/__init__.py": "",
        "inner/__init__.pyi": "from .pages import page as page\n",
        "inner/fitting.py": "from ..base import A\nfrom . import near\n",
        "inner/near.py": "A = 1",
        "inner/pages.py": "NAME = 'page.html'",
        "inner/page.html": '{% extends "frame.html" %}',
        "inner/frame.html": "{% include 'look.css' %}",
        "inner/look.css": "1",
        "base.py": "A = 1",
    }
    for name, text in files.items():
        (tmp_path / "lib/causalrates" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "lib/causalrates" / name).write_text(text)
    monkeypatch.setattr(fingerprints, "PACKAGE", tmp_path / "lib/causalrates")
    for name in ("neighbour.py", "texts.yaml", "schema.yaml"):
        (tmp_path / name).write_text("A = 1")
    return tmp_path


@pytest.mark.parametrize(
    ("code", "seen"),
    [
        ("from causalrates import fit", {"base.py", "near.py"}),
        ("from causalrates.inner.fitting import fit", {"base.py", "near.py"}),
        ("from causalrates import inner", {"look.css"}),
        ("import causalrates as c", {"base.py", "near.py", "look.css"}),
        ("from causalrates import __version__", set()),
        ("FILES = 'texts.yaml', 'schema.yaml'", {"texts.yaml"}),
        ("import neighbour, numpy", {"neighbour.py"}),
        ("if TYPE_CHECKING:\n    import neighbour", set()),
        ("class K:\n    def fit(self):\n        import neighbour", set()),
        ("class K:\n    def fit(self):\n        import neighbour\nK().fit()", {"neighbour.py"}),
    ],
)
def test_the_fingerprint_follows_what_code_uses(package, code, seen):
    (package / "mine.py").write_text(code)
    for name in ("base.py", "near.py", "look.css", "neighbour.py", "texts.yaml", "schema.yaml"):
        before = fingerprint([package / "mine.py"], frozenset(["fit"]))
        edit(next(package.rglob(name)), "1", "2")
        assert (fingerprint([package / "mine.py"], frozenset(["fit"])) != before) == (name in seen), name
