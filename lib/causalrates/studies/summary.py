"""Summaries of an outcome that merge exactly: any grouping of the blocks gives the same bits.

Sums are whole numbers in units of 2⁻⁶⁴, and quantiles come from a histogram with fixed bins.
"""

import math
from dataclasses import dataclass, field

import numpy as np

UNIT_BITS = 64
# A standardised value z falls in the bin of 1 + |z|: 256 equal bins to each doubling, for 16 doublings.
BIN_SHIFT, HALF = 44, 16 * 256
ONE_BITS = 0x3FF << 52


def bin_edges(bins: np.ndarray) -> np.ndarray:
    """The standardised value at which each bin starts."""
    return np.sign(bins - HALF) * ((ONE_BITS + (abs(bins - HALF).astype(np.int64) << BIN_SHIFT)).view(float) - 1)


@dataclass
class Summary:
    """Of values standardised as (value − centre) / scale. An outcome of yes or no has no histogram."""

    centre: float = 0.0
    scale: float = 1.0
    count: int = 0
    total: int = 0
    squares: int = 0
    lowest: float = math.inf
    highest: float = -math.inf
    bins: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=np.int64))
    heights: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=np.int64))

    def absorb(self, other: "Summary") -> None:
        self.count, self.total = self.count + other.count, self.total + other.total
        self.squares += other.squares
        self.lowest, self.highest = min(self.lowest, other.lowest), max(self.highest, other.highest)
        if len(other.bins):
            dense = np.zeros(2 * HALF, dtype=np.int64)
            dense[self.bins] = self.heights
            dense[other.bins] += other.heights
            self.bins = np.flatnonzero(dense)
            self.heights = dense[self.bins]

    @property
    def mean(self) -> float:
        return self.centre + self.scale * (self.total / (self.count << UNIT_BITS))

    @property
    def deviation(self) -> float:
        if self.count < 2:
            return math.nan
        spread = max((self.squares * self.count << UNIT_BITS) - self.total**2, 0)
        return self.scale * math.sqrt(spread / (self.count * (self.count - 1) << 2 * UNIT_BITS))

    @property
    def std_error(self) -> float:
        if not len(self.bins):
            # Agresti and Coull's, which is not zero when every replicate agrees.
            share = ((self.total >> UNIT_BITS) + 2) / (self.count + 4)
            return math.sqrt(share * (1 - share) / (self.count + 4))
        return self.deviation / math.sqrt(self.count)

    def distribution(self) -> tuple[np.ndarray, np.ndarray]:
        """Values, and the exact share of replicates below each."""
        edges = self.centre + self.scale * bin_edges(np.column_stack([self.bins, self.bins + 1]).ravel())
        below = np.cumsum(self.heights)
        counts = np.column_stack([below - self.heights, below]).ravel()
        return np.clip(edges, self.lowest, self.highest), counts / self.count

    def quantile(self, share: float) -> float:
        values, shares = self.distribution()
        return float(np.interp(share, shares, values))

    @property
    def median_std_error(self) -> float:
        """1 / (2 √count · density), with the density taken over the middle tenth."""
        return (self.quantile(0.55) - self.quantile(0.45)) / 0.1 / (2 * math.sqrt(self.count))


Summaries = dict[tuple[int, str], Summary]  # by cell and outcome


def merge(into: Summaries, more: Summaries) -> None:
    for key, summary in more.items():
        into.setdefault(key, Summary(summary.centre, summary.scale)).absorb(summary)
