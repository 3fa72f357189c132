"""One graph that sums up a matrix of edge probabilities, and its score against a known graph."""

from collections.abc import Sequence

import numpy as np

from causalrates.graphs.dags import ancestry

TIE = 1e-6  # probabilities this close count as equal, so that rounding decides nothing


def summary_dag(edges: np.ndarray, most_probable: np.ndarray, names: Sequence[str]) -> np.ndarray:
    """Join each pair that is more likely joined than not, in its likelier direction, surest first.

    Ties follow the most probable DAG. An edge that would close a cycle is turned round if that has any
    probability, and is otherwise left out.
    """
    ranks, graph = np.round(edges / TIE), np.zeros_like(most_probable)
    candidates = sorted(
        np.argwhere(edges + edges.T > 0.5 + TIE).tolist(),
        key=lambda edge: (-ranks[*edge], not most_probable[*edge], names[edge[0]], names[edge[1]]),
    )
    for cause, effect in candidates:
        if edges[cause, effect] > 0 and not ancestry(graph)[effect, cause]:
            graph[cause, effect] = True
    return graph


def compare(edges: np.ndarray, truth: np.ndarray, names: Sequence[str]) -> dict[str, list[str]]:
    """Sort the pairs by how the edges with a probability above ½ agree with a known graph."""
    claimed, joined = edges > 0.5 + TIE, edges + edges.T > 0.5 + TIE
    vague, true_pair = joined & ~claimed & ~claimed.T, truth | truth.T
    once = truth & (~truth.T | np.triu(truth))  # an undirected true edge counts once
    kinds = {
        "correct": claimed & truth,
        "reversed": claimed & truth.T & ~truth,
        "undirected": vague & once,
        "false": (claimed | np.triu(vague)) & ~true_pair,
        "missed": once & ~joined,
    }
    return {
        kind: [f"{names[a]} {'--' if vague[a, b] else '->'} {names[b]}" for a, b in np.argwhere(found)]
        for kind, found in kinds.items()
    }
