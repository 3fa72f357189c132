"""Rows that stand twice, as when a file is given under two names. They would count as twice the evidence."""

import numpy as np

from causalrates.data.checks.excerpt import Excerpt
from causalrates.data.statistics import Statistics
from causalrates.numerics.regression import chain_residuals

FEWEST_REPEATS = 5
HARMLESS_SHARE = 0.05  # of the distinct rows


def _chance_of_a_match(table: np.ndarray, scatter: np.ndarray) -> float:
    """That two independent rows of one condition agree, given how coarsely each column is measured. Errs high."""
    rows, chance = table.shape[1], 1.0
    left = chain_residuals(scatter[None], np.arange(len(table)))[0][:, 0]
    for column, unexplained, total in zip(table, left, scatter.diagonal(), strict=False):
        alike = ((np.unique(column, return_counts=True)[1] / rows) ** 2).sum()
        if unexplained > 0:  # the earlier columns narrow the range in which this one can differ
            chance *= min(1.0, alike * np.sqrt(total / unexplained))
    return chance


def repeated_share(statistics: Statistics, excerpt: Excerpt) -> float:
    """The share of the distinct rows that have a copy, or 0 if it is small or coarse measurements explain it."""
    counts = np.unique(excerpt.hashes, return_counts=True)[1]
    repeated = int((counts > 1).sum())
    if repeated < max(FEWEST_REPEATS, HARMLESS_SHARE * len(counts)):
        return 0.0
    variables, rows = len(statistics.names), statistics.conditions.rows
    chances = [
        _chance_of_a_match(table[:variables], moments.scatter) if table.shape[1] > variables + 1 else 0.0
        for table, moments in zip(excerpt.tables, statistics.moments, strict=True)
    ]
    pooled = _chance_of_a_match(np.hstack(excerpt.tables)[:variables], statistics.conditions.scatters.sum(axis=0))
    pairs_by_chance = (rows**2 @ chances + rows.sum() ** 2 * pooled) / 2 * len(excerpt.hashes) / statistics.rows
    return repeated / len(counts) if repeated > FEWEST_REPEATS + 3 * pairs_by_chance else 0.0
