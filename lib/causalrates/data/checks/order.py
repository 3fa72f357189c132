"""What the order of the rows gives away: a column that only counts them, and rows that drift like a time series."""

import numpy as np

from causalrates.data.checks.excerpt import Excerpt
from causalrates.data.statistics import Statistics

FEWEST_ROWS = 20
HARMFUL_AUTOCORRELATION = 0.5  # in two series, it makes the variance of their correlation 5/3 times as large


def _counts_rows(column: np.ndarray) -> bool:
    """Whether nearly all steps between sorted values are one size, or no whole number stands twice in a dense range."""
    if np.ptp(column) ** 2 > 30 * column.var():  # 12 for evenly spread values, and far more for a bell
        return False
    steps = np.diff(np.sort(column))
    usual = np.median(steps)
    if usual > 0 and np.mean(abs(steps - usual) <= 1e-6 * usual) >= 0.9:
        return True
    # Whole measurements in so narrow a range would repeat, all but once in 20,000 times.
    return bool(steps.min() > 0 and not (column % 1).any() and np.ptp(column) <= len(column) ** 2 / 20)


def row_counters(statistics: Statistics, excerpt: Excerpt) -> list[str]:
    """Columns that number the rows, throughout or afresh in each condition, whatever order the rows are in now."""
    found, long = [], [table for table in excerpt.tables if table.shape[1] >= FEWEST_ROWS]
    for node in np.flatnonzero(~statistics.targets.any(axis=0)):  # a target may well be set to even steps
        column = np.concatenate([table[node] for table in excerpt.tables])
        throughout = len(column) >= FEWEST_ROWS and _counts_rows(column)
        if throughout or (len(excerpt.tables) > 1 and long and all(_counts_rows(table[node]) for table in long)):
            found.append(statistics.names[node])
    return found


def _unsorted(table: np.ndarray, variables: int) -> np.ndarray:
    """The variables, less their means and what the covariates and a column that the rows are sorted by explain."""
    steps = np.diff(table[:variables])
    rises, falls = (steps > 0).any(axis=1), (steps < 0).any(axis=1)
    centred = table - table.mean(axis=1, keepdims=True)
    keys = [column / abs(column).max() for column in centred[:variables][rises != falls][:1]]
    explaining = np.array([*centred[variables:], *(key**power for key in keys for power in (1, 2, 3))])
    if not len(explaining):
        return centred
    explaining -= explaining.mean(axis=1, keepdims=True)
    return centred[:variables] - np.linalg.lstsq(explaining.T, centred[:variables].T)[0].T @ explaining


def drifting(statistics: Statistics, excerpt: Excerpt) -> list[str]:
    """The columns in which each row resembles the one before, most first, if that could make false links.

    It takes two drifting series to correlate by accident, and sorting independent rows makes only one. So this
    looks at the second eigenvalue of the autocorrelation matrix at lag 1, within conditions.
    """
    variables = len(statistics.names)
    tables = [_unsorted(table, variables) for table in excerpt.tables if table.shape[1] >= FEWEST_ROWS]
    if not tables:
        return []
    rows = sum(table.shape[1] for table in tables)
    scatter = np.sum([table @ table.T for table in tables], axis=0)
    lagged = np.sum([table[:, 1:] @ table[:, :-1].T for table in tables], axis=0)
    original = statistics.conditions.scatters.sum(axis=0).diagonal()[:variables]
    varying = np.flatnonzero(scatter.diagonal() > 1e-12 * original * rows / statistics.rows)
    used = sorted(varying, key=lambda node: statistics.names[node])[: rows // 5]
    scales = np.sqrt(np.outer(scatter.diagonal()[used], scatter.diagonal()[used]))
    correlation, autocorrelation = scatter[np.ix_(used, used)] / scales, lagged[np.ix_(used, used)] / scales
    values, vectors = np.linalg.eigh(correlation)
    whitening = vectors[:, values > 1e-10] / np.sqrt(values[values > 1e-10])
    rest = np.linalg.eigvalsh(whitening.T @ (autocorrelation + autocorrelation.T) / 2 @ whitening)[:-1]
    if not len(rest) or rest[-1] < HARMFUL_AUTOCORRELATION:
        return []
    # For independent rows these are the eigenvalues of a Gaussian orthogonal matrix over √rows. Chance: under 1e-4.
    one_stands_out = rest[-1] * np.sqrt(rows) > np.sqrt(2 * len(rest)) + 2.7
    if not (one_stands_out or rest.sum() * np.sqrt(rows / len(rest)) > 4):
        return []
    order = np.argsort(-autocorrelation.diagonal())
    return [statistics.names[used[index]] for index in order[: max(2, int((autocorrelation.diagonal() > 0.3).sum()))]]
