import math

import mpmath as mp
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats

import oracles
from causalrates import InputError, LinearModel, confidence_set, triangulate
from causalrates.confidence.geometry import cox_wermuth, divergence, equivalence_order, predicted_retention, projection
from causalrates.confidence.models import likelihood_ratio
from causalrates.confidence.testing import NullLaws, likelihood_ratios
from causalrates.data.reduction import dataset_of
from causalrates.data.statistics import Moments, Statistics
from causalrates.data.tables import Selection
from causalrates.graphs.dags import parse_dag
from oracles import REFERENCE, frame_of, letters, random_weights, reference_dag, reference_table, rows, written


def results_for(frame, dags, **options):
    result = confidence_set(frame, dags=dags, **options)
    return pd.concat([result.table, result.rejected]).set_index("dag").loc[dags]


def test_statistics_and_fits_match_numerical_maximisation(rng):
    table = rows(rng, random_weights(rng, 4), 40)
    table -= table.mean(axis=0)
    covariance = table.T @ table / 40
    for graph in oracles.dags(4)[::45]:

        def loss(theta, graph=graph):
            a = np.eye(4)
            a[graph.T] = theta[4:]
            return -stats.multivariate_normal.logpdf(
                table, cov=np.linalg.inv(a.T @ (np.exp(-theta[:4])[:, None] * a))
            ).sum()

        best = optimize.minimize(
            loss, np.zeros(4 + graph.sum()), method="L-BFGS-B", bounds=[(-4, 4)] * (4 + graph.sum()), tol=1e-14
        )
        expected = 2 * (best.fun + stats.multivariate_normal.logpdf(table, cov=covariance).sum())
        dag = graph
        found = results_for(pd.DataFrame(table, columns=letters(4)), [written(graph)]).iloc[0]
        assert found["statistic"] == pytest.approx(expected, abs=1e-5) and found["df"] == 6 - graph.sum()
        assert likelihood_ratios(40 * covariance[None], 40, [dag])[0, 0] == pytest.approx(expected, abs=1e-5)
        a, delta = cox_wermuth(np.array([covariance] * 2), dag)
        assert [*delta[1], *a[1][graph.T]] == pytest.approx(best.x, abs=1e-4)


def test_interventional_statistics_match_pcalg():
    scores = pd.read_csv(REFERENCE / "scores.csv").query("peer == 'pcalg'")
    dags = [reference_dag(name) for name in scores["dag"]]
    found = results_for(reference_table("int"), dags, target="target", model="textbook")
    assert np.ptp(found["statistic"].to_numpy() + 2 * scores["log_score"].to_numpy()) < 1e-9


@given(st.integers(3, 10**12), st.floats(1e-9, 600))
def test_one_missing_edge_is_a_beta_law(n, statistic):
    found = NullLaws.observational(2, n).p_values(np.array([[n, n]], float), np.array([statistic]), "exact")[0]
    expected = (
        stats.beta.sf(-math.expm1(-statistic / n), 0.5, (n - 1) / 2)
        if statistic < 10 * n
        else stats.beta.cdf(math.exp(-statistic / n), (n - 1) / 2, 0.5)
    )
    assert found == pytest.approx(expected, rel=1e-7, abs=1e-290)


@pytest.mark.parametrize(("d", "n"), [(4, 5), (6, 30), pytest.param(10, 12, marks=pytest.mark.slow)])
def test_null_law_matches_a_high_precision_inversion(d, n):
    def transform(s):  # of the distribution function of −n Σ log Beta, for the empty DAG
        halves = [(mp.mpf(n - k) / 2, mp.mpf(n) / 2) for k in range(1, d)]
        return mp.fprod(mp.gammaprod([a + n * s, b], [a, b + n * s]) for a, b in halves) / s

    points = math.comb(d, 2) * np.array([0.3, 1, 1.3, 2, 4.0])
    found = NullLaws.observational(d, n).p_values(np.full((5, d), float(n)), points, "exact", np.zeros(5, int))
    assert found == pytest.approx([float(1 - mp.invertlaplace(transform, x)) for x in points], rel=1e-8)


@pytest.mark.parametrize("d", [2, 3, 6, 40])
def test_shared_quadrature_is_as_accurate_as_a_rule_for_each(d):
    constraints = math.comb(d, 2)
    points = stats.chi2.isf(np.append(1 - np.geomspace(1e-9, 0.5, 1500), np.geomspace(0.49, 1e-200, 1500)), constraints)
    laws = NullLaws.observational(d, 10**14)
    found = laws.p_values(np.full((3000, d), 1e14), points, "exact", np.zeros(3000, int))
    assert found == pytest.approx(stats.chi2.sf(points, constraints), rel=1e-8, abs=0)


