"""How far means move between conditions for no reason, where a single control condition cannot show it.

Most variables are not moved by most interventions, so the typical change measures the batches, as an empirical null
does (Efron 2004). In a small graph most may be descendants of the target, and do move. But given all other variables,
only the target's parents seem to. So both kinds of change are tried, and the smaller result is taken.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from causalrates.data.statistics import Conditions

FEWEST_CHANGES = 5  # fewer cannot tell the typical from the exception
FEWEST_DEGREES = 10  # of a regression on all other variables
RESPONSE = 3.0  # standard errors, beyond which a change is left out of the next round
MEDIAN_EFFICIENCY = 0.37


class Batches(NamedTuple):
    variance: float  # of the difference between two conditions' true means, in units of the variance of a row
    degrees: float


def _typical_excess(squares: np.ndarray, by_chance: np.ndarray, degrees: np.ndarray) -> Batches:
    """The variance to add to `by_chance`, so that half of the squared changes lie beyond the median of their law."""
    excesses = squares / stdtrit(degrees, 0.75) ** 2 - by_chance
    kept = known = np.isfinite(excesses)
    if known.sum() < FEWEST_CHANGES:
        return Batches(np.inf, np.inf)
    for _ in range(3):
        variance = max(float(np.median(excesses[kept])), 0.0)
        kept = known & (squares <= RESPONSE**2 * (by_chance + variance))
    own_degrees = MEDIAN_EFFICIENCY * kept.sum()
    # An excess within its standard error would cost power and buy little.
    is_seen = variance > np.median(by_chance[kept]) * np.sqrt(2 / own_degrees)
    return Batches(variance if is_seen else 0.0, own_degrees)


def _given_the_others(conditions: Conditions, control: int) -> Batches:
    """From each mean's departure from the control's regression on all other columns."""
    rows, targeted, means, scatters = conditions
    variables, size, treated = targeted.shape[1], means.shape[1], np.arange(len(rows)) != control
    if (degrees := rows[control] - size) < FEWEST_DEGREES:
        return Batches(np.inf, np.inf)
    units = np.sqrt(np.where(scatters[control].diagonal() > 0, scatters[control].diagonal(), np.inf))
    inverse = np.linalg.inv(scatters[control] / units / units[:, None] + 1e-10 * np.eye(size))
    gaps = (means[treated] - means[control]) / units
    departures = (gaps @ inverse) ** 2 / inverse.diagonal()  # in units of the residual sum of squares
    leverages = (gaps @ inverse * gaps).sum(axis=1, keepdims=True) - departures
    by_chance = 1 / rows[treated, None] + 1 / rows[control] + leverages
    squares = np.where(targeted[treated] | np.isinf(units[:variables]), np.nan, degrees * departures[:, :variables])
    return _typical_excess(squares, by_chance[:, :variables], degrees)


def batches_of(conditions: Conditions, squares: np.ndarray, by_chance: np.ndarray, degrees: np.ndarray) -> Batches:
    """From the squared changes and their variances by chance, both in units of the control's variance."""
    (control,) = np.flatnonzero(~conditions.targeted.any(axis=1))
    untargeted = np.where(np.delete(conditions.targeted, control, axis=0), np.nan, squares)
    found = min(_typical_excess(untargeted, by_chance, degrees), _given_the_others(conditions, int(control)))
    return found if found.variance < np.inf else Batches(0.0, np.inf)
