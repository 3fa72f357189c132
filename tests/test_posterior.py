import re
from collections import Counter
from functools import partial
from itertools import chain, combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg, stats

import oracles
from causalrates import Prior, Statistics, posterior
from causalrates.graphs.dags import ancestry
from causalrates.graphs.enumeration import count_dags
from causalrates.inference.exact.summation import DagSum
from causalrates.models.linear import total_effects
from oracles import REFERENCE, frame_of, letters, random_weights, reference_dag, reference_table

textbook = partial(posterior, model="textbook")


def test_scores_match_other_tools():
    scores = pd.read_csv(REFERENCE / "scores.csv").query("case.str.contains('bge')")
    assert len(scores) == 136
    for case, group in scores.groupby("case"):
        mean_strength, degrees = map(float, re.search(r"am(\d+)_aw(\d+)", case).groups())
        prior = Prior(degrees - 4, mean_strength)
        result = textbook(reference_table(case), "target", means="shared", prior=prior, standardise=False)
        found = result.log_probabilities([reference_dag(name) for name in group["dag"]])
        assert found + result.log_evidence + count_dags(4) == pytest.approx(
            group["log_score"].to_numpy(), abs=1e-9, rel=0
        )


def test_edges_match_sumu():
    found = textbook(pd.read_csv(REFERENCE / "obs_d4_n60.csv"), standardise=False).edges.to_numpy()
    assert abs(found - np.loadtxt(REFERENCE / "edges_obs_d4_n60.csv", delimiter=",")).max() < 1e-8


@pytest.mark.parametrize("d", [2, 3, 4, 5])
@pytest.mark.parametrize("means", ["shared", "per-condition"])
@pytest.mark.parametrize("spread", [0.0, 1.0])
def test_everything_matches_brute_force(rng, d, means, spread):
    conditions = [(12, {}), (7, {0: 1.5}), (5, {1: -1.0, d - 1: 2.0})]
    frame = frame_of(rng, random_weights(rng, d), conditions, spread=spread)
    graphs, chances, evidence = oracles.enumerate_posterior(oracles.local_scores(frame, means != "shared"), d)
    result = textbook(frame, "target", means=means)
    assert abs(result.edges.to_numpy() - np.tensordot(chances, graphs, 1)).max() < 1e-11
    assert abs(result.ancestors.to_numpy() - np.tensordot(chances, ancestry(graphs), 1)).max() < 1e-11
    assert result.log_evidence == pytest.approx(evidence, abs=1e-9)
    assert result.best_dag in {oracles.written(graph) for graph in graphs[chances > chances.max() * (1 - 1e-9)]}


@pytest.mark.parametrize(("d", "high"), [(5, 3), (5, 30), (7, 3)])
def test_a_million_rows_with_strong_signals(rng, d, high):
    weights = random_weights(rng, d, 0.5, high / 2, high)
    weights[0, 1] = 0.003  # on the edge of detection
    frame = frame_of(rng, weights, [(700_000, {}), (300_000, {2: 1.0})])
    scores, edges = oracles.local_scores(frame, False), textbook(frame, "target", means="shared").edges.to_numpy()
    for edge in [(0, 1), (1, 0), (2, 3), (d - 1, 1), (3, d - 1), (0, d - 1)]:
        assert edges[edge] == pytest.approx(oracles.edge_by_recursion(scores, d, *edge), abs=1e-8)


@pytest.mark.parametrize("strength", [1.0, 3000.0])
def test_two_unconnected_groups_of_thirteen_shuffled_variables(rng, strength):
    """Their sum is the product of the groups' sums, and runs through every kind of tile with no symmetry to hide in."""
    table, expected = np.full((13, 1 << 12), -np.inf), np.zeros((13, 13))
    for group in np.split(rng.permutation(13), [6]):
        scores = {}
        for child, node in enumerate(group):
            others = [other for other in range(len(group)) if other != child]
            for parents in chain.from_iterable(combinations(others, size) for size in range(len(group))):
                column = sum(1 << int(group[parent] - (group[parent] > node)) for parent in parents)
                mask = sum(1 << parent for parent in parents)
                table[node, column] = scores[child, mask] = rng.normal() + strength * (child % 3 + 1 in parents)
        for cause, effect in [(0, 1), (1, 0), (2, 5), (4, 3)]:
            expected[group[cause], group[effect]] = oracles.edge_by_recursion(scores, len(group), cause, effect)
    assert abs(DagSum(table).marginals().edges - expected)[expected > 0].max() < 1e-9


