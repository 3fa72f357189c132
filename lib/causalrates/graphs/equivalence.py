"""Equivalence classes as essential graphs, in which an undirected edge stands in both directions."""

from collections.abc import Iterator, Sequence

import numpy as np

from causalrates.graphs.dags import Dag


def separated_by(targets: np.ndarray) -> np.ndarray:
    """Whether some condition intervenes on the row's variable and leaves the column's alone.

    `targets` has a boolean row for each condition.
    """
    return targets.T @ ~targets


def _is_compelled(graph: np.ndarray, a: int, b: int) -> bool:
    """Whether one of Meek's (1995) four rules turns a - b into a -> b."""
    arrow, line = graph & ~graph.T, graph & graph.T
    apart = ~(graph | graph.T) & ~np.eye(len(graph), dtype=bool)
    into_b = line[a] & arrow[:, b]
    return bool(
        (arrow[:, a] & apart[b]).any()
        or (arrow[a] & arrow[:, b]).any()
        or apart[np.ix_(into_b, into_b)].any()
        or arrow[np.ix_(line[a] & apart[b], ~apart[a] & arrow[:, b])].any()
    )


def _closed(graph: np.ndarray) -> np.ndarray:
    changed = True
    while changed:
        changed = False
        for a, b in np.argwhere(graph & graph.T):
            if graph[a, b] and graph[b, a] and _is_compelled(graph, a, b):
                graph[b, a] = False
                changed = True
    return graph


def essential_graph(dag: Dag, targets: np.ndarray | None = None, known: np.ndarray | None = None) -> np.ndarray:
    """The class of a DAG under conditions with these targets (Hauser and Bühlmann 2012).

    `known` marks edges whose direction background knowledge fixes. `dag` may have undirected edges already.
    """
    apart = ~(dag | dag.T) & ~np.eye(len(dag), dtype=bool)
    arrows = dag & ~dag.T
    fixed = apart @ arrows  # the edges of colliders
    if targets is not None:
        fixed |= separated_by(targets) | separated_by(targets).T
    if known is not None:
        fixed |= known
    return _closed(dag | (arrows & ~fixed).T)


def class_members(graph: np.ndarray) -> Iterator[Dag]:
    """The DAGs of an essential graph. The first directs what it can from earlier to later variables."""
    lines = np.argwhere(graph & graph.T)
    if not len(lines):
        yield graph
        return
    a, b = lines[0]
    for dropped in ((b, a), (a, b)):
        narrowed = graph.copy()
        narrowed[dropped] = False
        yield from class_members(_closed(narrowed))


def describe(graph: np.ndarray, names: Sequence[str]) -> str:
    """An essential graph in words.

    >>> describe(essential_graph(np.eye(3, k=1, dtype=bool)), "abc")
    'a -- b, b -- c'
    """
    edges = [(a, b) for a, b in np.argwhere(graph) if a < b or not graph[b, a]]
    return ", ".join(f"{names[a]} {'--' if graph[b, a] else '->'} {names[b]}" for a, b in edges) or "no edges"


def settling_targets(dag: Dag, targets: np.ndarray, known: np.ndarray) -> dict[tuple[int, int], list[int]]:
    """For each undirected edge, the single targets that direct it whichever member of the class is true.

    Beyond the edge's own ends, this is checked on the first 64 members; a larger class gets its ends only.
    """
    graph = essential_graph(dag, targets, known)
    lines = [(int(a), int(b)) for a, b in np.argwhere(np.triu(graph & graph.T))]
    candidates = [member for member, _ in zip(class_members(graph), range(65), strict=False)]
    settling: dict[tuple[int, int], list[int]] = {line: list(line) for line in lines}
    if len(candidates) <= 64:
        for node in sorted({end for line in lines for end in line}):
            with_node = np.vstack([targets, np.arange(len(dag)) == node])
            after = np.array([essential_graph(member, with_node, known) for member in candidates])
            for a, b in lines:
                if node not in (a, b) and not (after[:, a, b] & after[:, b, a]).any():
                    settling[a, b].append(node)
    return settling
