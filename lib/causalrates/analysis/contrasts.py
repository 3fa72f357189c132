"""Each intervention's means against those of the controls."""

from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtr

from causalrates.analysis.batches import batches_of
from causalrates.data.statistics import Conditions


class Contrasts(NamedTuple):
    """A row for each condition that has a target, and a column for each variable."""

    changes: np.ndarray
    errors: np.ndarray  # missing where a change cannot be tested
    degrees: np.ndarray
    usual: np.ndarray  # each variable's standard deviation in the controls

    @property
    def p_values(self) -> np.ndarray:
        return 2 * stdtr(self.degrees, -abs(self.changes / self.errors))


def benjamini_hochberg(p_values: np.ndarray) -> np.ndarray:
    """The least false discovery rate at which each would be a discovery. Missing values stay missing.

    >>> benjamini_hochberg(np.array([0.01, np.nan, 0.04, 0.03])).round(2).tolist()
    [0.03, nan, 0.04, 0.04]
    """
    order = np.argsort(p_values, axis=None)[: np.count_nonzero(~np.isnan(p_values))]
    scaled = p_values.flat[order] * len(order) / np.arange(1, len(order) + 1)
    adjusted = np.full(p_values.shape, np.nan)
    adjusted.flat[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return adjusted


class _Adjusted(NamedTuple):
    """Each condition's (row) and variable's (column) mean and sum of squares, at the controls' covariates."""

    means: np.ndarray
    squares: np.ndarray
    leverages: np.ndarray  # what the adjustment adds to a mean's variance; missing if covariates mimic the condition
    rank: int  # of the covariates


def _adjusted(conditions: Conditions, control: np.ndarray) -> _Adjusted:
    """The analysis of covariance: slopes come from within the conditions, and from between the controls."""
    rows, targeted, means, scatters = conditions
    variables = targeted.shape[1]
    squares = np.einsum("kjj->kj", scatters)[:, :variables]
    if means.shape[1] == variables:
        return _Adjusted(means, squares, np.zeros(len(rows)), 0)
    gaps = means - np.average(means[control], axis=0, weights=rows[control])
    of_covariates = scatters[:, variables:]
    products = of_covariates.sum(axis=0) + gaps[control, variables:].T * rows[control] @ gaps[control]
    among, offsets = products[:, variables:], gaps[:, variables:]
    # On a common scale, or covariates in unlike units would be taken for collinear.
    units = np.sqrt(among.diagonal() + (offsets**2).max(axis=0)).clip(1e-150)
    inverse = np.linalg.pinv(among / units / units[:, None], 1e-10, hermitian=True) / units / units[:, None]
    slopes = inverse @ products[:, :variables]
    explained = (slopes * (2 * of_covariates[..., :variables] - of_covariates[..., variables:] @ slopes)).sum(axis=1)
    estimable = (abs(offsets - offsets @ inverse @ among) <= 1e-7 * units).all(axis=1)
    leverages = np.where(estimable, (offsets @ inverse * offsets).sum(axis=1), np.nan)
    rank = round(np.trace(inverse @ among))
    return _Adjusted(means[:, :variables] - offsets @ slopes, (squares - explained).clip(0), leverages, rank)


def _between_controls(rows: np.ndarray, gaps: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """The variance of a condition's true mean about the controls' (DerSimonian and Laird 1986), by variable.

    Few controls measure that poorly, so no variable is credited with less than the average, relative to its noise.
    """
    if len(rows) == 1:
        return np.zeros_like(noise)
    excess = (rows @ gaps**2 / noise - (len(rows) - 1)) / (rows.sum() - rows @ rows / rows.sum())
    known = np.isfinite(excess)
    return noise * np.maximum(excess, max(excess[known].mean(), 0.0) if known.any() else 0.0)


def _independent_variables(conditions: Conditions, control: np.ndarray) -> float:
    """What the variables are worth in that average, given their correlations in the controls."""
    variables = conditions.targeted.shape[1]
    scatter = conditions.scatters[control, :variables, :variables].sum(axis=0)
    deviations = np.sqrt(np.where(scatter.diagonal() > 0, scatter.diagonal(), np.inf))
    correlations = scatter / deviations / deviations[:, None]
    return max(np.trace(correlations) ** 2 / max((correlations**2).sum(), 1.0), 1.0)


def _satterthwaite(parts: list[tuple[np.ndarray, Any]]) -> tuple[np.ndarray, np.ndarray]:
    """The sum of some variances that each have their own degrees of freedom, and the degrees of that sum."""
    total = np.asarray(sum(variance for variance, _ in parts))
    return total, total**2 / sum(variance**2 / degrees for variance, degrees in parts)


def contrasts_of(conditions: Conditions, unreached: np.ndarray | None = None) -> Contrasts:
    """Welch's comparison with the conditions that have no target, of which there must be some.

    Where conditions differ anyway, an intervention must differ by more. Several controls show by how much. Beside a
    single one the changes that are marked `unreached` do, and without those no batches are allowed for.
    """
    control = conditions.targeted.sum(axis=1) == 0
    means, squares, leverages, rank = _adjusted(conditions, control)
    control_rows, rows = conditions.rows[control], conditions.rows[~control, None]
    shares, kept = control_rows / control_rows.sum(), 1 - rank / (conditions.rows.sum() - len(means) + 1)
    gaps, independent = means - shares @ means[control], _independent_variables(conditions, control)
    with np.errstate(divide="ignore", invalid="ignore"):
        if (control_degrees := (control_rows - 1).sum() * kept) > 0:
            noise = squares[control].sum(axis=0) / control_degrees
            drift = _between_controls(control_rows, gaps[control], noise)
        else:  # each control is one row
            control_degrees = len(shares) - 1.0
            noise, drift = (gaps[control] ** 2).sum(axis=0) / control_degrees, np.zeros(gaps.shape[1])
        # A single row has no variance of its own, and borrows the controls'.
        own_degrees = np.where(rows > 1, (rows - 1) * kept, np.inf)
        borrowed = 1 / control_rows.sum() + leverages[~control, None] + (rows == 1)
        parts = [(squares[~control] / own_degrees / rows, own_degrees), (noise * borrowed, control_degrees)]
        if len(shares) > 1:
            parts.append((np.nan_to_num(drift) * (1 + shares @ shares), (len(shares) - 1) * independent))
        elif unreached is not None:
            by_chance, degrees = _satterthwaite(parts)
            batches = batches_of(np.where(unreached, gaps[~control] ** 2 / noise, np.nan), by_chance / noise, degrees)
            parts.append((noise * batches.variance, batches.degrees))
        variances, degrees = _satterthwaite(parts)
    changes = np.where(np.isnan(leverages[~control, None]), np.nan, gaps[~control])
    errors, usual = (np.sqrt(np.where(each > 0, each, np.nan)) for each in (variances, noise))
    return Contrasts(changes, errors, degrees, usual)
