"""The generators against the moments that they should have. A tolerance is five standard errors."""

import numpy as np
import pytest
from scipy import stats

from causalrates.errors import InputError
from causalrates.models.worlds import WORLDS, FixedGraph, RandomGraph, World, simulate

ROWS = 40_000
MEAN, VARIANCE = 5 / ROWS**0.5, 5 * (2 / ROWS) ** 0.5  # in sds, and relative
WEIGHTS = np.array([[0, 2.0, 0], [0, 0, -0.5], [0, 0, 0]])
CHAIN = FixedGraph(("a", "b", "c"), WEIGHTS != 0, WEIGHTS, np.array([1.0, 4.0, 1.0]))
COVARIANCE = np.array([[1, 2, -1], [2, 8, -4], [-1, -4, 3]])  # worked by hand
SDS = np.sqrt(np.diag(COVARIANCE))


def conditions(world, targets=("b",), rows=ROWS, seed=0, graph=CHAIN):
    frame, _ = simulate(world, np.random.default_rng(seed), graph, targets, rows)
    return [part[list(graph.names)] for _, part in frame.groupby("condition", sort=False)]


def empty(variables):
    names = tuple(f"v{node}" for node in range(variables))
    return FixedGraph(names, np.zeros((variables, variables), dtype=bool), variances=np.full(variables, 4.0))


def assert_covariance(part, expected):
    scale = np.sqrt(np.outer(np.diag(expected), np.diag(expected)))
    assert np.abs((part.cov().to_numpy() - expected) / scale).max() < VARIANCE


def assert_share(hits, chance):
    assert stats.binomtest(int(np.sum(hits)), np.size(hits), chance).pvalue > 1e-6


@pytest.mark.parametrize("distance", [1, 100])
def test_a_hard_intervention_cuts_its_target_and_keeps_its_usual_spread(distance):
    observed, treated = conditions(World(distance=distance))
    assert_covariance(observed, COVARIANCE)
    assert (observed.mean().abs() / SDS).max() < MEAN
    assert_covariance(treated, np.array([[1, 0, 0], [0, 8, -4], [0, -4, 3]]))
    assert distance - MEAN < abs(treated.b.mean()) / SDS[1] < 2 * distance + MEAN
    assert abs(treated.c.mean() + treated.b.mean() / 2) < MEAN


def test_a_shift_keeps_the_parents_and_a_knock_down_weakens_them():
    _, shifted = conditions(WORLDS["shift"])
    assert_covariance(shifted, COVARIANCE)
    assert 1 - MEAN < abs(shifted.b.mean()) / SDS[1] < 2 + MEAN
    assert_covariance(conditions(WORLDS["knock-down"])[1], np.array([[1, 1, -0.5], [1, 2, -1], [-0.5, -1, 1.5]]))


def test_interventions_fail_shift_and_go_undeclared_as_often_as_asked():
    world = World(failed=0.6, interventions="shift", shift_share=0.25, undeclared=0.3)
    frame, _ = simulate(world, np.random.default_rng(0), CHAIN, ["b"] * 300, rows=200)
    parts = [part for label, part in frame.groupby("condition") if label != "c0"]
    worked = [part for part in parts if abs(part.b.mean()) > SDS[1] / 2]
    assert_share([abs(part.b.mean()) <= SDS[1] / 2 for part in parts], 0.6)
    assert_share([part.a.corr(part.b) > 0.4 for part in worked], 0.25)
    assert_share([part.target.iloc[0] == "" for part in parts], 0.3)


def test_off_target_effects_touch_just_so_many_other_nodes():
    _, treated = conditions(WORLDS["off-target"], ["v0"], graph=empty(6))
    shifts, spreads = treated.mean().abs()[1:] / 2, treated.std()[1:] / 2
    touched = shifts > MEAN
    assert touched.sum() == 2 and shifts[touched].between(1 - 2 * MEAN, 2 + 2 * MEAN).all()
    assert ((spreads - 1).abs()[~touched] < VARIANCE / 2).all() and (spreads - 1).abs().max() > VARIANCE / 2


def test_batches_move_intercepts_and_drift_moves_weights_and_noise():
    parts = conditions(World(batch=3, drift=0.3, failed=1), ["a"] * 199, rows=2000)
    fits = [stats.linregress(part.a, part.b) for part in parts]
    spreads = np.std(
        [[part.a.mean(), np.log(part.a.std()), fit.slope / 2] for part, fit in zip(parts, fits, strict=True)], 0
    )
    assert spreads == pytest.approx([3, 0.3, 0.3], rel=5 / 400**0.5)


