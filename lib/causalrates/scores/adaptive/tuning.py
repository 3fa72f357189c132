"""Adapts the score to what a pilot DAG shows: curves that mimic links, and misfit."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from causalrates.data.statistics import Conditions
from causalrates.graphs.dags import Dag
from causalrates.scores.adaptive.curves import shared_curves
from causalrates.scores.adaptive.misfit import Misfit, measure_misfit, tempered
from causalrates.scores.adaptive.score import AdaptiveScore
from causalrates.scores.prior import Hyperparameters


@dataclass(frozen=True)
class Tuned:
    score: AdaptiveScore
    curves: np.ndarray  # whether the row's node is adjusted for the square of the column's variable
    misfit: Misfit | None
    rescore: Callable[[Conditions], AdaptiveScore]  # other moments in the same way; squares are needed only for curves


def plain_score(conditions: Conditions, means: str, prior: Hyperparameters) -> AdaptiveScore:
    """With every node adjusted for all covariates, and no tuning."""
    variables, size = conditions.targeted.shape[1], conditions.means.shape[1]
    return AdaptiveScore(conditions, np.tile(np.arange(size) >= variables, (variables, 1)), means, prior)


def tuned_score(
    conditions: Conditions,
    has_squares: bool,
    means: str,
    prior: Hyperparameters,
    best_dag: Callable[[AdaptiveScore], Dag],
) -> Tuned:
    """If `has_squares`, the variables' squares are the last columns of `conditions`. `best_dag` is any engine's."""
    variables, size = conditions.targeted.shape[1], conditions.means.shape[1]
    adjusted, curves = np.zeros((variables, size), dtype=bool), np.zeros((variables, variables), dtype=bool)
    adjusted[:, variables : size - variables * has_squares] = True

    def score_of(weighted: Conditions) -> AdaptiveScore:
        used = np.flatnonzero(adjusted.any(axis=0) | (np.arange(size) < variables))
        means_used, scatters = weighted.means.take(used, 1), weighted.scatters.take(used, 1).take(used, 2)
        return AdaptiveScore(weighted._replace(means=means_used, scatters=scatters), adjusted[:, used], means, prior)

    score = score_of(conditions)
    pilot = best_dag(score)
    if has_squares and (curves := shared_curves(conditions, pilot, adjusted)).any():
        adjusted[:, -variables:] = curves
        score = score_of(conditions)
        pilot = best_dag(score)
    misfit = measure_misfit(conditions, pilot, adjusted, has_squares)

    def rescore(other: Conditions) -> AdaptiveScore:
        return score_of(other if misfit is None else tempered(other, misfit.share))

    return Tuned(score if misfit is None else rescore(conditions), curves, misfit, rescore)
