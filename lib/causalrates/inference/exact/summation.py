"""Runs the recursion for one table of scores, on threads and with progress."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from causalrates.inference.exact import recursion
from causalrates.inference.exact.tiles import high_bits, workspace
from causalrates.numerics.threads import checkpoint, in_parallel, interruptibly, thread_count
from causalrates.progress import Progress, silent

THREADS_FROM = 12  # variables; below, starting threads costs more than it saves
TERMS_AT_ONCE = 10**9  # of the 3^d in a pass: about a second between reports

Result = TypeVar("Result")
Report = Callable[[float], None]


def long_step(work: Callable[[], Result], variables: int, progress: Progress, stage: str) -> Result:
    """Run work that cannot report on itself, so that it shows as a stage and Ctrl-C need not wait for it."""
    return interruptibly(work, variables >= THREADS_FROM, partial(progress, stage, None))


def _pieces(variables: int, terms: int) -> Iterator[tuple[np.ndarray, float]]:
    """Blocks that do not depend on each other, subsets first, with the share of a pass that each piece is."""
    high = high_bits(variables)
    blocks = np.arange(1 << high)
    sizes = np.bitwise_count(blocks)
    for size in range(high + 1):
        level, each = blocks[sizes == size], 2 ** (high - size) / 3**high
        count = min(len(level), 1 + int(len(level) * each * 3**variables / terms))
        yield from ((piece, len(piece) * each) for piece in np.array_split(level, count))


class Marginals(NamedTuple):
    edges: np.ndarray
    ancestors: np.ndarray


class DagSum:
    """The sum over DAGs of the product of local weights. Takes over the table of their logs.

    Each method runs the passes that it needs, unless they are through. A pass adds into an array of its own, which
    is kept only once it is complete, so asking again after Ctrl-C gives the right answer.
    """

    def __init__(self, table: np.ndarray, progress: Progress = silent) -> None:
        self.variables, self.progress = len(table), progress
        self._threaded = self.variables >= THREADS_FROM
        self._sum_subsets(table)
        prepared = long_step(partial(recursion.prepare, table), self.variables, progress, "Ruling out unlikely orders")
        self._unfilled = prepared._replace(head=np.empty(0), tail=np.empty(0))
        self._head: np.ndarray | None = None
        self._finished: tuple[recursion.Sums, Marginals] | None = None

    def _sum_subsets(self, table: np.ndarray) -> None:
        report = self._reporter("Summing over parent sets", passes=self.variables)

        def run(scores: np.ndarray) -> None:
            recursion.sum_subsets(scores)
            report(1.0)

        in_parallel(run, table, self._threaded)

    def _heads(self, report: Report) -> np.ndarray:
        if self._head is None:
            sums = self._unfilled._replace(head=np.zeros(1 << self.variables))
            sums.head[0], space = 1.0, workspace(self.variables)
            for blocks, share in _pieces(self.variables, TERMS_AT_ONCE):
                checkpoint()
                recursion.forward(sums, blocks, space)
                report(share)
            self._head = sums.head
        return self._head

    def _tails(self, only_source: np.ndarray, report: Report) -> np.ndarray:
        sums = self._unfilled._replace(tail=np.zeros(1 << self.variables))
        sums.tail[-1] = 1.0

        def run(blocks: np.ndarray) -> None:
            recursion.backward(sums, blocks, workspace(self.variables), only_source)

        for blocks, share in reversed(list(_pieces(self.variables, TERMS_AT_ONCE * thread_count()))):
            checkpoint()
            divided = self._threaded and (share > 0.01 or share * 3**self.variables > TERMS_AT_ONCE / 100)
            parts = np.array_split(blocks, thread_count() if divided else 1)
            in_parallel(run, parts, len(parts) > 1)
            report(share)
        return sums.tail

    def _reporter(self, stage: str, passes: int) -> Report:
        """Adds up the shares that the passes report."""
        shares: list[float] = []

        def report(share: float) -> None:
            shares.append(share)
            self.progress(stage, min(sum(shares) / passes, 1.0))

        return report

    def log_total(self) -> float:
        report = self._reporter("Summing over DAGs", passes=1)
        head = interruptibly(partial(self._heads, report), self._threaded and self._head is None)
        return float(recursion.log_total(self._unfilled._replace(head=head)))

    def _finish(self) -> tuple[recursion.Sums, Marginals]:
        if self._finished is None:
            only_source = np.zeros(self._unfilled.log_subset_sums.shape)
            report = self._reporter("Finding edge probabilities", passes=2 if self._head is None else 1)
            passes = [partial(self._heads, report), partial(self._tails, only_source, report)]
            head, tail = in_parallel(lambda run: run(), passes, self._threaded)
            sums = self._unfilled._replace(head=head, tail=tail)
            found = Marginals(*np.zeros((2, self.variables, self.variables)))
            report = self._reporter("Collecting each variable's edges", passes=self.variables)

            def collect(node: int) -> None:
                recursion.marginals(sums, only_source, node, *found)
                report(1.0)

            in_parallel(collect, range(self.variables), self._threaded)
            self._finished = sums, found
        return self._finished

    def marginals(self) -> Marginals:
        """Edge and ancestor probabilities."""
        return self._finish()[1]

    def with_tails(self) -> recursion.Sums:
        """The tables from which DAGs are drawn."""
        return self._finish()[0]
