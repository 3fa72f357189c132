"""Posterior draws of DAGs with their parameters, as lists of edges, which stay small at any number of variables."""

from dataclasses import dataclass

import numpy as np

from causalrates.errors import InputError
from causalrates.models.linear import LinearModel

MOST_DENSE_BYTES = 2e9


@dataclass(frozen=True, eq=False)
class ModelDraws:
    """The first four arrays have an entry for each edge of each draw, and the last two a row for each draw."""

    names: tuple[str, ...]
    draws: np.ndarray
    causes: np.ndarray
    effects: np.ndarray
    weights: np.ndarray
    variances: np.ndarray
    intercepts: np.ndarray

    def __len__(self) -> int:
        return len(self.variances)

    def dense(self) -> LinearModel:
        """One stack of models, with a full matrix of weights for each draw."""
        variables = len(self.names)
        if 8 * len(self) * variables**2 > MOST_DENSE_BYTES:
            most = int(MOST_DENSE_BYTES / (8 * variables**2))
            raise InputError(f"With {variables} variables, at most {most:,} models can be drawn at a time.")
        weights = np.zeros((len(self), variables, variables))
        weights[self.draws, self.causes, self.effects] = self.weights
        return LinearModel(self.names, weights, self.variances, self.intercepts)
