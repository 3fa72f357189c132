"""Whether a row is a summary of other rows, and the chance that a true row would look as much like one.

Arrays have a row for each row of the table, and NaN for a missing cell. Callers silence NumPy's warnings.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

SINGLE_PRECISION = 2e-6
COMMON_VALUE = 0.05  # a value that this share of the rows has is evidence of nothing
REFERENCE_ROWS, REFERENCE_COLUMNS = 500, 30  # enough to judge a chance by
QUANTILES = {"median": 0.5, "lower quartile": 0.25, "upper quartile": 0.75}
_POWERS = 10.0 ** np.arange(10)


class Tally(NamedTuple):
    """What the summaries of each column follow from."""

    rows: np.ndarray
    mean: np.ndarray
    squares: np.ndarray  # about the mean
    lowest: np.ndarray
    highest: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray) -> "Tally":
        rows, mean = np.full(values.shape[1], len(values)), values.mean(axis=0)
        raw = np.einsum("ij,ij->j", values, values)
        squares = raw - rows * mean * mean
        if not (squares > 1e-6 * raw).all():  # missing cells, or too few digits left
            rows = (~np.isnan(values)).sum(axis=0)
            mean = np.nansum(values, axis=0) / np.maximum(rows, 1)
            centred = np.where(np.isnan(values), 0.0, values - mean)
            squares = np.einsum("ij,ij->j", centred, centred)
        return cls(rows, mean, squares, np.fmin.reduce(values), np.fmax.reduce(values))

    def joined(self, other: "Tally | None") -> "Tally":
        if other is None:
            return self
        rows, gap = self.rows + other.rows, other.mean - self.mean
        share = other.rows / np.maximum(rows, 1)
        squares = self.squares + other.squares + gap * gap * self.rows * share
        lowest, highest = np.fmin(self.lowest, other.lowest), np.fmax(self.highest, other.highest)
        return Tally(rows, self.mean + gap * share, squares, lowest, highest)


def last_digit(values: np.ndarray) -> np.ndarray:
    """The unit of each value's last decimal: 1 for a whole number, and 0 at full precision.

    >>> last_digit(np.array([30.0, 0.25, 1 / 3])).tolist()
    [1.0, 0.01, 0.0]
    """
    scaled = values[..., None] * _POWERS
    whole = abs(scaled - np.rint(scaled)) <= 1e-15 * abs(scaled)
    return (whole / _POWERS).max(axis=-1)


def summaries(
    rows: np.ndarray, mean: np.ndarray, squares: np.ndarray, digit: np.ndarray
) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Each summary, and how far it may be off if it was computed before the data were rounded to `digit`."""
    root, variance = np.sqrt(rows), squares / (rows - 1)
    sd = np.sqrt(variance)
    # Rounding moves a mean by digit / √(12 rows), and four times that is allowed. Whole numbers count as exact.
    slack = np.where(digit < 1, 1.2 * digit, 0.0) / root + SINGLE_PRECISION * sd
    of_mean = slack + np.minimum(SINGLE_PRECISION * abs(mean), 0.01 * sd)
    return {
        "sum": (rows * mean, rows * of_mean),
        "mean": (mean, of_mean),
        "SD": (sd, slack),
        "population SD": (np.sqrt(squares / rows), slack),
        "variance": (variance, 2 * sd * slack),
        "population variance": (squares / rows, 2 * sd * slack),
        "standard error": (sd / root, slack / root),
        "count": (rows, 0 * slack),
    }


class Match(NamedTuple):
    kind: str
    chance: float  # that a true row would agree as closely with this summary or with a rival one


