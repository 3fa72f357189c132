"""Total effects, summarised over posterior draws."""

import numpy as np
import pandas as pd

from causalrates.errors import InputError
from causalrates.graphs.paths import SortedEdges
from causalrates.inference.draws import ModelDraws


def effect_table(models: ModelDraws, ancestors: np.ndarray, level: float) -> pd.DataFrame:
    """A row for each ordered pair, from draws and the probabilities of directed paths."""
    if not 0 < level < 1:
        raise InputError(f"level must lie between 0 and 1, not {level}.")
    variables, tail = len(models.names), (1 - level) / 2
    edges = SortedEdges.of(models.draws, models.causes, models.effects, models.weights)
    summaries = np.zeros((4, variables, variables))  # the mean, and then the quantiles
    for cause in range(variables):
        draws = edges.path_sums(cause, len(models), variables)
        summaries[0, cause] = draws.mean(axis=0)
        # Where nearly all draws are zero, so is every quantile.
        often = np.count_nonzero(draws, axis=0) >= tail * (len(models) - 1) - 1
        summaries[1:, cause, often] = np.quantile(draws[:, often], [0.5, tail, 1 - tail], axis=0)
    causes, effects = np.nonzero(~np.eye(variables, dtype=bool))
    names = np.array(models.names, dtype=object)
    pairs = {"cause": names[causes], "effect": names[effects], "ancestor_probability": ancestors[causes, effects]}
    return pd.DataFrame(
        pairs | dict(zip(("mean", "median", "lower", "upper"), summaries[:, causes, effects], strict=True))
    )
