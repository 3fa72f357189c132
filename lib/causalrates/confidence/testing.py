"""P-values and critical values of likelihood ratios against a saturated model."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from causalrates.confidence.null_law import tail_probabilities
from causalrates.errors import InputError
from causalrates.graphs.dags import Dag
from causalrates.numerics.regression import chain_residuals, residuals

CALIBRATIONS = ("exact", "chi2")


def check_level(level: float, calibration: str) -> None:
    if not 0 < level < 1:
        raise InputError(f"level is the confidence, between 0 and 1 (such as 0.95), not {level}.")
    if calibration not in CALIBRATIONS:
        raise InputError(f"calibration must be 'exact' or 'chi2', not {calibration!r}.")


@dataclass(frozen=True)
class NullLaws:
    """The statistic's law for each DAG on one design. A DAG enters by the residual degrees of its regressions."""

    saturated: np.ndarray  # (rows, residual degrees) of each regression
    rows: np.ndarray  # of each of a DAG's regressions

    @classmethod
    def observational(cls, variables: int, rows: int) -> "NullLaws":
        """With means known to be zero."""
        return cls(np.array([(rows, rows - k) for k in range(variables)], dtype=float), np.full(variables, float(rows)))

    def constraints(self, degrees: np.ndarray) -> np.ndarray:
        """ν: the parameters of the saturated model, less those of each DAG."""
        # A regression's parameters are its coefficients and a variance. One without rows has none.
        saturated = (self.saturated[:, 0] - self.saturated[:, 1] + 1).sum()
        own = (self.rows - degrees).sum(axis=-1) + np.count_nonzero(self.rows)
        return (saturated - own).astype(int)

    def p_values(
        self,
        degrees: np.ndarray,
        statistics: np.ndarray,
        calibration: str,
        laws: np.ndarray | None = None,
        floor: float = 0.0,
    ) -> np.ndarray:
        """`laws` gives each statistic's row of `degrees`. A p-value below `floor` may be given as 0."""
        laws = np.arange(len(statistics)) if laws is None else laws
        if calibration == "chi2":
            from scipy.special import chdtrc

            constraints = self.constraints(degrees)[laws]
            return np.where(constraints > 0, chdtrc(np.maximum(constraints, 1), statistics), 1.0)
        # Two sorts, the second a radix sort on small integers, are several times quicker than lexsort.
        order, tails = np.argsort(statistics), np.empty(len(statistics))
        order = order[np.argsort(laws[order].astype(np.min_scalar_type(laws.max(initial=0))), kind="stable")]
        tails[order] = tail_probabilities(self.saturated, self.rows, degrees, laws[order], statistics[order], floor)
        return tails

    def critical_value(
        self, degrees: np.ndarray, level: float, calibration: str, steps: int = 10, parts: int = 16
    ) -> float:
        """The largest statistic that retains a DAG, from above. Each step narrows it to one of so many parts."""
        if not self.constraints(degrees):
            return np.inf

        def passes(statistics: np.ndarray) -> int:
            laws = np.zeros(len(statistics), dtype=int)
            return int((self.p_values(degrees[None], statistics, calibration, laws, 1 - level) >= 1 - level).sum())

        ladder = float(self.constraints(degrees)) * 1.5 ** np.arange(40)
        passed = passes(ladder)
        low, high = ladder[passed - 1] if passed else 0.0, ladder[passed]
        for _ in range(steps):
            grid = np.linspace(low, high, parts + 1)
            passed = passes(grid[1:-1])
            low, high = grid[passed], grid[passed + 1]
        return float(high)


@functools.lru_cache(maxsize=4096)
def observational_critical_value(in_degrees: tuple[int, ...], rows: int, level: float, calibration: str) -> float:
    """With means known to be zero, as in the paper's studies."""
    laws = NullLaws.observational(len(in_degrees), rows)
    return laws.critical_value(rows - np.array(in_degrees, dtype=float), level, calibration)


def likelihood_ratios(scatters: np.ndarray, rows: float, dags: Sequence[Dag]) -> np.ndarray:
    """Λ of each DAG (first axis) on each of a stack of observational scatter matrices."""
    variables = scatters.shape[-1]
    families = sorted({(node, tuple(dag[:, node])) for dag in dags for node in range(variables)})
    nodes, parents = (np.array(part) for part in zip(*families, strict=True))
    left = dict(zip(families, residuals(scatters, nodes, parents)[0], strict=True))
    saturated = chain_residuals(scatters, np.arange(variables))[0]
    ratios = np.ones((len(dags), len(scatters)))
    for ratio, dag in zip(ratios, dags, strict=True):
        for node in range(variables):
            ratio *= left[node, tuple(dag[:, node])] / saturated[node]
    return rows * np.log(np.maximum(ratios, 1.0))
