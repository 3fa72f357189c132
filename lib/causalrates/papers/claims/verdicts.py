"""The rule that turns a measurement into a verdict."""

import math
from dataclasses import dataclass
from typing import NamedTuple

STANDARD_ERRORS = 3


class Check(NamedTuple):
    """Holds if observed ± 3 standard errors lies inside [low, high], and fails if it lies wholly outside."""

    observed: float
    expected: float
    low: float
    high: float
    std_error: float = 0.0

    @property
    def holds(self) -> bool:
        margin = STANDARD_ERRORS * self.std_error
        return self.low <= self.observed - margin and self.observed + margin <= self.high

    @property
    def fails(self) -> bool:
        margin = STANDARD_ERRORS * self.std_error
        return self.observed + margin < self.low or self.observed - margin > self.high

    @property
    def rule(self) -> str:
        if self.high == math.inf or self.low == -math.inf:
            return f"{'at least' if self.high == math.inf else 'at most'} {self.expected:.4g}"
        return f"within {(self.high - self.low) / 2:.2g} of {self.expected:.4g}"


def near(observed: float, expected: float, tolerance: float, std_error: float = 0.0) -> Check:
    return Check(observed, expected, expected - tolerance, expected + tolerance, std_error)


def at_least(observed: float, bound: float, std_error: float = 0.0) -> Check:
    return Check(observed, bound, bound, math.inf, std_error)


def at_most(observed: float, bound: float, std_error: float = 0.0) -> Check:
    return Check(observed, bound, -math.inf, bound, std_error)


@dataclass(frozen=True)
class Claim:
    """`printed` is the same check of the formula as the paper prints it, where we believe that to be wrong."""

    id: str
    source: str
    statement: str
    check: Check
    printed: Check | None = None

    @property
    def verdict(self) -> str:
        as_printed = self.printed or self.check
        if as_printed.holds:
            return "reproduced"
        if as_printed.fails and self.check.holds:
            return "corrected"
        return "not_reproduced" if as_printed.fails and self.check.fails else "inconclusive"

    def row(self) -> dict[str, object]:
        statement = f"{self.statement} Rule: {self.check.rule}."
        if self.printed:
            statement += f" As printed: {self.printed.observed:.5g} should be {self.printed.rule}."
        numbers = {name: float(f"{getattr(self.check, name):.8g}") for name in ("expected", "observed", "std_error")}
        return {"id": self.id, "source": self.source, "statement": statement, **numbers, "verdict": self.verdict}
