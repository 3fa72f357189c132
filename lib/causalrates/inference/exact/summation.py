"""Runs the recursion for one table of scores, on threads and with progress."""

from functools import partial
from typing import NamedTuple

import numpy as np

from causalrates.inference.exact import recursion
from causalrates.numerics.jit import in_parallel, thread_count
from causalrates.progress import Progress, silent

THREADS_FROM = 12  # variables; below, starting threads costs more than it saves


def _levels(variables: int) -> list[tuple[np.ndarray, float]]:
    """Blocks with equally many bits, which do not depend on each other, and each level's share of the work."""
    high = variables - recursion.low_bits(variables)
    blocks = np.arange(1 << high)
    sizes = np.bitwise_count(blocks)
    levels = [blocks[sizes == size] for size in range(high + 1)]
    return [(level, len(level) * 2 ** (high - size) / 3**high) for size, level in enumerate(levels)]


class Marginals(NamedTuple):
    edges: np.ndarray
    ancestors: np.ndarray


class DagSum:
    """The sum over DAGs of the product of local weights. Takes over the table of their logs.

    Each method runs the passes that it needs, unless they are through.
    """

    def __init__(self, table: np.ndarray, progress: Progress = silent) -> None:
        self.variables, self.progress = len(table), progress
        self._threaded, self._pieces = self.variables >= THREADS_FROM, max(1, 3**self.variables // 10**9)
        for scores in table:
            recursion.sum_subsets(scores)
        self._sums = recursion.prepare(table)
        self._has_heads = False
        self._marginals: Marginals | None = None

    def _fill_heads(self, progress: Progress) -> None:
        if self._has_heads:
            return
        done = 0.0
        for level, share in _levels(self.variables):
            pieces = np.array_split(level, 1 + int(share * self._pieces))
            for blocks in pieces:
                recursion.forward(self._sums, blocks)
                done += share / len(pieces)
                progress("Summing over DAGs", done)
        self._has_heads = True

    def _fill_tails(self, only_source: np.ndarray) -> None:
        done = 0.0
        for level, share in reversed(_levels(self.variables)):
            for blocks in np.array_split(level, 1 + int(share * self._pieces / thread_count())):
                parts = np.array_split(blocks, thread_count() if self._threaded and share > 0.01 else 1)
                in_parallel(lambda part: recursion.backward(self._sums, part, only_source), parts, len(parts) > 1)
                done += share * len(blocks) / len(level)
                self.progress("Finding edge probabilities", done)

    def log_total(self) -> float:
        self._fill_heads(self.progress)
        return float(recursion.log_total(self._sums))

    def marginals(self) -> Marginals:
        """Edge and ancestor probabilities."""
        if self._marginals is None:
            only_source = np.zeros_like(self._sums.log_subset_sums)
            passes = [partial(self._fill_heads, silent), partial(self._fill_tails, only_source)]
            in_parallel(lambda run: run(), passes, self._threaded)
            found = Marginals(*np.zeros((2, self.variables, self.variables)))
            nodes = range(self.variables)
            in_parallel(lambda node: recursion.marginals(self._sums, only_source, node, *found), nodes, self._threaded)
            self._marginals = found
        return self._marginals

    def with_tails(self) -> recursion.Sums:
        """The tables from which DAGs are drawn."""
        self.marginals()
        return self._sums
