"""A DAG is a tuple with one bit mask of parents per variable. Model strings are its written form."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from causalrates.errors import InputError, listed
from causalrates.names import locate

Dag = tuple[int, ...]
Edge = tuple[int, int]

_NAME = r"(?:\\.|[^\\\[\]|:])+"
_FAMILY = re.compile(rf"\s*\[({_NAME})(?:\|({_NAME}(?::{_NAME})*))?\]\s*", re.DOTALL)


def members(mask: int) -> list[int]:
    """The variables in a bit mask.

    >>> members(0b101)
    [0, 2]
    """
    return [index for index in range(int(mask).bit_length()) if mask >> index & 1]


def mask_of(variables: Iterable[int]) -> int:
    return sum(1 << int(index) for index in set(variables))


def edges_of(dag: Dag) -> list[Edge]:
    return [(cause, effect) for effect, parents in enumerate(dag) for cause in members(parents)]


def adjacency(dag: Dag) -> np.ndarray:
    """The boolean matrix whose row is the cause and whose column is the effect."""
    matrix = np.zeros((len(dag), len(dag)), dtype=bool)
    for edge in edges_of(dag):
        matrix[edge] = True
    return matrix


def adjacencies(masks: np.ndarray) -> np.ndarray:
    """`adjacency` for an array of DAGs, one to a row."""
    causes = np.arange(masks.shape[-1], dtype=masks.dtype)
    return (masks[..., None, :] >> causes[:, None] & 1).astype(bool)


def from_adjacency(matrix: np.ndarray) -> Dag:
    return tuple(mask_of(np.flatnonzero(column)) for column in matrix.T)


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


def family_string(node: int, parents: int, names: Sequence[str]) -> str:
    def escaped(index: int) -> str:
        return re.sub(r"([\\\[\]|:])", r"\\\1", names[index])

    return f"[{escaped(node)}{'|' if parents else ''}{':'.join(map(escaped, members(parents)))}]"


def model_string(dag: Dag, names: Sequence[str]) -> str:
    r"""bnlearn's notation. A backslash guards any of `[ ] | : \` inside a name.

    >>> model_string((0, 0b001, 0b011), "abc")
    '[a][b|a][c|a:b]'
    """
    return "".join(family_string(node, parents, names) for node, parents in enumerate(dag))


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
    """Read a model string that lists each of `names` once.

    >>> parse_dag("[b|a][a]", ["a", "b"])
    (0, 1)
    """
    parents: dict[int, int] = {}
    for family in _families(text):
        node, *causes = (locate(name, names, f"the DAG {text}") for name in family)
        if node in parents:
            raise InputError(f"The DAG {text} lists {names[node]} twice.")
        parents[node] = mask_of(causes)
    if absent := [name for node, name in enumerate(names) if node not in parents]:
        raise InputError(f"The DAG {text} leaves out {listed(absent)}. Write [{absent[0]}] if it has no parents.")
    dag = tuple(parents[node] for node in range(len(names)))
    require_acyclic(adjacency(dag), names, f"the DAG {text}")
    return dag


def as_dag(dag: str | Dag, names: Sequence[str]) -> Dag:
    """A model string or parent masks, checked against the variables."""
    if isinstance(dag, str):
        return parse_dag(dag, names)
    if len(dag) != len(names) or not all(isinstance(mask, int) and 0 <= mask < 1 << len(names) for mask in dag):
        raise InputError(f"{dag!r} is not a DAG. Write it as a model string, such as [a][b|a].")
    require_acyclic(adjacency(dag), names, f"the DAG {model_string(dag, names)}")
    return tuple(dag)
