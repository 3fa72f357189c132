"""Draws each node's regression in each condition, and then the missing cells given those.

This model is a little more general than the score's, as one that imputes should be: a target gets a regression of
its own in each condition that intervenes on it, which covers every reading.
"""

import math
from typing import NamedTuple

import numpy as np

from causalrates.data.statistics import Conditions
from causalrates.numerics.jit import helper, kernel
from causalrates.scores.adaptive.parameters import draw_regression

BORROWED_ROWS = 2.0  # of the usual regression, by a target's own, so that a condition of one row has one
TARGET_SPREAD = 100.0  # the prior variance of a target's own intercept, in the standardised column's units
SWEEPS = 3  # over the cells, for each draw of the regressions


class Mechanisms(NamedTuple):
    places: np.ndarray  # (condition, node): the row of `weights` and `noises` that applies
    weights: np.ndarray  # on the variables and the covariates
    noises: np.ndarray  # standard deviations
    intercepts: np.ndarray  # (condition, node)


@helper
def _usual_matrix(conditions: Conditions, family: np.ndarray, precisions: np.ndarray, matrix: np.ndarray) -> float:
    """Pool the family's moments over the conditions, each mean with its precision. Returns the rows."""
    total, centre = max(precisions.sum(), 1e-300), np.zeros(len(family))
    rows = 0.0
    for index in range(len(precisions)):
        rows += conditions.rows[index] * (precisions[index] > 0)
        for a in range(len(family)):
            centre[a] += precisions[index] / total * conditions.means[index, family[a]]
    for a in range(len(family)):
        for b in range(len(family)):
            value = 0.0
            for index in range(len(precisions)):
                if precisions[index] > 0:
                    gaps = (conditions.means[index, family[a]] - centre[a]) * (
                        conditions.means[index, family[b]] - centre[b]
                    )
                    value += conditions.scatters[index, family[a], family[b]] + precisions[index] * gaps
            matrix[family[a], family[b]] = value
        # The ridge keeps few rows, or covariates that are collinear, from fitting exactly.
        matrix[family[a], family[a]] += 1e-6 + min(1.0, (len(family) / (rows + 1e-9)) ** 4)
    return rows


@helper
def _mean_residual(means: np.ndarray, family: np.ndarray, weights: np.ndarray) -> float:
    residual = means[family[-1]]
    for regressor in family[:-1]:
        residual -= weights[regressor] * means[regressor]
    return residual


@helper
def _draw_node(
    conditions: Conditions,
    family: np.ndarray,
    spread: float,
    drawn: Mechanisms,
    work: np.ndarray,
    rng: np.random.Generator,
) -> None:
    """`family` is the node's parents and covariates, and then the node. `spread` is that of its intercepts."""
    rows, targeted, means, scatters = conditions
    node, usual, own = family[-1], work[0], work[1]
    precisions = np.zeros(len(rows))
    for index in range(len(rows)):
        precisions[index] = 0.0 if targeted[index, node] else rows[index] / (1 + rows[index] * spread)
    usual_rows = max(_usual_matrix(conditions, family, precisions, usual), 1.0)
    noise = draw_regression(usual, family, max(usual_rows - len(family), 3.0), 1.0, rng, drawn.weights[node])
    common, total = 0.0, max(precisions.sum(), 1e-9)
    for index in range(len(rows)):
        common += precisions[index] / total * _mean_residual(means[index], family, drawn.weights[node])
    common += noise * rng.standard_normal() / math.sqrt(max(total, 1e-6))
    drawn.noises[node] = noise
    for index in range(len(rows)):
        place, centre, variance = drawn.places[index, node], common, spread * noise**2
        if targeted[index, node]:
            for a in family:
                for b in family:
                    own[a, b] = scatters[index, a, b] + BORROWED_ROWS / usual_rows * usual[a, b]
            degrees = max(rows[index] + BORROWED_ROWS - len(family), 3.0)
            drawn.noises[place] = draw_regression(own, family, degrees, 1.0, rng, drawn.weights[place])
            centre, variance = 0.0, TARGET_SPREAD
        error = drawn.noises[place] ** 2 / rows[index]
        trust, residual = variance / (variance + error), _mean_residual(means[index], family, drawn.weights[place])
        drawn.intercepts[index, node] = (
            centre + trust * (residual - centre) + math.sqrt(trust * error) * rng.standard_normal()
        )


@helper
def _residual(row: np.ndarray, condition: int, family: np.ndarray, drawn: Mechanisms) -> float:
    place = drawn.places[condition, family[-1]]
    return _mean_residual(row, family, drawn.weights[place]) - drawn.intercepts[condition, family[-1]]


@kernel
def redraw_cells(
    table: np.ndarray,
    holes: np.ndarray,
    conditions: Conditions,
    dag: np.ndarray,
    spreads: np.ndarray,
    drawn: Mechanisms,
    rng: np.random.Generator,
) -> None:
    """`holes` has each missing cell's row, column and condition. A cell depends on its parents and its children."""
    variables, size = len(dag), table.shape[1]
    families, children, work = [], [], np.empty((2, size, size))
    for node in range(variables):
        regressors = [other for other in range(size) if other >= variables or dag[other, node]]
        regressors.append(node)
        families.append(np.array(regressors))
        children.append(np.flatnonzero(dag[node]))
        _draw_node(conditions, families[node], spreads[node], drawn, work, rng)
    for _ in range(SWEEPS):
        for hole in range(len(holes)):
            row, node, condition = table[holes[hole, 0]], holes[hole, 1], holes[hole, 2]
            precision = drawn.noises[drawn.places[condition, node]] ** -2
            pull = -precision * _residual(row, condition, families[node], drawn)
            for child in children[node]:
                place = drawn.places[condition, child]
                weight, own = drawn.weights[place, node], drawn.noises[place] ** -2
                precision += own * weight**2
                pull += own * weight * _residual(row, condition, families[child], drawn)
            row[node] += pull / precision + rng.standard_normal() / math.sqrt(precision)
