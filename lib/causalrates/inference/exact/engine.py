"""The exact engine: the posterior over all DAGs under any local score."""

from functools import cached_property, partial

import numpy as np

from causalrates.graphs.dags import Dag
from causalrates.graphs.enumeration import count_dags
from causalrates.graphs.packing import from_parent_masks, packed, parent_masks
from causalrates.inference.exact.draws import draw_dags
from causalrates.inference.exact.orders import best_dag
from causalrates.inference.exact.summation import THREADS_FROM, DagSum, long_step
from causalrates.inference.exact.weights import weighed
from causalrates.inference.protocol import GraphPosterior, GraphPrior
from causalrates.numerics.bits import without_bit
from causalrates.numerics.threads import interruptibly
from causalrates.progress import Progress, silent
from causalrates.scores.protocol import LocalScore

MOST_KEPT = 18  # variables; at 24 a copy of the table of scores would take 1.6 GB, so it is made again


class ExactPosterior(GraphPosterior):
    """Each quantity is computed when it is first asked for, in any order."""

    def __init__(self, score: LocalScore, prior: GraphPrior, progress: Progress = silent) -> None:
        self.score, self.prior, self._progress = score, prior, progress
        self._kept: np.ndarray | None = None

    def _log_weights(self) -> np.ndarray:
        """A table that the caller may overwrite."""
        if self._kept is None:
            variables, stage = self.score.variables, "Scoring parent sets"
            table = long_step(lambda: weighed(self.score.table(), self.prior), variables, self._progress, stage)
            if variables > MOST_KEPT:
                return table
            self._kept = table
        return self._kept.copy()

    @cached_property
    def _sum(self) -> DagSum:
        return DagSum(self._log_weights(), self._progress)

    @property
    def edges(self) -> np.ndarray:
        return self._sum.marginals().edges

    @property
    def ancestors(self) -> np.ndarray:
        return self._sum.marginals().ancestors

    @property
    def standard_errors(self) -> np.ndarray:
        return np.zeros((self.score.variables, self.score.variables))

    @property
    def edges_by_run(self) -> np.ndarray:
        return self.edges[None]

    @property
    def converged(self) -> bool:
        return True

    @property
    def log_total(self) -> float:
        """The log of the sum over DAGs of evidence times prior weight."""
        return self._sum.log_total() + self.score.baseline

    @property
    def log_evidence(self) -> float:
        variables = self.score.variables
        if not self.prior.knowledge:
            return self.log_total - count_dags(variables, self.prior.edge_odds)
        no_data = np.zeros((variables, 1 << (variables - 1)))
        prior_alone = long_step(partial(weighed, no_data, self.prior), variables, self._progress, "Weighing the prior")
        return self.log_total - DagSum(prior_alone, self._progress).log_total()

    @property
    def best(self) -> Dag:
        return self._best.copy()

    @cached_property
    def _best(self) -> Dag:
        """In O(d² 2^d), with no sum over DAGs."""
        search, stage = partial(best_dag, self._log_weights()), "Finding the most probable DAG"
        return from_parent_masks(long_step(search, self.score.variables, self._progress, stage))

    def log_probabilities(self, dags: np.ndarray) -> np.ndarray:
        log_total, table, nodes = self._sum.log_total(), self._log_weights(), np.arange(self.score.variables)
        columns = without_bit.py_func(parent_masks(dags), nodes)
        return table[nodes, columns].sum(axis=1) - log_total

    def draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        draws = partial(draw_dags, self._sum.with_tails(), count, rng, self._progress)
        return packed(from_parent_masks(interruptibly(draws, self.score.variables >= THREADS_FROM)))
