"""The one local score: the evidence of a node given its parents, under a normal-inverse-gamma prior.

The noise variance is IG(shape, β) and each weight is N(0, λ · variance). With R the scatter matrix,
2β added to the node's own entry and 1/λ to each parent's, the evidence of n rows is

    π^(−n/2) (2β)^shape λ^(−k/2) Γ(shape + n/2) / Γ(shape) · det R[P]^(−1/2) · residual^(−shape − n/2).

That is paper A's (61). With 2β = 1/λ and a shape that grows by ½ per parent it is the BGe score.
It is computed as the evidence without parents plus a gain, so that ratios keep their digits at any n.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from causalrates.data.statistics import Conditions, pool
from causalrates.errors import InputError
from causalrates.numerics.bits import with_gap
from causalrates.numerics.elementary import log
from causalrates.numerics.jit import helper, kernel
from causalrates.numerics.minors import correlation_minors, fill_log_unexplained


@kernel
def log_gamma_ratio(shape: float, base: float, rows: float) -> float:
    """log Γ(shape + rows/2) − log Γ(base + rows/2), without subtracting two huge numbers."""
    x, step = base + rows / 2, shape - base
    if min(x, x + step) < 1000:
        return math.lgamma(x + step) - math.lgamma(x)
    stirling = (1 / (x + step) - 1 / x) / 12 - (1 / (x + step) ** 3 - 1 / x**3) / 360
    return (x + step - 0.5) * math.log1p(step / x) + step * (math.log(x) - 1) + stirling


@kernel
def log_evidence_alone(rows: float, shape: float, two_beta: float, total: float) -> float:
    """The log evidence of a node without parents. `total` is its entry of R."""
    gammas = math.lgamma(shape + rows / 2) - math.lgamma(shape)
    return gammas - rows / 2 * math.log(math.pi) + shape * math.log(two_beta) - (shape + rows / 2) * math.log(total)


@helper
def gain_constant(rows: float, shape: float, base: float, parents: int, two_beta: float, lam: float) -> float:
    """The part of `gain` that the data do not enter. `base` is the shape without parents."""
    gammas = log_gamma_ratio(shape, base, rows) - log_gamma_ratio(shape, base, 0.0)
    return gammas + (shape - base) * math.log(two_beta) - parents / 2 * math.log(lam)


@helper
def gain(
    constant: float, rows: float, shape: float, base: float, log_total: float, log_det: float, log_unexplained: float
) -> float:
    """The log evidence with parents, less that without. `log_det` is of R[P], and unexplained is residual/total."""
    return constant - log_det / 2 - (shape - base) * log_total - (shape + rows / 2) * log_unexplained


class Hyperparameters(NamedTuple):
    """A BGe prior as kernels take it."""

    shape: float  # without parents
    ridge: float  # 2β and 1/λ
    mean_strength: float  # infinite when the means are known to be zero
    log_edge_odds: float


@dataclass(frozen=True)
class Prior:
    """The BGe prior for users' data.

    `strength` is α_w − d, `mean_strength` is α_μ, and T = α_μ (α_w − d − 1)/(α_μ + 1) · I.
    A DAG's prior weight is `edge_odds` to the power of its number of edges: below 1 favours sparse graphs.
    """

    strength: float = 2.0
    mean_strength: float = 1.0
    edge_odds: float = 1.0

    def __post_init__(self) -> None:
        for name, least in (("strength", 1), ("mean_strength", 0), ("edge_odds", 0)):
            if not least < getattr(self, name) < math.inf:
                raise InputError(f"The prior's {name} must be finite and above {least}, not {getattr(self, name)}.")

    @property
    def hyperparameters(self) -> Hyperparameters:
        ridge = self.mean_strength * (self.strength - 1) / (self.mean_strength + 1)
        return Hyperparameters((self.strength + 1) / 2, ridge, float(self.mean_strength), math.log(self.edge_odds))


@helper
def _same_rows(targeted: np.ndarray, a: int, b: int) -> bool:
    for index in range(len(targeted)):
        if targeted[index, a] != targeted[index, b]:
            return False
    return True


@kernel
def score_table(conditions: Conditions, per_condition: bool, prior: Hyperparameters) -> tuple[np.ndarray, float]:
    """The log weight of each node and parent set, and the log evidence of the empty DAG that they add to."""
    variables = conditions.means.shape[1]
    table = np.empty((variables, 1 << (variables - 1)))
    sizes = np.zeros(1 << variables, dtype=np.uint8)
    log_dets, constants = np.zeros(1 << variables), np.empty(variables)
    done = np.zeros(variables, dtype=np.bool_)
    empty = 0.0
    for first in range(variables):
        if done[first]:
            continue
        matrix, rows, volume = pool(conditions, first, per_condition, prior.mean_strength)
        log_dets[0] = 0.0
        for node in range(variables):
            matrix[node, node] += prior.ridge
            log_total = math.log(matrix[node, node])
            for subset in range(1 << node):
                log_dets[subset + (1 << node)] = log_dets[subset] + log_total
                sizes[subset + (1 << node)] = sizes[subset] + 1
        minors = correlation_minors(matrix)
        for subset in range(len(minors)):
            log_dets[subset] += log(minors[subset])
        for size in range(variables):
            constants[size] = size * prior.log_edge_odds + gain_constant(
                rows, prior.shape + size / 2, prior.shape, size, prior.ridge, 1 / prior.ridge
            )
        for node in range(first, variables):
            if _same_rows(conditions.targeted, first, node):
                done[node] = True
                empty += log_evidence_alone(rows, prior.shape, prior.ridge, matrix[node, node]) - volume / 2
                scores, log_total = table[node], math.log(matrix[node, node])
                fill_log_unexplained(minors, node, scores)
                for column in range(len(scores)):
                    parents = with_gap(column, node)
                    size = sizes[parents]
                    shape = prior.shape + size / 2
                    scores[column] = gain(
                        constants[size], rows, shape, prior.shape, log_total, log_dets[parents], scores[column]
                    )
    return table, empty


@kernel
def restrict(table: np.ndarray, required: np.ndarray, forbidden: np.ndarray) -> None:
    """Give no weight to parent sets that lack a required parent or hold a forbidden one (masks per node)."""
    for node in range(len(table)):
        if required[node] or forbidden[node]:
            for column in range(table.shape[1]):
                parents = with_gap(column, node)
                if required[node] & ~parents or forbidden[node] & parents:
                    table[node, column] = -np.inf
