"""Total effects, summarised over posterior draws."""

import numpy as np
import pandas as pd

from causalrates.errors import InputError
from causalrates.models.linear import LinearModel, total_effects


def effect_table(models: LinearModel, ancestors: np.ndarray, level: float) -> pd.DataFrame:
    """A row for each ordered pair, from a stack of models and the probabilities of directed paths."""
    if not 0 < level < 1:
        raise InputError(f"level must lie between 0 and 1, not {level}.")
    causes, effects = np.nonzero(~np.eye(len(models.names), dtype=bool))
    draws = total_effects(models.weights)[:, causes, effects]
    lower, median, upper = np.quantile(draws, [(1 - level) / 2, 0.5, (1 + level) / 2], axis=0)
    names = np.array(models.names, dtype=object)
    pairs = {"cause": names[causes], "effect": names[effects], "ancestor_probability": ancestors[causes, effects]}
    return pd.DataFrame(pairs | {"mean": draws.mean(0), "median": median, "lower": lower, "upper": upper})
