"""The default model: its arithmetic against plain rows, its invariances, and its parameters."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.special import logsumexp

import oracles
from adaptive_oracle import scores_by_kind
from causalrates import InputError, Prior, posterior
from causalrates.scores.protocol import LocalScore
from oracles import frame_of, letters, random_weights

CHAIN = np.eye(3, k=1) * 0.8


def experiment(rng, d, design):
    conditions = [(25, {})] if design == "observed" else [(25, {}), (12, {0: 1.5}), (10, {1: -1.0, d - 1: 2.0})]
    frame = frame_of(rng, random_weights(rng, d), conditions, spread={"knock-down": 0.4, "fixed": 0.0}.get(design, 1.0))
    if design == "batch":
        frame.loc[frame["target"] == "a", "b"] += 400
    if design == "covariates":
        frame["u"], frame["v"] = rng.normal(size=(2, len(frame)))
        frame[letters(d)] += np.outer(frame["u"], rng.normal(size=d))
    return frame, ["u", "v"] if design == "covariates" else []


@pytest.mark.parametrize("d", [3, 4])
@pytest.mark.parametrize("design", ["observed", "fixed", "spread", "knock-down", "batch", "covariates"])
def test_everything_matches_plain_rows_and_enumeration(rng, d, design):
    frame, adjust = experiment(rng, d, design)
    by_kind = scores_by_kind(frame, adjust)
    scores = {key: logsumexp(list(kinds.values())) for key, kinds in by_kind.items()}
    graphs, chances, evidence = oracles.enumerate_posterior(scores, d, edge_odds=min(1, 2.5 / (d - 1)))
    result = posterior(frame, "target", adjust=adjust, trust_rows=True)
    # The oracle inverts covariances whose condition number reaches 1e7, beside residuals that are 1e-5 of the total.
    tolerance = 1e-4 if design == "batch" else 1e-7
    assert result.log_evidence == pytest.approx(evidence, abs=tolerance)
    assert abs(result.edges.to_numpy() - np.tensordot(chances, graphs, 1)).max() < tolerance
    assert abs(result.score.table() - LocalScore.table(result.score)).max() < 1e-8
    for target, found in result.interventions.iterrows():
        node = letters(d).index(target)
        families = [(node, mask) for mask in oracles.masks(graphs)[:, node]]
        for kind in ("hard", "shift", "none"):
            expected = chances @ np.exp([by_kind[family][kind] - scores[family] for family in families])
            assert found[kind] == pytest.approx(expected, abs=4 * 0.5 / np.sqrt(2000))


@pytest.mark.parametrize(("n", "high"), [(8, 1), (500, 1), (200_000, 30)])
def test_equivalent_dags_tie_on_observational_data(rng, n, high):
    frame = frame_of(rng, np.eye(3, k=1) * high, [(n, {})])
    logs = posterior(frame, "target").log_probabilities(["[a][b|a][c|b]", "[b][a|b][c|b]", "[c][b|c][a|b]"])
    assert np.ptp(logs) < 1e-14 * n * 20  # the rounding of scores of up to 20 nats a row


@given(st.integers(0, 10**6), st.sampled_from(["ideal", "drifting slopes", "wild row"]))
def test_units_and_the_order_of_rows_and_columns_change_nothing(seed, world):
    rng, names = np.random.default_rng(seed), letters(4)
    frame = frame_of(rng, random_weights(rng, 4), [(900, {}), (600, {2: 1.0})], spread=0.5)
    frame["site"], frame["depth"] = rng.choice(["n", "s", "w"], len(frame)), rng.normal(size=len(frame))
    frame["b"] += frame["depth"] + (frame["site"] == "s")
    frame.loc[frame["target"] == "c", "d"] *= 1.5 if world == "drifting slopes" else 1
    frame.loc[7, "a"] += 500 * (world == "wild row")
    changed, numeric = frame.copy(), [*names, "depth"]
    changed[numeric] = (
        (frame[numeric] + rng.normal(size=5) * 100) * 10.0 ** rng.integers(-6, 6, 5) * rng.choice([-1, 1], 5)
    )
    changed = changed.sort_values(rng.choice(frame.columns))[list(rng.permutation(frame.columns))]
    first, second = (posterior(each, "target", adjust=["site", "depth"]) for each in (frame, changed))
    assert first.effective_rows == pytest.approx(second.effective_rows, rel=1e-6)
    assert abs(first.edges - second.edges.loc[names, names]).to_numpy().max() < 1e-6


def intervened(rng, kind, n=1000):
    """a → b → c, with b as the target."""
    a, noise, last = rng.normal(size=(3, 2 * n))
    b, hit = 0.8 * a + noise, np.arange(2 * n) >= n
    b[hit] = {"hard": 2 + noise, "shift": b + 2, "knock-down": 0.4 * b - 1, "failed": b}[kind][hit]
    return pd.DataFrame({"a": a, "b": b, "c": 0.8 * b + last, "target": np.where(hit, "b", "")})


@pytest.mark.parametrize(("done", "named"), [("hard", "hard"), ("shift", "shift"), ("knock-down", "shift")])
def test_what_an_intervention_did_is_named_and_turns_no_edge(rng, done, named):
    frame = intervened(rng, done)
    result, (usual, hit) = posterior(frame, "target"), np.split(frame["b"].to_numpy(), 2)
    assert result.best_dag == "[a][b|a][c|b]"
    assert result.interventions.loc["b", ["hard", "shift", "none"]].idxmax() == named
    expected = np.array([hit.mean() - usual.mean(), hit.std(ddof=1)]) / usual.std(ddof=1)
    assert list(result.interventions.loc["b", ["moved", "spread"]]) == pytest.approx(expected)


def test_a_failed_intervention_directs_nothing(rng):
    frame = intervened(rng, "failed")
    result = posterior(frame, "target")
    assert result.interventions.loc["b", ["hard", "shift", "none"]].idxmax() == "none"
    assert result.edges.to_numpy().max() < 0.95 < posterior(frame, "target", model="textbook").edges.at["b", "a"]


def test_covariates_remove_their_links_and_cost_their_degrees_of_freedom(rng):
    joined, covered = [], []
    for _ in range(200):
        site, (a, b, noise) = np.repeat(np.arange(20), 2), rng.normal(size=(3, 40))
        shift = 3 * rng.normal(size=20)[site]
        frame = pd.DataFrame({"a": a + shift, "b": b + shift, "c": a + noise, "site": [f"s{k}" for k in site]})
        result = posterior(frame, adjust=["site"], required=[("a", "c")], forbidden=[("b", "c"), ("c", "b")])
        joined.append(result.edges.at["a", "b"] + result.edges.at["b", "a"] >= 0.95)
        lower, upper = np.quantile(result.sample_models(400).weights[:, 0, 2], [0.025, 0.975])
        covered.append(lower < 1 < upper)
    # Without the 19 degrees of freedom, the intervals would cover 83% of the time.
    assert np.mean(joined) < 0.02 and np.mean(covered) == pytest.approx(0.95, abs=3 * 0.0154)


def test_weights_follow_the_t_law_of_least_squares(rng):
    frame = frame_of(rng, np.triu(np.ones((3, 3)), 1), [(40, {})], intercepts=5.0)
    models = posterior(frame, "target", required=[("a", "b"), ("a", "c"), ("b", "c")]).sample_models(20_000)
    design = np.column_stack([np.ones(40), frame[["a", "b"]]])
    fitted, (left,), *_ = np.linalg.lstsq(design, frame["c"])
    errors = np.sqrt(np.linalg.inv(design.T @ design).diagonal() * left / 37)
    for draws, centre, error in zip(
        [models.intercepts[:, 2], *models.weights[:, :2, 2].T], fitted, errors, strict=True
    ):
        assert stats.kstest((draws - centre) / error, stats.t(37).cdf).pvalue > 1e-3
    assert stats.kstest(left / models.variances[:, 2], stats.chi2(37).cdf).pvalue > 1e-3


@pytest.mark.parametrize("cause", ["slopes", "curvature"])
def test_misfit_tempers_the_rows_and_widens_the_intervals(rng, cause):
    a, noise = rng.uniform(-2, 2, 16_000), rng.normal(size=16_000)
    batch = np.arange(16_000) % 2
    b = a + noise + (0.6 * a * batch if cause == "slopes" else 0.3 * a**2)
    result = posterior(pd.DataFrame({"a": a, "b": b, "batch": batch}), condition="batch", required=[("a", "b")])
    assert result.misfit.cause == cause and result.effective_rows == pytest.approx(1000)
    error = np.std(b - np.polyval(np.polyfit(a, b, 1), a)) / (a.std() * np.sqrt(1000))
    weights = result.sample_models(4000).weights[:, 0, 1]
    if cause == "slopes":  # the interval then holds the slope of either batch
        assert np.quantile(weights, 0.025) < 1 and np.quantile(weights, 0.975) > 1.6
    else:
        assert weights.std() == pytest.approx(error, rel=4 / np.sqrt(2 * 4000))


def test_data_that_fit_are_seldom_tempered(rng):
    frames = (frame_of(rng, random_weights(rng, 4), [(700, {}), (500, {1: 2.0})], spread=1.0) for _ in range(200))
    # Two tests at 0.001 each: three or more of 200 has a chance of 0.008.
    assert sum(posterior(frame, "target").effective_rows < 1190 for frame in frames) < 3


@pytest.mark.parametrize("centre", [0, 1])
def test_followers_of_one_square_are_not_joined(rng, centre):
    x, first, second, third = rng.normal(size=(4, 400)) + centre
    frame = pd.DataFrame({"x": x, "y": x**2 + first, "w": x**2 + second}).assign(z=lambda own: own["y"] + third)
    result = posterior(frame)
    joined = result.edges + result.edges.T
    assert result.curves == (("x", ("y", "w")),) and joined.at["y", "w"] < 0.5 < 0.95 < joined.at["y", "z"]


def test_noise_gives_few_pairs():
    tables = (np.random.default_rng([1, seed]).normal(size=(30, 16)) for seed in range(30))
    edges = np.array([posterior(pd.DataFrame(table)).edges for table in tables])
    assert ((edges + edges.transpose(0, 2, 1)) > 0.5).sum() / 2 / len(edges) <= 1.5


def test_means_and_the_prior_keep_their_use(rng):
    frame = frame_of(rng, np.eye(2, k=1) * 0.4, [(300, {}), (300, {0: 2.0})], spread=1.0)
    shared, separate = (posterior(frame, "target", means=means) for means in ("shared", "per-condition"))
    assert set(shared.score.readings[1].spreads) == {0} and 0 not in separate.score.readings[1].spreads
    empty, joined = "[a][b]", "[a][b|a]"
    odds = [
        np.diff(posterior(frame, "target", prior=prior).log_probabilities([empty, joined]))
        for prior in (Prior(), Prior(edge_odds=0.1))
    ]
    assert odds[1] - odds[0] == pytest.approx(np.log(0.1))
    with pytest.raises(InputError, match="adaptive, textbook"):
        posterior(frame, "target", model="robust")


@pytest.mark.parametrize("conditions", [[(1, {node: 3.0}) for node in range(3)] + [(1, {})], [(2, {}), (1, {0: 1.0})]])
def test_conditions_of_one_row_give_probabilities(rng, conditions):
    result = posterior(frame_of(rng, CHAIN, conditions), "target")
    assert ((result.edges >= 0) & (result.edges < 0.95)).all().all() and np.isfinite(result.effects()["median"]).all()


@pytest.mark.parametrize("slopes", [(0.8, 0.8, 0.8, 0.8, 0.0), (0.6, 0.7, 0.8, 0.9, 1.0)])
def test_a_slope_that_differs_between_conditions_has_the_interval_of_their_mean(rng, slopes):
    """As under drift, or a knock-out that was not declared. The rows alone would give a sixth of this width."""
    cause, labels = rng.normal(size=1000), np.repeat(list("vwxyz"), 200)
    frame = pd.DataFrame({"a": cause, "b": np.repeat(slopes, 200) * cause + 0.3 * rng.normal(size=1000), "c": labels})
    weights = posterior(frame, condition="c", required=[("a", "b")]).sample_models(20_000).weights[:, 0, 1]
    width = np.diff(np.quantile(weights, [0.025, 0.975])).item()
    expected = np.diff(stats.ttest_1samp(slopes, 0).confidence_interval()).item()
    assert expected / 1.5 < width < expected * 1.5
