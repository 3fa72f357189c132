"""The maximum likelihood of a mixture of two DAGs on three variables with a common mean, by EM."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from causalrates.confidence.mixture_limits import LEAST_COMPONENT_ROWS
from causalrates.graphs.dags import Dag
from causalrates.models.sampling import unpack
from causalrates.numerics.elementary import exp, log
from causalrates.numerics.jit import helper, kernel

# The six products x_a·x_b of a row. With a leading 1 they are all that a Gaussian density needs of it.
_LEFT, _RIGHT = (0, 1, 2, 0, 0, 1), (0, 1, 2, 1, 2, 2)
COMPLETE = np.tri(3, k=-1, dtype=bool)
TOLERANCE, MOST_CYCLES = 1e-3, 200  # a cycle that gains fewer nats than this is the last
NARROWER, MOST_NARROWINGS = 2.0, 10  # see `_narrow_extra_row`
_CHUNK = 512  # a product of so many numbers below 2 cannot overflow


@helper
def _log_density(sums: np.ndarray, dag: np.ndarray, terms: np.ndarray) -> None:
    """Fit a DAG to weighted sums. `terms` becomes its log density, as a coefficient for 1 and for each product."""
    for term in range(7):
        terms[term] = 0.0
    work = np.empty((3, 6))  # the covariance, beside each variable's residual as a combination of all three
    for node in range(3):
        for entry in range(6):
            a, b = _LEFT[entry], _RIGHT[entry]
            work[a, b] = work[b, a] = sums[entry + 1] / sums[0]
            work[a, 3 + b] = work[b, 3 + a] = a == b
        for parent in range(3):
            for other in range(3):
                if dag[parent, node] and other != parent:
                    slope = work[other, parent] / work[parent, parent]
                    for column in range(6):
                        work[other, column] -= slope * work[parent, column]
        variance = work[node, node]
        terms[0] -= log(variance) / 2
        for entry in range(6):
            a, b = _LEFT[entry], _RIGHT[entry]
            terms[entry + 1] -= work[node, 3 + a] * work[node, 3 + b] / variance * (0.5 if a == b else 1.0)


@kernel
def _em_step(
    products: np.ndarray, both: np.ndarray, dags: np.ndarray, least: float, sums: np.ndarray, updated: np.ndarray
) -> float:
    """From the second component's weighted `sums` to its `updated` ones. Returns the log likelihood between them.

    `both` has the sums over all rows, and then those of one more row that each component gets, lest it shrink
    onto a point.
    """
    totals, extra = both[0], both[1]
    rows, terms, own = totals[0], np.empty((2, 7)), np.empty(7)
    weight, likelihood = min(max(sums[0] / rows, least), 1 - least), 0.0
    for component in range(2):
        for term in range(7):
            own[term] = (sums[term] if component else totals[term] - sums[term]) + extra[term]
        _log_density(own, dags[component], terms[component])
        for term in range(7):
            likelihood += terms[component, term] * extra[term]
        terms[component, 0] += log(weight if component else 1 - weight)
    for term in range(7):
        likelihood += terms[0, term] * totals[term]
        updated[term] = 0.0
    odds, shares, factors = np.empty(_CHUNK), np.empty(_CHUNK), np.empty(_CHUNK)
    for start in range(0, products.shape[1], _CHUNK):
        size = min(_CHUNK, products.shape[1] - start)
        for row in range(size):
            odds[row] = 0.0
        for term in range(7):
            gap, values = terms[1, term] - terms[0, term], products[term, start : start + size]
            for row in range(size):
                odds[row] += gap * values[row]
        for row in range(size):
            small = exp(-abs(odds[row]))
            factors[row] = 1 + small
            shares[row] = (1.0 if odds[row] > 0 else small) / (1 + small)
        product = 1.0
        s0 = s1 = s2 = s3 = s4 = s5 = s6 = 0.0  # seven sums at once, since each addition waits for the one before
        for row in range(size):
            share, at = shares[row], np.uint64(start + row)
            s0, s1, s2 = s0 + share, s1 + share * products[1, at], s2 + share * products[2, at]
            s3, s4 = s3 + share * products[3, at], s4 + share * products[4, at]
            s5, s6 = s5 + share * products[5, at], s6 + share * products[6, at]
            product *= factors[row]
            likelihood += max(odds[row], 0.0)
        likelihood += log(product)
        for term, value in enumerate((s0, s1, s2, s3, s4, s5, s6)):
            updated[term] += value
    return likelihood


@kernel
def _climb(
    products: np.ndarray, both: np.ndarray, dags: np.ndarray, least: float, sums: np.ndarray, enough: float
) -> float:
    """EM from `sums`, in place. It creeps when the components are alike, so each two steps are extrapolated."""
    once, twice, leap, landed = np.empty(7), np.empty(7), np.empty(7), np.empty(7)
    best = -np.inf
    for _ in range(MOST_CYCLES):
        _em_step(products, both, dags, least, sums, once)
        reached = _em_step(products, both, dags, least, once, twice)
        speed = bend = 1e-300
        for term in range(7):
            speed += (once[term] - sums[term]) ** 2
            bend += (twice[term] - 2 * once[term] + sums[term]) ** 2
        stride = min(max(np.sqrt(speed / bend), 1.0), 64.0)
        for term in range(7):
            first, second = once[term] - sums[term], twice[term] - 2 * once[term] + sums[term]
            leap[term] = sums[term] + 2 * stride * first + stride * stride * second
        leapt = _em_step(products, both, dags, least, leap, landed)  # NaN if that is no covariance
        for term in range(7):
            sums[term] = landed[term] if leapt > reached else twice[term]
        gain = (leapt if leapt > reached else reached) - best
        best = leapt if leapt > reached else reached
        if gain < TOLERANCE or best >= enough:
            break
    return best


class MixtureFit(NamedTuple):
    """`sums` has the second component's expected rows, and its sums of the six products."""

    log_likelihood: float
    sums: np.ndarray


