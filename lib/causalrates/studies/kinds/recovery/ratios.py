"""Means, shares and paired differences are all one total over another, with the replicates as the independent units."""

import numpy as np


class Ratios:
    """Running sums for Σ top / Σ bottom, in any shape, with standard errors by the delta method.

    >>> mean = Ratios()
    >>> mean.add(np.array([[1.0, 2.0, 6.0]]), np.ones((1, 3)))
    >>> mean.estimate.tolist(), (mean.std_error**2).round(6).tolist()
    ([3.0], [2.333333])
    """

    def __init__(self) -> None:
        self._sums = np.zeros(())

    def add(self, top: np.ndarray, bottom: np.ndarray) -> None:
        """The last axis has the replicates. One that does not count is 0 in both."""
        terms = top, bottom, top * top, top * bottom, bottom * bottom, bottom != 0
        self._sums = self._sums + np.array([term.sum(axis=-1) for term in terms])

    @property
    def top(self) -> np.ndarray:
        return self._sums[0]

    @property
    def bottom(self) -> np.ndarray:
        return self._sums[1]

    @property
    def estimate(self) -> np.ndarray:
        """NaN where no replicate counts."""
        return self.top / np.where(self.bottom != 0, self.bottom, np.nan)

    @property
    def std_error(self) -> np.ndarray:
        """NaN where fewer than two count."""
        top_squares, products, bottom_squares, count = self._sums[2:]
        ratio = self.estimate
        residual_squares = np.maximum(top_squares - 2 * ratio * products + ratio**2 * bottom_squares, 0)
        return np.sqrt(residual_squares * count / np.where(count > 1, count - 1, np.nan)) / self.bottom
