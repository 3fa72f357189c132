"""The graphs behind simulated rows: drawn at random, or given."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from causalrates.errors import InputError, suggestion
from causalrates.graphs.dags import Dag
from causalrates.names import locate

FAMILIES = ("erdos-renyi", "scale-free")
LABELS = ("target", "condition")  # the columns of a simulated table, beside its variables


@dataclass(frozen=True)
class FixedGraph:
    """A given DAG. What it leaves open is drawn anew for each data set.

    Args:
        names: the variables.
        dag: a boolean matrix whose row is the cause.
        weights: a matrix like `dag`, with NaN for a weight that is to be drawn.
        variances: of each variable's noise, with NaN for one that is to be drawn.

    >>> FixedGraph(("a", "b"), np.array([[False, True], [False, False]])).variables
    2
    """

    names: tuple[str, ...]
    dag: Dag
    weights: np.ndarray | None = None
    variances: np.ndarray | None = None

    def __post_init__(self) -> None:
        if taken := set(LABELS) & set(self.names):
            raise InputError(f"A variable cannot be called {min(taken)}, which is a column of the simulated table.")

    @property
    def variables(self) -> int:
        return len(self.names)

    def draw(self, rng: np.random.Generator) -> "FixedGraph":
        """The same graph with its variables shuffled, since people tend to list causes first."""
        order = rng.permutation(self.variables)
        pairs = np.ix_(order, order)
        return FixedGraph(
            tuple(self.names[node] for node in order),
            self.dag[pairs],
            None if self.weights is None else self.weights[pairs],
            None if self.variances is None else self.variances[order],
        )


@dataclass(frozen=True)
class RandomGraph:
    """A new DAG for each data set. Neither the names x1, x2, ... nor their order say anything of the causal order.

    Args:
        variables: how many.
        edges_per_node: the expected number of edges over the number of variables, as far as a DAG can hold them.
        family: in "erdos-renyi" every pair is as likely to be joined. In "scale-free" nodes arrive one by one, and
            choose parents with chances in proportion to one more than their numbers of edges, so hubs are causes.

    >>> RandomGraph(4, edges_per_node=1.5).draw(np.random.default_rng(1)).dag.sum().item()
    6
    """

    variables: int = 10
    edges_per_node: float = 1.5
    family: Literal["erdos-renyi", "scale-free"] = "erdos-renyi"

    def __post_init__(self) -> None:
        if self.family not in FAMILIES:
            raise InputError(f"No family of graphs is called {self.family!r}. {suggestion(self.family, FAMILIES)}")
        if self.variables < 2 or not self.edges_per_node >= 0:
            raise InputError("A random graph needs at least 2 variables, and `edges_per_node` of at least 0.")

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(f"x{node + 1}" for node in range(self.variables))

    def draw(self, rng: np.random.Generator) -> FixedGraph:
        edges = self.edges_per_node * self.variables
        sorted_dag = (_erdos_renyi if self.family == "erdos-renyi" else _scale_free)(self.variables, edges, rng)
        order = rng.permutation(self.variables)
        return FixedGraph(self.names, sorted_dag[np.ix_(order, order)])


def check_targets(targets: int | Sequence[str], names: Sequence[str]) -> None:
    if isinstance(targets, Sequence):
        for name in targets:
            locate(name, names, "the targets")
    elif not 0 <= targets <= len(names):
        raise InputError(f"There cannot be {targets} distinct targets among {len(names)} variables. Change `targets`.")


def _erdos_renyi(variables: int, edges: float, rng: np.random.Generator) -> Dag:
    pairs = variables * (variables - 1) / 2
    return np.triu(rng.random((variables, variables)) < edges / pairs, k=1)


def _scale_free(variables: int, edges: float, rng: np.random.Generator) -> Dag:
    dag, degrees = np.zeros((variables, variables), dtype=bool), np.zeros(variables)
    for node in range(1, variables):
        # The first nodes have too few elders for their share of the edges, so later ones make it up.
        share = min(node, edges / (variables - node))
        edges -= share
        count = int(share) + (rng.random() < share % 1)
        appeal = degrees[:node] + 1
        parents = rng.choice(node, size=count, replace=False, p=appeal / appeal.sum())
        dag[parents, node] = True
        degrees[parents] += 1
        degrees[node] = count
    return dag
