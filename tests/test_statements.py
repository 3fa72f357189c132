"""Statements against enumeration, their critical values against every DAG's own, and their guarantee."""

import itertools
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import oracles
from causalrates import InputError, analyse, confidence_set, posterior, statements
from causalrates.confidence.models import likelihood_ratio
from causalrates.confidence.programme import NEVER, fewest_edges_without, least_sums, tables_of
from causalrates.confidence.scatters import ParentsIn
from causalrates.confidence.sparsest import sparsest_dags
from causalrates.data.reduction import dataset_of
from causalrates.data.tables import Selection
from causalrates.graphs.enumeration import all_dags
from causalrates.graphs.packing import from_parent_masks
from causalrates.models.worlds import RandomGraph, World, simulate
from oracles import frame_of, letters, random_weights, rows, written

MODELS = ["adaptive", "textbook"]
DESIGNS = {  # conditions, and the spread of the values that are set
    "observational": ([(30, {})], 0.0),
    "uneven": ([(40, {}), (9, {1: 2.0}), (200, {2: 1.0})], 1.0),
    "constant": ([(12, {}), (60, {0: 2.0}), (15, {1: 1.0, 3: 0.0})], 0.0),
    "small": ([(30, {}), (3, {0: 1.0}), (4, {2: 1.0})], 1.0),
    "always set": ([(20, {0: 1.0}), (11, {0: 2.0, 2: 1.0})], 0.0),
}


def designed(rng, d, design):
    conditions, spread = DESIGNS[design]
    return frame_of(rng, random_weights(rng, d, 0.4), conditions, spread=spread)


def features(graphs):
    paths = graphs.copy()
    for _ in range(graphs.shape[-1]):
        paths |= paths @ graphs
    return {"adjacent": graphs | np.swapaxes(graphs, -1, -2), "edge": graphs, "ancestor": paths}


def holds(table, graph, names):
    has, place = features(graph), list(names).index
    return np.array([has[row.kind][place(row.cause), place(row.effect)] for row in table.itertuples()], dtype=bool)


def fewest_lacking(table, graphs, names):
    has, edges, place = features(graphs), graphs.sum(axis=(1, 2)).astype(float), names.index
    lacking = (~has[row.kind][:, place(row.cause), place(row.effect)] for row in table.itertuples())
    return [edges[chosen].min(initial=np.inf) for chosen in lacking]


