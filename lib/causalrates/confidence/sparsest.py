"""Lists the DAGs that have a given number of edges and a small statistic, by backtracking through the programme."""

from collections.abc import Iterator

import numpy as np

from causalrates.confidence.programme import Tables
from causalrates.graphs.packing import from_parent_masks
from causalrates.numerics.bits import with_gap, without_bit

MOST_DAGS = 200
MOST_STEPS = 20_000
ROUNDING = 1e-13  # the share of the largest term by which sums of the same terms in another order may differ


class _Search:
    """Takes sinks off one by one. So that each DAG comes once, the sink is always the last of those that there are.

    The later nodes that a sink passes over are therefore `owed` a child, and cannot be taken until they get one.
    """

    def __init__(self, terms: np.ndarray, tables: Tables) -> None:
        self.terms, self.tables, self.steps = terms, tables, 0
        self.sizes = np.bitwise_count(np.arange(terms.shape[1]))
        self.rankings: dict[tuple[int, int], tuple[np.ndarray, np.ndarray]] = {}
        self.hopeless: dict[tuple[int, int, int], float] = {}  # the largest budget that came to nothing

    def _ranked(self, node: int, size: int) -> tuple[np.ndarray, np.ndarray]:
        """The parent sets of one size, and their terms, least first."""
        if (node, size) not in self.rankings:
            columns = np.flatnonzero(self.sizes == size)
            columns = columns[np.argsort(self.terms[node, columns])]
            self.rankings[node, size] = with_gap.py_func(columns, node), self.terms[node, columns]
        return self.rankings[node, size]

    def _families(self, node: int, rest: int, edges: int, budget: float) -> Iterator[tuple[int, float]]:
        """The sink's parent sets, with their terms, that leave the rest a way to stay within the budget."""
        size = rest.bit_count()
        counts = np.arange(max(edges - size * (size - 1) // 2, 0), min(size, edges) + 1)
        left = budget - self.tables.orders[rest, edges - counts]
        possible = self.tables.families[node, without_bit.py_func(rest, node), counts] <= left
        for count, most in zip(counts[possible].tolist(), left[possible], strict=True):
            sets, terms = self._ranked(node, count)
            chosen = np.flatnonzero(sets[: np.searchsorted(terms, most, side="right")] & ~rest == 0)
            yield from zip(sets[chosen].tolist(), terms[chosen].tolist(), strict=True)

    def dags(self, nodes: int, edges: int, budget: float, owed: int = 0) -> Iterator[dict[int, int]]:
        """On this set of nodes, as the parent mask of each."""
        if not nodes:
            yield {}
            return
        if budget <= self.hopeless.get((nodes, edges, owed), -np.inf):
            return
        found = False
        for sink in reversed(range(len(self.terms))):
            if not (nodes & ~owed) >> sink & 1 or self.steps > MOST_STEPS:
                continue
            self.steps += 1
            rest = nodes ^ 1 << sink
            passed_over = owed | rest >> sink << sink
            if passed_over.bit_count() > edges:
                break
            for parents, term in self._families(sink, rest, edges, budget):
                for dag in self.dags(rest, edges - parents.bit_count(), budget - term, passed_over & ~parents):
                    found = True
                    yield dag | {sink: parents}
        if not found:
            self.hopeless[nodes, edges, owed] = budget


def sparsest_dags(terms: np.ndarray, tables: Tables, edges: int, critical: float) -> tuple[np.ndarray, bool]:
    """A stack of the DAGs with so many edges and a statistic up to `critical`, and whether those are all.

    If they are not, the one with the least statistic is still among them.
    """
    variables, search = len(terms), _Search(terms, tables)
    everyone, least = (1 << variables) - 1, tables.orders[-1, edges]
    rounding = ROUNDING * variables * (1 + abs(terms[np.isfinite(terms)]).max())
    best = next(search.dags(everyone, edges, least + rounding))
    found = {tuple(best[node] for node in range(variables)): None}
    for dag in search.dags(everyone, edges, critical):
        found[tuple(dag[node] for node in range(variables))] = None
        if len(found) > MOST_DAGS:
            break
    complete = len(found) <= MOST_DAGS and search.steps <= MOST_STEPS
    return from_parent_masks(np.array(list(found)[:MOST_DAGS])), complete
