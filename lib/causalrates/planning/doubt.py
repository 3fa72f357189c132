"""The worlds that a plan from a pilot must work in: the pilot's posterior, under a prior that doubts its gaps.

A small pilot misses weak edges, and directs others by their absence. So in a dense graph it can be sure and wrong, and
a plan for its own posterior would buy only the rows that confirm it. docs/planning.md has the measurements.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from causalrates.graphs.dags import from_edges
from causalrates.graphs.packing import parent_masks
from causalrates.inference.exact.engine import ExactPosterior
from causalrates.inference.result import Posterior
from causalrates.numerics.bits import without_bit
from causalrates.planning.simulation import Problem
from causalrates.scores.protocol import LocalScore

MOST_DOUBT, ROWS_OF_MOST_DOUBT = 16.0, 100


@dataclass
class _Denser(LocalScore):
    """A score with a bonus for each of the `favoured` edges."""

    score: LocalScore
    favoured: np.ndarray
    bonus: float

    def __post_init__(self) -> None:
        self.variables = self.score.variables

    def local(self, node: int, parents: Sequence[int]) -> float:
        return self.score.local(node, parents) + self.bonus * int(self.favoured[parents, node].sum())

    def table(self) -> np.ndarray:
        table = self.score.table()
        masks = without_bit.py_func(parent_masks(self.favoured), np.arange(self.variables))
        return table + self.bonus * np.bitwise_count(masks[:, None] & np.arange(table.shape[1]))


def doubt_of(pilot: Posterior) -> float:
    """The factor on the odds of an edge. It fades as the edges that the pilot can miss grow weaker."""
    return min(max(MOST_DOUBT * math.sqrt(ROWS_OF_MOST_DOUBT / pilot.effective_rows), 1.0), MOST_DOUBT)


def doubting(pilot: Posterior, problem: Problem, factor: float) -> Posterior:
    """With the odds of each edge multiplied, but for the pairs of interest: one of those may well be absent."""
    asked = from_edges(problem.pairs, len(pilot.names))
    favoured = pilot.standardised.to_nodes(~(asked | asked.T | np.eye(len(asked), dtype=bool)))
    if factor == 1 or not favoured.any():
        return pilot
    prior = problem.analysis.graph_prior
    prior = replace(prior, knowledge=prior.knowledge.select(pilot.standardised.order))
    return replace(pilot, graphs=ExactPosterior(_Denser(pilot.score, favoured, math.log(factor)), prior))
