"""Edges that no mix of the allowed experiments can settle, and what would."""

from collections.abc import Sequence

import numpy as np

from causalrates.graphs.dags import Edge, from_edges
from causalrates.models.linear import OBSERVATION, Intervention
from causalrates.rates.divergence import Design
from causalrates.rates.search import Rivals


def unsettled(design: Design, edges: Sequence[Edge]) -> list[Edge]:
    """Those of the true edges whose posterior does not tend to 1, however many rows each condition has."""
    rivals, variables = Rivals(design, design.checked(None)), len(design.model.names)
    return [edge for edge in edges if not rivals.fewest_extra_edges(from_edges([edge], variables))[0]]


def explain_unsettled(design: Design, edges: Sequence[Edge]) -> str:
    """In words: for each of these edges, which further experiment would settle it."""
    model = design.model
    spreads = np.sqrt(model.law().covariance.diagonal())
    additions = {name: Intervention({name: 0.0}, spread) for name, spread in zip(model.names, spreads, strict=True)}
    left = {
        name: unsettled(Design(model, [*design.interventions, OBSERVATION, addition], design.means), edges)
        for name, addition in additions.items()
    }
    left_by_watching = unsettled(Design(model, [*design.interventions, OBSERVATION], design.means), edges)
    sentences = []
    for edge in edges:
        targets = " or ".join(name for name, remaining in left.items() if edge not in remaining)
        remedy = f"An intervention on {targets} would." if targets else "It is too weak for any to detect."
        remedy = remedy if edge in left_by_watching else "Observational samples would."
        sentences.append(f"No allowed experiment can settle {model.names[edge[0]]} -> {model.names[edge[1]]}. {remedy}")
    return " ".join(sentences)
