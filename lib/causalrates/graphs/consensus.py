"""One graph that sums up a matrix of edge probabilities, and its score against a known graph."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from causalrates.graphs.dags import as_graph

TIE = 1e-6  # probabilities this close count as equal, so that rounding decides nothing
CLEAR_DIRECTION = 0.9  # the share of a pair's probability at which its direction counts as settled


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
    reach = np.eye(len(edges), dtype=bool)  # whether the row is the column or one of its ancestors
    for cause, effect in candidates:
        if edges[cause, effect] > 0 and not reach[effect, cause]:
            graph[cause, effect] = True
            reach[reach[:, cause]] |= reach[effect]
    return graph


def clearly_directed(edges: np.ndarray) -> np.ndarray:
    """Whether the row as the cause of the column holds nearly all of the pair's probability."""
    return edges >= CLEAR_DIRECTION * (edges + edges.T)


def partly_directed(graph: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """The summary DAG, with each edge that has no clear direction standing in both."""
    return graph | (graph & ~clearly_directed(edges)).T


def projected(graph: np.ndarray, hidden: Iterable[int]) -> np.ndarray:
    """With an edge added for each directed path whose inner nodes are all hidden (Verma and Pearl 1990).

    >>> projected(np.eye(3, k=1, dtype=bool), [1])[0].tolist()
    [False, True, True]
    """
    reach = graph.copy()
    for node in hidden:
        reach |= np.outer(reach[:, node], reach[node])
    return reach


def compare(edges: np.ndarray, known: Any, names: Sequence[str]) -> dict[str, list[str]]:
    """Sort the pairs by how they agree with a known graph.

    A pair counts as joined above a probability of ½, and as directed only where its direction is clear.
    """
    truth, joined = as_graph(known, names, "the known graph"), edges + edges.T > 0.5 + TIE
    claimed = joined & clearly_directed(edges)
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
