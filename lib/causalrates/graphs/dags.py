"""A DAG is a boolean matrix whose row is the cause and whose column the effect. Model strings are its written form."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np

from causalrates.errors import InputError, listed
from causalrates.graphs.notations import matrix_of, nodes_of
from causalrates.names import locate

Dag: TypeAlias = np.ndarray
Edge = tuple[int, int]

_NAME = r"(?:\\.|[^\\\[\]|:])+"
_FAMILY = re.compile(rf"\s*\[({_NAME})(?:\|({_NAME}(?::{_NAME})*))?\]\s*", re.DOTALL)


def edges_of(dag: Dag) -> list[Edge]:
    """The (cause, effect) pairs, effect by effect."""
    return [(cause, effect) for effect, cause in np.argwhere(dag.T).tolist()]


def parents_of(dag: Dag, node: int) -> list[int]:
    return np.flatnonzero(dag[:, node]).tolist()


def in_degrees(dag: Dag) -> tuple[int, ...]:
    """The nodes' numbers of parents, smallest first."""
    return tuple(sorted(dag.sum(axis=0).tolist()))


def from_edges(edges: Iterable[Edge], variables: int) -> Dag:
    dag = np.zeros((variables, variables), dtype=bool)
    for edge in edges:
        dag[edge] = True
    return dag


def ancestry(matrix: np.ndarray) -> np.ndarray:
    """Whether a directed path leads from the row to the column, for one matrix or a stack of them."""
    reach = matrix.copy()
    for via in range(matrix.shape[-1]):
        reach |= reach[..., :, via, None] & reach[..., None, via, :]
    return reach


def require_acyclic(matrix: np.ndarray, names: Sequence[str], what: str) -> None:
    looped = np.flatnonzero(ancestry(matrix).diagonal())
    if looped.size:
        raise InputError(f"There is a cycle through {listed(names[index] for index in looped.tolist())} in {what}.")


def family_string(node: int, parents: Sequence[int], names: Sequence[str]) -> str:
    def escaped(index: int) -> str:
        return re.sub(r"([\\\[\]|:])", r"\\\1", names[index])

    return f"[{escaped(node)}{'|' if parents else ''}{':'.join(map(escaped, parents))}]"


def model_string(dag: Dag, names: Sequence[str]) -> str:
    r"""bnlearn's notation. A backslash guards any of `[ ] | : \` inside a name.

    >>> model_string(from_edges([(0, 1), (0, 2), (1, 2)], 3), "abc")
    '[a][b|a][c|a:b]'
    """
    return "".join(family_string(node, parents_of(dag, node), names) for node in range(len(dag)))


def _families(text: str) -> Iterator[list[str]]:
    position = 0
    while position < len(text):
        family = _FAMILY.match(text, position)
        if family is None:
            raise InputError(f"{text!r} is not a model string such as [a][b|a][c|a:b]; see character {position + 1}.")
        written = [family[1], *re.findall(_NAME, family[2] or "", re.DOTALL)]
        yield [re.sub(r"\\(.)", r"\1", name).strip() for name in written]
        position = family.end()


def variables_in(text: str) -> tuple[str, ...]:
    """The variables that a model string lists, in its order."""
    return tuple(family[0] for family in _families(text))


def parse_dag(text: str, names: Sequence[str]) -> Dag:
    """Read a model string.

    Args:
        text: each variable once, with its parents, such as "[a][b|a][c|a:b]" (Scutari 2010, bnlearn).
        names: the variables, in the order of the matrix.

    Returns:
        The boolean matrix whose row is the cause and whose column is the effect.

    >>> parse_dag("[b|a][a]", ["a", "b"]).tolist()
    [[False, True], [False, False]]
    """
    parents: dict[int, list[int]] = {}
    for family in _families(text):
        node, *causes = (locate(name, names, f"the DAG {text}") for name in family)
        if node in parents:
            raise InputError(f"The DAG {text} lists {names[node]} twice.")
        parents[node] = causes
    if absent := [name for node, name in enumerate(names) if node not in parents]:
        raise InputError(f"The DAG {text} leaves out {listed(absent)}. Write [{absent[0]}] if it has no parents.")
    dag = from_edges(((cause, node) for node, causes in parents.items() for cause in causes), len(names))
    require_acyclic(dag, names, f"the DAG {text}")
    return dag


def variables_of(*dags: Any) -> tuple[str, ...]:
    """All that these DAGs mention, in any notation of `as_dag` that has names."""
    mentioned = (variables_in(dag) if isinstance(dag, str) else nodes_of(dag) for dag in dags)
    return tuple(dict.fromkeys(name for names in mentioned for name in names))


def as_graph(graph: Any, names: Sequence[str], where: str) -> np.ndarray:
    """As `as_dag`, but cycles and undirected edges, which stand in both directions, are allowed."""
    return parse_dag(graph, names) if isinstance(graph, str) else matrix_of(graph, names, where)


def as_dag(dag: Any, names: Sequence[str]) -> Dag:
    """Read a DAG in any of the ways that Python users hold one.

    Args:
        dag: a model string, (cause, effect) pairs, a networkx graph, a DataFrame with the columns cause and effect,
            or an adjacency matrix whose row is the cause: a labelled DataFrame, or an array in the order of `names`.
        names: the variables. One that pairs or a networkx graph do not mention has no edge.

    Returns:
        The boolean matrix whose row is the cause. docs/graphs.md describes each notation and its source.

    >>> as_dag([("b", "a")], ["a", "b"]).tolist()
    [[False, False], [True, False]]
    """
    matrix = as_graph(dag, names, "the DAG")
    for a, b in np.argwhere(np.triu(matrix & matrix.T, 1)):
        raise InputError(f"{names[a]} and {names[b]} are joined both ways, as by an undirected edge. Give a DAG.")
    require_acyclic(matrix, names, "the DAG")
    return matrix