def test_null_law_of_many_constraints_tends_to_chi_squared():
    points = stats.chi2.isf([1 - 1e-9, 0.9, 0.5, 0.05, 1e-30], 4950)
    found = NullLaws.observational(100, 10**12).p_values(np.full((5, 100), 1e12), points, "exact")
    assert found == pytest.approx(stats.chi2.sf(points, 4950), rel=1e-6)


@pytest.mark.parametrize("d", [4, *(pytest.param(d, marks=pytest.mark.slow) for d in (3, *range(5, 11)))])
def test_exact_coverage_from_plain_rows(rng, d):
    weights = random_weights(rng, d, 0.3) * ~np.eye(d, k=1, dtype=bool) + 0.5 * np.eye(d, k=1) * (np.arange(d) > 1)
    graph = weights != 0
    for n in (d + 2, d + 6, 60):
        tables = rows(rng, weights, n, intercepts=3.0, replicates=[30_000])
        statistics = oracles.likelihood_ratio(tables, graph)
        # The library's test on single tables fixes the threshold; plain rows give the coverage.
        ranked = np.sort(statistics), np.argsort(statistics)
        low, high = 0, len(tables)
        while high - low > 1:
            middle = (low + high) // 2
            frame = pd.DataFrame(tables[ranked[1][middle]], columns=letters(d))
            result = confidence_set(frame, dags=[written(graph)], trust_rows=True)
            low, high = (middle, high) if len(result) else (low, middle)
        assert high / len(tables) == pytest.approx(0.95, abs=0.005)


