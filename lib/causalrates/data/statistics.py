"""Sufficient statistics of data from several conditions, and how a node pools them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from causalrates.errors import InputError
from causalrates.numerics.jit import kernel


class Moments(NamedTuple):
    """A number of rows, their mean, and their scatter about it. The last two may be stacks of replicates."""

    rows: float
    mean: np.ndarray
    scatter: np.ndarray

    @classmethod
    def of(cls, table: np.ndarray) -> "Moments":
        # Shifting by a row first gives a constant column a scatter of exactly zero.
        centred = table - table[0]
        offset = centred.mean(axis=0)
        centred -= offset
        return cls(len(table), table[0] + offset, centred.T @ centred)

    def joined(self, other: "Moments") -> "Moments":
        rows, gap = self.rows + other.rows, other.mean - self.mean
        between = gap[..., :, None] * gap[..., None, :] * (self.rows * other.rows / rows)
        return Moments(rows, self.mean + gap * (other.rows / rows), self.scatter + other.scatter + between)


class Conditions(NamedTuple):
    """The arrays that kernels take, with the condition on the first axis.

    `targeted` has a column for each variable. Any further columns of the moments are covariates.
    """

    rows: np.ndarray
    targeted: np.ndarray
    means: np.ndarray
    scatters: np.ndarray


@dataclass(frozen=True, eq=False)
class Statistics:
    """The sufficient statistics of a data set, condition by condition.

    Attributes:
        names: of the variables.
        labels: of the conditions.
        targets: a boolean row for each condition, true for the variables that were intervened on.
        moments: of each condition, over the variables and then the covariates.
        notes: what was set aside or left out.
        covariates: the columns that every node is adjusted for. A categorical one has a 0/1 column for each
            level but the first in alphabetical order, named such as "site=north".

    >>> Statistics.from_covariance(["a", "b"], [[1, 0.5], [0.5, 1]], rows=100).rows
    100
    """

    names: tuple[str, ...]
    labels: tuple[str, ...]
    targets: np.ndarray
    moments: tuple[Moments, ...]
    notes: tuple[str, ...] = ()
    covariates: tuple[str, ...] = ()

    @classmethod
    def from_covariance(cls, names: Sequence[str], covariance: np.ndarray, rows: int) -> "Statistics":
        """The statistics of observational rows, from a published matrix.

        Args:
            names: of the variables, in the matrix's order.
            covariance: the sample covariance, with the divisor n − 1, or the correlations.
            rows: n.

        Returns:
            Statistics that `posterior` and `confidence_set` take in place of a DataFrame.
        """
        matrix = np.array(covariance, dtype=float)
        if matrix.shape != (len(names), len(names)) or not np.isfinite(matrix).all():
            raise InputError(f"A covariance matrix of {len(names)} variables must be square, complete and finite.")
        if rows < 2 or rows != int(rows):
            raise InputError(f"A covariance matrix needs a whole number of rows, at least 2, not {rows}.")
        for node in np.flatnonzero(matrix.diagonal() <= 0).tolist():
            raise InputError(f"The variance of {names[node]} is not positive.")
        correlation = matrix / np.sqrt(np.outer(matrix.diagonal(), matrix.diagonal()))
        for a, b in np.argwhere(abs(correlation - correlation.T) > 1e-6):
            raise InputError(f"The covariance matrix is not symmetric: see {names[a]} and {names[b]}.")
        if np.linalg.eigvalsh(correlation)[0] < -1e-12:
            raise InputError("No data have this covariance matrix: it is not positive definite. Give more digits.")
        moments = Moments(int(rows), np.zeros(len(names)), (matrix + matrix.T) / 2 * (rows - 1))
        return cls(tuple(names), ("observational",), np.zeros((1, len(names)), dtype=bool), (moments,))

    @property
    def rows(self) -> int:
        return int(sum(moments.rows for moments in self.moments))

    @cached_property
    def conditions(self) -> Conditions:
        rows, means, scatters = (np.array(part, dtype=float) for part in zip(*self.moments, strict=True))
        return Conditions(rows, np.ascontiguousarray(self.targets), means, scatters)

    def targets_of(self, condition: int) -> list[str]:
        return [self.names[node] for node in np.flatnonzero(self.targets[condition])]

    def columns_with(self, variables: Sequence[int]) -> list[int]:
        """These columns of the moments, and then the covariates'."""
        return [*variables, *range(len(self.names), len(self.names) + len(self.covariates))]

    def select(self, variables: Sequence[int]) -> "Statistics":
        """The same data with these variables only, in this order. Covariates stay."""
        order = self.columns_with(variables)
        return replace(
            self,
            names=tuple(self.names[old] for old in variables),
            targets=self.targets[:, list(variables)],
            moments=tuple(Moments(n, mean[order], scatter[np.ix_(order, order)]) for n, mean, scatter in self.moments),
        )