@settings(max_examples=25)
@given(st.integers(2, 4), st.integers(0, 10**6))
def test_the_programme_matches_enumeration_on_any_terms(d, seed):
    rng, graphs = np.random.default_rng(seed), oracles.dags(d)
    terms = np.where(rng.random((d, 2 ** (d - 1))) < 0.15, np.inf, rng.normal(size=(d, 2 ** (d - 1))))
    critical = rng.normal(size=math.comb(d, 2) + 1) - 1
    columns = [np.delete(graphs[:, :, node], node, axis=1) @ 2 ** np.arange(d - 1) for node in range(d)]
    sums, edges = sum(terms[node, columns[node]] for node in range(d)), graphs.sum(axis=(1, 2))
    tables, kept = tables_of(terms), sums <= critical[edges]
    assert least_sums(tables) == pytest.approx([sums[edges == count].min() for count in range(len(critical))])
    reversed_, apart = fewest_edges_without(*tables, critical)
    has = features(graphs)
    for i, j in itertools.permutations(range(d), 2):
        assert reversed_[i, j] == edges[kept & ~has["ancestor"][:, i, j]].min(initial=NEVER)
        assert min(apart[i, j], apart[j, i]) == edges[kept & ~has["adjacent"][:, i, j]].min(initial=NEVER)
    for count in np.unique(edges[kept]).tolist():
        found, is_whole = sparsest_dags(terms, tables, count, critical[count])
        assert is_whole and sorted(map(written, found)) == sorted(map(written, graphs[kept & (edges == count)]))


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("d", [4, pytest.param(5, marks=pytest.mark.slow)])
def test_statements_match_enumeration_and_no_critical_value_is_too_small(rng, d, design, model):
    frame, graphs = designed(rng, d, design), oracles.dags(d)
    each = likelihood_ratio(dataset_of(frame, Selection("target")).statistics, model).of_dags(graphs)
    edges = graphs.sum(axis=(1, 2))
    for knowledge, allowed in [
        ({}, edges >= 0),
        ({"required": [("b", "d")], "tiers": [["a"], ["c"]]}, graphs[:, 1, 3] & ~graphs[:, 2, 0]),
    ]:
        found = statements(frame, "target", level=0.99, model=model, trust_rows=True, **knowledge)
        kept = allowed & (each.statistic <= found.critical_values[edges])
        assert not (allowed & (each.p_value >= 0.01) & ~kept).any()
        assert found.table["unless_edges"].tolist() == fewest_lacking(found.table, graphs[kept], list(letters(d)))
        assert found.table["certain"].equals(found.table["unless_edges"] == np.inf)
        assert found.fewest_edges == edges[kept].min() and found.all_sparsest
        assert set(found.sparsest["dag"]) == set(map(written, graphs[kept & (edges == found.fewest_edges)]))


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("means", ["shared", "per-condition"])
@pytest.mark.parametrize("design", DESIGNS)
def test_the_critical_value_for_a_number_of_edges_bounds_every_dag_closely(rng, design, means, model):
    frame, graphs = designed(rng, 4, design), oracles.dags(4)
    test = likelihood_ratio(dataset_of(frame, Selection("target")).statistics, model, means)
    critical = statements(frame, "target", model=model, means=means, trust_rows=True).critical_values
    families, edges = [test.family(node, ParentsIn(graphs)) for node in range(4)], graphs.sum(axis=(1, 2))
    degrees = test.degrees_of(families, np.tile(np.arange(len(graphs)), (4, 1)).T)
    tested = np.isfinite(critical[edges])
    assert not test.laws.constraints(degrees[~tested]).any()
    chances = pd.Series(test.laws.p_values(degrees[tested], critical[edges[tested]], "exact"))
    largest = chances[test.laws.constraints(degrees[tested]) > 0].groupby(pd.Series(edges[tested])).max()
    assert (largest <= 0.05 + 1e-9).all()
    assert (largest > (0.04999 if design == "observational" else 0.01)).all()


@pytest.mark.slow
@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("design", ["observational", "uneven"])
def test_statements_match_all_dags_on_six_variables(rng, design, model):
    frame, masks = designed(rng, 6, design), all_dags(6)
    test = likelihood_ratio(dataset_of(frame, Selection("target")).statistics, model)
    every = ParentsIn(from_parent_masks(np.arange(64)[:, None] & ~(1 << np.arange(6))))
    sums = sum(test.family(node, every).terms[masks[:, node]] for node in range(6))
    found = statements(frame, "target", model=model, trust_rows=True)
    kept = from_parent_masks(masks[sums <= found.critical_values[np.bitwise_count(masks).sum(axis=1)]])
    assert found.table["unless_edges"].tolist() == fewest_lacking(found.table, kept, list(letters(6)))
    assert len(kept) >= len(confidence_set(frame, target="target", model=model, trust_rows=True)) > 0


def test_noise_on_fifteen_variables_has_the_known_critical_value_and_no_edge(rng):
    found = statements(pd.DataFrame(rng.normal(size=(50, 15))).add_prefix("x"))
    assert found.critical_values[22] == pytest.approx(125.7, abs=0.05)
    assert found.fewest_edges == 0 and len(found.sparsest) == 1 and "no edge at all" in found.explanation


def test_an_adjacency_p_value_is_the_largest_over_all_regressions(rng):
    frame = designed(rng, 4, "uneven")
    found = statements(frame, "target", trust_rows=True).adjacencies

    def p_value(cause, effect, others):
        own = frame[frame["target"] != effect]
        design = np.column_stack([own[[cause, *others]], pd.get_dummies(own["target"])]).astype(float)
        slopes, (left,), *_ = np.linalg.lstsq(design, own[effect])
        degrees = len(own) - design.shape[1]
        return 2 * stats.t.sf(
            abs(slopes[0]) / math.sqrt(left / degrees * np.linalg.inv(design.T @ design)[0, 0]), degrees
        )

    for row in found.itertuples():
        rest = sorted(set("abcd") - {row.a, row.b})
        sets = [[], rest[:1], rest[1:], rest]
        expected = max(p_value(*pair, others) for pair in ((row.a, row.b), (row.b, row.a)) for others in sets)
        assert row.p_value == pytest.approx(expected)
    assert found["adjusted_p_value"][0] == pytest.approx(6 * found["p_value"][0])


