"""The rules that turn measurements into verdicts, first on a check and then on a statement."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from causalrates.papers.claims.windows import AGREEMENT, ROUNDING, SIGN, STANDARD_ERRORS, Window

# A statement takes the first of these that any of its checks has.
VERDICTS = ("not_reproduced", "inconclusive", "corrected", "reproduced")


class Comparison(NamedTuple):
    """An observed value against a window. It neither holds nor fails where the replicates are too few to tell."""

    observed: float
    expected: float
    std_error: float
    holds: bool
    fails: bool
    rule: str
    window: Window


def _between(
    observed: float, expected: float, error: float, bounds: tuple[float, float], rule: str, window: Window
) -> Comparison:
    (low, high), margin = bounds, STANDARD_ERRORS * error
    holds = low <= observed - margin and observed + margin <= high
    fails = observed + margin < low or observed - margin > high
    return Comparison(float(observed), float(expected), float(error), bool(holds), bool(fails), rule, window)


def near(observed: float, expected: float, window: Window, error: float = 0.0, scale: float = 1.0) -> Comparison:
    """Holds if observed ± 3 standard errors lies inside the window, and fails if it lies wholly outside."""
    width = window.size * scale
    rule = f"within {width:.2g} of {expected:.4g}" if width else f"equal to {expected:.4g}"
    return _between(observed, expected, error, (expected - width, expected + width), rule, window)


def at_least(observed: float, bound: float, window: Window = SIGN, error: float = 0.0) -> Comparison:
    return _between(observed, bound, error, (bound, math.inf), f"at least {bound:.4g}", window)


def at_most(observed: float, bound: float, window: Window = SIGN, error: float = 0.0) -> Comparison:
    return _between(observed, bound, error, (-math.inf, bound), f"at most {bound:.4g}", window)


def vanishes(differences: object, window: Window = ROUNDING) -> Comparison:
    return at_most(float(np.abs(np.asarray(differences)).max()), window.size, window)


def agrees(
    observed: float, expected: float, window: Window, error: float, scale: float = 1.0, remainder: float = 0.0
) -> Comparison:
    """For an exact value. Fails beyond four standard errors, however small they are, or beyond a known `remainder`.

    Holds within them if they are no coarser than the window, so that a noisy estimate confirms nothing.
    """
    reach, gap = max(AGREEMENT * error, remainder), abs(observed - expected)
    holds = gap <= reach <= window.size * scale
    rule = f"within {reach:.2g} of {expected:.6g}"
    return Comparison(float(observed), float(expected), float(error), bool(holds), bool(gap > reach), rule, window)


def worst(comparisons: Iterable[Comparison]) -> Comparison:
    """Of several points: one that fails, or else one in doubt, or else the one that came nearest to that."""

    def badness(each: Comparison) -> tuple[bool, bool, float]:
        excess = each.observed - each.expected
        sides = {"at least": -excess, "at most ": excess}
        return each.fails, not each.holds, sides.get(each.rule[:8], abs(excess))

    return max(comparisons, key=badness)


def estimates(rows: pd.DataFrame) -> Iterable[tuple[float, float]]:
    """The estimate and the standard error of each row of a table of rates."""
    return zip(rows["estimate"], rows["std_error"], strict=True)


@dataclass(frozen=True)
class Check:
    """One measurement that bears on the statement `claim`.

    `printed` is the same comparison for the form that the paper prints, where we believe that to be wrong.
    """

    claim: str
    id: str
    text: str
    comparison: Comparison
    printed: Comparison | None = None

    @property
    def verdict(self) -> str:
        as_printed = self.printed or self.comparison
        if as_printed.holds:
            return "reproduced"
        if as_printed.fails and self.comparison.holds:
            return "corrected"
        return "not_reproduced" if as_printed.fails and self.comparison.fails else "inconclusive"

    @property
    def description(self) -> str:
        text = f"{self.text} Rule: {self.comparison.rule}."
        if self.printed:
            text += f" As printed: {self.printed.observed:.5g} should be {self.printed.rule}."
        return text


def joint_verdict(verdicts: Iterable[str]) -> str:
    """Of a statement, from those of its checks.

    >>> joint_verdict(["reproduced", "corrected", "reproduced"])
    'corrected'
    """
    return min(verdicts, key=VERDICTS.index)
