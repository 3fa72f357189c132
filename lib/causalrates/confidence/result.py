"""A confidence set of DAGs, and its summaries."""

from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

import numpy as np
import pandas as pd

from causalrates.data.statistics import Statistics
from causalrates.errors import InputError
from causalrates.graphs.dags import ancestry
from causalrates.graphs.equivalence import describe, essential_graph, separated_by
from causalrates.graphs.inclusion import minimal_members
from causalrates.graphs.packing import unpacked
from causalrates.graphs.strings import model_strings

MOST_ORDERED = 8  # variables whose orderings can be listed


@dataclass(frozen=True, eq=False, repr=False)
class ConfidenceSet:
    """The DAGs that the data do not reject. Tables put the fewest edges first, then the largest p-value."""

    statistics: Statistics
    level: float
    tested: int  # the number of DAGs
    dags: np.ndarray  # those retained, `packed`, class by class
    sizes: np.ndarray  # how many of them each class has
    results: dict[str, np.ndarray]  # per class: statistic, df, p_value, edges
    rejected: pd.DataFrame | None = None  # with their p-values, when the DAGs were named

    def __len__(self) -> int:
        return len(self.dags)

    def __repr__(self) -> str:
        return self.explanation

    @cached_property
    def _starts(self) -> np.ndarray:
        return np.cumsum(self.sizes) - self.sizes

    def _table_of(self, dags: np.ndarray, classes: np.ndarray) -> pd.DataFrame:
        columns = {name: values[classes] for name, values in self.results.items()}
        return pd.DataFrame(
            {"dag": model_strings(dags, self.statistics.names), **columns, "class": classes}, copy=False
        )

    @cached_property
    def table(self) -> pd.DataFrame:
        """The retained DAGs: dag, statistic, df, p_value, edges, and the number of their class."""
        return self._table_of(self.dags, np.repeat(np.arange(len(self.sizes), dtype=np.int32), self.sizes))

    def first_classes(self, count: int) -> pd.DataFrame:
        """The first rows of `classes`."""
        chosen = np.arange(min(count, len(self.sizes)))
        return self._table_of(self.dags[self._starts[chosen]], chosen).assign(members=self.sizes[chosen])

    @cached_property
    def classes(self) -> pd.DataFrame:
        """The retained (interventional) Markov classes, each with one member and the number retained."""
        return self.first_classes(len(self.sizes))

    @cached_property
    def _minimal(self) -> np.ndarray:
        split = separated_by(self.statistics.targets)
        return minimal_members(unpacked(self.dags[self._starts]), split)

    @cached_property
    def _minimal_dags(self) -> np.ndarray:
        return self.dags[np.repeat(np.isin(np.arange(len(self.sizes)), self._minimal), self.sizes)]

    @cached_property
    def minimal(self) -> pd.DataFrame:
        """The retained DAGs whose model contains no other retained model."""
        return self._table_of(self._minimal_dags, np.repeat(self._minimal, self.sizes[self._minimal]))

    @cached_property
    def minimal_classes(self) -> pd.DataFrame:
        """The same by class, with each class drawn as a CPDAG."""
        firsts, data = self.dags[self._starts[self._minimal]], self.statistics
        drawn = [describe(essential_graph(dag, data.targets), data.names) for dag in unpacked(firsts)]
        return self._table_of(firsts, self._minimal).assign(members=self.sizes[self._minimal], cpdag=drawn)

    def _in_all(self, graphs: np.ndarray) -> list[tuple[str, str]]:
        names = self.statistics.names
        return [(names[a], names[b]) for a, b in np.argwhere(graphs.all(axis=0))] if len(graphs) else []

    @property
    def shared_edges(self) -> list[tuple[str, str]]:
        """The (cause, effect) pairs of every minimal member."""
        return self._in_all(unpacked(self._minimal_dags))

    @property
    def shared_adjacencies(self) -> list[tuple[str, str]]:
        """The pairs that every minimal member joins, in either direction."""
        graphs = unpacked(self._minimal_dags)
        return self._in_all(np.triu(graphs | graphs.transpose(0, 2, 1)))

    @property
    def shared_ancestors(self) -> list[tuple[str, str]]:
        """The (ancestor, descendant) pairs of every minimal member."""
        return self._in_all(ancestry(unpacked(self._minimal_dags)))

    @cached_property
    def orderings(self) -> list[tuple[str, ...]]:
        """The orderings, causes first, that some minimal member allows."""
        names = self.statistics.names
        if len(names) > MOST_ORDERED:
            raise InputError(f"Orderings are listed for up to {MOST_ORDERED} variables. See shared_ancestors instead.")
        orders = np.array(list(permutations(range(len(names)))))
        places = np.argsort(orders, axis=1)
        allowed = np.zeros(len(orders), dtype=bool)
        for graph in unpacked(self._minimal_dags):
            causes, effects = np.nonzero(graph)
            allowed |= (places[:, causes] < places[:, effects]).all(axis=1)
        return [tuple(names[node] for node in order) for order in orders[allowed]]

    @property
    def explanation(self) -> str:
        percent = f"{100 * self.level:g}%"
        if len(self):
            return (
                f"The {percent} confidence set retains {len(self):,} of the {self.tested:,} DAGs tested, "
                f"in {len(self.sizes):,} equivalence {'class' if len(self.sizes) == 1 else 'classes'}."
            )
        return (
            f"The {percent} confidence set is empty: the data reject each of the {self.tested:,} DAGs tested. "
            "That is a finding. Either the true DAG is not among them, or no linear Gaussian DAG describes these "
            "data: there may be hidden causes, curved relations, or interventions that act beyond their targets. "
            f"If the true DAG was tested, this happens by chance at most {100 * (1 - self.level):.3g}% of the time."
        )