@pytest.mark.parametrize("replicates", [250, pytest.param(7000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("model", ["textbook", "adaptive"])
@pytest.mark.parametrize("means", ["shared", "per-condition"])
@pytest.mark.parametrize(("spread", "observed"), [(0.0, True), (1.0, True), (0.0, False), (1.0, False)])
def test_exact_coverage_with_interventions(rng, replicates, model, means, spread, observed):
    weights = np.array([[0, 0.8, 0, 0.5], [0, 0, -0.6, 0], [0, 0, 0, 0.9], [0, 0, 0, 0]])
    settings = [{}, {1: 2.0}, {0: 1.0, 2: -1.0}][not observed :]
    shifts = rng.normal(size=(3, 4)) * (means == "per-condition")
    targets, dag = np.array([[node in each for node in range(4)] for each in settings]), (weights != 0)[None]
    p_values = []
    for _ in range(replicates):
        tables = [
            rows(rng, weights, 12, 1.0, each, spread, shift) for each, shift in zip(settings, shifts, strict=False)
        ]
        data = Statistics(tuple("abcd"), ("",) * len(tables), targets, tuple(map(Moments.of, tables)))
        p_values.append(likelihood_ratio(data, model, means).of_dags(dag).p_value[0])
    assert np.mean(np.array(p_values) >= 0.05) == pytest.approx(0.95, abs=4 * math.sqrt(0.05 * 0.95 / replicates))
    assert stats.kstest(p_values, "uniform").pvalue > 1e-4
    last = results_for(data, [written(weights != 0)], model=model, means=means)
    assert last["p_value"].iloc[0] == pytest.approx(p_values[-1])


@pytest.mark.parametrize("model", ["textbook", "adaptive"])
@pytest.mark.parametrize(
    "options", [{}, {"calibration": "chi2"}, {"means": "per-condition"}, {"max_edges": 4}, {"forbidden": [("a", "b")]}]
)
@pytest.mark.parametrize(
    "conditions", [[(25, {})], [(15, {}), (12, {1: 1.0})], [(15, {0: 2.0}), (12, {1: 1.0, 2: 0.0})]]
)
def test_the_set_over_all_dags_equals_testing_each(rng, model, options, conditions):
    frame = frame_of(rng, random_weights(rng, 4, 0.4, 0.2, 0.6), conditions)
    graphs = oracles.dags(4)
    graphs = graphs[
        (graphs.sum(axis=(1, 2)) <= options.get("max_edges", 6)) & ~(graphs[:, 0, 1] & ("forbidden" in options))
    ]
    test = likelihood_ratio(dataset_of(frame, Selection("target")).statistics, model, options.get("means"))
    each = pd.DataFrame(test.of_dags(graphs, options.get("calibration", "exact"))._asdict(), map(written, graphs))
    result = confidence_set(frame, target="target", model=model, trust_rows=True, **options)
    expected, found = each[each["p_value"] >= 0.05].sort_index(), result.table.set_index("dag").sort_index()
    assert result.tested == len(graphs) and list(found.index) == list(expected.index) and len(found)
    assert np.allclose(found[["statistic", "df", "p_value"]], expected, atol=1e-8)
    named = confidence_set(frame, target="target", dags=list(graphs), model=model, trust_rows=True, **options)
    assert sorted(named.table["dag"]) == list(found.index) and len(named) + len(named.rejected) == len(graphs)
    assert sorted(named.classes["members"]) == sorted(result.classes["members"])
    assert np.allclose(result.classes["p_value"], result.table.groupby("class")["p_value"].max())


def test_summaries_of_a_collider(rng):
    result = confidence_set(
        frame_of(rng, np.array([[0, 0, 1, 0], [0, 0, 1, 0], [0, 0, 0, 1.0], [0] * 4]), [(5000, {})]), target="target"
    )
    assert list(result.minimal["dag"]) == ["[a][b][c|a:b][d|c]"]
    assert result.shared_edges == result.shared_adjacencies == [("a", "c"), ("b", "c"), ("c", "d")]
    assert set(result.shared_ancestors) - set(result.shared_edges) == {("a", "d"), ("b", "d")}
    assert result.orderings == [tuple("abcd"), tuple("bacd")]
    assert result.classes["members"].sum() == len(result) and (result.table["df"] == 0).sum() == 24


def test_an_empty_set_is_explained(rng):
    result = confidence_set(frame_of(rng, np.triu(np.ones((3, 3)), 1), [(500, {})]), target="target", max_edges=1)
    assert result.table.empty and result.minimal.empty and result.orderings == result.shared_edges == []
    assert "empty" in result.explanation and "finding" in result.explanation


def test_named_dags_on_seventy_variables(rng):
    names, chain = [f"v{index}" for index in range(70)], np.eye(70, k=1)
    frame = pd.DataFrame(rows(rng, 0.6 * chain, 400), columns=names)
    result = confidence_set(frame, 0.999, dags=[written(graph != 0, names) for graph in (chain, chain.T, 0 * chain)])
    assert len(result) == len(result.minimal) == 2 and len(result.classes) == len(result.rejected) == 1
    assert result.table["statistic"][0] == pytest.approx(oracles.likelihood_ratio(frame.to_numpy(), chain != 0))


def test_limits_name_the_cause_and_the_way_out(rng):
    frame = pd.DataFrame(rng.normal(size=(30, 7)), columns=letters(7))
    with pytest.raises(InputError, match=r"Too many variables.*dags="):
        confidence_set(frame)
    with pytest.raises(InputError, match=r"Too few rows.*at least 5.*Add rows"):
        confidence_set(frame.iloc[:4, :4])
    with pytest.raises(InputError, match=r"singular: column c is exactly collinear with a, b.*Leave"):
        confidence_set(frame[["a", "b"]].assign(c=frame["a"] - 2 * frame["b"]))
    with pytest.raises(InputError, match="between 0 and 1"):
        confidence_set(frame, level=95)


@pytest.mark.parametrize(
    ("truth", "rival", "order"),
    [
        ("[X][Y][Z|X:Y]", "[X][Z|X][Y|Z]", 2),
        ("[X][Y][Z|X:Y]", "[X][Z][Y|X:Z]", 1),
        ("[1][2|1][3|2][4|3]", "[1][4][2|1:4][3|1:2:4]", 3),
        ("[a][b|a][c|b]", "[c][b|c][a|b]", math.inf),
        ("[a][b]", "[a][b|a]", math.inf),
    ],
)
def test_orders_of_near_equivalence(truth, rival, order):
    assert equivalence_order(truth, rival) == order


def test_projection_and_predicted_retention(rng):
    texts = "[X][Y][Z|X:Y]", "[X][Y|Z][Z|X]", "[X][Y|X:Z][Z]", "[X][Y|X][Z|Y]"
    rivals = [parse_dag(text, "XYZ") for text in texts]
    covariance = LinearModel.with_signal(rivals[0], "XYZ", 0.25).law().covariance
    ratio = np.linalg.solve(projection(covariance, rivals[1]), covariance)
    assert divergence(covariance, rivals[1]) == pytest.approx((np.trace(ratio) - 3 - np.linalg.slogdet(ratio)[1]) / 2)
    found = [predicted_retention(covariance, rival, 100, calibration="chi2") for rival in rivals]
    assert found == pytest.approx([0.95, 0.91, 0.33, 0.30], abs=0.01)


def test_triangulation_follows_its_prediction(rng):
    weights = np.array([[0, 0, 0.3], [0, 0, 0.3], [0, 0, 0]])
    studies = [pd.DataFrame(rows(rng, weights, n), columns=letters(3)) for n in [60, 70, 600] * 150]
    table = triangulate(studies)
    assert len(table) == 22 and set(table["studies"]) == {150, 300}
    assert abs(table["retained"] - table["predicted"]).max() < 0.13
