"""The default test of a DAG, against regressions on plain rows and in the worlds that it must survive."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import oracles
from causalrates import InputError, confidence_set
from causalrates.confidence.adaptive import _scores, chi_squared_scores
from causalrates.confidence.models import likelihood_ratio
from causalrates.confidence.scatters import AllParentSets, ParentsIn
from causalrates.data.statistics import Moments, Statistics
from causalrates.graphs.packing import from_parent_masks
from causalrates.models.worlds import RandomGraph, World, simulate
from oracles import frame_of, letters, random_weights, rows, written

WEIGHTS = np.array([[0, 0.8, 0, 0.5], [0, 0, -0.6, 0], [0, 0, 0, 0.9], [0, 0, 0, 0]])
TRUTH = WEIGHTS != 0
QUICK_AND_FULL = [200, pytest.param(4000, marks=pytest.mark.slow)]


def outcome(frame, dag, **options):
    result = confidence_set(frame, dags=[dag], **options)
    return (result.table if len(result) else result.rejected).iloc[0]


def least_squares(table, node, columns):
    design = np.column_stack([np.ones(len(table)), table[columns]])
    left = table[node] - design @ np.linalg.lstsq(design, table[node])[0]
    return left @ left, len(table) - np.linalg.matrix_rank(design)


def test_the_statistic_is_that_of_regressions_on_plain_rows(rng):
    frame = frame_of(rng, WEIGHTS, [(30, {}), (20, {1: 2.0}), (25, {3: -1.0})], spread=1.0)
    frame["age"] = rng.normal(size=len(frame))
    frame["c"] += frame["age"]
    names, groups = letters(4), dict(list(frame.groupby("target")))
    for dag in oracles.dags(4)[::40]:
        statistic = df = 0
        for place, node in enumerate(names):
            parents = [names[cause] for cause in np.flatnonzero(dag[:, place])]
            for table in groups.values():
                own, saturated = (least_squares(table, node, ["age", *each]) for each in (parents, names[:place]))
                statistic, df = statistic + len(table) * math.log(own[0] / saturated[0]), df + own[1] - saturated[1]
            alone = frame[frame["target"] != node]
            indicators = pd.get_dummies(alone["target"], prefix="in", dtype=float)
            nuisance = pd.concat([indicators, indicators.mul(alone["age"], axis=0).add_suffix("_age")], axis=1)
            common = least_squares(alone.join(nuisance), node, [*nuisance, *parents])
            separate = np.sum([least_squares(groups[key], node, ["age", *parents]) for key in set(groups) - {node}], 0)
            if compared := common[1] - separate[1]:
                ratio = (common[0] / separate[0] - 1) * separate[1] / compared
                statistic, df = (
                    statistic + stats.chi2.isf(stats.f.sf(ratio, compared, separate[1]), compared),
                    df + compared,
                )
        found = outcome(frame, dag, target="target", adjust=["age"], trust_rows=True)
        assert (found["statistic"], found["df"]) == (pytest.approx(statistic), df)


def test_without_targets_both_models_are_the_classical_test(rng):
    frame = pd.DataFrame(rows(rng, WEIGHTS, 40), columns=letters(4))
    pd.testing.assert_frame_equal(confidence_set(frame).table, confidence_set(frame, model="textbook").table)


def test_the_order_of_columns_and_the_shifts_of_batches_change_nothing(rng):
    frame = frame_of(rng, WEIGHTS, [(40, {}), (30, {1: 2.0})], spread=1.0).assign(batch=["p", "q"] * 35)
    moved = frame[["d", "b", "target", "a", "c", "batch"]].copy()
    moved.loc[moved["batch"] == "q", ["a", "c"]] += [30.0, -1e4]
    first, second = (confidence_set(each, target="target", condition="batch").table for each in (frame, moved))
    assert np.allclose(np.sort(first["p_value"]), np.sort(second["p_value"]))


@pytest.mark.parametrize("replicates", QUICK_AND_FULL)
@pytest.mark.parametrize("model", ["adaptive", "textbook"])
def test_covariates_and_small_conditions_leave_the_law_exact(rng, model, replicates):
    sizes, targets = [9, 2, 12, 5, 4, 1], np.zeros((6, 4), dtype=bool)
    targets[[2, 3, 4, 5], [1, 2, 0, 3]] = True
    p_values = []
    for _ in range(replicates):
        moments = []
        for size, targeted in zip(sizes, targets, strict=True):
            dose = rng.normal(size=size)
            covariates = np.column_stack([dose, 2 * dose, np.full(size, float(size))])  # of rank 1 in a condition
            table = rows(rng, WEIGHTS, size, 1.0, dict.fromkeys(np.flatnonzero(targeted), 1.0), 1.0, dose[:, None])
            moments.append(Moments.of(np.hstack([table, covariates])))
        data = Statistics(tuple("abcd"), tuple("pqrstu"), targets, tuple(moments), covariates=tuple("xyz"))
        p_values.append(likelihood_ratio(data, model).of_dags(TRUTH[None]).p_value[0])
    assert stats.kstest(p_values, "uniform").pvalue > 1e-3
    assert "s, t, u" in confidence_set(data, model=model).explanation


@pytest.mark.filterwarnings("ignore:.*wild row")
@pytest.mark.parametrize("replicates", [60, pytest.param(2000, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    "world",
    [
        World(interventions="shift", batch=0.3, failed=0.3),
        World(interventions="shift", knock_down=0.5, batch=30.0),
        World(degrees_of_freedom=5.0),
    ],
)
def test_the_default_covers_where_the_textbook_test_does_not(rng, world, replicates):
    covered = np.zeros(2)
    for _ in range(replicates):
        frame, weights = simulate(world, rng, RandomGraph(5, 1.0), targets=3, rows=200)
        options = {"target": "target", "condition": "condition", "dags": [np.asarray(weights) != 0]}
        covered += [len(confidence_set(frame, model=model, **options)) for model in ("adaptive", "textbook")]
    default, textbook = covered / replicates
    assert default == pytest.approx(0.95, abs=3.5 * math.sqrt(0.05 * 0.95 / replicates)) and textbook < 0.85


def test_targets_that_were_set_together_may_depend_on_each_other(rng):
    table = rows(rng, WEIGHTS, 300)
    dose = rng.normal(size=100)
    table[200:, 0], table[200:, 2] = dose, dose + 0.1 * rng.normal(size=100)
    table[200:, 1] = 0.8 * dose + rng.normal(size=100)
    table[200:, 3] = table[200:] @ WEIGHTS[:, 3] + rng.normal(size=100)
    frame = pd.DataFrame(table, columns=letters(4)).assign(target=[""] * 200 + ["a+c"] * 100)
    result = confidence_set(frame, 0.999, "target", dags=[written(TRUTH)])
    assert len(result) and "several targets" in result.explanation


def test_a_hard_intervention_directs_the_edges_into_its_target(rng):
    frame = frame_of(rng, np.array([[0, 0.8], [0, 0]]), [(200, {}), (200, {1: 0.0})], spread=1.0)
    assert list(confidence_set(frame, 0.999, "target").table["dag"]) == ["[a][b|a]"]


@pytest.mark.parametrize("model", ["adaptive", "textbook"])
def test_tables_over_all_parent_sets_match_single_regressions(rng, model):
    conditions = [(30, {}), (20, {1: 2.0}), (4, {2: 1.0}), (2, {0: 1.0})]
    frame = frame_of(rng, random_weights(rng, 6), conditions)
    test = likelihood_ratio(confidence_set(frame, target="target", max_edges=0).statistics, model)
    for node in range(6):
        masks = np.array([[mask] * 6 for mask in range(64) if not mask >> node & 1])
        table, single = test.family(node, AllParentSets(6)), test.family(node, ParentsIn(from_parent_masks(masks)))
        assert table.terms == pytest.approx(single.terms) and np.array_equal(table.constraints, single.constraints)


@pytest.mark.parametrize(("compared", "degrees"), [(1, 3), (1, 500), (12, 20), (150, 1500), (3, 10**9)])
def test_interpolated_scores_are_near_the_exact_ones(rng, compared, degrees):
    ratios = np.log1p(rng.uniform(0, 3, 5000) ** 2 * compared / degrees)
    exact = _scores(ratios, compared, degrees)
    found = chi_squared_scores(ratios, np.full(5000, float(compared)), np.full(5000, float(degrees)))
    matters = (stats.chi2.sf(exact, compared) > 1e-50) & (stats.chi2.cdf(exact, compared) > 1e-9)
    assert found[matters] == pytest.approx(exact[matters], abs=2e-3) and matters.sum() > 500


def test_unknown_models_and_means_are_refused(rng):
    frame = pd.DataFrame(rng.normal(size=(20, 2)), columns=letters(2))
    with pytest.raises(InputError, match="model must be"):
        confidence_set(frame, model="robust")
    with pytest.raises(InputError, match="means must be"):
        confidence_set(frame, means="auto")


@pytest.mark.parametrize("level", [0.5, 0.95, 0.999])
@pytest.mark.parametrize("size", [8, 40])
def test_three_moments_retain_the_same_dags_as_inversion(rng, monkeypatch, size, level):
    frame = frame_of(rng, random_weights(rng, 5), [(30, {}), *((size + node, {node: 2.0}) for node in range(5))])

    def retained(most_laws):
        monkeypatch.setattr("causalrates.confidence.listing.MOST_LAWS", most_laws)
        return confidence_set(frame, level, "target", trust_rows=True).table.set_index("dag")["p_value"].sort_index()

    exact, quick = retained(10**9), retained(0)
    assert exact.index.equals(quick.index) and 0 < abs(exact - quick).max() < 0.001
