"""The tests behind a confidence set of mixtures: of two DAGs together, and of one DAG alone."""

import functools

import numpy as np
from scipy.special import chdtrc, chdtri

from causalrates.confidence.mixture_fit import whitened
from causalrates.confidence.testing import NullLaws, likelihood_ratios
from causalrates.graphs.dags import Dag, in_degrees
from causalrates.graphs.enumeration import all_classes
from causalrates.graphs.packing import from_parent_masks
from causalrates.numerics.streams import stream

MIXTURE_CALIBRATIONS = ("guarded", "chi2")
NULL_DRAWS = 3999
MOST_NULL_ROWS = 2000  # the kurtosis statistic's tail shrinks with the rows, so this law is safe for more
_PAIRINGS = sum(np.einsum(pairing, np.eye(3), np.eye(3)) for pairing in ("ab,cd->abcd", "ac,bd->abcd", "ad,bc->abcd"))


def three_variable_classes() -> list[Dag]:
    """One DAG of each of the eleven Markov classes, the sparsest first."""
    return sorted(from_parent_masks(all_classes(3).first_members), key=np.sum)


def missing_edges(*dags: Dag) -> int:
    """ν: the constraints that these DAGs on three variables impose together."""
    return sum(3 - int(dag.sum()) for dag in dags)


def mixture_degrees(constraints: int, calibration: str) -> int:
    """The degrees of freedom against which a mixture's Λ is read.

    χ² on ν is right when the components are well apart. When they are alike, the saturated mixture also fits noise
    in directions that the DAGs forbid, and 95% sets on ν cover as little as 68%. On 2ν + 1 they covered in every
    setting that docs/mixtures.md lists. That rule comes from simulation, and is not proven.
    """
    return 2 * constraints + 1 if constraints and calibration == "guarded" else constraints


def mixture_critical_value(constraints: int, level: float, calibration: str) -> float:
    return float(chdtri(mixture_degrees(constraints, calibration), 1 - level)) if constraints else np.inf


def kurtosis_statistics(tables: np.ndarray) -> np.ndarray:
    """n/24 times the sum of the squared fourth cumulants, for each of a stack of tables with mean zero.

    A mixture has the cumulants θ(1 − θ)(ΔabΔcd + ΔacΔbd + ΔadΔbc), where Δ is the difference of its covariances.
    """
    white, rows = whitened(tables), tables.shape[-2]
    products = (white[..., :, None] * white[..., None, :]).reshape(len(tables), rows, 9)
    cumulants = products.mT @ products / rows - np.reshape(_PAIRINGS, (9, 9))
    return rows / 24 * (cumulants**2).sum(axis=(1, 2))


@functools.lru_cache(maxsize=16)
def _kurtosis_law(rows: int, centred: bool) -> np.ndarray:
    """It is the same for every Gaussian, so it can be drawn once. χ² on 15 is its limit, and a slow one."""
    rng, found = stream(0, "kurtosis", rows), []
    for first in range(0, NULL_DRAWS, 100):
        tables = rng.standard_normal((min(100, NULL_DRAWS - first), rows, 3))
        found.append(kurtosis_statistics(tables - centred * tables.mean(axis=1, keepdims=True)))
    return np.sort(np.concatenate(found))


def gaussian_p_values(tables: np.ndarray, centred: bool) -> np.ndarray:
    """Of the hypothesis that all rows of a table come from one Gaussian. The least is 1/4000."""
    law = _kurtosis_law(min(tables.shape[-2], MOST_NULL_ROWS), centred)
    return (1 + len(law) - np.searchsorted(law, kurtosis_statistics(tables))) / (1 + len(law))


def covariance_p_values(tables: np.ndarray, dags: list[Dag], centred: bool) -> np.ndarray:
    """Paper B's test of each DAG (first axis) on each table, calibrated exactly."""
    free = tables.shape[-2] - centred  # centred rows have the scatter of one row fewer
    laws, statistics = NullLaws.observational(3, free), likelihood_ratios(tables.mT @ tables, free, dags)
    one_law = np.zeros(len(tables), dtype=int)
    return np.array(
        [
            laws.p_values(np.tile(free - np.array(in_degrees(dag), float), (len(tables), 1)), own, "exact", one_law)
            for dag, own in zip(dags, statistics, strict=True)
        ]
    )


def single_p_values(dags: list[Dag], by_covariance: np.ndarray, gaussian: np.ndarray) -> np.ndarray:
    """Of each DAG alone, by Fisher's rule. Whitened Gaussian rows are independent of their scatter, so it is exact."""
    joined = chdtrc(4, -2 * np.log(np.maximum(by_covariance * gaussian, 1e-300)))
    return np.where([[missing_edges(dag) > 0] for dag in dags], joined, gaussian)
