"""The settings of a retention study."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from causalrates.defaults import LEVEL
from causalrates.errors import InputError, suggestion
from causalrates.graphs.dags import Dag, parse_dag, variables_in
from causalrates.studies.scatters import Condition, check_variables
from causalrates.studies.settings import EVALUATION_ONLY, Spaced

MOST_RETENTION_VARIABLES = 20


@dataclass(frozen=True)
class Mixture:
    """Each row comes from one of the `components`. One of the other fields gives their weights."""

    components: tuple[str, ...]
    weights: tuple[tuple[float, ...], ...] | None = None
    simplex_steps: int | None = None
    weight_decay: Spaced | None = None

    def __post_init__(self) -> None:
        if self.weight_decay and len(self.components) != 2:
            raise InputError("weight_decay sets the weight of the second of exactly two components.")
        for weights in self.weights or ():
            if len(weights) != len(self.components) or abs(sum(weights) - 1) > 1e-6:
                raise InputError(f"The mixture weights {list(weights)} must be one per component, and sum to 1.")

    def weightings(self, rows: int) -> Iterator[tuple[dict[str, float], tuple[float, ...]]]:
        """Each set of weights at a sample size, after the settings that label it."""
        for decay in self.weight_decay or ():
            yield {"weight_decay": decay}, (1 - rows**-decay, rows**-decay)
        for weights in self.weights or ():
            yield {}, weights
        if self.simplex_steps:
            # Stars and bars: the steps are the stars, and the gaps between the bars are the weights.
            places = self.simplex_steps + len(self.components) - 1
            for bars in combinations(range(places), len(self.components) - 1):
                yield {}, tuple(((np.diff([-1, *bars, places]) - 1) / self.simplex_steps).tolist())


@dataclass(frozen=True)
class RetentionSettings:
    """`truths` and `rivals` are all the models unless they are given."""

    models: Mapping[str, str]
    sample_sizes: tuple[int, ...]
    truths: tuple[str, ...] = ()
    mixture: Mixture | None = None
    signal: Spaced = (1.0,)
    decay: Spaced | None = None
    conditions: tuple[Condition, ...] = (Condition(),)
    rivals: tuple[str, ...] = field(default=(), metadata=EVALUATION_ONLY)
    level: float = field(default=LEVEL, metadata=EVALUATION_ONLY)
    calibration: str = field(default="exact", metadata=EVALUATION_ONLY)

    def __post_init__(self) -> None:
        object.__setattr__(self, "sample_sizes", tuple(sorted(self.sample_sizes)))
        object.__setattr__(self, "rivals", self.rivals or tuple(self.models))
        if not self.mixture:
            object.__setattr__(self, "truths", self.truths or tuple(self.models))
        check_variables("retention", len(self.variables), MOST_RETENTION_VARIABLES)
        for name in (*self.simulated, *self.rivals):
            if name not in self.models:
                raise InputError(f"There is no model called {name!r}. {suggestion(name, self.models)}")

    @property
    def simulated(self) -> tuple[str, ...]:
        """The models from which rows are drawn."""
        return self.mixture.components if self.mixture else self.truths

    @property
    def observational(self) -> bool:
        """Whether all rows form one condition without targets, as in the paper."""
        return len(self.conditions) == 1 and not self.conditions[0].target

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(sorted(variables_in(next(iter(self.models.values())))))

    @property
    def dags(self) -> dict[str, Dag]:
        names = self.variables
        return {name: parse_dag(text, names) for name, text in self.models.items()}

    @property
    def rival_dags(self) -> dict[str, Dag]:
        names = self.variables
        return {name: parse_dag(self.models[name], names) for name in self.rivals}
