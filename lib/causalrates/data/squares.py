"""The moments of the variables together with their squares, from which curvature can be measured."""

from dataclasses import replace

import numpy as np

from causalrates.data.dataset import Dataset, moments_of
from causalrates.data.statistics import Statistics, standardised


def with_squares(dataset: Dataset) -> Statistics | None:
    """The statistics with one more covariate for each variable, last: its standardised square. None without rows."""
    if dataset.blocks is None:
        return None
    statistics, variables = dataset.statistics, len(dataset.statistics.names)
    centres, scales = (part[:variables] for part in standardised(statistics.conditions)[1:])

    def extended(values: np.ndarray) -> np.ndarray:
        return np.concatenate([values.T, ((values[:, :variables] - centres) / scales).T ** 2]).T

    blocks = (block._replace(values=extended(block.values)) for block in dataset.blocks())
    covariates = *statistics.covariates, *(f"{name}²" for name in statistics.names)
    return replace(statistics, moments=moments_of(blocks, len(statistics.labels)), covariates=covariates)
