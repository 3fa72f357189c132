"""The exact engine: the posterior over all DAGs under any local score."""

import numpy as np

from causalrates.graphs.dags import Dag
from causalrates.graphs.enumeration import count_dags
from causalrates.graphs.packing import from_parent_masks, parent_masks
from causalrates.inference.exact.draws import draw_dags
from causalrates.inference.exact.orders import best_dag
from causalrates.inference.exact.summation import DagSum
from causalrates.inference.exact.weights import weighed
from causalrates.inference.protocol import GraphPosterior, GraphPrior
from causalrates.numerics.bits import without_bit
from causalrates.progress import Progress, silent
from causalrates.scores.protocol import LocalScore


def most_probable_dag(score: LocalScore, prior: GraphPrior) -> Dag:
    """In O(d² 2^d), with no sum over DAGs."""
    return from_parent_masks(best_dag(weighed(score.table(), prior)))


class ExactPosterior(GraphPosterior):
    """Each quantity is computed when it is first asked for, in any order.

    The table of scores is made again where it is needed, since at 24 variables a copy would take 1.6 GB.
    """

    def __init__(self, score: LocalScore, prior: GraphPrior, progress: Progress = silent) -> None:
        self.score, self.prior, self._progress = score, prior, progress
        self._sum = DagSum(weighed(score.table(), prior), progress)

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
        prior_alone = weighed(np.zeros((variables, 1 << (variables - 1))), self.prior)
        return self.log_total - DagSum(prior_alone, self._progress).log_total()

    @property
    def best(self) -> Dag:
        return most_probable_dag(self.score, self.prior)

    def log_probabilities(self, dags: np.ndarray) -> np.ndarray:
        table, nodes = weighed(self.score.table(), self.prior), np.arange(self.score.variables)
        columns = without_bit.py_func(parent_masks(dags), nodes)
        return table[nodes, columns].sum(axis=1) - self._sum.log_total()

    def draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        return from_parent_masks(draw_dags(self._sum.with_tails(), count, rng, self._progress))
