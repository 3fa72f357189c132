"""Recovery studies, step by step in this process. test_recovery_workflow.py runs them as users do."""

import os
import shutil
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy import stats

from causalrates import Prior, posterior
from causalrates.errors import InputError
from causalrates.figures.style import styled
from causalrates.graphs.accuracy import shd
from causalrates.reading.settings_yaml import read_yaml
from causalrates.studies import fitting
from causalrates.studies.aggregation import aggregate
from causalrates.studies.configured import configured_studies
from causalrates.studies.finished import FinishedStudy
from causalrates.studies.kinds.recovery.outcomes import interval_outcomes
from causalrates.studies.kinds.recovery.ratios import Ratios
from causalrates.studies.measuring import measure
from causalrates.studies.stored import identity, write_outcomes

CHAIN = {
    "variables": ["a", "b", "c"],
    "edges": [{"cause": "a", "effect": "b", "weight": 1}, {"cause": "b", "effect": "c", "weight": -2}],
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(Path(__file__).with_name("recovery_code.py"), "mine.py")


def study_of(**given):
    entry = {"kind": "recovery", "graphs": CHAIN, "sample_sizes": [50], "replicates": 2} | given
    Path("mine.yaml").write_text(yaml.safe_dump(entry, sort_keys=False))
    return configured_studies({"seed": 1, "studies": {"mine": read_yaml(Path("mine.yaml"))}})["studies/mine"]


def trials(study, replicate=0):
    return [
        study.kind.simulate(study.settings, cell, study.block(replicate, replicate + 1)) for cell in study.all_cells()
    ]


def measured(study):
    files = [Path(name, f"0-{study.replicates}.parquet") for name in study.parts]
    for path, part in zip(files, study.parts.values(), strict=True):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_outcomes(path, identity("outcomes", part, 0, study.replicates), measure(part, 0, study.replicates))
    return aggregate(study, files), files


def tables_of(**given):
    study = study_of(**given)
    return fitting.fitted_tables(study, *measured(study))


def test_the_tables_of_a_worked_study(monkeypatch):
    methods = {
        "right": {"function": "mine.py:right"},
        "guess": {"function": "mine.py:guess", "arguments": {"chance": [0.5, 1]}},
    }
    study = study_of(
        methods=methods, worlds={"two": {"preset": ["ideal", "noise"]}}, replicates=12, coverage=True, level=0.9
    )
    results = measured(study)
    tables = fitting.fitted_tables(study, *results)
    right, noise = (row for _, row in tables["recovery"].query("method == 'right'").iterrows())
    assert right[["shd", "class_shd", "brier", "sure", "sure_wrong", "precision", "set_coverage"]].tolist() == [
        0,
        0,
        0,
        2,
        0,
        1,
        1,
    ]
    assert right[["effect_coverage", "zero_coverage", "answered"]].tolist() == [0.5, 1, 12]
    assert noise[["shd", "sure_wrong_share", "set_coverage"]].tolist() == [2, 1, 0] and np.isnan(noise["recall"])

    # With a false edge the guess is 1 from the chain and 3 from no graph; with a line it is ½ and 2.
    false_edge = np.array([np.random.RandomState(trials(study, each)[0].seed).random() < 0.5 for each in range(12)])
    assert 0 < false_edge.sum() < 12
    by_world = {"ideal": np.where(false_edge, 1, 0.5), "noise": np.where(false_edge, 3, 2)}
    recovery = tables["recovery"].query("chance == 0.5").set_index("world")
    differences = tables["differences"].query("chance == 0.5 and outcome == 'shd'").set_index("world")
    for world, baseline in (("ideal", 0), ("noise", 2)):
        mean, error = by_world[world].mean(), stats.sem(by_world[world])
        assert recovery.loc[world, ["shd", "shd_std_error"]].tolist() == pytest.approx([mean, error])
        assert differences.loc[world, ["difference", "std_error"]].tolist() == pytest.approx([mean - baseline, error])
    both = (by_world["ideal"] + by_world["noise"]) / 2
    overall = tables["overall"].query("chance == 0.5").iloc[0]
    assert overall[["shd", "shd_std_error"]].tolist() == pytest.approx([both.mean(), stats.sem(both)])
    assert differences.loc["(all)", "difference"] == pytest.approx(both.mean() - 1)
    assert set(tables["differences"]["baseline"]) == {"right"} and set(tables["differences"]["method"]) == {"guess"}
    bins = tables["calibration"].query("world == 'ideal' and chance == 1")[["pairs", "probability", "frequency"]]
    assert bins.to_numpy() == pytest.approx(np.array([[36, 0, 0], [36, 1, 2 / 3]]))

    monkeypatch.setattr(fitting, "REPLICATES_AT_ONCE", 5)
    for name, table in fitting.fitted_tables(study, *results).items():
        pd.testing.assert_frame_equal(table, tables[name], atol=1e-7)  # the root of a rounding error


def test_a_share_has_the_standard_error_that_repetition_shows():
    rng, shares = np.random.default_rng(0), Ratios()
    sure = rng.poisson(10, (4000, 100))
    shares.add(rng.binomial(sure, rng.beta(1, 5, sure.shape)), sure)  # wrong edges come in clusters
    assert np.sqrt(np.mean(shares.std_error**2)) == pytest.approx(shares.estimate.std(), rel=5 / 8000**0.5)


def test_intervals_are_held_against_total_effects():
    weights = np.array([[0, 2, 0], [0, 0, 3], [0, 0, 0.0]])
    intervals = np.array([np.full((3, 3), 2.5), np.full((3, 3), 6.5)])
    intervals[:, 2, 0], intervals[:, 2, 1] = 0, np.nan
    assert interval_outcomes(intervals, weights) == {"effects": 3, "effects_covered": 2, "zeros": 2, "zeros_covered": 1}


def is_running(pid):
    status = Path(f"/proc/{pid}/stat")
    return status.exists() and status.read_text().split()[2] != "Z"


def test_errors_crashes_bad_answers_and_overruns_are_counted_and_spoil_nothing(capfd):
    study = study_of(
        methods={"moody": {"function": "mine.py:moody", "time_limit": 1}}, sample_sizes=[11, 12, 13, 14, 15]
    )
    tables = fitting.fitted_tables(study, *(results := measured(study)))
    table = tables["recovery"]
    assert table[["answered", "failures", "timeouts"]].to_numpy().tolist() == [[0, 2, 0]] * 3 + [[0, 0, 2], [2, 0, 0]]
    assert table["shd"].isna().tolist() == [True] * 4 + [False] and table["shd"].iloc[-1] == 0
    log = capfd.readouterr().err
    assert all(reason in log for reason in ("no convergence (mine.py, line", "crashed", "probabilities", "time limit"))
    time.sleep(0.1)
    assert not is_running(Path("child").read_text())
    with styled({}):
        figure, _ = study.kind.figure(FinishedStudy(study, tables, results[0]))
    assert figure.legends[0].texts[0].get_text() == "moody (no answer in 8 of 10)"


def test_our_method_is_posterior_with_its_settings_and_a_refusal_is_a_failure():
    settings = {"model": "textbook", "engine": "exact", "prior": {"edge_odds": [1e-4, 10]}}
    study = study_of(graphs={"variables": [5, 25]}, methods={"ours": settings}, targets=2, replicates=3, coverage=True)
    tables = fitting.fitted_tables(study, *measured(study))
    small, refused = (tables["recovery"].query(f"variables == {size}") for size in (5, 25))
    assert refused["failures"].tolist() == [3, 3] and small["set_coverage"].notna().all()
    for odds, found in zip(small["prior_edge_odds"], small["shd"], strict=True):
        distances = []
        for frame, _, weights, _ in (trials(study, replicate)[0] for replicate in range(3)):
            result = posterior(frame, "target", "condition", model="textbook", prior=Prior(edge_odds=odds))
            distances.append(shd(result.edges, weights))
        assert found == pytest.approx(np.mean(distances))
    assert small["shd"].nunique() == 2


def test_a_method_that_cannot_be_loaded_stops_the_study_and_one_that_always_fails_does_not():
    with pytest.raises(InputError, match=r"could not be started.*'fit'"):
        tables_of(methods={"mine": {"function": "mine.py:fit"}})
    study = study_of(
        methods={"mine": {"function": "mine.py:right", "arguments": {"typo": 1}, "python": sys.executable}}
    )
    summaries, files = measured(study)
    tables = fitting.fitted_tables(study, summaries, files)
    assert tables["recovery"]["failures"].tolist() == [2] and tables["calibration"].empty
    with styled({}):
        for draw in (study.kind.figure, study.kind.calibration):
            draw(FinishedStudy(study, tables, summaries))[0].savefig(os.devnull, format="png", dpi=30)


def test_every_method_sees_the_same_rows_of_a_users_generator():
    world = {"function": "mine.py:scaled", "arguments": {"factor": [1, 10]}, "missing": 0.1}
    study = study_of(worlds={"mine": world}, methods={"ours": {}, "gies": {}})
    ours, tenfold, theirs, _ = trials(study)
    assert ours.frame.equals(theirs.frame) and not ours.frame.equals(trials(study, 1)[0].frame)
    assert tenfold.frame.a.std() == pytest.approx(10 * ours.frame.a.std()) and ours.frame.b.isna().any()


def test_a_generator_may_change_the_truth_and_is_told_of_mistakes():
    (trial,) = trials(study_of(worlds={"mine": {"function": "mine.py:without_b"}}, targets=["a"]))
    assert trial.weights[trial.names.index("a"), trial.names.index("c")] == -2 and len(trial.names) == 2
    for name, message in (("without_b", "target b is not a variable"), ("unlabelled", "no column target")):
        with pytest.raises(InputError, match=message):
            trials(study_of(worlds={"mine": {"function": f"mine.py:{name}"}}))


def test_lists_multiply_only_their_own_entry_and_become_columns():
    graphs = {"variables": ["a", "b"], "edges": [{"cause": "a", "effect": "b", "weight": [0, 0.5]}]}
    study = study_of(graphs=graphs, targets=[0, 1], worlds={"hidden": {}, "batches": {"batch": [1, 2, 3]}})
    labels = pd.DataFrame([cell.label for cell in study.all_cells()])
    assert labels.columns.tolist() == ["world", "method", "variables", "rows", "weight_a_b", "targets", "batch"]
    assert labels["world"].value_counts().to_dict() == {"hidden": 4, "batches": 12}
    assert [trial.weights.sum() for trial in trials(study)] == labels["weight_a_b"].tolist()
    assert study.all_cells()[0].scenario.world.hidden_causes == 1


def test_a_name_alone_means_what_it_says():
    cells = study_of(methods={"GIES": None, "textbook": {"means": "auto"}, "other": None}).all_cells()
    assert [(cell.method.peer, cell.method.arguments.get("model")) for cell in cells] == [
        ("gies", None),
        (None, "textbook"),
        (None, None),
    ]


def test_a_graph_from_a_file_and_one_of_500_variables():
    Path("graph.csv").write_text("cause,effect\np,q\nr,q\n")
    study = study_of(graphs={"file": "graph.csv"})
    (trial,) = trials(study)
    assert {(trial.names[a], trial.names[b]) for a, b in np.argwhere(trial.weights)} == {("p", "q"), ("r", "q")}
    assert "graph.csv" in study.kind.parts(study.settings)["ideal/ours"].files
    for text, message in (("dag { a -> b; a <-> c }", "latent"), ("dag { a -- b }", "does not direct a -- b")):
        Path("graph.dagitty").write_text(text)
        with pytest.raises(InputError, match=message):
            study_of(graphs={"file": "graph.dagitty"})
    (trial,) = trials(study_of(graphs={"variables": 500, "family": "scale-free"}))
    assert trial.frame.shape == (300, 502)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"graphs": {"variables": 501}}, "2 to 500"),
        ({"graphs": CHAIN | {"edges_per_node": 2}}, "cannot have `edges_per_node`"),
        ({"graphs": {"variables": ["a", "target"]}}, "cannot be called target"),
        ({"targets": 4}, "4 distinct targets"),
        ({"targets": ["d"]}, "'d'"),
        ({"sample_sizes": [10**9]}, "A table may hold"),
        ({"worlds": {"w": {"preset": "shifted"}}}, "Did you mean 'shift'"),
        ({"worlds": {"w": {"bach": 1}}}, "Did you mean 'batch'"),
        ({"worlds": {"w": {"failed": [0.5, 50]}}}, "between 0 and 1"),
        ({"worlds": {"w": {"batch": [1, 1]}}}, "twice"),
        ({"worlds": {"w": {"preset": "all"}, "ideal": {}}}, "Two worlds are called ideal"),
        ({"methods": {"m": {"function": "absent.py:fit"}}}, "no file absent.py"),
        ({"methods": {"m": {"peer": "gies", "model": "textbook"}}}, "cannot have `model`"),
        ({"methods": {"m": {"function": "mine.py:guess", "arguments": {"rows": [1, 2]}}}}, "name is taken"),
        ({"baseline": "our"}, "Did you mean 'ours'"),
    ],
)
def test_a_mistake_is_named_before_any_work(given, message):
    with pytest.raises(InputError, match=message):
        study_of(**given)


@pytest.mark.slow
def test_each_peer_finds_a_plain_graph_the_right_way_round():
    """Installs the peers, and so needs a network."""
    edges = [{"cause": cause, "effect": effect, "weight": 1} for cause, effect in ("ac", "bc", "cd", "ef")]
    graphs = {"variables": list("abcdef"), "edges": edges}
    methods = {name: {} for name in ("gies", "boss", "flop", "ut-igsp")}
    worlds = {"gaps": {"missing": 0.01}}
    table = tables_of(graphs=graphs, targets=["e"], methods=methods, worlds=worlds, sample_sizes=[5000])["recovery"]
    assert table["shd"].tolist() == [0, 0.5, 0.5, 0]  # only the intervention directs e → f
