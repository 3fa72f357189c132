"""A plan, and what can be expected of it."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from causalrates.display import Displayed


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
    """Every edge of interest is to reach `probability`, in the share `power` of repeats, within the `budget`."""

    probability: float
    power: float | None
    budget: float | None


@dataclass(frozen=True)
class Plan(Displayed):
    """The result of `plan`. Every chance is measured on replicates that played no part in choosing the counts.

    Attributes:
        goal: what was asked for.
        table: target, value, samples and cost of each experiment, and its spread, shift and scale if any has one.
            An empty target is observation.
        cost: of all new samples.
        power: the chance that every edge of interest reaches the goal's probability.
        wrong: the chance that the truth about one of them is rejected with that same probability.
        goal_met: false if the goal is out of reach, or if only a pilot that fails its test of fit meets it.
        replicates: on which `power` and `wrong` were measured.
        edges: the `power` for each edge alone, and the `exponent` per row at which the doubt about it falls under
            the plan's mix of experiments: 0 where it falls only as a power of the rows, or not at all.
        curve: power against cost, along that mix.
        alternatives: cost, power and the plan's `saving` for equal shares and for interventions alone;
            NaN where they cannot reach the goal.
        asymptotic_cost: what the least exponent alone would suggest, the cost of log(odds)/exponent rows of the mix.
            NaN if that exponent is 0.
        pilot_rows: the rows in hand.
        model: of the analysis that was simulated.
        effective_rows: what the pilot's rows and the new ones will be worth, after any tempering.
        fewest_rows: the smallest condition that the analysis can check.
        warnings: in words, how the pilot misfits and what follows from that.
        notes: in words, what else shaped the counts.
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
    model: str
    effective_rows: float
    fewest_rows: int
    warnings: tuple[str, ...]
    notes: tuple[str, ...]