class SummarisedRows:
    """The rows that a summary row would describe: `values`, and any more that are known only by their tally."""

    def __init__(self, values: np.ndarray, more: Tally | None = None) -> None:
        self.tally = tally = Tally.of(values).joined(more)
        self.sd = np.sqrt(tally.squares / (tally.rows - 1))
        self.reference = values[:: -(-len(values) // REFERENCE_ROWS)]
        digit = np.where(np.isnan(self.reference[:20]), 1.0, last_digit(self.reference[:20])).min(axis=0)
        self.summaries = summaries(tally.rows, tally.mean, tally.squares, digit)
        slack = np.where(digit < 1, digit, 0.0) + SINGLE_PRECISION * self.sd
        self.summaries |= {"minimum": (tally.lowest, slack), "maximum": (tally.highest, slack)}
        if more is None:
            ordered, columns = np.sort(values, axis=0), np.arange(values.shape[1])
            for kind, level in QUANTILES.items():
                place = level * np.maximum(tally.rows - 1, 0)
                below, above = (ordered[side(place).astype(int), columns] for side in (np.floor, np.ceil))
                self.summaries[kind] = (below + place % 1 * (above - below), slack)
        # A constant or a row number may run on through the summary rows.
        counting = (np.diff(values, axis=0) == 1).mean(axis=0) > 0.5
        self.telling = (tally.lowest < tally.highest) & ~counting

    @cached_property
    def _centred(self) -> tuple[np.ndarray, np.ndarray]:
        centre = Tally.of(self.reference).mean
        return centre, np.where(np.isnan(self.reference), 0.0, self.reference - centre)

    def chance(self, row: np.ndarray, tolerance: np.ndarray, columns: np.ndarray) -> float:
        """That a true row would fall within the tolerance of `row`, in all these columns.

        Each column adds the width of its window over its spread given the earlier columns, or over its distance from
        what they predict if that is larger. So neither correlations nor heavy tails pass for evidence.
        """
        near = abs(self.reference[:, columns] - row[columns]) <= tolerance[columns]
        if near.all(axis=1).any():
            return 1.0
        used = columns[near.mean(axis=0) <= COMMON_VALUE][:REFERENCE_COLUMNS]
        centre, centred = self._centred
        scatter, residual = centred[:, used].T @ centred[:, used], (row - centre)[used]
        chance, freedom = 1.0, len(centred) - 1
        for step, column in enumerate(used):
            spread = np.sqrt(max(scatter[step, step], 0.0) / freedom)
            chance *= min(1.0, 2 * tolerance[column] / max(spread, abs(residual[step]), 1e-300))
            if freedom > 1 and scatter[step, step] > 0:
                slopes = scatter[step] / scatter[step, step]
                residual, scatter = residual - slopes * residual[step], scatter - np.outer(slopes, scatter[step])
                freedom -= 1
        # Of n true rows, only one can lie beyond all the others.
        span = self.tally.highest - self.tally.lowest
        if (abs(row - self.tally.mean) > span)[columns].all():
            chance /= self.tally.rows[columns].min()
        return float(chance)

    def match(self, row: np.ndarray) -> Match | None:
        """The summary that every filled cell of the row agrees with, to the digits that it is written with."""
        columns = np.flatnonzero(self.telling & ~np.isnan(row))
        if len(columns) < 2:
            return None
        rounding = 0.5 * last_digit(row) + 1e-12 * abs(row)
        agrees = {kind: abs(row - value) <= rounding + slack for kind, (value, slack) in self.summaries.items()}
        for kind, (_, slack) in self.summaries.items():
            if agrees[kind][columns].all():
                rivals = 2 if kind in ("sum", "mean") else len(self.summaries)
                return Match(kind, min(1.0, rivals * self.chance(row, rounding + slack, columns)))
        if (agrees["sum"] | agrees["mean"])[columns].all():  # as in the total row of a spreadsheet's table
            slack = np.where(agrees["sum"], self.summaries["sum"][1], self.summaries["mean"][1])
            return Match("sum or mean", min(1.0, 2 * self.chance(row, 2 * (rounding + slack), columns)))
        return None

    def is_roughly(self, row: np.ndarray, kind: str) -> bool:
        """For a labelled row that was typed with few digits, or before the last rows were added."""
        columns = self.telling & ~np.isnan(row)
        if kind not in self.summaries or not columns.any():
            return False
        value = self.summaries[kind][0]
        if kind == "sum":
            allowed = 0.2 * abs(value) + self.sd * np.sqrt(self.tally.rows) / 2
        elif kind in ("mean", "minimum", "maximum", *QUANTILES):
            allowed = 0.25 * self.sd
        else:
            allowed = 0.2 * value
        return bool((abs(row - value) <= allowed + 0.5 * last_digit(row))[columns].all())