def whitened(rows: np.ndarray) -> np.ndarray:
    """The rows, or a stack of tables, with the identity as their second moments."""
    values, vectors = np.linalg.eigh(rows.mT @ rows / rows.shape[-2])
    return rows @ (vectors / np.sqrt(values)[..., None, :] @ vectors.mT)


class MixtureLikelihood:
    """Of rows with mean zero. The weight is fitted, but leaves each component `least_weight` and 30 rows."""

    def __init__(self, rows: np.ndarray, least_weight: float) -> None:
        rows = rows / np.sqrt((rows**2).mean(axis=0))
        self._products = np.ascontiguousarray(np.vstack([np.ones(len(rows)), rows.T[[*_LEFT]] * rows.T[[*_RIGHT]]]))
        self._totals = self._products.sum(axis=1)
        self._least = float(max(least_weight, LEAST_COMPONENT_ROWS / len(rows)))
        # The components may differ in one variance, in one correlation, or in scale. Each gives a start.
        white = whitened(rows).T
        contrasts = white[[*_LEFT]] * white[[*_RIGHT]] - np.equal(_LEFT, _RIGHT)[:, None]
        length = (white**2).sum(axis=0)
        # Two more start from a small component: the innermost rows, and the outermost.
        contrasts = np.vstack([contrasts, length / 3 - 1, 4 * (0.5 - length), length - 7])
        self._starts = list((1 + np.tanh(contrasts / 2)) / 2 @ self._products.T)
        self.extra_row = self._totals / len(rows)
        self.saturated = self._best(COMPLETE, COMPLETE, self._starts, np.inf)
        for _ in range(MOST_NARROWINGS):
            if not self._narrow_extra_row():
                break
            self.saturated = self._best(COMPLETE, COMPLETE, [self.saturated.sums], np.inf)

    def _narrow_extra_row(self) -> bool:
        """A pooled row is a wild outlier to a tight component, and would count against its true DAG.

        The harmonic mean of the two covariances is at most twice either. It takes over if it is much narrower.
        """
        parts = np.array([self.saturated.sums, self._totals - self.saturated.sums]) + self.extra_row
        precision = np.linalg.inv(unpack((parts[:, 1:] / parts[:, :1]).T)).mean(axis=0)
        if np.linalg.eigvals(precision @ unpack(self.extra_row[1:, None])[0]).real.max() < NARROWER:
            return False
        self.extra_row = np.array([1, *np.linalg.inv(precision)[_LEFT, _RIGHT]])
        return True

    def _best(self, first: Dag, second: Dag, starts: Sequence[np.ndarray], enough: float) -> MixtureFit:
        dags, best = np.array([first, second]), MixtureFit(-np.inf, starts[0])
        both = np.array([self._totals, self.extra_row])
        for start in starts:
            sums = start.copy()
            reached = _climb(self._products, both, dags, self._least, sums, enough)
            if reached > best.log_likelihood:
                best = MixtureFit(reached, sums)
            if reached >= enough:
                break
        return best

    def ratio(self, first: Dag, second: Dag, small_enough: float = 0.0) -> tuple[float, float]:
        """Λ against two complete DAGs, and the second's fitted weight. The search ends at a `small_enough` Λ.

        A maximum that is missed here would reject a true mixture, so every start is tried both ways round.
        """
        top = self.saturated.log_likelihood
        starts = [each for start in (self.saturated.sums, *self._starts) for each in (start, self._totals - start)]
        fit = self._best(first, second, starts, top - small_enough / 2)
        weight = np.clip(fit.sums[0] / self._totals[0], self._least, 1 - self._least)
        return max(2 * (top - fit.log_likelihood), 0.0), float(weight)
