"""Searches for the least budget along one mix of experiments, and for the best mix at one budget."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from causalrates.planning.menu import Menu
from causalrates.planning.simulation import FIRST_LOOKS, Counts, Simulation

# The factor by which one move changes an experiment's share of the budget, sweep by sweep.
THOROUGH = (2.0, 1.6, 1.4, 1.2)
QUICK = (1.7, 1.3)
EXCHANGES_FROM = 1.5  # sweeps with a smaller factor only refine
LONGEST_STRIDE = 4.0  # between two budgets that are tried, since tempering can make power fall again
SEARCH_PRECISION = 0.04


@dataclass(frozen=True)
class Search:
    """A pattern search (Hooke and Jeeves 1961), with further moves that drop, add or exchange an experiment."""

    simulation: Simulation
    menu: Menu

    def _budgets(self, spend: np.ndarray) -> tuple[float, float]:
        """The cost of this mix with the fewest samples of each experiment, and with the most."""
        selected = self.menu.selected(spend)
        return self.menu.cost(self.menu.fewest * selected), self.menu.cost(self.menu.caps * selected)

    def least_budget(self, spend: np.ndarray, power: float, guess: float, precision: float) -> float:
        """The least budget, to a relative precision, at which this mix reaches the power. Infinite if none does."""

        def surplus(budget: float) -> float:
            return self.simulation.surplus(self.menu.counts(spend, budget), power)

        least, most = self._budgets(spend)
        low = high = min(max(guess, least), most)
        stride = 1 + 4 * precision
        while surplus(high) < 0:
            if high == most:
                return math.inf
            low, high, stride = high, min(high * stride, most), min(stride**2, LONGEST_STRIDE)
        # Within half a standard error of the power, a closer budget would only follow the noise.
        while surplus(high) > 0.5 and surplus(low) >= 0:
            if low == least:
                return least
            low, high, stride = max(low / stride, least), low, min(stride**2, LONGEST_STRIDE)
        while surplus(high) > 0.5 and high > low * (1 + precision):
            middle = math.sqrt(low * high)
            low, high = (low, middle) if surplus(middle) >= 0 else (middle, high)
        return high

    def plateau(self, spend: np.ndarray) -> float:
        """For a mix that misses the goal at any budget: one from which more money buys next to nothing."""
        least, most = self._budgets(spend)
        budgets = [least]
        while budgets[-1] < most:
            budgets.append(min(2 * budgets[-1], most))
        look = min(FIRST_LOOKS[1], self.simulation.replicates)
        powers = [self.simulation.smoothed_successes(self.menu.counts(spend, each), look).mean() for each in budgets]
        return next(budget for budget, power in zip(budgets, powers, strict=True) if power >= 0.98 * max(powers))

    def _moves(self, spend: np.ndarray, index: int, factor: float) -> Iterator[np.ndarray]:
        """Mixes that differ from this one in an experiment."""
        menu, own = self.menu, np.arange(len(spend)) == index
        if spend[index]:
            yield from (np.where(own, spend * change, spend) for change in (0.0, factor, 1 / factor))
            return
        others = np.where(menu.clashes[index], 0.0, spend)
        if replaced := spend.sum() - others.sum():
            yield others + own * replaced
            return
        yield spend + own * spend.sum() * (factor - 1) / (1 + np.count_nonzero(spend))
        for old in np.flatnonzero(spend) if factor >= EXCHANGES_FROM else ():
            yield np.where(np.arange(len(spend)) == old, 0.0, spend) + own * spend[old]

    def _sweep(self, spend: np.ndarray, budget: float, factor: float) -> np.ndarray:
        """Move each experiment in turn, for as long as that gains power."""
        menu, counts = self.menu, self.menu.counts(spend, budget)
        for index in np.flatnonzero(menu.for_sale).tolist():
            tried: set[Counts] = {counts}
            while True:
                moves = (menu.counts(mix, budget) for mix in self._moves(menu.costs * counts, index, factor))
                fresh = (move for move in moves if move not in tried)
                if (better := next((move for move in fresh if self.simulation.is_better(move, counts)), None)) is None:
                    break
                tried.add(counts := better)
        return np.asarray(menu.costs * counts) if menu.cost(counts) else spend

    def _best_start(self, starts: Sequence[np.ndarray], budget: float) -> np.ndarray:
        best = starts[0]
        for start in starts[1:]:
            if self.simulation.is_better(self.menu.counts(start, budget), self.menu.counts(best, budget)):
                best = start
        return best

    def _with_one_fewer(self, spend: np.ndarray, budget: float, power: float) -> tuple[np.ndarray, float] | None:
        """A cheaper mix that lacks one of the experiments which cannot shrink, and its budget.

        Their least sizes can hold the power above the goal, and then no sweep at that budget would drop one.
        """
        menu, lower = self.menu, budget / (1 + SEARCH_PRECISION)
        counts = np.array(menu.counts(spend, budget))
        at_fewest = np.flatnonzero(menu.for_sale & (counts == menu.fewest))
        if not len(at_fewest) or np.count_nonzero(menu.costs * counts) < 2:
            return None
        starts = [np.where(np.arange(len(counts)) == index, 0.0, menu.costs * counts) for index in at_fewest]
        spend = self._sweep(self._best_start(starts, lower), lower, QUICK[0])
        if self.simulation.surplus(menu.counts(spend, lower), power) < 0:
            return None
        return spend, self.least_budget(spend, power, lower, SEARCH_PRECISION)

    def most_powerful(
        self, starts: Sequence[np.ndarray], budget: float, factors: Sequence[float], tick: Callable[[float], None]
    ) -> np.ndarray:
        """The best mix within a budget."""
        spend = self._best_start(starts, budget)
        for done, factor in enumerate(factors):
            tick((done + 1) / (len(factors) + 1))
            spend = self._sweep(spend, budget, factor)
        return spend

    def cheapest(
        self, starts: Sequence[np.ndarray], power: float, factors: Sequence[float], tick: Callable[[float], None]
    ) -> tuple[np.ndarray, float]:
        """The best mix that reaches the power, and its budget. If that is infinite, the mix that came nearest."""

        def sized(spend: np.ndarray, guess: float) -> tuple[float, float]:
            """The budget that the mix needs, and one at which to compare it with others."""
            needed = self.least_budget(spend, power, guess, SEARCH_PRECISION)
            return needed, needed if needed < math.inf else self.plateau(spend)

        needed, budget = sized(starts[0], 0.0)
        if (spend := self._best_start(starts, budget)) is not starts[0]:
            needed, budget = sized(spend, budget)
        for done, factor in enumerate(factors):
            tick((done + 1) / (len(factors) + 1))
            spend = self._sweep(spend, budget, factor)
            needed, budget = sized(spend, budget)
        while factors and needed < math.inf and (smaller := self._with_one_fewer(spend, needed, power)):
            spend, needed = smaller
        return spend, needed
