"""Fitted rates of a two-variable study, beside theory."""

import functools
import math

import numpy as np
import pandas as pd
from scipy.special import chdtr

from causalrates.bivariate.evidence import log_odds_against, pairwise_log_odds
from causalrates.bivariate.quadrature import statistics_at_nodes
from causalrates.bivariate.structures import model
from causalrates.bivariate.theory import exponent, log_odds_variance
from causalrates.studies.fitting import StudyOutcomes, fit_line
from causalrates.studies.kinds.bivariate.outcomes import expected_statistics
from causalrates.studies.kinds.bivariate.settings import BivariateSettings
from causalrates.studies.summary import Summary

# The predicted bias that a fit may keep, in standard errors. A tenth leaves a 95% interval 94.9%, and a third 93.7%.
# An exponent's bias falls exponentially with the first size, so what it keeps is seldom near its bound.
SLOPE_BIAS, EXPONENT_BIAS = 1 / 10, 1 / 3


def log_odds_at_nodes(settings: BivariateSettings, n: int, m: int) -> np.ndarray:
    """The law of the log odds against the truth at a finite size, as equally likely values."""
    truth, w, variances, y = settings.parameters
    return log_odds_against(truth, *statistics_at_nodes(model(truth, w, variances), y, n, m), n, m, settings.prior)


@functools.lru_cache(maxsize=1024)
def predicted_median(settings: BivariateSettings, n: int, m: int) -> float:
    """Under S3 it is −½ log N, a constant, and a term in 1/N that the expected statistics do not show."""
    values = np.sort(log_odds_at_nodes(settings, n, m))
    # The middle 2% are averaged, since one order statistic jumps about as N changes.
    return float(values[int(0.49 * len(values)) : -int(0.49 * len(values))].mean())


def predicted_log_odds(settings: BivariateSettings, n: int, m: int) -> tuple[float, float]:
    """The centre and the standard deviation of the log odds against the truth, at a finite size.

    The centre is their value at the expected statistics, which is −N·D plus the prior's constant. Under S3 it is
    their median.
    """
    if settings.truth == "S3":
        return predicted_median(settings, n, m), 0.0
    centre = log_odds_against(settings.truth, *expected_statistics(settings, n, m), n, m, settings.prior)[0]
    return float(centre), math.sqrt((n + m) * log_odds_variance(*settings.parameters, n / (n + m)))


def _lift_by_third(settings: BivariateSettings, n: int, m: int) -> float:
    """How much S3 raises the mean log odds, beyond its part in the centre, by sometimes being the nearer rival."""
    odds = pairwise_log_odds(*expected_statistics(settings, n, m), n, m, settings.prior)
    gap = abs(odds[1 if settings.truth == "S1" else 0, 0])
    nodes, weights = np.polynomial.hermite_e.hermegauss(40)
    # Half a noncentral χ² has a variance of about twice its mean.
    return float(
        np.average(np.logaddexp(0, math.sqrt(2 * gap + 1) * nodes - gap), weights=weights) - np.logaddexp(0, -gap)
    )


def _fit_one_share(settings: BivariateSettings, eta: float, points: pd.DataFrame) -> dict[str, object]:
    sizes, predicted = points["N"].to_numpy(float), points["predicted"].to_numpy()
    if settings.truth == "S3":
        # 1 − P has a heavy tail, so its median is fitted. Without observational rows S2 ties with S3.
        quantity, sign, theory = "log-log slope", 1, -0.5 if eta else 0.0
        x, y, errors = (np.array([math.log(size) for size in sizes]), points["median"], points["median_std_error"])
    else:
        quantity, sign, theory = "exponent", -1, exponent(*settings.parameters, eta)
        realised = np.array(
            [exponent(*settings.parameters, n / size) for n, size in zip(points["n"], sizes, strict=True)]
        )
        x, y, errors = (sizes * realised / theory if theory > 1e-14 else sizes, points["mean"], points["std_error"])
        predicted = predicted + [_lift_by_third(settings, n, m) for n, m in zip(points["n"], points["m"], strict=True)]
    y, errors = y.to_numpy(), errors.to_numpy()
    allowed = SLOPE_BIAS if settings.truth == "S3" else EXPONENT_BIAS
    # Start at the first size from which the predicted curve is straight. The prediction never enters the estimate.
    for start in range(max(len(sizes) - 1, 1)):
        line = fit_line(x[start:], y[start:], errors[start:])
        bias = sign * fit_line(x[start:], predicted[start:], errors[start:]).slope - theory
        if abs(bias) <= allowed * line.std_error:
            break
    # Where no size is large enough, a slope's interval widens to hold what is left of its bias.
    error = math.hypot(line.std_error, bias) if settings.truth == "S3" else line.std_error
    fitted = {"eta": eta, "theory": theory, "estimate": sign * line.slope, "std_error": error}
    return fitted | {"quantity": quantity, "first_N": int(sizes[start]), "predicted_bias": float(f"{bias:.2g}")}


def _distance_to_chi_squared(summary: Summary) -> float:
    values, shares = summary.distribution()
    return float(abs(shares - chdtr(1, np.maximum(values, 0))).max())


def fit(settings: BivariateSettings, measured: StudyOutcomes) -> dict[str, pd.DataFrame]:
    """The table of rates. Adds predictions, and Kolmogorov distances from χ²₁, to the cells."""
    cells, summaries = measured.cells.copy(), measured.summaries
    against = cells["outcome"] == "against"
    predictions = [
        predicted_log_odds(settings, n, m) for n, m in cells.loc[against, ["n", "m"]].itertuples(index=False)
    ]
    cells.loc[against, ["predicted", "predicted_deviation"]] = predictions
    for row, key in zip(cells.index, summaries, strict=True):
        if key[1].startswith("chi_squared"):
            cells.loc[row, "distance"] = _distance_to_chi_squared(summaries[key])
    shares = cells[against].groupby("eta", sort=False)
    return {"rates": pd.DataFrame([_fit_one_share(settings, eta, points) for eta, points in shares]), "cells": cells}