@pytest.mark.filterwarnings("ignore:.*wild row")
@pytest.mark.parametrize("replicates", [25, pytest.param(1000, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("model", "targets", "world"),
    [
        ("adaptive", 0, World()),
        ("textbook", 3, World()),
        ("adaptive", 3, World(interventions="shift", shift_share=0.5, failed=0.3, batch=1.0)),
    ],
)
def test_false_claims_are_rare(rng, model, targets, world, replicates):
    false = claims = 0
    for _ in range(replicates):
        frame, weights = simulate(world, rng, RandomGraph(6), targets, rows=200)
        found, truth = statements(frame, "target", "condition", model=model), np.asarray(weights) != 0
        claimed = found.given(int(truth.sum()))
        is_refuted = found.fewest_edges is None or found.fewest_edges > truth.sum()
        false += is_refuted or not holds(claimed, truth, frame.columns).all()
        claims += len(claimed)
    assert false <= stats.binom.ppf(0.999, replicates, 0.05) and claims > 3 * replicates


def test_nothing_is_stated_when_every_dag_is_rejected(rng):
    frame = frame_of(rng, np.array([[0, 1.0], [0, 0]]), [(300, {})])
    found = statements(frame, "target", forbidden=[("a", "b"), ("b", "a")])
    assert found.fewest_edges is None and found.certain.empty and found.given(1).empty and found.sparsest.empty
    assert "reject every DAG" in found.explanation


def test_a_bound_that_the_data_refute_gives_no_statement(rng):
    found = statements(frame_of(rng, np.eye(4, k=1), [(300, {})]), "target")
    assert found.given(2).empty and len(found.given(3)) >= 3


def test_the_best_of_many_sparsest_dags_is_listed(rng):
    pairs = np.kron(np.eye(5), [[0, 1.0], [0, 0]])
    weights = np.block([[pairs, np.zeros((10, 3))], [np.zeros((3, 10)), np.eye(3, k=1)]])
    frame = pd.DataFrame(rows(rng, weights, 500)).add_prefix("x")
    found = statements(frame, level=0.999)
    assert (found.fewest_edges, len(found.sparsest), found.all_sparsest) == (7, 2**5 * 3, True)
    assert found.sparsest["statistic"][0] == pytest.approx(oracles.likelihood_ratio(frame.to_numpy(), weights != 0))


def test_precise_data_keep_their_digits(rng):
    frame = pd.DataFrame(rows(rng, 3 * np.eye(5, k=1), 200_000, intercepts=1e4), columns=letters(5))
    found = statements(frame, level=0.999)
    assert found.fewest_edges == 4 and len(found.certain) == 4


def test_too_many_variables_are_refused_and_an_analysis_says_so(rng, monkeypatch):
    frame = pd.DataFrame(rng.normal(size=(40, 19))).add_prefix("x")
    with pytest.raises(InputError, match=r"up to 18.*check_dag"):
        statements(frame)
    result = posterior(frame.iloc[:, :4])
    pd.testing.assert_frame_equal(analyse(result).fit.statements.table, statements(frame.iloc[:, :4]).table)
    monkeypatch.setattr("causalrates.analysis.fit.MOST_STATED", 3)
    fit = analyse(result).fit
    assert fit.statements is None and "up to 3 variables" in fit.stated


@pytest.mark.parametrize("model", MODELS)
def test_nothing_is_certain_when_everything_was_set(rng, model):
    found = statements(frame_of(rng, np.eye(2, k=1), [(30, {0: 1.0, 1: 2.0})], spread=1.0), "target", model=model)
    assert found.fewest_edges == 0 and found.certain.empty and (found.adjacencies["p_value"] == 1).all()