def test_sixteen_variables_against_closed_forms():
    # With equal weight on every edge the sum is Robinson's, and its derivative counts the edges.
    sizes = np.bitwise_count(np.arange(1 << 15))
    for odds in (1e-3, 1.0, 40.0):
        total = DagSum(np.tile(sizes * np.log(odds), (16, 1)))
        assert total.log_total() == pytest.approx(count_dags(16, odds), abs=1e-9)
        expected = (count_dags(16, odds * np.exp(1e-4)) - count_dags(16, odds * np.exp(-1e-4))) / 2e-4 / 240
        edges = total.marginals().edges
        assert abs(edges[~np.eye(16, dtype=bool)] - expected).max() < 1e-8


def test_knowledge_and_sparsity_match_brute_force(rng):
    frame = frame_of(rng, random_weights(rng, 4, 0.9), [(400, {}), (100, {1: 1.0})])
    everything = oracles.dags(4)
    allowed = everything[:, 3, 1] & ~everything[:, 0, 1] & ~everything[:, 0, 2] & ~everything[:, 3, 2]
    graphs, chances, evidence = oracles.enumerate_posterior(oracles.local_scores(frame, False), 4, allowed, 0.3)
    knowledge = {"required": [("d", "b")], "forbidden": [("a", "b")], "tiers": [["c"], ["a", "d"]]}
    result = textbook(frame, "target", means="shared", prior=Prior(edge_odds=0.3), **knowledge)
    assert abs(result.edges.to_numpy() - np.tensordot(chances, graphs, 1)).max() < 1e-11
    assert result.edges.at["d", "b"] == 1 and result.edges.at["a", "b"] == result.edges.at["d", "c"] == 0
    assert result.log_evidence == pytest.approx(evidence, abs=1e-9)
    assert {result.best_dag, *result.sample(300)} <= {oracles.written(graph) for graph in graphs}


@pytest.mark.parametrize("n", [4, 40, 4000])
def test_samples_follow_the_posterior(rng, n):
    frame, count = frame_of(rng, random_weights(rng, 4), [(n, {})]), 30_000
    graphs, chances, _ = oracles.enumerate_posterior(oracles.local_scores(frame, False), 4)
    drawn = Counter(textbook(frame, "target").sample(count, seed=1))
    seen, common = np.array([drawn[oracles.written(graph)] for graph in graphs]), chances * count >= 5
    assert seen.sum() == count
    expected = np.append(chances[common], chances[~common].sum() + 1e-12) * count
    assert stats.chisquare(np.append(seen[common], seen[~common].sum()), expected).pvalue > 1e-3


def test_samples_of_thirteen_variables_match_the_exact_edges(rng):
    result = textbook(frame_of(rng, random_weights(rng, 13, 0.3), [(60, {}), (30, {4: 2.0})]), "target")
    graphs = result.sample_models(4000, 1).weights != 0
    assert abs(graphs.mean(axis=0) - result.edges.to_numpy()).max() < 4.5 * 0.5 / np.sqrt(4000)
    assert abs(ancestry(graphs).mean(axis=0) - result.ancestors.to_numpy()).max() < 4.5 * 0.5 / np.sqrt(4000)


