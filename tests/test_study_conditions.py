"""Retention under interventions, and the rates of graph studies at realistic sizes."""

import numpy as np
import pytest
from scipy.special import logsumexp, multigammaln

from causalrates import InputError
from causalrates.studies.kinds.retention.ratios import ratio_test
from causalrates.studies.simulation import simulate
from oracles import dags as all_dags
from projects import run, study_of

CHAINS = {
    "kind": "retention",
    "models": {"chain": "[a][b|a][c|b]", "fork": "[b][a|b][c|b]", "full": "[a][b|a][c|a:b]"},
    "truths": ["chain"],
    "signal": 0.5,
    "conditions": [
        {"share": 2},
        {"target": "b", "value": 1},
        {"target": ["a", "b"], "value": [1, -2]},
        {"target": "a", "value": 0, "spread": 2},
    ],
    "sample_sizes": [20, 100],
    "replicates": 20_000,
}
GRAPH = {
    "kind": "graph",
    "variables": ["a", "b", "c"],
    "edges": [{"cause": "a", "effect": "b", "weight": 0.3}, {"cause": "c", "effect": "b", "weight": 0.2}],
    "sample_sizes": [50, 100, 200],
    "replicates": 2000,
}


def log_likelihood(rows, node, regressors):
    left = rows[:, node] - rows[:, regressors] @ np.linalg.lstsq(rows[:, regressors], rows[:, node])[0]
    return -len(rows) / 2 * np.log(np.mean(left**2))


def test_the_statistic_under_interventions_matches_plain_rows(rng):
    study = study_of(CHAINS)
    targets, tables = [[], [1], [0, 1], [0]], [rng.standard_normal((count, 3)) for count in (8, 4, 4, 4)]
    tables[1][:, 1], tables[2][:, :2] = 1, [1, -2]
    saturated = 0
    for fixed, rows in zip(targets, tables, strict=True):
        free = [node for node in range(3) if node not in fixed]
        saturated += sum(log_likelihood(rows, node, fixed + free[:index]) for index, node in enumerate(free))
    pooled = [
        np.vstack([rows for fixed, rows in zip(targets, tables, strict=True) if node not in fixed]) for node in range(3)
    ]
    expected = [
        2 * (saturated - sum(log_likelihood(pooled[node], node, np.flatnonzero(dag[:, node])) for node in range(3)))
        for dag in study.settings.rival_dags.values()
    ]
    found = ratio_test(study.settings, study.cells[0]).statistics(np.array([[rows.T @ rows for rows in tables]]))
    assert list(found[:, 0]) == pytest.approx(expected, rel=1e-9)


def test_coverage_under_interventions_is_exact_and_the_direction_is_learnt():
    study = run(CHAINS)
    true, fork = study.rates.query("rival != 'fork'"), study.rates.query("rival == 'fork' and n == 100").iloc[0]
    assert (abs(true["estimate"] - 0.95) < 4 * true["std_error"]).all() and np.allclose(true["theory"], 0.95)
    assert study.outcome("chi2:chain")["mean"].iloc[0] < 0.9
    # Observation alone would keep the fork, which is equivalent, as often as the truth.
    assert fork["estimate"] < 0.8 and fork["theory"] == pytest.approx(fork["estimate"], abs=0.05)


def test_a_mixture_takes_conditions():
    mixed = {key: CHAINS[key] for key in CHAINS if key != "truths"}
    rates = run(mixed | {"mixture": {"components": ["chain", "fork"], "weights": [[1, 0], [0, 1]]}}).rates
    true = rates.query("(weight_1 == 1 and rival == 'chain') or (weight_2 == 1 and rival == 'fork')")
    assert len(true) == 4 and (abs(true["estimate"] - 0.95) < 4 * true["std_error"]).all()


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"sample_sizes": [10]}, r"do\(b=1\) needs at least 3, and gets 2 of the sample size 10"),
        ({"conditions": [{"target": "z", "value": 1}]}, "'z'"),
        ({"conditions": [{"target": ["a", "b", "c"], "value": 1}]}, "nothing to test"),
    ],
)
def test_impossible_conditions_are_named(changes, cause):
    with pytest.raises(InputError, match=cause):
        study_of(CHAINS | changes)


def test_a_rate_that_has_not_set_in_names_the_size_at_which_it_has():
    early = run(GRAPH).rates
    assert early["estimate"].isna().all() and early["std_error"].isna().all() and (early["needed_N"] > 100).all()
    for rate in early.itertuples():
        assert f"at least {rate.needed_N:,}" in rate.note
        later = run(GRAPH | {"sample_sizes": [50, int(rate.needed_N), 3 * int(rate.needed_N)]}).rates.iloc[rate.Index]
        allowed = 0.01 * rate.theory if rate.quantity == "exponent" else 0.03
        assert later["first_N"] == rate.needed_N
        assert abs(later["estimate"] - rate.theory) < allowed + 3 * later["std_error"]


def test_the_odds_against_the_class_are_not_rounded_away_at_the_largest_sizes():
    strong = [edge | {"weight": 3} for edge in GRAPH["edges"]]
    rate = run(GRAPH | {"edges": strong, "sample_sizes": [10**9, 10**10]}).rates.iloc[-1]
    assert rate["outcome"] == "outside the class" and abs(rate["estimate"] + 0.5) < 3 * rate["std_error"] < 0.05


def test_the_share_of_sure_edges_matches_a_sum_over_all_dags():
    given = GRAPH | {"sample_sizes": [10_000], "replicates": 200}
    study, dags, rows = study_of(given), np.asarray(all_dags(3)), 10_000
    scatters = study.cells[0].scatters(next(simulate(study, 0, 200))[1])[:, 0]

    def log_marginal(nodes):
        """Of some columns, less a constant. The Wishart prior has scale I and 4 degrees of freedom to spare."""
        size, degrees = len(nodes), 4 + len(nodes)
        if not size:
            return np.zeros(len(scatters))
        log_det = np.linalg.slogdet(np.eye(size) + scatters[:, nodes][:, :, nodes])[1]
        return (
            multigammaln((degrees + rows) / 2, size) - multigammaln(degrees / 2, size) - (degrees + rows) / 2 * log_det
        )

    def log_weight(dag):
        parents = [list(np.flatnonzero(column)) for column in dag.T]
        return sum(log_marginal([*own, node]) - log_marginal(own) for node, own in enumerate(parents))

    weights = np.array([log_weight(dag) for dag in dags])
    posterior = np.exp(weights - logsumexp(weights, axis=0))
    expected = [np.mean(posterior[dags[:, cause, 1]].sum(axis=0) >= 0.95) for cause in (0, 2)]
    finished = run(given)
    assert list(finished.rates["sure"][:2]) == pytest.approx(expected) and 0 < min(expected) < 1
    assert finished.outcome("sure: a -> b")["mean"].item() == pytest.approx(expected[0])
