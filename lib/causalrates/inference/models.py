"""Fits each model: from a data set to the fields of the result that depend on the model."""

from dataclasses import dataclass
from itertools import compress
from typing import Any

from causalrates.data.checks.rows import checked_rows, without_far_cells
from causalrates.data.dataset import Dataset
from causalrates.data.squares import with_squares
from causalrates.errors import InputError, count
from causalrates.inference.engines import Engine
from causalrates.inference.exact.summation import THREADS_FROM
from causalrates.inference.missing.table import filled_with_medians
from causalrates.inference.units import Standardised
from causalrates.numerics.threads import in_parallel
from causalrates.scores.adaptive.tuning import Tuned, tuned_score
from causalrates.scores.prior import Prior
from causalrates.scores.textbook import DECISIVE, TextbookScore


@dataclass(frozen=True)
class Settings:
    engine: Engine
    prior: Prior
    means: str
    standardise: bool
    trust_rows: bool


def fit_textbook(dataset: Dataset, settings: Settings) -> dict[str, Any]:
    data, means = Standardised.of(dataset.statistics, settings.standardise), settings.means

    def under(treatment: str) -> dict[str, Any]:
        score = TextbookScore(data.conditions, treatment == "per-condition", settings.prior.hyperparameters)
        graphs = settings.engine.posterior(score)
        return {"dataset": dataset, "standardised": data, "score": score, "graphs": graphs, "means": treatment}

    if means != "auto" or len(data.conditions.rows) == 1:
        return under("shared" if means == "auto" else means)
    if settings.engine.name != "exact":
        raise InputError(
            "Under the textbook model, means='auto' compares evidences, which the sampler does not have. "
            "Choose 'shared' or 'per-condition'."
        )
    fits = under("shared"), under("per-condition")
    shared, separate = in_parallel(lambda fit: fit["graphs"].log_total, fits, len(data.names) >= THREADS_FROM)
    return fits[separate - shared > DECISIVE] | {"log_bayes_factor": separate - shared}


def _tune(dataset: Dataset, settings: Settings) -> tuple[Standardised, Tuned, dict[str, Any]]:
    dataset = dataset if settings.trust_rows else checked_rows(dataset)
    squares = with_squares(dataset)
    data = Standardised.of(squares or dataset.statistics, settings.standardise, squares is not None)
    prior, pilot = settings.prior.hyperparameters, settings.engine.pilot
    tuned = tuned_score(data.conditions, squares is not None, settings.means, prior, pilot)
    followers = data.to_users(tuned.curves).T
    curves = [(name, tuple(compress(data.names, own))) for name, own in zip(data.names, followers, strict=True)]
    fields = {"dataset": dataset, "standardised": data, "score": tuned.score, "means": settings.means}
    return data, tuned, fields | {"misfit": tuned.misfit, "curves": tuple(curve for curve in curves if curve[1])}


def fit_adaptive(dataset: Dataset, settings: Settings) -> dict[str, Any]:
    _, tuned, fields = _tune(dataset, settings)
    return fields | {"graphs": settings.engine.posterior(tuned.score)}


def fit_with_missing_cells(gappy: Dataset, settings: Settings) -> dict[str, Any]:
    """The adaptive model, through the sampler."""
    from causalrates.inference.missing.fitting import count_holes, first_completion, sample_with_imputation

    filled = filled_with_medians(gappy)
    filled = filled if settings.trust_rows else without_far_cells(filled)
    data, tuned, fields = _tune(
        first_completion(filled, settings.engine, settings.means, settings.prior.hyperparameters), settings
    )
    graphs, scores = sample_with_imputation(fields["dataset"], data, tuned, settings.engine)
    cells, rows = count_holes(fields["dataset"])
    note = (
        f"{count(cells, 'missing cell')} in {count(rows, 'row')} drawn from the model again and again, so that their "
        "uncertainty is in the probabilities. This assumes that they are missing at random: not because of their own "
        "values, as below a limit of detection."
    )
    return fields | {
        "dataset": fields["dataset"].noting(note),
        "graphs": graphs,
        "imputed_cells": cells,
        "imputed_scores": scores,
    }
