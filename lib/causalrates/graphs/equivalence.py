"""Equivalence classes as essential graphs, in which an undirected edge stands in both directions."""

from collections.abc import Iterator, Sequence

import numpy as np

from causalrates.graphs.dags import Dag
from causalrates.graphs.orientation import Pattern


def separated_by(targets: np.ndarray) -> np.ndarray:
    """Whether some condition intervenes on the row's variable and leaves the column's alone.

    `targets` has a boolean row for each condition.
    """
    return _joins(targets.T, ~targets)


def _joins(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The boolean matrix product, through BLAS: NumPy's own is slow for hundreds of variables."""
    return first.astype(np.float32) @ second.astype(np.float32) > 0


def essential_graph(dag: Dag, targets: np.ndarray | None = None, known: np.ndarray | None = None) -> np.ndarray:
    """The class of a DAG under conditions with these targets (Hauser and Bühlmann 2012).

    `known` marks edges whose direction background knowledge fixes. `dag` may have undirected edges already.
    """
    apart = ~(dag | dag.T) & ~np.eye(len(dag), dtype=bool)
    arrows = dag & ~dag.T
    fixed = _joins(apart, arrows)  # the edges of colliders
    if targets is not None:
        fixed |= separated_by(targets) | separated_by(targets).T
    if known is not None:
        fixed |= known
    pattern = Pattern.of(dag | (arrows & ~fixed).T)
    pattern.close(pattern.lines_at(range(len(dag))))
    return pattern.matrix()


def class_members(graph: np.ndarray) -> Iterator[Dag]:
    """The DAGs of an essential graph. The first directs what it can from earlier to later variables."""
    return (member.matrix() for member in Pattern.of(graph).completions())


def describe(graph: np.ndarray, names: Sequence[str]) -> str:
    """An essential graph in words.

    >>> describe(essential_graph(np.eye(3, k=1, dtype=bool)), "abc")
    'a -- b, b -- c'
    """
    edges = [(a, b) for a, b in np.argwhere(graph) if a < b or not graph[b, a]]
    return ", ".join(f"{names[a]} {'--' if graph[b, a] else '->'} {names[b]}" for a, b in edges) or "no edges"
