"""Which test a user's `model` and `means` stand for, and which rows it takes."""

import warnings

import pandas as pd

from causalrates import defaults
from causalrates.confidence.adaptive import AdaptiveRatio
from causalrates.confidence.ratio import LikelihoodRatio
from causalrates.confidence.textbook import TextbookRatio
from causalrates.data.checks.rows import checked_rows
from causalrates.data.dataset import Dataset
from causalrates.data.statistics import Statistics
from causalrates.errors import InputError

USUAL_MEANS = {"adaptive": "per-condition", "textbook": "shared"}


def means_under(model: str, means: str | None) -> str:
    """The treatment of the means. It must not depend on the data, or the test would lose its level."""
    if model not in USUAL_MEANS:
        raise InputError(f"model must be 'adaptive' or 'textbook', not {model!r}.")
    return USUAL_MEANS[model] if means is None else means


def likelihood_ratio(statistics: Statistics, model: str = defaults.MODEL, means: str | None = None) -> LikelihoodRatio:
    means = means_under(model, means)
    return (AdaptiveRatio if model == "adaptive" else TextbookRatio)(statistics, means)


def rows_to_test(dataset: Dataset, given: object, model: str, trust_rows: bool) -> Dataset:
    """The rows that `posterior` would use. If the user has `given` a DataFrame, what is left out raises a warning."""
    if model != "adaptive" or trust_rows:
        return dataset
    checked = checked_rows(dataset)
    for note in checked.statistics.notes[len(dataset.statistics.notes) :] if isinstance(given, pd.DataFrame) else ():
        warnings.warn(note, stacklevel=3)
    return checked
