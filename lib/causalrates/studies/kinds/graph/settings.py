"""The settings of a many-variable study."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from causalrates.models.linear import Intervention, LinearModel
from causalrates.studies.scatters import Condition, check_variables, shares_of
from causalrates.studies.settings import EVALUATION_ONLY

MOST_GRAPH_VARIABLES = 8
# The names of the outcomes. Each edge is one, as "a -> b", and another after SURE_OF.
CLOSEST, OUTSIDE, SURE_OF = "closest rival", "outside the class", "sure: "


@dataclass(frozen=True)
class Edge:
    cause: str
    effect: str
    weight: float


@dataclass(frozen=True)
class BgePrior:
    """Paper A's BGe prior, with the means known to be zero."""

    alpha: float = 2.5
    beta: float = 0.5


BGE = BgePrior()


@dataclass(frozen=True)
class GraphSettings:
    variables: tuple[str, ...]
    sample_sizes: tuple[int, ...]
    edges: tuple[Edge, ...] = ()
    variances: Mapping[str, float] = field(default_factory=dict)
    conditions: tuple[Condition, ...] = (Condition(),)
    prior: BgePrior = field(default=BGE, metadata=EVALUATION_ONLY)

    def __post_init__(self) -> None:
        check_variables("graph", len(self.variables), MOST_GRAPH_VARIABLES)
        object.__setattr__(self, "sample_sizes", tuple(sorted(self.sample_sizes)))

    @property
    def model(self) -> LinearModel:
        edges = [(edge.cause, edge.effect, edge.weight) for edge in self.edges]
        return LinearModel.from_edges(self.variables, edges, self.variances)

    @property
    def interventions(self) -> list[Intervention]:
        return [condition.intervention for condition in self.conditions]

    @property
    def shares(self) -> np.ndarray:
        return shares_of(self.conditions)
