"""The outcomes of recovery studies against cases worked by hand, and against their definitions."""

import math
from itertools import combinations, permutations

import numpy as np
import pytest

from causalrates.graphs import accuracy
from causalrates.graphs.dags import parse_dag

# The truth is a → b → c → d. The method is sure of a → b, of c → b (reversed) and of a → d (false).
TRUTH = parse_dag("[a][b|a][c|b][d|c]", "abcd")
EDGES = np.array([[0, 1, 0.2, 0.95], [0, 0, 0.04, 0], [0.1, 0.96, 0, 0.3], [0, 0, 0.3, 0]])


def test_a_worked_case():
    estimate = accuracy.point_estimate(EDGES)
    assert accuracy.shd(EDGES, TRUTH) == 1 + 1 + 0.5
    assert accuracy.sure_edges(EDGES, TRUTH) == (3, 2)
    assert accuracy.precision_and_recall(estimate, TRUTH) == (1.5 / 4, 1.5 / 3)
    assert accuracy.precision_and_recall(estimate + estimate.T, TRUTH | TRUTH.T) == (3 / 4, 1)
    assert accuracy.average_precision(EDGES, TRUTH) == pytest.approx((1 / 1 + 2 / 5 + 3 / 8) / 3)
    squares = 0.2**2 + 0.95**2 + 0.96**2 + 0.1**2 + 0.96**2 + 0.7**2 + 0.3**2
    assert accuracy.brier_score(EDGES, TRUTH) == pytest.approx(squares / 12)
    expected = np.zeros((3, 11))
    expected[:, [0, 1, 2, 3, 10]] = [[5, 1, 1, 2, 3], [0.04, 0.1, 0.2, 0.6, 2.91], [1, 0, 0, 1, 1]]
    assert accuracy.calibration_counts(EDGES, TRUTH) == pytest.approx(expected)


def test_what_has_no_denominator_is_missing():
    nothing = np.zeros((3, 3))
    assert np.isnan(accuracy.precision_and_recall(nothing, nothing != 0)).all()
    assert math.isnan(accuracy.average_precision(nothing, nothing))
    assert accuracy.shd(nothing, nothing) == accuracy.brier_score(nothing, nothing) == 0


def test_rounding_breaks_no_tie():
    edges, truth = [[0, 0.5 + 1e-14], [0.5 - 1e-14, 0]], [[0, 1], [0, 0]]
    assert accuracy.shd(edges, truth) == accuracy.average_precision(edges, truth) == 0.5


@pytest.mark.parametrize(
    ("estimate", "target", "distance"),
    [
        ("[c][b|c][a|b]", None, 0),  # the same class
        ("[c][b|c][a|b]", "a", 2),  # c - b -> a, against a -> b -> c
        ("[b][a|b][c|b]", "c", 0),  # a - b -> c in both
        ("[a][c][b|a:c]", None, 2),  # a collider directs both edges
        ("[a][b|a][c]", None, 1),
    ],
)
def test_classes_are_compared_under_the_declared_targets(estimate, target, distance):
    targets = np.array([[False] * 3, [name == target for name in "abc"]])
    assert accuracy.class_shd(parse_dag(estimate, "abc"), parse_dag("[a][b|a][c|b]", "abc"), targets) == distance


def test_an_edge_that_a_method_leaves_undirected_stays_so():
    line, arrow = [[0, 0.5], [0.5, 0]], [[0, 1], [0, 0]]
    assert accuracy.class_shd(line, arrow) == 0
    assert accuracy.class_shd(line, arrow, np.array([[False, False], [True, False]])) == 1


@pytest.mark.parametrize("seed", range(20))
def test_shd_and_average_precision_follow_their_definitions(seed):
    rng = np.random.default_rng(seed)
    edges = rng.choice([0, 0.1, 0.3, 0.5], (6, 6)) * (1 - np.eye(6))
    truth = np.triu(rng.random((6, 6)) < 0.5, 1)
    distance = 0
    for a, b in combinations(range(6), 2):
        if edges[a, b] + edges[b, a] <= 0.5:
            distance += truth[a, b]
        else:
            distance += 1 if not truth[a, b] or edges[a, b] < edges[b, a] else (edges[a, b] == edges[b, a]) / 2
    assert accuracy.shd(edges, truth) == distance
    pairs = list(permutations(range(6), 2))
    precisions = [np.mean([truth[q] for q in pairs if edges[q] >= edges[p]]) for p in pairs if truth[p]]
    assert accuracy.average_precision(edges, truth) == pytest.approx(np.mean(precisions))
