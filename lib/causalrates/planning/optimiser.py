"""Searches for the least budget along one mix of experiments, and for the best mix at one budget."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from causalrates.planning.menu import Menu
from causalrates.planning.rehearsal import Rehearsal

# The share of the budget that one move shifts, sweep by sweep.
THOROUGH = (0.5, 0.3, 0.3, 0.2, 0.1)
QUICK = (0.4, 0.2)


def least_budget(
    rehearsal: Rehearsal, menu: Menu, spend: np.ndarray, power: float, guess: float, precision: float
) -> float:
    """The least budget, to a relative precision, at which this mix reaches the power. Infinite if none does."""

    def enough(budget: float) -> bool:
        return rehearsal.power(menu.counts(spend, budget)) >= power

    used = menu.for_sale & (spend > 0)
    if not used.any():
        return 0.0 if enough(0.0) else math.inf
    cheapest, most = menu.costs[used].min(), float(menu.costs[used] @ menu.caps[used])
    low = high = min(max(guess, cheapest), most)
    factor = 1 + 4 * precision
    while not enough(high):
        if high == most:
            return math.inf
        low, high, factor = high, min(high * factor, most), factor**2
    while enough(low):
        if low < cheapest:
            return 0.0
        low, high, factor = low / factor, low, factor**2
    while high > low * (1 + precision):
        middle = math.sqrt(low * high)
        low, high = (low, middle) if enough(middle) else (middle, high)
    return high


def _sweep(rehearsal: Rehearsal, menu: Menu, spend: np.ndarray, budget: float, step: float) -> np.ndarray:
    """Try more and less of each experiment in turn, and keep each move that helps."""
    merit = rehearsal.merit(menu.counts(spend, budget))
    for index in np.flatnonzero(menu.for_sale):
        own = np.arange(len(spend)) == index
        added = step * max(spend[index], 1 / menu.for_sale.sum())
        for change in (added, -min(added, spend[index])):
            while (trial := np.maximum(spend + own * change, 0.0)).sum() > 1e-9:
                gain = rehearsal.merit(menu.counts(trial, budget)) - merit
                if gain <= 0:
                    break
                spend, merit = trial / trial.sum(), merit + gain
    return spend


def best_mix(
    rehearsal: Rehearsal,
    menu: Menu,
    starts: Sequence[np.ndarray],
    budget_for: Callable[[np.ndarray, float], float],
    guess: float,
    steps: Sequence[float],
    tick: Callable[[float], None],
) -> tuple[np.ndarray, float]:
    """Improve the best of the starting mixes. `budget_for(spend, guess)` is the budget at which to judge a mix."""
    spend = starts[0]
    budget = budget_for(spend, guess)
    for start in starts[1:]:
        if budget == math.inf:
            spend, budget = start, budget_for(start, guess)
        elif rehearsal.merit(menu.counts(start, budget)) > rehearsal.merit(menu.counts(spend, budget)):
            spend, budget = start, min(budget, budget_for(start, budget))
    for done, step in enumerate(steps):
        tick((done + 1) / (len(steps) + 1))
        if 0 < budget < math.inf:
            spend = _sweep(rehearsal, menu, spend, budget, step)
            budget = min(budget, budget_for(spend, budget))
    return spend, budget
