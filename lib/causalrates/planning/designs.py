"""Finds the plan's design, and the plain designs that it is compared with."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from causalrates.inference.result import Posterior
from causalrates.models.linear import LinearModel
from causalrates.numerics.streams import stream
from causalrates.planning.menu import Menu
from causalrates.planning.optimiser import QUICK, THOROUGH, Search
from causalrates.planning.result import Goal
from causalrates.planning.simulation import Counts, Problem, Simulation
from causalrates.progress import Progress

SIZING_PRECISION = 0.01
FEWEST_REPLICATES = 400  # of a simulation that takes a part of the plan's number


class SampleDesign(NamedTuple):
    spend: np.ndarray
    counts: Counts
    meets_goal: bool


@dataclass
class Designer:
    """Searches on one set of replicates and sizes on a second, so that the search's luck does not shrink the plan."""

    problem: Problem
    belief: LinearModel | Posterior
    menu: Menu
    goal: Goal
    replicates: int
    seed: int
    progress: Progress

    def __post_init__(self) -> None:
        self._searching = self.simulation("search", 0.15)
        self._sizing, self._rough_sizing = self.simulation("sizing"), self.simulation("rough sizing", 0.25)

    def simulation(self, purpose: str, part: float = 1.0) -> Simulation:
        """Independent of those for other purposes, with this part of the plan's replicates."""
        size, truths = max(int(part * self.replicates), FEWEST_REPLICATES), self.belief
        if isinstance(truths, Posterior):
            truths = truths.sample_models(size, int(stream(self.seed, purpose).integers(1 << 62)))
        return Simulation(self.problem, truths, size, self.seed, purpose)

    @property
    def _power_with_margin(self) -> float:
        """Two standard errors above the goal, so that the true power is very likely at it."""
        power = self.goal.power
        assert power is not None
        return min(power + 2 * math.sqrt(power * (1 - power) / self.replicates), 1.0)

    def _sized(self, menu: Menu, spend: np.ndarray, guess: float, sizing: Simulation) -> SampleDesign | None:
        """This mix at the least cost that reaches the goal, unless that is beyond the caps or the budget."""
        budget = Search(sizing, menu).least_budget(spend, self._power_with_margin, guess, SIZING_PRECISION)
        if budget == math.inf or menu.cost(counts := menu.counts(spend, budget)) > (self.goal.budget or math.inf):
            return None
        return SampleDesign(spend, counts, True)

    def _best(
        self, menu: Menu, starts: Sequence[np.ndarray], factors: Sequence[float], sizing: Simulation, stage: str
    ) -> SampleDesign:
        search, tick, ceiling = Search(self._searching, menu), partial(self.progress, stage), self.goal.budget
        tick(0.0)
        if self.goal.power is not None:
            nothing = np.zeros(len(menu.costs))
            if design := self._sized(menu, nothing, 0.0, sizing):
                return design
            spend, budget = search.cheapest(starts, self._power_with_margin, factors, tick)
            if budget < math.inf and (design := self._sized(menu, spend, budget, sizing)):
                return design
            if ceiling is None or budget == math.inf:
                return SampleDesign(spend, menu.counts(spend, min(search.plateau(spend), ceiling or math.inf)), False)
        assert ceiling is not None
        spend = search.most_powerful(starts, ceiling, factors, tick)
        return SampleDesign(spend, menu.counts(spend, ceiling), self.goal.power is None)

    def _alternatives(self, best: SampleDesign) -> dict[str, SampleDesign]:
        menu, alone, found = self.menu, self.menu.interventions_alone(), {}
        equal = self._best(menu, [menu.costs], (), self._rough_sizing, "Trying equal shares")
        # Equal shares are no design where experiments clash, or where the budget leaves some of them out.
        if np.array_equal(np.array(equal.counts) > 0, menu.caps > 0):
            found["equal shares"] = equal
        if (np.array(best.counts) <= alone.caps).all():
            return found | {"interventions alone": best}
        starts = [alone.costs, best.spend] if (best.spend * alone.for_sale).any() else [alone.costs]
        stage = "Trying interventions alone"
        return found | {"interventions alone": self._best(alone, starts, QUICK, self._rough_sizing, stage)}

    def best_and_alternatives(self) -> tuple[SampleDesign, dict[str, SampleDesign]]:
        menu = self.menu
        starts = [selected * shares for selected in menu.largest_selections() for shares in (1.0, menu.costs)]
        best = self._best(menu, starts, THOROUGH, self._sizing, "Searching for the best mix")
        if not any(best.counts) or not (best.meets_goal or self.goal.budget):
            return best, {}
        others = self._alternatives(best)
        # The search is local and noisy, and must not end behind a design that it is compared with.
        for name, other in others.items():
            price = menu.cost(best.counts) if best.meets_goal else math.inf
            if self.goal.power is None:
                best = other if self._sizing.is_better(other.counts, best.counts) else best
            elif other.meets_goal and menu.cost(other.counts) < price:
                own_menu = menu if name == "equal shares" else menu.interventions_alone()
                resized = self._sized(own_menu, other.spend, menu.cost(other.counts), self._sizing)
                others[name] = resized or other._replace(meets_goal=False)
                best = resized if resized and menu.cost(resized.counts) < price else best
        return best, others
