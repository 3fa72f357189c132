"""The nearest rival of a given kind, by dynamic programming over orderings in place of a list of all DAGs.

A rival's exponent is a sum over nodes, and more parents never raise a node's term. So the nearest
rivals are found among orderings in which each node takes all earlier ones, less at most two.
"""

import numpy as np

from causalrates.errors import InputError
from causalrates.graphs.dags import Dag, parents_of
from causalrates.graphs.packing import from_parent_masks, parent_masks
from causalrates.inference.exact.orders import best_prefixes, best_suffixes
from causalrates.numerics.bits import with_gap, without_bit
from causalrates.numerics.jit import kernel
from causalrates.numerics.minors import correlation_minors, fill_log_unexplained
from causalrates.rates.divergence import Design

MOST_FOR_RATES = 16  # variables
NEGLIGIBLE = 1e-10  # an exponent below this is taken for zero
LACKS, WRONG = 1, 2  # a rival lacks a wanted edge; it cannot fit the truth


def node_terms(design: Design, shares: np.ndarray) -> np.ndarray:
    """Each node's part of a rival's exponent, for each of its parent sets."""
    truth = design.model.dag
    if len(truth) > MOST_FOR_RATES:
        raise InputError(f"Rates are limited to {MOST_FOR_RATES} variables, and this model has {len(truth)}.")
    terms = np.zeros((len(truth), 1 << (len(truth) - 1)))
    for node, parents in enumerate(parent_masks(truth).tolist()):
        matrix, share = design.pooled(node, shares)
        if share > 0:
            # Targets held at fixed values can be constant, or collinear, in a node's rows.
            np.fill_diagonal(matrix, np.where(matrix.diagonal() > 0, matrix.diagonal() * (1 + 2e-14), 1.0))
            fill_log_unexplained(correlation_minors(matrix), node, terms[node])
            terms[node] = share / 2 * (terms[node] - terms[node, without_bit.py_func(parents, node)])
    return terms


@kernel
def _exact_fits(terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For a node straight after a set: whether that rules out fitting the truth, and which parents it needs."""
    before, after = best_prefixes(-terms), best_suffixes(-terms)
    misplaced, needed = np.zeros(terms.shape, dtype=np.bool_), np.zeros(terms.shape, dtype=np.int64)
    for node in range(len(terms)):
        for column in range(terms.shape[1]):
            subset, term = with_gap(column, node), terms[node, column]
            misplaced[node, column] = term - before[subset] - after[subset | 1 << node] > NEGLIGIBLE
            for other in range(len(terms)):
                if terms[node, without_bit(subset & ~(1 << other), node)] - term > NEGLIGIBLE:
                    needed[node, column] |= 1 << other
    return misplaced, needed


@kernel
def _cheapest(
    costs: np.ndarray, misplaced: np.ndarray, needed: np.ndarray, wanted: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each combination of LACKS and WRONG, the least total cost of a DAG, and its parent masks."""
    variables = len(costs)
    best = np.full((1 << variables, 4), np.inf)
    steps = np.zeros((1 << variables, 4, 3), dtype=np.int32)
    best[0, 0] = 0.0
    local, choice = np.empty(4), np.zeros(4, dtype=np.int64)
    for subset in range(len(best) - 1):
        for node in range(variables):
            if subset >> node & 1:
                continue
            column = without_bit(subset, node)
            local.fill(np.inf)
            firsts = wanted[node] & subset | 1 << variables  # the top bit stands for dropping nothing
            while firsts:
                first = firsts & -firsts
                firsts ^= first
                seconds = needed[node, column] | 1 << variables
                while seconds:
                    second = seconds & -seconds
                    seconds ^= second
                    parents = subset & ~(first | second)
                    wrong = misplaced[node, column] or needed[node, column] & ~parents != 0
                    kind = LACKS * (wanted[node] & ~parents != 0) + WRONG * wrong
                    if costs[node, without_bit(parents, node)] < local[kind]:
                        local[kind], choice[kind] = costs[node, without_bit(parents, node)], parents
            after = subset | 1 << node
            for old in range(4):
                for kind in range(4):
                    if best[subset, old] + local[kind] < best[after, old | kind]:
                        best[after, old | kind] = best[subset, old] + local[kind]
                        step = steps[after, old | kind]
                        step[0], step[1], step[2] = node, choice[kind], old
    dags = np.zeros((4, variables), dtype=np.int64)
    for goal in range(4):
        subset, kind = len(best) - 1, goal
        while subset and best[-1, goal] < np.inf:
            step = steps[subset, kind]
            dags[goal, step[0]] = step[1]
            subset, kind = subset & ~(1 << step[0]), step[2]
    return best[-1].copy(), dags


class Rivals:
    """The DAGs that compete with the truth. Which of them can fit it is fixed by the conditions in use."""

    def __init__(self, design: Design, shares: np.ndarray) -> None:
        self.terms = node_terms(design, shares)
        self._misplaced, self._needed = _exact_fits(self.terms)

    def nearest_wrong(self, wanted: Dag, terms: np.ndarray | None = None) -> Dag | None:
        """Of the DAGs that lack a wanted edge and cannot fit the truth, the one with the least exponent."""
        terms = self.terms if terms is None else terms
        totals, dags = _cheapest(terms, self._misplaced, self._needed, parent_masks(wanted))
        return self._pruned(dags[LACKS | WRONG], terms) if totals[LACKS | WRONG] < np.inf else None

    def fewest_extra_edges(self, wanted: Dag) -> tuple[float, Dag | None]:
        """Of the DAGs that lack a wanted edge yet fit the truth, the sparsest, and how many more edges it has."""
        sizes = np.bitwise_count(self._needed).astype(float)
        totals, dags = _cheapest(sizes, self._misplaced, self._needed, parent_masks(wanted))
        if totals[LACKS] == np.inf:
            return np.inf, None
        return float(totals[LACKS] - totals[: LACKS + 1].min()), self._pruned(dags[LACKS], self.terms)

    def nearest_reversal(self, cause: int, effect: int) -> Dag:
        """Of the DAGs in which `effect` comes before `cause`, the one with the least exponent."""
        terms = self.terms.copy()
        terms[effect, with_gap.py_func(np.arange(terms.shape[1]), effect) >> cause & 1 == 1] = np.inf
        totals, dags = _cheapest(terms, self._misplaced, np.zeros_like(self._needed), np.zeros(len(terms), dtype=int))
        return self._pruned(dags[totals.argmin()], self.terms)

    @staticmethod
    def _pruned(masks: np.ndarray, terms: np.ndarray) -> Dag:
        """Drop the parents that explain nothing."""
        dag, unpruned = masks.tolist(), from_parent_masks(masks)
        for node, full in enumerate(masks.tolist()):
            floor = terms[node, without_bit.py_func(full, node)]
            for parent in parents_of(unpruned, node):
                if terms[node, without_bit.py_func(dag[node] & ~(1 << parent), node)] - floor <= NEGLIGIBLE / 100:
                    dag[node] &= ~(1 << parent)
        return from_parent_masks(np.array(dag))