def test_calibration_on_data_from_the_prior(rng):
    graphs, claimed, present, ranks = oracles.dags(3), [], [], []
    for seed in range(1500):
        graph = graphs[rng.integers(len(graphs))]
        variances = 0.25 / rng.gamma((graph.sum(axis=0) + 3) / 2)
        weights, intercepts = (
            graph * rng.normal(size=(3, 3)) * np.sqrt(2 * variances),
            rng.normal(size=3) * np.sqrt(variances),
        )
        frame = frame_of(rng, weights, [(6, {}), (4, {1: 1.0})], variances=variances, intercepts=intercepts)
        result = textbook(frame, "target", means="shared", standardise=False)
        claimed.append(result.edges.to_numpy()[seed % 3, (seed + 1) % 3])
        present.append(graph[seed % 3, (seed + 1) % 3])
        models = result.sample_models(99, seed)
        pairs = (
            (total_effects(models.weights)[:, 0, 2], total_effects(weights)[0, 2]),
            (models.variances[:, 2], variances[2]),
            (models.intercepts[:, 2], intercepts[2]),
        )
        # Ties at an effect of exactly zero are broken at random.
        ranks.append([(draws < true).sum() + rng.integers((draws == true).sum() + 1) for draws, true in pairs])
    table = pd.DataFrame({"claimed": claimed, "present": present})
    for _, group in table.groupby(np.digitize(claimed, [0.1, 0.3, 0.5, 0.7, 0.9])):
        error = np.sqrt((group["claimed"] * (1 - group["claimed"])).sum())
        assert abs(group["present"].sum() - group["claimed"].sum()) < 3.5 * error
    for column in np.transpose(ranks):
        assert stats.chisquare(np.bincount(column // 5, minlength=20)).pvalue > 1e-3


def test_effects_are_in_the_units_of_the_data(rng):
    frame = frame_of(rng, np.eye(3, k=1) * [0, 2, -0.5], [(4000, {}), (4000, {0: 1.0})])
    frame["c"] = 1000 * frame["c"] + 7
    result = posterior(frame, "target")
    effects = result.effects().set_index(["cause", "effect"])
    assert effects.at[("a", "c"), "mean"] == pytest.approx(-1000, rel=0.05)
    assert effects.at[("a", "c"), "lower"] < effects.at[("a", "c"), "median"] < effects.at[("a", "c"), "upper"]
    observed = frame[:4000].drop(columns="target")
    gaps = result.sample_models(500).law().mean.mean(axis=0) - observed.mean()
    assert (abs(gaps) < 4 * observed.sem()).all()


@given(st.integers(0, 10**6))
def test_units_offsets_and_order_do_not_matter(seed):
    rng = np.random.default_rng(seed)
    frame = frame_of(rng, random_weights(rng, 5), [(30, {}), (15, {2: 1.0})])
    changed, names = frame.copy(), letters(5)
    changed[names] = (frame[names] + rng.normal(size=5) * 1e3) * 10.0 ** rng.integers(-9, 9, 5)
    changed = changed.sample(frac=1, random_state=seed)[list(rng.permutation(frame.columns))]
    first, second = posterior(frame, "target"), posterior(changed, "target")
    assert abs(first.edges - second.edges.loc[names, names]).to_numpy().max() < 1e-9
    assert first.log_evidence == pytest.approx(second.log_evidence, abs=1e-8)
    back = [second.names.index(name) for name in names]
    assert np.array_equal(
        first.sample_models(20).weights != 0, second.sample_models(20).weights[:, back][:, :, back] != 0
    )
    assert first.best_dag == posterior(changed[frame.columns], "target").best_dag


@pytest.mark.parametrize("shift", [0, 0.6, 3])
def test_the_textbooks_auto_follows_the_bayes_factor(rng, shift):
    frame = frame_of(rng, random_weights(rng, 4), [(50, {}), (50, {0: 1.0})])
    frame.loc[frame["target"] == "a", ["b", "c"]] += shift
    shared, separate, auto = (textbook(frame, "target", means=means) for means in ("shared", "per-condition", "auto"))
    assert auto.log_bayes_factor == pytest.approx(separate.log_evidence - shared.log_evidence)
    expected = separate if auto.log_bayes_factor > np.log(100) else shared
    assert auto.means == expected.means == {0: "shared", 3: "per-condition"}.get(shift, auto.means)
    assert auto.edges.equals(expected.edges)


def test_a_covariance_matrix_gives_the_rows_result(rng):
    frame = frame_of(rng, random_weights(rng, 4), [(40, {})]).drop(columns="target")
    from_matrix = posterior(Statistics.from_covariance(frame.columns, frame.cov(), 40))
    assert abs(from_matrix.edges - posterior(frame).edges).to_numpy().max() < 1e-12


def test_a_variable_that_is_always_set_can_be_a_cause(rng):
    frame = frame_of(rng, np.eye(2, k=1), [(80, {0: 0.0})], spread=1.0)
    assert posterior(frame, "target").edges.at["a", "b"] > 0.999


@pytest.mark.parametrize("model", ["adaptive", "textbook"])
def test_effects_summarise_the_inverses_of_the_drawn_models(rng, model):
    result = posterior(frame_of(rng, random_weights(rng, 6), [(60, {}), (30, {2: 1.0})]), "target", model=model)
    totals = np.linalg.inv(np.eye(6) - result.sample_models(300, 4).weights)[:, ~np.eye(6, dtype=bool)]
    expected = [totals.mean(axis=0), *np.quantile(totals, [0.5, 0.05, 0.95], axis=0)]
    assert abs(result.effects(0.9, 300, 4)[["mean", "median", "lower", "upper"]].to_numpy().T - expected).max() < 1e-12


def test_textbook_covariates_are_projected_out_at_their_degrees_of_freedom(rng):
    frame = frame_of(rng, np.eye(3, k=1), [(30, {})]).assign(u=rng.normal(size=30), v=rng.normal(size=30))
    frame[letters(3)] += np.outer(frame["u"], [3, -2, 1])
    frame[[*letters(3), "u", "v"]] -= frame.mean(numeric_only=True)
    # The residuals span 27 dimensions, in which they are 28 rows about a mean of zero.
    residuals = linalg.null_space(np.column_stack([np.ones(30), frame[["u", "v"]]]).T).T @ frame[letters(3)].to_numpy()
    same = Statistics.from_covariance(letters(3), residuals.T @ residuals / 27, 28)
    adjusted = textbook(frame.assign(twice=2 * frame["u"]), "target", adjust=["u", "v", "twice"], standardise=False)
    assert abs(adjusted.edges - textbook(same, standardise=False).edges).to_numpy().max() < 1e-10
    assert adjusted.sample_models(5).weights.shape == (5, 3, 3)
