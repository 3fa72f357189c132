"""Other tools' ways to write a graph down: edge lists, adjacency matrices and networkx graphs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from causalrates.errors import InputError
from causalrates.names import locate

Pairs = Iterable[Sequence[str]]

ENDS = (("cause", "effect"), ("from", "to"), ("source", "target"), ("parent", "child"))  # an edge list's columns
TAIL, ARROW, CIRCLE = "tail", "arrow", "circle"  # the marks at the ends of an edge


def edge_matrix(pairs: Pairs, names: Sequence[str], where: str) -> np.ndarray:
    """Mark (cause, effect) pairs of names in a matrix."""
    matrix = np.zeros((len(names), len(names)), dtype=bool)
    for pair in pairs:
        cause, effect = checked_pair(pair, where)
        matrix[locate(cause, names, where), locate(effect, names, where)] = True
    return matrix


def checked_pair(pair: Any, where: str) -> tuple[str, str]:
    if not isinstance(pair, tuple | list | np.ndarray) or len(pair) != 2:
        raise InputError(f"{pair!r} in {where} is not a (cause, effect) pair.")
    return str(pair[0]), str(pair[1])


@dataclass(frozen=True)
class NamedGraph:
    """A graph as a user gave it, not yet matched to the variables. An undirected edge stands in both directions."""

    nodes: tuple[str, ...]
    pairs: tuple[tuple[str, str], ...]
    lists_nodes: bool  # an edge list does not, so it omits isolated nodes and makes a new one of each misspelling
    latent: frozenset[str] = frozenset()
    selected: frozenset[str] = frozenset()  # nodes on which the rows were chosen

    @property
    def matrix(self) -> np.ndarray:
        positions = {name: index for index, name in enumerate(self.nodes)}
        matrix = np.zeros((len(positions), len(positions)), dtype=bool)
        for cause, effect in self.pairs:
            matrix[positions[cause], positions[effect]] = True
        return matrix


def from_marks(
    nodes: Iterable[str], edges: Iterable[tuple[str, str, str, str]], where: str, lists_nodes: bool = False
) -> NamedGraph:
    """From edges written as (node, its mark, the other's mark, the other). a <-> b is a latent cause of both."""
    names, pairs, latent = dict.fromkeys(nodes), [], set()
    for left, at_left, at_right, right in edges:
        names |= dict.fromkeys((left, right))
        if CIRCLE in (at_left, at_right):
            raise InputError(
                f"In {where}, the edge between {left} and {right} has a circle, as in a PAG, and so does not say "
                "whether one causes the other. Give a DAG, or a graph with undirected edges."
            )
        if left == right:
            raise InputError(f"In {where}, {left} is its own cause.")
        if at_left == at_right == ARROW:
            latent.add(common := f"{left} <-> {right}")
            names[common] = None
            pairs += [(common, left), (common, right)]
            continue
        pairs += [(left, right)] if at_left == TAIL else []
        pairs += [(right, left)] if at_right == TAIL else []
    return NamedGraph(tuple(names), tuple(pairs), lists_nodes, frozenset(latent))


def from_pairs(nodes: Iterable[str], pairs: Pairs, where: str, lists_nodes: bool = False) -> NamedGraph:
    checked = (checked_pair(pair, where) for pair in pairs)
    return from_marks(nodes, [(cause, TAIL, ARROW, effect) for cause, effect in checked], where, lists_nodes)


def from_adjacency(names: Sequence[str], cells: np.ndarray, where: str) -> NamedGraph:
    """Ones or weights whose row is the cause, or the end marks of causal-learn or of pcalg's and Tetrad's PAGs.

    End marks fill both cells of every edge, which weights never do.
    """
    for a, b in np.argwhere(np.isinf(cells.astype(float))):
        raise InputError(f"In {where}, the cell for {names[a]} -> {names[b]} is infinite.")
    cells = np.nan_to_num(cells.astype(float))
    filled, codes = cells != 0, set(np.unique(cells)) - {0}
    mutual = filled & filled.T & ~np.eye(len(cells), dtype=bool)
    if codes <= {1} or not mutual.any():
        return from_pairs(names, [(names[a], names[b]) for a, b in np.argwhere(filled)], where, lists_nodes=True)
    if (filled == filled.T).all() and -1 in codes and codes <= {-1, 1, 2}:
        marks, at_row = {-1: TAIL, 1: ARROW, 2: CIRCLE}, cells  # causal-learn: [i, j] is the mark at i
    elif (filled == filled.T).all() and codes <= {1, 2, 3}:
        marks, at_row = {1: CIRCLE, 2: ARROW, 3: TAIL}, cells.T  # pcalg: it is the mark at j
    else:
        a, b = np.argwhere(mutual)[0]
        raise InputError(
            f"In {where}, {names[a]} -> {names[b]} has {cells[a, b]:g} and its reverse {cells[b, a]:g}, so the cells "
            "are neither weights nor end marks. If they are probabilities, write 1 for each edge and 0 elsewhere."
        )
    edges = [(names[a], marks[at_row[a, b]], marks[at_row[b, a]], names[b]) for a, b in np.argwhere(np.triu(filled))]
    return from_marks(names, edges, where, lists_nodes=True)


def end_columns(header: Iterable[object]) -> tuple[str, str] | None:
    """Which of `ENDS` a header has, in lower case."""
    plain = {str(name).strip().casefold() for name in header}
    return next((ends for ends in ENDS if set(ends) <= plain), None)


def _is_zero(cell: str) -> bool:
    return cell != "" and not cell.strip("+-0.,")


def from_edge_rows(rows: Sequence[Mapping[str, str]], ends: tuple[str, str], where: str) -> NamedGraph:
    """From an edge list's rows, by lower-case column. A row with one end names an isolated node."""
    named = [[row[end] for end in ends if row.get(end)] for row in rows]
    nodes = list(dict.fromkeys(name for each in named for name in each))
    edges = [
        each for each, row in zip(named, rows, strict=True) if len(each) == 2 and not _is_zero(row.get("weight", ""))
    ]
    others = {column for row in rows for column, cell in row.items() if column and cell} - set(ends)
    every_pair = 0 < len(nodes) * (len(nodes) - 1) <= len({tuple(edge) for edge in edges})
    # Our edges.csv and bnlearn's boot.strength list candidates, and say in another column how sure each is.
    if "probability" in others or {"strength", "direction"} <= others or (others and every_pair):
        raise InputError(f"{where} holds probabilities or scores of pairs. A graph lists only the edges that exist.")
    return from_pairs(nodes, edges, where)


def from_networkx(graph: Any, where: str) -> NamedGraph:
    far_end = ARROW if graph.is_directed() else TAIL
    edges = [(str(left), TAIL, far_end, str(right)) for left, right in graph.edges()]
    return from_marks(map(str, graph.nodes), edges, where)


def _from_frame(frame: Any, where: str) -> NamedGraph:
    names, labels = [str(name) for name in frame.columns], [str(label) for label in frame.index]
    if sorted(labels) == sorted(names):
        return from_adjacency(names, frame.to_numpy()[[labels.index(name) for name in names]], where)
    if ends := end_columns(names):
        cells = frame.astype(str).where(frame.notna(), "").rename(columns=lambda name: str(name).strip().casefold())
        return from_edge_rows(cells.to_dict("records"), ends, where)
    raise InputError(
        f"As {where}, a DataFrame needs the columns cause and effect, or the variables as its index and its columns."
    )


def is_one_dag(value: Any) -> bool:
    """Whether this is one graph, and not a collection of them.

    >>> is_one_dag([("a", "b")]), is_one_dag([[("a", "b")], []]), is_one_dag(["[a][b]", "[a][b|a]"])
    (True, False, False)
    """
    if isinstance(value, np.ndarray):
        return value.ndim == 2
    if isinstance(value, list | tuple | set):
        ends = [end for pair in value for end in (pair if isinstance(pair, list | tuple) and pair else [[]])]
        return bool(ends) and all(isinstance(end, str | int) for end in ends)
    return isinstance(value, str) or hasattr(value, "is_directed") or hasattr(value, "columns")


def nodes_of(graph: Any) -> tuple[str, ...]:
    """The variables that a networkx graph, a DataFrame or (cause, effect) pairs mention."""
    if hasattr(graph, "is_directed"):
        return from_networkx(graph, "the DAG").nodes
    return (_from_frame(graph, "the DAG") if hasattr(graph, "columns") else from_pairs((), graph, "the DAG")).nodes


def matrix_of(graph: Any, names: Sequence[str], where: str) -> np.ndarray:
    """Any of these notations, as a boolean matrix over the variables. It may have cycles and undirected edges."""
    if hasattr(graph, "is_directed"):
        named = from_networkx(graph, where)
    elif hasattr(graph, "columns"):
        named = _from_frame(graph, where)
    elif isinstance(graph, np.ndarray) and graph.dtype.kind in "biuf":
        if graph.shape != (len(names), len(names)):
            raise InputError(f"As {where}, a matrix needs a row and a column for each of {len(names)} variables.")
        if graph.dtype == bool:
            return graph
        named = from_adjacency(names, graph, where)
    elif isinstance(graph, Iterable):
        named = from_pairs((), graph, where)
    else:
        raise InputError(f"{graph!r} is not a graph. Give a model string such as [a][b|a], or (cause, effect) pairs.")
    if named.latent:
        raise InputError(
            f"{min(named.latent)} in {where} stands for a hidden cause, which no DAG on the variables has."
        )
    present = {locate(node, names, where) for node in named.nodes}
    if named.lists_nodes and len(present) < len(names):
        raise InputError(f"There is no row and column for {names[min(set(range(len(names))) - present)]} in {where}.")
    return edge_matrix(named.pairs, names, where)
