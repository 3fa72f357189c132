"""Interventions against the controls."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from causalrates import analyse, posterior
from causalrates.analysis.contrasts import benjamini_hochberg, contrasts_of
from causalrates.data.statistics import Conditions, Moments
from oracles import frame_of


def test_responses_are_welchs_tests_under_benjamini_and_hochberg(rng):
    frame = frame_of(rng, np.eye(4, k=1) * 0.8, [(80, {}), (30, {1: 2.0}), (12, {0: -2.0, 2: 1.0})], spread=1.5)
    table = analyse(posterior(frame, "target", means="shared")).responses
    assert len(table) == 8 and table["is_target"].sum() == 3
    for row in table.itertuples():
        treated, controls = (frame[frame["target"] == label][row.variable] for label in (row.target, ""))
        test = stats.ttest_ind(treated, controls, equal_var=False)
        assert (row.p_value, row.lower, row.upper) == pytest.approx((test.pvalue, *test.confidence_interval()))
        assert row.standardised == pytest.approx((treated.mean() - controls.mean()) / controls.std())
    others = table[~table["is_target"]]
    assert list(others["q_value"]) == pytest.approx(list(stats.false_discovery_control(others["p_value"])))


def conditions_of(tables, treated, variables):
    rows, means, scatters = (np.array(part, dtype=float) for part in zip(*map(Moments.of, tables), strict=True))
    return Conditions(rows, np.outer(treated, np.arange(variables) == 0), means, scatters)


def test_covariates_in_any_units_are_adjusted_for_as_in_least_squares(rng):
    arm = np.repeat([0, 1], 400)
    depth, age = 1e7 * (rng.normal(size=800) + arm), 1e-3 * rng.normal(size=800)
    y = depth / 1e7 + 1e3 * age + rng.normal(size=800)
    table = np.column_stack([arm + rng.normal(size=800), y, depth, age])
    found = contrasts_of(conditions_of([table[:400], table[400:]], [False, True], 2))
    design = np.column_stack([arm, depth / 1e7, age * 1e3, np.ones(800)])
    slopes, (squares,) = np.linalg.lstsq(design, y)[:2]
    assert found.changes[0, 1] == pytest.approx(slopes[0])
    # Welch's error has each arm's own variance, and those differ from the pooled one by about 1/√400.
    assert found.errors[0, 1] == pytest.approx(
        (squares / 796 * np.linalg.inv(design.T @ design)[0, 0]) ** 0.5, rel=0.05
    )


def test_an_intervention_in_a_batch_without_controls_is_not_tested(rng):
    tables = [np.column_stack([rng.normal(size=(50, 2)) + 5 * batch, np.full(50, batch)]) for batch in (0, 0, 1)]
    found = contrasts_of(conditions_of(tables, [False, True, True], 2))
    assert np.isfinite(found.p_values[0]).all() and np.isnan([found.p_values[1], found.changes[1]]).all()


def false_discovery_shares(rng, controls, batch, repeats):
    """Five interventions, each of which moves 2 of 12 correlated variables by 2 sd; `batch` moves every mean."""
    treated, shares = np.arange(controls + 5) >= controls, []
    for _ in range(repeats):
        mixing = np.linalg.inv(np.eye(12) - np.triu(rng.random((12, 12)) < 0.2, 1) * 0.6)
        mixing /= np.linalg.norm(mixing, axis=0)
        moved = np.outer(treated, np.ones(12)) * (rng.random((len(treated), 12)).argsort() < 2)
        tables = [(rng.normal(size=(60, 12)) + batch * rng.normal(size=12)) @ mixing + 2 * own for own in moved]
        changes = contrasts_of(conditions_of(tables, treated, 12), unreached=np.ones((5, 12), dtype=bool))
        found = benjamini_hochberg(changes.p_values) <= 0.05
        shares.append(((found & (moved[treated] == 0)).sum() / max(found.sum(), 1), found[moved[treated] > 0].mean()))
    return np.array(shares).T


@pytest.mark.parametrize(("controls", "batch"), [(1, 0), (1, 0.3), (2, 0.3), (5, 0.3)])
def test_false_discoveries_are_controlled(rng, controls, batch):
    false, power = false_discovery_shares(rng, controls, batch, 200)
    assert false.mean() < 0.05 + 3 * false.std() / 200**0.5 and power.mean() > 0.5


def test_descendants_that_all_respond_are_not_taken_for_a_batch(rng):
    conditions = [(80, {}), (40, {0: 5.0}), (40, {1: -7.0}), (40, {3: 7.0})]
    table = analyse(posterior(frame_of(rng, np.eye(5, k=1), conditions, spread=1.0), "target")).responses
    assert table[table["variable"] > table["target"]]["responds"].all()


def test_batches_beside_one_control_are_not_taken_for_responses(rng):
    frame = frame_of(rng, np.zeros((8, 8)), [(500, {}), *((500, {node: 3.0}) for node in range(4))], spread=1.0)
    frame.iloc[:, :8] += rng.normal(0, 0.3, (5, 8)).repeat(500, axis=0)
    wary, trusting = (analyse(posterior(frame, "target", means=means)).responses for means in ("auto", "shared"))
    assert wary["responds"].sum() <= 1 and trusting["responds"].sum() > 14


def test_a_reagent_with_another_target_is_marked(rng):
    frame = frame_of(rng, np.eye(4, k=1) * [0, 0.8, 0, 0], [(300, {}), (300, {0: 2.0})], spread=1.0)
    frame.loc[frame["target"] == "a", "d"] += 1
    found = analyse(posterior(frame, "target", tiers=[["a"], ["b"]]))
    table = found.responses.set_index("variable")
    assert table["disagreement"].to_dict() == {"a": "", "b": "", "c": "", "d": "no path"} and table.at["b", "responds"]
    assert "d under a" in repr(found)


def test_an_edge_that_is_forced_the_wrong_way_is_marked(rng):
    cause, noise = rng.normal(size=(2, 600))
    target = np.repeat(["", "y"], 300)
    frame = pd.DataFrame({"x": cause, "y": cause + noise + 3 * (target == "y"), "target": target})
    table = analyse(posterior(frame, "target", required=[("y", "x")])).responses
    assert table["disagreement"].tolist() == ["no response", ""]
