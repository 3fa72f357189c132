"""How far means move between conditions for no reason, where a single control condition cannot show it.

Variables that an intervention is not expected to reach serve as negative controls. Their typical change measures the
batches, and the few that do respond are left out.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

FEWEST_CHANGES = 3  # fewer cannot tell the typical from the exception
RESPONSE = 3.0  # standard errors, beyond which a change is left out of the next round
MEDIAN_EFFICIENCY = 0.37
HEAVIEST_TAILS = 8  # degrees of freedom; with fewer, a hint of a batch would hide a response of any size


class Batches(NamedTuple):
    variance: float  # of the difference between two conditions' true means
    degrees: float


def batches_of(squares: np.ndarray, by_chance: np.ndarray, degrees: np.ndarray) -> Batches:
    """The variance to add to `by_chance`, so that half of the squared changes lie beyond the median of their t law."""
    excesses = squares / stdtrit(degrees, 0.75) ** 2 - by_chance
    kept = known = np.isfinite(excesses)
    if known.sum() < FEWEST_CHANGES:
        return Batches(0.0, np.inf)
    for _ in range(3):
        variance = max(float(np.median(excesses[kept])), 0.0)
        kept = known & (squares <= RESPONSE**2 * (by_chance + variance))
    return Batches(variance, max(MEDIAN_EFFICIENCY * kept.sum(), HEAVIEST_TAILS))
