"""Rows with missing cells are used, and their uncertainty reaches the probabilities."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from causalrates import InputError, analyse, plan, posterior
from causalrates.graphs.accuracy import shd, sure_edges
from causalrates.models.worlds import RandomGraph, World, simulate
from oracles import frame_of, letters

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def with_holes(rng, frame, share):
    numbers = frame.select_dtypes("number")
    return frame.assign(**numbers.mask(rng.random(numbers.shape) < share))


def test_a_weight_has_the_law_of_the_complete_pairs_when_only_the_effect_is_missing(rng):
    """Rows without the effect say nothing of its regression, even if the cause decides which they are."""
    frame = frame_of(rng, np.eye(2, k=1), [(120, {})]).drop(columns="target")
    frame["b"] = frame["b"].mask((frame["a"] > 0) & (rng.random(120) < 0.8))
    with pytest.warns(UserWarning, match="missing at random"):
        result = posterior(frame, required=[("a", "b")])
    assert result.statistics.rows == 120 and result.imputed_cells == frame["b"].isna().sum()
    whole = frame.dropna()
    assert result.measured.statistics.rows == len(whole)
    fitted, weights = stats.linregress(whole["a"], whole["b"]), result.sample_models(2000).weights[:, 0, 1]
    # Forty completions carry about 60% of the variance, so the mean has an error of 0.12 sd and the sd one of 7%.
    assert abs(weights.mean() - fitted.slope) < 0.5 * fitted.stderr
    assert weights.std() == pytest.approx(fitted.stderr, rel=0.25)


def test_cells_that_are_never_seen_together_leave_their_link_in_doubt(rng):
    frame = frame_of(rng, np.eye(3, k=1) * [0, 1, 0], [(200, {})]).drop(columns="target")
    frame.loc[:99, "a"], frame.loc[100:, "b"] = np.nan, np.nan
    result = posterior(frame, effort=0.2)
    assert 0.01 < result.edges.at["a", "b"] + result.edges.at["b", "a"] < 0.95 and result.measured is None
    assert analyse(result).fit.status == "untested"


def test_an_experiment_with_holes_a_covariate_and_a_code(rng):
    frame = frame_of(rng, np.eye(4, k=1), [(150, {}), (100, {1: 2.0})], spread=1.0)
    depth = rng.normal(size=250)
    frame[letters(4)] += depth[:, None]
    frame = with_holes(rng, frame, 0.12).assign(depth=depth)
    frame.loc[3, "c"] = -999
    result = posterior(frame, "target", adjust=["depth"])
    assert (
        result.converged
        and result.best_dag == "[a][b|a][c|b][d|c]"
        and "row 3 of the data (c = -999)" in result.notes[0]
    )
    assert result.interventions.at["b", "hard"] > 0.9 and "complete rows" in analyse(result).fit.text
    with pytest.raises(InputError, match="imputed"):
        plan(result, [{"cost": 1}])


def test_the_exact_engine_and_a_few_holes_leave_rows_out(rng):
    frame = frame_of(rng, np.eye(3, k=1), [(200, {})])
    for holed, options in ((with_holes(rng, frame, 0.1), {"engine": "exact"}), (with_holes(rng, frame, 0.004), {})):
        assert posterior(holed, "target", **options).edges.equals(posterior(holed.dropna(), "target").edges)


@pytest.mark.slow
@pytest.mark.parametrize("least_weight", [0.2, 0.5])
def test_using_the_rows_wins_back_most_of_what_dropping_them_loses(least_weight):
    records = []
    for seed in range(12):
        rng = np.random.default_rng([1415, seed])
        whole, weights = simulate(World(least_weight=least_weight), rng, graph=RandomGraph(15), targets=0, rows=100)
        holed = with_holes(rng, whole, 0.1)
        for name, frame, engine in (("whole", whole, "exact"), ("used", holed, "auto"), ("dropped", holed, "exact")):
            edges = posterior(frame, "target", "condition", engine=engine, effort=0.2).edges
            records.append((name, shd(edges, weights), *sure_edges(edges, weights)))
    totals = pd.DataFrame(records, columns=["rows", "shd", "sure", "wrong"]).groupby("rows").sum()
    print(totals.assign(shd=totals["shd"] / 12))
    assert totals.at["used", "shd"] < (totals.at["whole", "shd"] + totals.at["dropped", "shd"]) / 2
    assert totals.at["used", "wrong"] <= stats.binom.ppf(0.99, totals.at["used", "sure"], 0.05)
