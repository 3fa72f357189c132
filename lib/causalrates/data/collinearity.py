"""Refuses a variable that the covariates and the other variables determine."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from causalrates.data.statistics import Moments
from causalrates.errors import InputError, listed
from causalrates.numerics.regression import COLLINEAR


def _determined(correlation: np.ndarray) -> np.ndarray:
    """Whether each column is a linear function of those before it."""
    with suppress(np.linalg.LinAlgError):
        if (np.linalg.cholesky(correlation).diagonal() ** 2 > COLLINEAR).all():
            return np.zeros(len(correlation), dtype=bool)
    # Cholesky's method again, but stepping over each column that has nothing left.
    factor = np.zeros_like(correlation)
    for column in range(len(correlation)):
        left = correlation[column:, column] - factor[column:, :column] @ factor[column, :column]
        if left[0] > COLLINEAR:
            factor[column:, column] = left / np.sqrt(left[0])
    return factor.diagonal() == 0


def refuse_collinear(variables: Sequence[str], covariates: Sequence[str], total: Moments) -> None:
    """Covariates may be collinear among themselves, but must leave each variable some variance of its own."""
    names = [*covariates, *variables]
    order = np.roll(np.arange(len(names)), len(covariates))
    scales = np.sqrt(total.scatter.diagonal())
    scales[scales == 0] = 1.0
    correlation = (total.scatter / np.outer(scales, scales))[np.ix_(order, order)]
    determined = _determined(correlation)
    covariate_rank = (~determined[: len(covariates)]).sum()
    if covariates and total.rows <= covariate_rank + 1:
        raise InputError(
            f"The covariates account for all {total.rows:.0f} rows, and leave nothing to analyse. Adjust for fewer "
            "levels; a column with a level for each row is an identifier."
        )
    if total.rows <= covariate_rank + len(variables) + 1:
        return  # so few rows are collinear whatever the variables
    for column in np.flatnonzero(determined[len(covariates) :]) + len(covariates):
        earlier = np.flatnonzero(~determined[:column])
        weights = np.linalg.solve(correlation[np.ix_(earlier, earlier)], correlation[earlier, column])
        sources = listed(names[other] for other in earlier[abs(weights) > 1e-5])
        raise InputError(
            f"The covariance is singular: column {names[column]} is exactly collinear with {sources} in every row. "
            "Leave one of them out with --ignore (ignore=)."
        )
