"""What an engine needs of a score, and what the result needs beyond that."""

from collections.abc import Sequence
from itertools import compress, product
from typing import NamedTuple, Protocol

import numpy as np


class LocalScore(Protocol):
    """A DAG's log evidence is `baseline` plus the sum of `local` over its nodes.

    Keeping the part that all DAGs share apart lets odds keep their digits at any number of rows.
    A subclass needs only `variables` and `local`.
    """

    variables: int
    baseline: float = 0.0

    def local(self, node: int, parents: Sequence[int]) -> float: ...

    def table(self) -> np.ndarray:
        """`local` of every node (row) and parent set, in a new array.

        Bit i of a column's number says whether the i-th of the other nodes is a parent.
        """
        table = np.empty((self.variables, 1 << (self.variables - 1)))
        for node in range(self.variables):
            others = [other for other in range(self.variables) if other != node]
            choices = (bits[::-1] for bits in product((False, True), repeat=len(others)))
            table[node] = [self.local(node, list(compress(others, chosen))) for chosen in choices]
        return table


class NodeDraws(NamedTuple):
    """One node's parameters in each of many draws, in the units that the score was given."""

    weights: np.ndarray  # (draws, variables), and 0 for those that are no parents
    variances: np.ndarray
    intercepts: np.ndarray


class LinearScore(LocalScore, Protocol):
    """The score of a linear model, whose parameters can be drawn given a DAG."""

    def draw_node(self, node: int, parents: np.ndarray, rng: np.random.Generator) -> NodeDraws:
        """`parents` has a boolean row for each draw."""
