"""Runs the recursion for one table of scores, on threads and with progress."""

from functools import cached_property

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


class DagSum:
    """The sum over DAGs of the product of local weights. Takes over the table of their logs."""

    def __init__(self, table: np.ndarray, progress: Progress = silent) -> None:
        self.variables, self.progress = len(table), progress
        for scores in table:
            recursion.sum_subsets(scores)
        self.sums = recursion.prepare(table)

    @cached_property
    def _pieces(self) -> int:
        return max(1, 3**self.variables // 10**9)

    def run_forward(self, progress: Progress = silent) -> float:
        """Fill the heads, and return the log of the sum. Call it once."""
        done = 0.0
        for level, share in _levels(self.variables):
            pieces = np.array_split(level, 1 + int(share * self._pieces))
            for blocks in pieces:
                recursion.forward(self.sums, blocks)
                done += share / len(pieces)
                progress("Summing over DAGs", done)
        return float(recursion.log_total(self.sums))

    def run_backward(self) -> np.ndarray:
        """Fill the tails, and return what `marginals` needs."""
        sole, done = np.zeros_like(self.sums.inside), 0.0
        large = self.variables >= THREADS_FROM
        for level, share in reversed(_levels(self.variables)):
            for blocks in np.array_split(level, 1 + int(share * self._pieces / thread_count())):
                parts = np.array_split(blocks, thread_count() if large and share > 0.01 else 1)
                in_parallel(lambda part: recursion.backward(self.sums, part, sole), parts, len(parts) > 1)
                done += share * len(blocks) / len(level)
                self.progress("Finding edge probabilities", done)
        return sole

    def marginals(self, sole: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Edge and ancestor probabilities, once both passes are through."""
        edges, ancestors = np.zeros((2, self.variables, self.variables))
        in_parallel(
            lambda node: recursion.marginals(self.sums, sole, node, edges, ancestors),
            range(self.variables),
            self.variables >= THREADS_FROM,
        )
        return edges, ancestors
