"""From which sample size a rate has set in. It is judged without the simulation, so the fit can still refute theory."""

import math
from dataclasses import dataclass

import numpy as np

from causalrates.studies.kinds.graph.outcomes import LogOdds
from causalrates.studies.kinds.graph.settings import GraphSettings

LADDER = np.array([step * 10**power for power in range(1, 11) for step in (1, 2, 5)][:-2])  # 10, 20, 50, ..., 1e10
POWER_TOLERANCE = 0.02  # of the log-log slope
EXPONENT_TOLERANCE = 0.005  # as a share of the exponent
# Noise lets whichever of an edge's rivals is ahead take the lead, which bends the mean by about 0.3 / √(N·D) of
# the exponent. The noiseless curve does not show that.
LEAST_NATS = 1000
LEAST_NATS_ALONE = 50  # for a single rival, whose mean has only terms in 1/N that the noiseless curve lacks
# A wrong DAG that has just faded from the noiseless curve still leads in a few percent of replicates, and so moves
# their median. Two rungs on, with about five times the rows, it no longer does.
POWER_MARGIN = 2
LARGEST_FOR_POWERS = 10**9  # beyond, rounding in scores of the size of N can shake a single step of the curve


@dataclass(frozen=True)
class Onsets:
    """The log odds of each outcome at the expected statistics, along the ladder of sample sizes."""

    curves: dict[str, np.ndarray]

    @classmethod
    def of(cls, settings: GraphSettings) -> "Onsets":
        log_odds = LogOdds(settings)
        rungs = [log_odds.expected(size * settings.shares) for size in LADDER]
        return cls({outcome: np.array([rung[outcome] for rung in rungs]) for outcome in rungs[0]})

    def power(self, outcome: str, power: float) -> float:
        """For doubt that falls as N^−power."""
        slopes = np.diff(self.curves[outcome]) / np.diff(np.log(LADDER))
        straight = abs(slopes + power) <= POWER_TOLERANCE
        return _first_for_good(straight[LADDER[1:] <= LARGEST_FOR_POWERS], POWER_MARGIN)

    def exponent(self, outcome: str, rate: float, extra_edges: int, least_nats: float) -> float:
        """For doubt that falls as exp(−N·rate), and by √N more for each extra edge of the rival."""
        slopes = np.diff(self.curves[outcome] + extra_edges / 2 * np.log(LADDER)) / np.diff(LADDER)
        return _first_for_good((abs(slopes / rate + 1) <= EXPONENT_TOLERANCE) & (LADDER[:-1] * rate >= least_nats))


def _first_for_good(straight: np.ndarray, margin: int = 0) -> float:
    """The first rung from which every step is straight, and `margin` rungs more; infinite if the ladder ends first."""
    bent = np.flatnonzero(~straight)
    first = (bent[-1] + 1 if len(bent) else 0) + margin
    return float(LADDER[first]) if first < len(straight) else math.inf
