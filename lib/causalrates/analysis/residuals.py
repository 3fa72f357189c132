"""The residuals most worth a look: first where the test of fit found a fault, and then where they bend most."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from causalrates.analysis.fit import Fit
from causalrates.confidence.residuals import Rows
from causalrates.data.statistics import Statistics
from causalrates.graphs.dags import Dag, ancestry, parents_of
from causalrates.inference.result import Posterior

MOST_PLOTS = 9
MOST_SEARCHED = 4000  # rows in which bends are looked for
MOST_BINS, FEWEST_IN_A_BIN = 12, 10
FITTED, ROW = "fitted value", "row, by condition"


class Trend(NamedTuple):
    """The mean residual in bins of x. The outer bins hold fewer rows, since that is where a curve shows."""

    x: np.ndarray
    means: np.ndarray
    errors: np.ndarray

    @classmethod
    def of(cls, x: np.ndarray, residuals: np.ndarray) -> "Trend":
        count = np.clip(len(x) // (2 * FEWEST_IN_A_BIN), 1, MOST_BINS)
        outermost = ndtri(min(max(FEWEST_IN_A_BIN / len(x), 0.01), 0.5))
        cuts = (len(x) * ndtr(np.linspace(outermost, -outermost, count + 1)[1:-1])).astype(int)
        bins = [own for own in np.split(np.argsort(x, kind="stable"), cuts) if len(own)]
        summaries = [(x[own].mean(), residuals[own].mean(), residuals[own].std() / len(own) ** 0.5) for own in bins]
        return cls(*np.array(summaries).T)


@dataclass(frozen=True, eq=False)
class Residuals:
    """One variable's residuals under the most probable DAG, in the rows that leave it alone.

    Everything is centred within conditions, and in standard deviations. Large data are thinned evenly.

    Attributes:
        against: what `x` is: another variable, the "residual of" one that lies below it, "fitted value",
            or "row, by condition".
        fault: the kind of fault that the plot is to show, if any.
        condition, marked: the condition at fault, and which rows are its own.
    """

    variable: str
    against: str
    x: np.ndarray
    residuals: np.ndarray
    fault: str | None
    condition: str | None
    marked: np.ndarray


def _scaled(values: np.ndarray) -> np.ndarray:
    return values / np.where(values.any(axis=0), values.std(axis=0), 1.0)


@dataclass(frozen=True)
class _Equations:
    """Each variable regressed on its parents in `dag` and on the covariates."""

    data: Statistics
    rows: Rows
    dag: Dag

    @cached_property
    def below(self) -> np.ndarray:
        return ancestry(self.dag)

    def alone(self, node: int) -> list[int]:
        return [index for index in sorted(self.rows) if not self.data.targets[index, node]]

    def columns(self, node: int, chosen: list[int], step: int = 1) -> np.ndarray:
        """In the rows that leave the node alone."""
        return _scaled(np.concatenate([self.rows[index][::step, chosen] for index in self.alone(node)]))

    def solved(self, node: int, step: int = 1, rows_of: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The fitted values and the residuals, in the rows of this node or of another."""
        table = self.columns(
            node if rows_of is None else rows_of, self.data.columns_with([node, *parents_of(self.dag, node)]), step
        )
        fitted = table[:, 1:] @ np.linalg.lstsq(table[:, 1:], table[:, 0])[0]
        return _scaled(fitted), _scaled(table[:, 0] - fitted)

    def most_bent(self) -> list[int]:
        """The variables that have parents, by how far their mean residual strays from 0."""
        step, strays = -(-sum(map(len, self.rows.values())) // MOST_SEARCHED), {}
        for node in filter(self.alone, np.flatnonzero(self.dag.any(axis=0)).tolist()):
            trend = Trend.of(*self.solved(node, step))
            strays[node] = ((trend.means / trend.errors.clip(1e-9)) ** 2).mean()
        return sorted(strays, key=strays.__getitem__, reverse=True)

    def residuals(self, variable: str, fault: str | None, other: str | None, condition: str | None) -> Residuals:
        names, node = self.data.names, self.data.names.index(variable)
        (x, residuals), alone, parents = self.solved(node), self.alone(node), parents_of(self.dag, node)
        at_fault = [self.data.labels[index] == condition for index in alone]
        marked = np.repeat(at_fault, [len(self.rows[index]) for index in alone])
        if fault == "slopes" and parents:  # against the parent whose slope differs most
            other = names[parents[abs(residuals[marked] @ self.columns(node, parents)[marked]).argmax()]]
        if other is not None and self.below[node, names.index(other)]:  # which follows this residual by right
            x, other = self.solved(names.index(other), rows_of=node)[1], f"residual of {other}"
        elif other is not None:
            x = self.columns(node, [names.index(other)])[:, 0]
        elif fault == "noise" or not x.any():
            x, other = np.arange(1.0, len(x) + 1), ROW
        return Residuals(variable, other or FITTED, x, residuals, fault, condition if marked.any() else None, marked)


def residuals_of(result: Posterior, fit: Fit) -> list[Residuals]:
    """From the rows that the test of fit saw."""
    if not fit.rows:
        return []
    equations = _Equations(result.statistics, fit.rows, fit.dag)
    wanted: list[tuple[str, str | None, str | None, str | None]] = [
        (follower, "curvature", variable, None) for variable, followers in result.curves for follower in followers
    ]
    visible = ("curvature", "missing edge", "slopes", "noise")
    wanted += [(each.variable, each.kind, each.other, each.condition) for each in fit.faults if each.kind in visible]
    at_fault = {variable for variable, *_ in wanted}
    rest = (result.names[node] for node in equations.most_bent())
    wanted += [(variable, None, None, None) for variable in rest if variable not in at_fault]
    chosen = [each for each in dict.fromkeys(wanted) if equations.alone(result.names.index(each[0]))]
    return [equations.residuals(*each) for each in chosen[:MOST_PLOTS]]
