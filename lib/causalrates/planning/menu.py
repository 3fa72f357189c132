"""The experiments that a lab can do, and how a budget becomes whole numbers of samples."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from causalrates.errors import InputError
from causalrates.models.linear import Intervention

MOST_SAMPLES = 10**9  # of one experiment
MOST_EXPERIMENTS = 40


@dataclass(frozen=True)
class Menu:
    interventions: tuple[Intervention, ...]
    costs: np.ndarray
    caps: np.ndarray

    @classmethod
    def from_specs(cls, specs: Sequence[Mapping[str, Any]], names: Sequence[str]) -> "Menu":
        """From entries with the keys target, value, spread, cost and max_samples."""
        if not 1 <= len(specs) <= MOST_EXPERIMENTS:
            raise InputError(f"List between 1 and {MOST_EXPERIMENTS} experiments, not {len(specs)}.")
        interventions = tuple(Intervention.from_spec(spec) for spec in specs)
        costs = np.array([spec.get("cost", 1.0) for spec in specs], dtype=float)
        caps = np.array([spec.get("max_samples", MOST_SAMPLES) for spec in specs], dtype=float)
        for spec, intervention, cost, cap in zip(specs, interventions, costs, caps, strict=True):
            intervention.targets(names)
            if unknown := set(spec) - {"target", "value", "spread", "cost", "max_samples"}:
                raise InputError(f"The experiment {intervention.label} has an unknown key {min(unknown)!r}.")
            if not 0 <= cost < math.inf or cap < 0:
                raise InputError(
                    f"The experiment {intervention.label} has a negative or infinite cost or cap: {cost:g}."
                )
            if cost == 0 and "max_samples" not in spec:
                raise InputError(f"The experiment {intervention.label} is free, so it needs max_samples.")
        return cls(interventions, costs, np.minimum(caps, MOST_SAMPLES).astype(np.int64))

    @property
    def for_sale(self) -> np.ndarray:
        """The experiments among which a budget is divided. Free ones are taken up to their caps."""
        return (self.costs > 0) & (self.caps > 0)

    def interventions_alone(self) -> "Menu":
        return Menu(self.interventions, self.costs, self.caps * [bool(each.values) for each in self.interventions])

    def counts(self, spend: np.ndarray, budget: float) -> tuple[int, ...]:
        """Whole counts within the budget and the caps, as near as may be to these shares of the spend."""
        wished = np.where(self.costs == 0, self.caps, 0.0)
        open_ = self.for_sale & (spend > 0)
        while open_.any():
            left = budget - wished[~open_] @ self.costs[~open_]
            wished[open_] = left * spend[open_] / spend[open_].sum() / self.costs[open_]
            capped = open_ & (wished >= self.caps)
            if not capped.any():
                break
            wished[capped], open_ = self.caps[capped], open_ & ~capped
        counts = np.floor(wished + 1e-9)
        for index in np.argsort(counts - wished, kind="stable"):
            if (
                open_[index]
                and wished[index] - counts[index] >= 0.5
                and counts @ self.costs + self.costs[index] <= budget
            ):
                counts[index] += 1
        for index in np.argsort(-self.costs, kind="stable"):
            if open_[index] and counts[index]:
                more = max((budget - counts @ self.costs + 1e-9) // self.costs[index], 0)
                counts[index] = min(counts[index] + more, self.caps[index])
        return tuple(int(count) for count in counts)

    def cost(self, counts: Sequence[int]) -> float:
        return float(self.costs @ counts)
