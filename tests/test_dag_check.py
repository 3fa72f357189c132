"""`check_dag`, `causalrates test` and the workflow's `tests`."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy import stats

from causalrates import InputError, Statistics, check_dag, confidence_set
from causalrates.cli import main
from causalrates.reading.settings import validated
from causalrates.tasks.contents import TEST_FILES
from oracles import frame_of, letters, rows
from projects import Project

WEIGHTS = np.array([[0, 0.8, 0, 0.5], [0, 0, -0.6, 0], [0, 0, 0, 0.9], [0, 0, 0, 0]])
TRUTH, LACKING = "[a][b|a][c|b][d|a:c]", "[a][b|a][c|b][d|c]"


@pytest.fixture
def frame(rng):
    frame = frame_of(rng, WEIGHTS, [(150, {}), (80, {1: 2.0}), (80, {3: 1.0})], spread=1.0)
    return frame.assign(age=rng.normal(size=len(frame)))


def regression(frame, effect, causes):
    """Of the first cause, on the rows that leave the effect alone: slope, standard error, degrees and R²."""
    own = frame[frame["target"] != effect]
    nuisance = np.column_stack([own["age"], pd.get_dummies(own["target"])]).astype(float)
    design = np.column_stack([own[causes], nuisance])
    slopes, (left,), *_ = np.linalg.lstsq(design, own[effect])
    degrees, (total,) = len(own) - design.shape[1], np.linalg.lstsq(nuisance, own[effect])[1]
    return slopes[0], np.sqrt(left / degrees * np.linalg.inv(design.T @ design)[0, 0]), degrees, 1 - left / total


def test_every_table_matches_least_squares_on_plain_rows(frame):
    found = check_dag(frame, LACKING, "target", adjust=["age"], level=0.9)
    parents = {"a": [], "b": ["a"], "c": ["b"], "d": ["c"]}
    for row in found.coefficients.itertuples():
        slope, error, degrees, explained = regression(frame, row.effect, [row.cause])
        assert (row.lower, row.upper) == pytest.approx(stats.t.interval(0.9, degrees, slope, error))
        assert (row.r_squared, row.standardised) == pytest.approx((explained, np.sign(slope) * np.sqrt(explained)))
    assert sorted(found.independences[["a", "b", "given"]].to_numpy().tolist()) == [
        ["a", "c", "b"],
        ["a", "d", "c"],
        ["b", "d", "a, c"],
    ]
    tests = [(row, row.b, [row.a, *row.given.split(", ")]) for row in found.independences.itertuples()]
    tests += [(row, row.effect, [row.cause, *parents[row.effect]]) for row in found.additions.itertuples()]
    for row, effect, causes in tests:
        slope, error, degrees, _ = regression(frame, effect, causes)
        assert row.p_value == pytest.approx(2 * stats.t.sf(abs(slope / error), degrees)) and row.df == degrees
        assert row.partial_correlation == pytest.approx(slope / np.hypot(slope, error * np.sqrt(degrees)))
    assert found.additions.loc[0, ["cause", "effect"]].tolist() == ["a", "d"] and found.status == "rejected"


@pytest.mark.parametrize("model", ["adaptive", "textbook"])
def test_the_p_value_is_that_of_the_confidence_set(frame, model):
    options = {"target": "target", "ignore": ["age"], "model": model}
    expected = confidence_set(frame, 1 - 1e-9, dags=TRUTH, **options).table.iloc[0]
    found = check_dag(frame, [("a", "b"), ("b", "c"), ("c", "d"), ("a", "d")], **options)
    assert (found.p_value, found.df, found.dag) == (pytest.approx(expected["p_value"]), expected["df"], TRUTH)


def test_a_complete_dag_and_an_empty_one(rng):
    data = Statistics.from_covariance(letters(3), np.cov(rng.normal(size=(3, 50))), 50)
    complete, empty = check_dag(data, "[a][b|a][c|a:b]"), check_dag(data, "[a][b][c]")
    assert (complete.status, complete.p_value) == ("untested", None)
    assert complete.independences.empty and complete.additions.empty and len(complete.coefficients) == 3
    assert empty.coefficients.empty and (len(empty.independences), len(empty.additions)) == (3, 6)
    with pytest.raises(InputError, match="cycle"):
        check_dag(data, [("a", "b"), ("b", "c"), ("c", "a")])


@pytest.mark.parametrize("replicates", [10, pytest.param(400, marks=pytest.mark.slow)])
def test_more_variables_than_rows(rng, replicates):
    chain, names, rejected = np.eye(50, k=1), [f"v{index}" for index in range(50)], 0
    for _ in range(replicates):
        frame = pd.DataFrame(rows(rng, 0.7 * chain, 40), columns=names)
        rejected += check_dag(frame, chain != 0, trust_rows=True).p_value < 0.05
    assert rejected <= stats.binom.ppf(0.999, replicates, 0.05)
    frame["v49"] += 2 * frame["v3"]
    found = check_dag(frame, chain != 0, trust_rows=True)
    assert found.p_value < 1e-4 and (found.faults[0].variable, found.faults[0].other) == ("v49", "v3")
    assert found.statistic is None and "jointly" in found.notes[0]


def test_one_missing_edge_among_thousands_of_pairs_shows_in_the_p_value(rng):
    chain = np.eye(120, k=1)
    frame = pd.DataFrame(rows(rng, 0.5 * chain, 500)).add_prefix("v")
    frame["v119"] += 0.5 * frame["v3"]
    found = check_dag(frame, chain != 0, trust_rows=True)
    assert found.p_value < 1e-10 < 1e-3 < found.joint_p_value and "v119 depends on v3" in found.text


def test_what_the_rows_cannot_estimate_is_missing(rng):
    found = check_dag(frame_of(rng, WEIGHTS, [(40, {1: 0.0}), (40, {1: 1.0, 0: 1.0})], spread=1.0), TRUTH, "target")
    assert found.coefficients["coefficient"].isna().tolist() == [True, False, False, False]


def test_the_command(frame, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame.rename(columns={"a": "=<i>a"}).to_csv("data.csv", index=False)
    Path("graph.csv").write_text("cause,effect\n=<i>a,b\nb,c\nc,d\n")

    def call(dag, *more):
        options = ["--target-column", "target", "--adjust", "age", "--dag", dag, "--out", "out", *more]
        return CliRunner().invoke(main, ["test", "data.csv", *options])

    assert "d depends on =<i>a" in call("graph.csv").output
    summary = json.loads(Path("out/summary.json").read_text())
    assert summary["p_value"] == pytest.approx(check_dag(frame, LACKING, "target", adjust=["age"]).p_value)
    assert set(summary["inputs"]) == {"data.csv", "graph.csv"} and summary["faults"][0]["kind"] == "missing edge"
    assert {str(path.relative_to("out")) for path in Path("out").rglob("[!.]*.*")} == set(TEST_FILES)
    assert "<i>a" not in Path("out/report.html").read_text() and "'=<i>a" in Path("out/additions.csv").read_text()
    for dag, problem in [("nowhere.dot", "nowhere.dot"), ("[b][c]", "leaves out"), ("b -> c", "b -> c")]:
        result = call(dag)
        assert result.exit_code == 2 and problem in result.stderr
    assert json.loads(Path("out/summary.json").read_text()) == summary
    assert "do not reject" in call(TRUTH.replace("a", "=<i>a"), "--level", "0.999").output


def test_settings_of_the_posterior_are_refused_in_a_test():
    with pytest.raises(InputError, match=r"tiers.*an analysis"):
        validated({"files": ["data.csv"], "dag": "graph.dot", "tiers": [["a"]]}, "the config", "test")


def test_the_workflow_reruns_a_test_when_its_graph_changes(frame, tmp_path):
    frame.to_csv(tmp_path / "data.csv", index=False)
    graph = tmp_path / "graph.txt"
    graph.write_text(LACKING)
    spec = {"files": ["data.csv"], "target_column": "target", "ignore": ["age"], "dag": "graph.txt"}
    project, summary = Project(tmp_path, {}, tests={"mine": spec}), tmp_path / "results/tests/mine/summary.json"
    assert project.run("tests") == {"check_dag": 1} and json.loads(summary.read_text())["status"] == "rejected"
    graph.write_text(TRUTH)
    assert project.run("tests") == {"check_dag": 1} and json.loads(summary.read_text())["dag"] == TRUTH
