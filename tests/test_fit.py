"""The test of fit of an analysis: its level, and whether it names the right place."""

import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from causalrates import Statistics, analyse, posterior
from causalrates.confidence.verdict import Examiner
from causalrates.data.reduction import dataset_of
from causalrates.data.tables import Selection
from faulty import KINDS, names_the_place, planted
from oracles import frame_of, letters, rows

pytestmark = pytest.mark.filterwarnings("ignore:.*wild row")
CASES = Path(__file__).parent / "fit_cases"
CHAIN = 0.8 * np.eye(4, k=1)


def fit_of(frame, *columns, **options):
    return analyse(posterior(frame, *columns, **options), samples=200).fit


def verdict_on(frame, dag, model="adaptive"):
    selection = Selection(*(column for column in ("target", "condition") if column in frame))
    return Examiner(dataset_of(frame, selection), 0.95, model, None).verdict(dag)


@pytest.mark.parametrize("model", ["adaptive", "textbook"])
def test_dags_that_hold_little_of_the_posterior_do_not_reject_the_model(model):
    fit = fit_of(pd.read_csv(CASES / "weak_edges.csv"), model=model)
    assert fit.status == "best_rejected" and "reject the model" not in fit.text


@pytest.mark.parametrize("model", ["adaptive", "textbook"])
def test_curvature_is_found_though_a_complete_dag_would_fit(model):
    fit = fit_of(pd.read_csv(CASES / "curved.csv"), model=model)
    assert fit.status == "rejected" and "passes the test" not in fit.text
    assert (fit.faults[0].kind, fit.faults[0].other) == ("curvature", "x")
    assert model == "textbook" or ("y is curved in x" in fit.text and "w is curved in x" in fit.text)


def test_a_complete_dag_passes_no_test(rng):
    fit = fit_of(pd.DataFrame(rows(rng, np.array([[0, 1, 0.6], [0, 0, 0.6], [0, 0, 0]]), 500), columns=letters(3)))
    assert (fit.status, fit.best_p_value) == ("untested", None) and "joins every pair" in fit.text


@pytest.mark.parametrize("model", ["adaptive", "textbook"])
def test_tiers_that_run_backwards_are_blamed(model):
    frame = pd.read_csv(CASES / "chain_targets.csv")
    fit = fit_of(frame, "t", tiers=[["d", "c"], ["b", "a"]], model=model)
    assert fit.status == "rejected" and fit.faults[0].kind == "knowledge" and "has b → c" in fit.text
    assert fit_of(frame, "t", tiers=[["a", "b"], ["c", "d"]], model=model).status == "retained"


def test_the_means_of_the_test_do_not_follow_the_data(rng):
    frame = frame_of(rng, CHAIN, [(100, {}), (100, {1: 1.0})], spread=1.0)
    result = posterior(frame, "target", means="auto", model="textbook")
    assert (result.means, analyse(result, samples=10).fit.means) == ("shared", "per-condition")


@pytest.mark.parametrize("model", ["adaptive", "textbook"])
def test_a_small_condition_leaves_the_test_on(rng, model):
    fit = fit_of(frame_of(rng, CHAIN, [(200, {}), (3, {1: 1.0})], spread=1.0), "target", model=model)
    assert fit.best_p_value is not None and fit.retained.tested == 543 and ": b." in fit.notes[0].replace(" out", ":")


def test_a_covariance_matrix_is_tested_without_rows(rng):
    fit = fit_of(Statistics.from_covariance(letters(4), np.cov(rows(rng, CHAIN, 300).T), 300))
    assert fit.best_p_value is not None and "not checked" in fit.notes[0]


def test_skewed_noise_is_not_taken_for_curvature(rng):
    table = rng.exponential(size=(3000, 4)) @ np.linalg.inv(np.eye(4) - CHAIN.T)  # against the alphabet
    fit = fit_of(pd.DataFrame(table, columns=letters(4)), trust_rows=True)
    assert not fit.faults and np.array_equal(fit.dag, CHAIN.T != 0)


def test_many_zeros_are_not_taken_for_unequal_noise(rng):
    counts = (rng.random((3000, 4)) < 0.05) * rng.gamma(2, size=(3000, 4))
    frame = pd.DataFrame(counts, columns=letters(4)).assign(target="", condition=rng.choice(list("pqr"), 3000))
    assert not [fault for fault in verdict_on(frame, CHAIN != 0).faults if fault.kind == "noise"]


def test_the_textbook_test_names_a_shift_and_a_moving_intercept(rng):
    frame = frame_of(rng, CHAIN, [(200, {})] * 3).assign(condition=np.repeat(["plain", "moved", "shifted"], 200))
    frame.loc[frame["condition"] == "shifted", "target"] = "c"
    first = verdict_on(frame, CHAIN != 0, "textbook").faults[0]
    assert (first.kind, first.variable, first.condition) == ("intervention", "c", "shifted")
    frame.loc[frame["condition"] == "moved", "d"] += 2
    first = verdict_on(frame, CHAIN != 0, "textbook").faults[0]
    assert (first.kind, first.variable, first.condition) == ("intercept", "d", "moved")
    assert not verdict_on(frame, CHAIN != 0).faults


@pytest.mark.parametrize("replicates", [8, pytest.param(300, marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", KINDS)
def test_a_planted_fault_is_named(rng, kind, replicates):
    right = 0
    for _ in range(replicates):
        frame, dag, place, forbidden = planted(rng, kind)
        if kind == "missing edge":  # the posterior would find it, so the DAG must be the user's
            faults = verdict_on(frame, dag).faults
        else:
            faults = fit_of(frame, "target", "condition", forbidden=forbidden).faults
        right += names_the_place(faults, kind, place)
    assert right >= stats.binom.ppf(0.005, replicates, 0.9)


@pytest.mark.parametrize("replicates", [40, pytest.param(2000, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("size", "degrees"), [(25, np.inf), (300, np.inf), (300, 5)])
def test_the_closer_checks_rarely_fault_a_true_dag(rng, size, degrees, replicates):
    verdicts = [verdict_on(*planted(rng, None, rows=size, degrees=degrees)[:2]) for _ in range(replicates)]
    alarms = np.mean([bool(verdict.faults) and not verdict.fails for verdict in verdicts])
    assert alarms <= 0.01 + 3.5 * math.sqrt(0.01 * 0.99 / replicates)
