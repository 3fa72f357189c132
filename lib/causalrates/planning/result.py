"""A plan, and what can be expected of it."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd


class Chance(NamedTuple):
    """A share of replicates with its 95% Monte Carlo interval."""

    estimate: float
    lower: float
    upper: float

    @classmethod
    def of(cls, share: float, replicates: int) -> "Chance":
        """Wilson's interval, which holds up near 0 and 1."""
        share, z2 = float(share), 1.959964**2 / replicates
        centre, half = share + z2 / 2, math.sqrt(z2 * (share * (1 - share) + z2 / 4))
        return cls(share, max((centre - half) / (1 + z2), 0.0), min((centre + half) / (1 + z2), 1.0))


@dataclass(frozen=True)
class Goal:
    probability: float
    power: float | None
    budget: float | None


@dataclass(frozen=True)
class Plan:
    """The result of `plan`. Every chance is measured on replicates that played no part in choosing the counts.

    Attributes:
        table: target, value, samples and cost of each experiment. An empty target is observation.
        power: the chance that every edge of interest reaches the goal's probability.
        wrong: the chance that the truth about one of them is rejected with that same probability.
        edges: the power for each edge alone.
        curve: power against cost, along the plan's mix of experiments.
        alternatives: cost, power and the plan's `saving` for equal shares and for interventions alone;
            NaN where they cannot reach the goal.
        asymptotic_cost: log(odds)/exponent, what the asymptotic rate alone would suggest.
    """

    goal: Goal
    table: pd.DataFrame
    cost: float
    power: Chance
    wrong: Chance
    goal_met: bool
    replicates: int
    edges: pd.DataFrame
    curve: pd.DataFrame
    alternatives: pd.DataFrame
    asymptotic_cost: float
    pilot_rows: int
