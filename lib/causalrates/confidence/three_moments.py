"""Quick p-values for when there are too many distinct null laws to invert each."""

import numpy as np

from causalrates.confidence.testing import NullLaws


def _cumulants(rows: np.ndarray | float, degrees: np.ndarray) -> np.ndarray:
    """The first three of −n log(RSS/n), each up to a constant that cancels in the statistic."""
    from scipy.special import polygamma

    first = rows * (np.log(rows) - polygamma(0, degrees / 2))
    return np.array([first, rows**2 * polygamma(1, degrees / 2), -(rows**3) * polygamma(2, degrees / 2)])


def is_nearly_gamma(null: NullLaws) -> bool:
    """Whether every regression keeps half of its rows as degrees of freedom. P-values then err by under 0.001."""
    return bool((2 * null.saturated[:, 1] >= null.saturated[:, 0]).all())


def pearson_p_values(null: NullLaws, degrees: np.ndarray, statistics: np.ndarray, laws: np.ndarray) -> np.ndarray:
    """From the shifted gamma law with the same three moments (Pearson's type III). Arguments as in `p_values`.

    The first saturated regression and the last of each DAG must be the χ² part, as in `LikelihoodRatio.laws`.
    """
    from scipy.special import gammaincc

    compared = degrees[:, -1] - null.saturated[0, 1]
    cumulants = np.outer([1, 2, 8], compared) + _cumulants(*null.saturated[1:].T).sum(axis=1, keepdims=True)
    for column in np.flatnonzero(null.rows[:-1]):
        most = degrees[:, column].max()
        lost = (most - degrees[:, column]).astype(int)
        cumulants -= _cumulants(null.rows[column], most - np.arange(lost.max() + 1)).take(lost, axis=1)
    mean, variance, third = np.maximum(cumulants, 1e-100)
    scale = third / variance / 2
    shape = variance / scale**2
    return gammaincc(shape[laws], np.maximum((statistics - mean[laws]) / scale[laws] + shape[laws], 0.0))
