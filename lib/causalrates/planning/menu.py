"""The experiments that a lab can do, and how a budget becomes whole numbers of samples."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from causalrates.errors import InputError
from causalrates.models.linear import Intervention, target_matrix

MOST_SAMPLES = 10**9  # of one experiment
MOST_EXPERIMENTS = 40
KEYS = {"target", "value", "spread", "shift", "scale", "cost", "max_samples"}


def _clashes(interventions: Sequence[Intervention], names: Sequence[str]) -> np.ndarray:
    """The pairs of experiments that the analysis would misread together.

    It takes all interventions on a variable to be of one kind, and rows with the same targets to be one condition.
    """
    targets = target_matrix(interventions, names)
    hard = target_matrix([Intervention(each.values) for each in interventions], names)
    soft = targets & ~hard
    of_two_kinds = hard @ soft.T | soft @ hard.T
    in_one_condition = (targets[:, None] == targets).all(axis=2) & soft.any(axis=1)
    differ = np.array([[first != second for second in interventions] for first in interventions])
    return np.asarray(of_two_kinds | in_one_condition & differ)


@dataclass(frozen=True)
class Menu:
    """Each experiment gets no sample, or between its `fewest` and its cap. Of two that clash, only one gets any.

    A mix of experiments is given by `spend`, their shares of the budget in any unit.
    """

    interventions: tuple[Intervention, ...]
    costs: np.ndarray
    caps: np.ndarray
    fewest: np.ndarray
    clashes: np.ndarray

    @classmethod
    def from_specs(cls, specs: Sequence[Mapping[str, Any]], names: Sequence[str]) -> "Menu":
        """From the `experiments` of a config."""
        if not 1 <= len(specs) <= MOST_EXPERIMENTS:
            raise InputError(f"List between 1 and {MOST_EXPERIMENTS} experiments, not {len(specs)}.")
        interventions = tuple(Intervention.from_spec(spec) for spec in specs)
        costs = np.array([spec.get("cost", 1.0) for spec in specs], dtype=float)
        caps = np.array([spec.get("max_samples", MOST_SAMPLES) for spec in specs], dtype=float)
        for spec, intervention, cost, cap in zip(specs, interventions, costs, caps, strict=True):
            if unknown := set(spec) - KEYS:
                raise InputError(f"The experiment {intervention.label} has an unknown key {min(unknown)!r}.")
            if not (0 <= cost < math.inf and cap >= 0):
                raise InputError(
                    f"The experiment {intervention.label} has a negative or infinite cost or cap: {cost:g}."
                )
            if cost == 0 and "max_samples" not in spec:
                raise InputError(f"The experiment {intervention.label} is free, so it needs max_samples.")
        caps = np.minimum(caps, MOST_SAMPLES).astype(np.int64)
        if not caps.any():
            raise InputError("Every experiment is capped at 0 samples.")
        return cls(interventions, costs, caps, np.ones_like(caps), _clashes(interventions, names))

    def with_fewest(self, fewest: np.ndarray) -> "Menu":
        """An experiment whose cap is lower drops out."""
        return replace(self, fewest=np.maximum(fewest, 1).astype(np.int64), caps=self.caps * (self.caps >= fewest))

    def interventions_alone(self) -> "Menu":
        return replace(self, caps=self.caps * [bool(each.target_names) for each in self.interventions])

    @property
    def free(self) -> np.ndarray:
        """The experiments that are taken up to their caps, unless they clash with one that is bought."""
        return (self.costs == 0) & (self.caps > 0)

    @property
    def for_sale(self) -> np.ndarray:
        """The experiments among which a budget is divided."""
        return (self.costs > 0) & (self.caps > 0)

    def _select(self, wishes: Iterable[int], budget: float = math.inf) -> np.ndarray:
        """Take experiments in this order, where they clash with none before and their fewest samples can be paid."""
        selected = np.zeros(len(self.costs), dtype=bool)
        for index in wishes:
            price = self.costs[index] * self.fewest[index]
            if not selected[index] and price <= budget * (1 + 1e-9) and not (self.clashes[index] & selected).any():
                selected[index], budget = True, budget - price
        return selected

    def largest_selections(self) -> list[np.ndarray]:
        """Sets to which no experiment can be added, enough of them that each experiment is in one."""
        allowed = np.flatnonzero(self.caps).tolist()
        selections = [self._select(allowed)]
        for index in allowed:
            if not any(selected[index] for selected in selections):
                selections.append(self._select([index, *allowed]))
        return selections

    def selected(self, spend: np.ndarray, budget: float = math.inf) -> np.ndarray:
        """The experiments that get samples. A larger share of the spend comes first."""
        bought = [index for index in np.argsort(-spend, kind="stable") if self.for_sale[index] and spend[index] > 0]
        return self._select([*bought, *np.flatnonzero(self.free)], budget)

    def counts(self, spend: np.ndarray, budget: float) -> tuple[int, ...]:
        """Whole counts within the budget and the bounds, as near as may be to these shares of the spend."""
        selected = self.selected(spend, budget)
        counts, bought = self.caps * (selected & self.free), np.flatnonzero(selected & self.for_sale)
        if len(bought):
            counts[bought] = _divide(budget, spend[bought], self.costs[bought], self.fewest[bought], self.caps[bought])
        return tuple(counts.tolist())

    def cost(self, counts: Sequence[int] | np.ndarray) -> float:
        return float(self.costs @ counts)


def _divide(budget: float, spend: np.ndarray, costs: np.ndarray, fewest: np.ndarray, caps: np.ndarray) -> np.ndarray:
    # The cost of clip(multiple · pace) is linear in the multiple, between those at which a count meets a bound.
    pace = spend / costs
    corners = np.sort(np.concatenate([fewest / pace, caps / pace]))
    totals = np.clip(corners[:, None] * pace, fewest, caps) @ costs
    wished = np.clip(np.interp(budget, totals, corners) * pace, fewest, caps)
    counts = np.floor(wished + 1e-9)
    for index in np.argsort(counts - wished, kind="stable"):
        if wished[index] - counts[index] >= 0.5 and counts @ costs + costs[index] <= budget:
            counts[index] += 1
    for index in np.argsort(-costs, kind="stable"):
        more = max((budget - counts @ costs + 1e-9) // costs[index], 0)
        counts[index] = min(counts[index] + more, caps[index])
    return counts