@kernel
def pool(
    conditions: Conditions, node: int, per_condition: bool, mean_strength: float
) -> tuple[np.ndarray, float, float]:
    """Pool the conditions that leave `node` alone: the matrix, its rows, and Σ log(1 + rows / strength).

    Each group's mean has a prior at zero worth `mean_strength` rows. So 0 gives the scatter about the
    means, as maximum likelihood does, and infinity gives the raw scatter of a model with zero means.
    """
    rows, targeted, means, scatters = conditions
    variables = means.shape[1]
    matrix, centre = np.zeros((variables, variables)), np.zeros(variables)
    total = volume = 0.0
    for index in range(len(rows)):
        if rows[index] > 0 and not targeted[index, node]:
            share = rows[index] / (total + rows[index])
            weight = rows[index] / (1 + rows[index] / mean_strength) if per_condition else total * share
            for a in range(variables):
                for b in range(variables):
                    gaps = (means[index, a] - centre[a]) * (means[index, b] - centre[b])
                    matrix[a, b] += scatters[index, a, b] + weight * gaps
            total += rows[index]
            if per_condition:
                volume += np.log1p(rows[index] / mean_strength)
            else:
                for a in range(variables):
                    centre[a] += share * (means[index, a] - centre[a])
    if total > 0 and not per_condition:
        volume = np.log1p(total / mean_strength)
        for a in range(variables):
            for b in range(variables):
                matrix[a, b] += total / (1 + total / mean_strength) * (centre[a] * centre[b])
    return matrix, total, volume


def mean_treatment(means: str, choices: Sequence[str]) -> tuple[bool, float]:
    """The arguments of `pool` for maximum likelihood under a named treatment of the means."""
    if means not in choices:
        raise InputError(f"means must be one of {', '.join(choices)}, not {means!r}.")
    return means == "per-condition", np.inf if means == "zero" else 0.0


@kernel
def standardised(conditions: Conditions) -> tuple[Conditions, np.ndarray, np.ndarray]:
    """Centre and scale each variable over the rows that leave it alone, or over all if it is constant there.

    Returns the new conditions, the centres and the scales. A constant variable has scale 0.
    """
    rows, targeted, means, scatters = conditions
    variables = means.shape[1]
    centres, scales = np.zeros(variables), np.zeros(variables)
    for node in range(variables):
        for everywhere in (False, True):
            total = centre = squares = 0.0
            for index in range(len(rows)):
                if rows[index] > 0 and (everywhere or node >= targeted.shape[1] or not targeted[index, node]):
                    gap, share = means[index, node] - centre, rows[index] / (total + rows[index])
                    squares += scatters[index, node, node] + total * share * gap * gap
                    centre += share * gap
                    total += rows[index]
            if squares > 0:
                centres[node], scales[node] = centre, np.sqrt(squares / (total - 1))
                break
    new_means, new_scatters = np.empty_like(means), np.empty_like(scatters)
    for index in range(len(rows)):
        for a in range(variables):
            new_means[index, a] = (means[index, a] - centres[a]) / scales[a]
            for b in range(variables):
                new_scatters[index, a, b] = scatters[index, a, b] / (scales[a] * scales[b])
    return Conditions(rows, targeted, new_means, new_scatters), centres, scales
