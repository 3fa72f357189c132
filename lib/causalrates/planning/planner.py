"""`plan`: the cheapest sample counts that reach a goal, or the most powerful within a budget."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from causalrates import defaults
from causalrates.errors import InputError
from causalrates.graphs.knowledge import Pairs
from causalrates.inference.fitting import posterior
from causalrates.inference.result import Posterior
from causalrates.models.linear import LinearModel
from causalrates.planning.beliefs import Belief, Hypothesis, Pilot, asymptotic_spend, obstacle
from causalrates.planning.menu import MOST_SAMPLES, Menu
from causalrates.planning.optimiser import QUICK, THOROUGH, best_mix, least_budget
from causalrates.planning.rehearsal import Counts, Question, Rehearsal
from causalrates.planning.result import Chance, Goal, Plan
from causalrates.progress import Progress, silent

MOST_PLANNED = 12  # variables
CURVE = (0.1, 0.25, 0.4, 0.55, 0.7, 0.85, 1.0, 1.25, 1.5, 2.0)  # multiples of the plan's cost


def require_plannable(variables: int) -> None:
    if variables > MOST_PLANNED:
        raise InputError(f"Plans are limited to {MOST_PLANNED} variables, and there are {variables}. Choose fewer.")


class _Planner:
    """Searches on one set of replicates, sizes on a second, and reports on a third."""

    def __init__(self, belief: Belief, menu: Menu, goal: Goal, replicates: int, seed: int, progress: Progress) -> None:
        self.belief, self.menu, self.goal, self.progress = belief, menu, goal, progress
        question = Question(belief.pairs, goal.probability, menu.interventions, belief.pilot)
        sizes = {"search": replicates // 5, "sizing": replicates, "report": replicates, "curve": replicates // 5}
        self.search, self.sizing, self.report, self.curve = (
            Rehearsal(question, belief.truths(size, len(sizes) * seed + index + 1), size, seed, purpose)
            for index, (purpose, size) in enumerate(sizes.items())
        )
        self.limit, self.exponent = np.zeros(len(menu.costs)), 0.0
        if len(sold := np.flatnonzero(menu.for_sale)):
            interventions = [menu.interventions[index] for index in sold]
            self.limit[sold], self.exponent = asymptotic_spend(belief, interventions, menu.costs[sold])
        odds = math.log(goal.probability / (1 - goal.probability))
        self.asymptotic_cost = odds / self.exponent if self.exponent else math.nan

    def solve(
        self, menu: Menu, starts: Sequence[np.ndarray], steps: Sequence[float], stage: str
    ) -> tuple[np.ndarray, Counts, bool]:
        """The best mix from these starts, its counts, and whether they reach the goal's power."""
        tick, power, cap = partial(self.progress, stage), self.goal.power, self.goal.budget
        starts = [start * menu.for_sale / max(start @ menu.for_sale, 1e-300) for start in starts]
        tick(0.0)
        budget = math.inf
        if power is not None:
            guess = 4 * self.asymptotic_cost if self.exponent else 100 * menu.costs.max()

            def needed(spend: np.ndarray, guess: float) -> float:
                return least_budget(self.search, menu, spend, power, guess, 0.04)

            spend, budget = best_mix(self.search, menu, starts, needed, guess, steps, tick)
            if budget < math.inf:
                # Two standard errors of margin, so that the true power is very likely at the goal.
                margin = 2 * math.sqrt(power * (1 - power) / self.sizing.replicates)
                budget = least_budget(self.sizing, menu, spend, min(power + margin, 1.0), budget, 0.01)
        reached = budget < math.inf and (cap is None or menu.cost(menu.counts(spend, budget)) <= cap)
        if not reached and cap is not None:
            spend, budget = best_mix(self.search, menu, starts, lambda spend, guess: cap, cap, steps, tick)
        elif not reached:
            spend, budget = menu.costs * menu.caps, menu.cost(menu.caps.tolist())
        tick(1.0)
        return spend, menu.counts(spend, budget), reached or power is None

    def alternatives(self, spend: np.ndarray, counts: Counts) -> dict[str, tuple[Counts, bool]]:
        menu, alone = self.menu, self.menu.interventions_alone()
        found = {"equal shares": self.solve(menu, [menu.costs], (), "Trying equal shares")[1:]}
        if (np.array(counts) <= alone.caps).all():
            found["interventions alone"] = counts, True
        else:
            starts = [spend + 0.01, menu.costs]
            found["interventions alone"] = self.solve(alone, starts, QUICK, "Trying interventions alone")[1:]
        return found

    def run(self) -> Plan:
        menu, goal = self.menu, self.goal
        even = menu.for_sale / max(menu.for_sale.sum(), 1)
        starts = [0.7 * self.limit + 0.3 * even, self.limit * (self.limit > 0.02), even, menu.costs]
        spend, counts, met = self.solve(menu, starts, THOROUGH, "Searching for the best mix")
        if not met and goal.budget is None and max(counts) == MOST_SAMPLES:
            raise InputError(
                f"No plan reaches a power of {goal.power:g}: even {MOST_SAMPLES:.0e} samples of each uncapped "
                f"experiment give {self.search.power(counts):.2f}. Raise the caps, lower the goal, or add experiments."
            )
        others = self.alternatives(spend, counts) if met or goal.budget is not None else {}
        for other, reached in others.values():
            # The search is noisy, and must not end behind a design that it is compared with.
            if goal.power is not None and reached and (not met or menu.cost(other) < menu.cost(counts)):
                spend, counts, met = menu.costs * other, other, True
        return self.describe(spend, counts, met, others)

    def describe(self, spend: np.ndarray, counts: Counts, met: bool, others: dict[str, tuple[Counts, bool]]) -> Plan:
        menu, goal, cost = self.menu, self.goal, self.menu.cost(counts)
        beliefs, replicates = self.report.beliefs(counts), self.report.replicates
        settled = beliefs >= goal.probability
        power = Chance.of(settled.all(axis=1).mean(), replicates)
        points = {cost: power}
        for done, factor in enumerate(CURVE):
            scaled = menu.counts(spend, factor * cost)
            if factor != 1 and menu.cost(scaled) not in points:
                points[menu.cost(scaled)] = Chance.of(self.curve.power(scaled), self.curve.replicates)
            self.progress("Measuring power", (done + 1) / len(CURVE))
        compared = []
        for name, (other, reached) in others.items():
            price = menu.cost(other) if reached or goal.budget is not None else math.nan
            saving = 1 - cost / price if price and reached and goal.power is not None else math.nan
            compared.append((name, price, math.nan if math.isnan(price) else self.report.power(other), saving))
        table = pd.DataFrame(
            {
                "target": ["+".join(each.values) for each in menu.interventions],
                "value": [_value_cell(list(each.values.values())) for each in menu.interventions],
                "samples": counts,
                "cost": menu.costs * counts,
                "spread": [each.spread if each.values else math.nan for each in menu.interventions],
            }
        )
        return Plan(
            goal=goal,
            table=table if table["spread"].gt(0).any() else table.drop(columns="spread"),
            cost=cost,
            power=power,
            wrong=Chance.of((beliefs <= 1 - goal.probability).any(axis=1).mean(), replicates),
            goal_met=met,
            replicates=replicates,
            edges=pd.DataFrame({"edge": self.belief.labels, "power": settled.mean(axis=0)}),
            curve=pd.DataFrame(
                [(at, *points[at]) for at in sorted(points)], columns=["cost", "power", "lower", "upper"]
            ),
            alternatives=pd.DataFrame(compared, columns=["design", "cost", "power", "saving"]),
            asymptotic_cost=self.asymptotic_cost,
            pilot_rows=self.belief.pilot.rows if self.belief.pilot else 0,
        )