@pytest.mark.parametrize(
    ("world", "law"), [("ideal", stats.norm()), ("heavy", stats.t(3, scale=3**-0.5)), ("skewed", stats.expon(loc=-1))]
)
def test_noise_has_its_law_at_unit_variance_and_a_hard_target_stays_normal(world, law):
    observed, treated = conditions(WORLDS[world])
    assert stats.kstest((observed.b - 2 * observed.a) / 2, law.cdf).pvalue > 1e-6
    assert stats.kstest((treated.b - treated.b.mean()) / SDS[1], "norm").pvalue > 1e-6


def test_outliers_and_gaps_are_errors_of_recording():
    (clean,), (spoilt,) = conditions(World(), 0), conditions(World(outliers=0.05, missing=0.1), 0)
    assert_share(spoilt.isna().to_numpy(), 0.1)
    errors = ((spoilt - clean) / SDS).to_numpy()[spoilt.notna()]
    assert_share(errors != 0, 0.05)
    assert stats.kstest(errors[errors != 0] / 6, "norm").pvalue > 1e-6


def test_a_curved_edge_adds_its_bend_to_the_straight_one():
    bends = []
    for seed in range(60):
        (straight,), (curved,) = (conditions(WORLDS[name], 0, 20, seed) for name in ("ideal", "curved"))
        bend = (curved.b - straight.b) / 2 / (np.sqrt(1 + straight.a**2) - 1.35)
        assert np.ptp(bend) < 1e-8
        bends.append(bend.iloc[0])
    assert stats.kstest(bends, stats.uniform(-0.6, 1.2).cdf).pvalue > 1e-6


def test_a_hidden_cause_adds_a_covariance_of_rank_one_to_four_nodes():
    (observed,) = conditions(World(hidden_causes=1, hidden_loading=4), 0, graph=empty(7))
    excess = observed.cov().to_numpy() - 4 * np.eye(7)
    loadings = np.sqrt(np.diag(excess).clip(0))
    children = loadings > 1
    assert children.sum() == 4 and np.all(np.abs(loadings[children] - 3) < 1.1)
    loadings *= children * np.sign(excess[loadings.argmax()])
    assert np.abs(excess - np.outer(loadings, loadings)).max() < 20 * VARIANCE


def test_weights_and_noise_are_drawn_from_their_ranges_and_only_children_are_precise():
    frame, weights = simulate(WORLDS["precise"], np.random.default_rng(0), RandomGraph(200), 0, 2000)
    drawn = weights.to_numpy()[weights != 0]
    assert stats.kstest(np.abs(drawn), stats.uniform(0.2, 0.8).cdf).pvalue > 1e-6
    assert_share(drawn > 0, 0.5)
    noise, children = (frame[weights.index] - frame[weights.index] @ weights).std(), (weights != 0).any()
    assert_share(noise[children] < 0.1, 0.5)
    assert noise[~children].min() > 0.5
    assert stats.kstest(np.where(noise < 0.1, noise / 0.03, noise), stats.uniform(0.6, 0.8).cdf).pvalue > 1e-6


@pytest.mark.parametrize("family", ["erdos-renyi", "scale-free"])
def test_random_graphs_are_acyclic_with_the_expected_edges_and_in_no_telling_order(family):
    rng = np.random.default_rng(0)
    dags = np.array([RandomGraph(10, 1.5, family).draw(rng).dag for _ in range(500)], dtype=int)
    assert not np.linalg.matrix_power(dags, 10).any()
    assert abs(dags.sum((1, 2)).mean() - 15) < 5 * (10 / 500) ** 0.5
    for count in dags.sum(0)[~np.eye(10, dtype=bool)]:
        assert stats.binomtest(count, 500, 1 / 6).pvalue > 1e-6


def test_scale_free_graphs_have_hubs():
    rng = np.random.default_rng(0)
    even, free = (RandomGraph(500, 2, family).draw(rng).dag.sum(1) for family in ("erdos-renyi", "scale-free"))
    assert even.max() < 20 < free.max()  # P(Poisson(4) ≥ 20) is 1e-8


def test_worlds_share_their_graph_and_a_fixed_graph_hides_its_order():
    truths = {name: simulate(world, np.random.default_rng(3), rows=2).weights != 0 for name, world in WORLDS.items()}
    assert len(truths) == 20 and not truths.pop("noise").any(axis=None)
    assert all(truth.equals(truths["ideal"]) for truth in truths.values())
    drawn = [simulate(World(), np.random.default_rng(seed), CHAIN, 1, 2).weights for seed in range(60)]
    assert len({tuple(weights) for weights in drawn}) == 6
    assert all(weights.loc["a", "b"] == 2 for weights in drawn)


@pytest.mark.parametrize(
    "settings",
    [{"failed": 60}, {"batch": -1}, {"degrees_of_freedom": 2}, {"knock_down": 0.5}, {"interventions": "soft"}],
)
def test_a_setting_that_makes_no_sense_is_named(settings):
    with pytest.raises(InputError, match=next(iter(settings))[:12]):
        World(**settings)
