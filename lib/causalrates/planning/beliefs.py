"""What the planner takes to be true: one hypothesised model, or the posterior from a pilot."""

from collections import Counter
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from causalrates.data.statistics import Statistics
from causalrates.errors import InputError
from causalrates.graphs.dags import Edge, edges_of
from causalrates.graphs.knowledge import Pairs, edge_matrix
from causalrates.inference.result import Posterior
from causalrates.models.linear import Intervention, LinearModel
from causalrates.rates.allocation import maximise, wanted_edges
from causalrates.rates.divergence import Design
from causalrates.rates.reach import explain_unsettled, unsettled


class Belief(Protocol):
    pairs: list[Edge]
    pilot: Statistics | None
    labels: list[str]

    def truths(self, replicates: int, seed: int) -> LinearModel:
        """One model for all replicates, or a stack with one for each."""

    def examples(self, count: int) -> list[LinearModel]:
        """A few plausible models."""


class Hypothesis:
    def __init__(self, model: LinearModel, edges: Pairs | None) -> None:
        self.model, self.pairs = model, edges_of(wanted_edges(model, edges))
        self.pilot: Statistics | None = None
        self.labels = [f"{model.names[cause]} -> {model.names[effect]}" for cause, effect in self.pairs]

    def truths(self, replicates: int, seed: int) -> LinearModel:
        return self.model

    def examples(self, count: int) -> list[LinearModel]:
        return [self.model]


class Pilot:
    """A pair is settled when its true state (either direction, or no edge) reaches the probability."""

    def __init__(self, posterior: Posterior, edges: Pairs | None, probability: float) -> None:
        self.posterior, names = posterior, posterior.names
        self.pilot: Statistics | None = posterior.statistics
        chances = posterior.edges.to_numpy()
        wanted = (
            chances + chances.T >= probability if edges is None else edge_matrix(edges, names, "the edges of interest")
        )
        self.pairs = [(int(a), int(b)) for a, b in np.argwhere(np.triu(wanted | wanted.T, 1))]
        self.labels = [f"{names[a]} -- {names[b]}" for a, b in self.pairs]
        if not self.pairs:
            raise InputError(
                f"The pilot joins no two variables with probability {probability:g}. Name the edges of interest."
            )

    def truths(self, replicates: int, seed: int) -> LinearModel:
        return self.posterior.sample_models(replicates, seed)

    def examples(self, count: int) -> list[LinearModel]:
        stack = self.truths(count, 0)
        parts = zip(stack.weights, stack.variances, np.asarray(stack.intercepts), strict=True)
        return [LinearModel(stack.names, *each) for each in parts]


def _true_edges(model: LinearModel, pairs: Sequence[Edge]) -> list[Edge]:
    return [edge for pair in pairs for edge in (pair, pair[::-1]) if model.weights[edge]]


def obstacle(belief: Belief, interventions: Sequence[Intervention]) -> str:
    """In words, the edges of interest that these experiments most often cannot settle. Empty if none."""
    designs = [Design(model, interventions, "shared") for model in belief.examples(40)]
    found = [tuple(unsettled(design, _true_edges(design.model, belief.pairs))) for design in designs]
    for edges, _ in Counter(filter(None, found)).most_common(1):
        return explain_unsettled(designs[found.index(edges)], edges)
    return ""


def asymptotic_spend(
    belief: Belief, interventions: Sequence[Intervention], costs: np.ndarray
) -> tuple[np.ndarray, float]:
    """The shares of the spend that are best in the limit, and their exponent per unit of cost (0 if none)."""
    found = []
    for model in belief.examples(5):
        wanted = np.zeros(model.weights.shape, dtype=bool)
        for edge in _true_edges(model, belief.pairs):
            wanted[edge] = True
        if best := maximise(Design(model, interventions, "shared"), costs, wanted, 1e-2):
            found.append(best)
    if not found:
        return np.full(len(costs), 1 / len(costs)), 0.0
    return np.mean([best.table["spend"] for best in found], axis=0), float(np.median([best.exponent for best in found]))