def _value_cell(values: list[float]) -> float | str:
    return "; ".join(map(repr, values)) if len(values) > 1 else values[0] if values else math.nan


def _checked_goal(probability: float, power: float | None, budget: float | None) -> Goal:
    if not 0.5 < probability < 1:
        raise InputError(f"The goal's probability must lie between 0.5 and 1, not {probability}.")
    if power is not None and not 0 < power < 1:
        raise InputError(f"The goal's power must lie between 0 and 1, not {power}.")
    if budget is not None and not 0 < budget < math.inf:
        raise InputError(f"The budget must be positive and finite, not {budget}.")
    return Goal(probability, 0.9 if power is None and budget is None else power, budget)


def plan(
    model: LinearModel | Posterior | pd.DataFrame,
    experiments: Sequence[Mapping[str, Any]],
    probability: float = defaults.SURE,
    power: float | None = None,
    budget: float | None = None,
    edges: Pairs | None = None,
    *,
    replicates: int | None = None,
    seed: int = defaults.SEED,
    progress: Progress = silent,
) -> Plan:
    """Plan experiments so that `posterior`, with its defaults, gives every edge of interest `probability`.

    Args:
        model: a hypothesised model, or a pilot: an observational DataFrame, or any `posterior(...)`.
        experiments: mappings with `cost` per sample, `target` and `value` (none for observation), and
            optionally `spread` (the standard deviation of the values) and `max_samples`.
        power: the share of repeats that must succeed; 0.9 unless a budget is given.
        budget: alone, asks for the best power at that cost. With `power`, it is a ceiling.
        edges: (cause, effect) pairs. By default all of the model's, or the pairs that the pilot joins.
        replicates: for sizing and for the report. By default from 20,000 down to 2,500 as variables are added.
    """
    goal = _checked_goal(probability, power, budget)
    if isinstance(model, pd.DataFrame):
        require_plannable(int((model.nunique() > 1).sum()))
        model = posterior(model)
    require_plannable(len(model.names))
    if replicates is None:
        replicates = 20_000 if len(model.names) <= 5 else 10_000 if len(model.names) <= 8 else 2500
    if not 500 <= replicates <= 100_000:
        raise InputError(f"replicates must lie between 500 and 100,000, not {replicates}.")
    menu = Menu.from_specs(experiments, model.names)
    belief = Hypothesis(model, edges) if isinstance(model, LinearModel) else Pilot(model, edges, probability)
    allowed = [each for each, cap in zip(menu.interventions, menu.caps, strict=True) if cap]
    if not allowed:
        raise InputError("Every experiment is capped at 0 samples.")
    reason = obstacle(belief, allowed)
    if reason and belief.pilot is None:
        raise InputError(reason)
    planner = _Planner(belief, menu, goal, replicates, seed, progress)
    # A pilot's own rows may settle what the experiments cannot, and an obstacle may be improbable.
    if reason and planner.search.power(tuple(np.minimum(menu.caps, 10**7).tolist())) < (goal.power or 0.5):
        raise InputError(reason)
    return planner.run()
