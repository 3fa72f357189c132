"""A confidence set of DAGs, and its summaries."""

from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

import numpy as np
import pandas as pd

from causalrates.data.statistics import Statistics
from causalrates.display import Displayed
from causalrates.errors import InputError
from causalrates.graphs.dags import ancestry
from causalrates.graphs.equivalence import describe, essential_graph, separated_by
from causalrates.graphs.inclusion import minimal_members
from causalrates.graphs.packing import unpacked
from causalrates.graphs.strings import model_strings

MOST_ORDERED = 8  # variables whose orderings can be listed
Columns = dict[str, np.ndarray]  # statistic, df, p_value and edges


@dataclass(frozen=True, eq=False, repr=False)
class ConfidenceSet(Displayed):
    """The result of `confidence_set`: the DAGs that the data do not reject.

    Tables go class by class, with the fewest edges first and then the largest p-value. The set holds the true DAG
    with probability `level`, but its minimal members need not resemble it. `statements` says what is guaranteed.

    Attributes:
        tested: the number of DAGs.
        notes: what could not be tested.
        rejected: when the DAGs were named, the others and their p-values.

    >>> from causalrates import confidence_set
    >>> a, noise = np.random.default_rng(0).normal(size=(2, 100))
    >>> list(confidence_set(pd.DataFrame({"a": a, "b": a + noise})).minimal_classes["cpdag"])
    ['a -- b']
    """

    statistics: Statistics
    level: float
    tested: int
    dags: np.ndarray  # those retained, `packed`, class by class
    sizes: np.ndarray  # how many of them each class has
    results: Columns  # of the first member of each class
    own_results: Columns | None = None  # of each DAG, where the members of a class do not tie
    notes: tuple[str, ...] = ()
    rejected: pd.DataFrame | None = None

    def __len__(self) -> int:
        return len(self.dags)

    def __repr__(self) -> str:
        return self.explanation

    @cached_property
    def _starts(self) -> np.ndarray:
        return np.cumsum(self.sizes) - self.sizes

    def _table_of(self, dags: np.ndarray, classes: np.ndarray, columns: Columns) -> pd.DataFrame:
        written = model_strings(dags, self.statistics.names)
        return pd.DataFrame({"dag": written, **columns, "class": classes}, copy=False)

    def _class_table(self, chosen: np.ndarray) -> pd.DataFrame:
        columns = {name: values[chosen] for name, values in self.results.items()}
        return self._table_of(self.dags[self._starts[chosen]], chosen, columns).assign(members=self.sizes[chosen])

    def _dag_table(self, chosen: np.ndarray | slice) -> pd.DataFrame:
        classes = np.repeat(np.arange(len(self.sizes), dtype=np.int32), self.sizes)[chosen]
        source, rows = (self.results, classes) if self.own_results is None else (self.own_results, chosen)
        return self._table_of(self.dags[chosen], classes, {name: values[rows] for name, values in source.items()})

    @cached_property
    def table(self) -> pd.DataFrame:
        """The retained DAGs: dag, statistic, df, p_value, edges, and the number of their class."""
        return self._dag_table(slice(None))

    def first_classes(self, count: int) -> pd.DataFrame:
        """The first `count` rows of `classes`."""
        return self._class_table(np.arange(min(count, len(self.sizes))))

    @cached_property
    def classes(self) -> pd.DataFrame:
        """The retained (interventional) Markov classes, each with its best member and the number retained."""
        return self.first_classes(len(self.sizes))

    @cached_property
    def _minimal(self) -> np.ndarray:
        split = separated_by(self.statistics.targets)
        return minimal_members(unpacked(self.dags[self._starts]), split)

    @cached_property
    def _is_minimal(self) -> np.ndarray:
        return np.repeat(np.isin(np.arange(len(self.sizes)), self._minimal), self.sizes)

    @property
    def _minimal_dags(self) -> np.ndarray:
        return self.dags[self._is_minimal]

    @cached_property
    def minimal(self) -> pd.DataFrame:
        """The retained DAGs whose model contains no other retained model."""
        return self._dag_table(self._is_minimal)

    @cached_property
    def minimal_classes(self) -> pd.DataFrame:
        """The same by class, with each class drawn as a CPDAG."""
        firsts, data = self.dags[self._starts[self._minimal]], self.statistics
        drawn = [describe(essential_graph(dag, data.targets), data.names) for dag in unpacked(firsts)]
        return self._class_table(self._minimal).assign(cpdag=drawn)

    def _in_all(self, graphs: np.ndarray) -> list[tuple[str, str]]:
        names = self.statistics.names
        return [(names[a], names[b]) for a, b in np.argwhere(graphs.all(axis=0))] if len(graphs) else []

    @property
    def shared_edges(self) -> list[tuple[str, str]]:
        """The (cause, effect) pairs of every minimal member. A description: the true DAG may well lack them."""
        return self._in_all(unpacked(self._minimal_dags))

    @property
    def shared_adjacencies(self) -> list[tuple[str, str]]:
        """The pairs that every minimal member joins. If all DAGs were tested, this holds at the set's `level`."""
        graphs = unpacked(self._minimal_dags)
        return self._in_all(np.triu(graphs | graphs.transpose(0, 2, 1)))

    @property
    def shared_ancestors(self) -> list[tuple[str, str]]:
        """The (ancestor, descendant) pairs of every minimal member. A description, with no guarantee."""
        return self._in_all(ancestry(unpacked(self._minimal_dags)))

    @cached_property
    def orderings(self) -> list[tuple[str, ...]]:
        """The orderings, causes first, that some minimal member allows. The true one need not be among them."""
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
        """The set in words, with what could not be tested."""
        return " ".join([self._outcome, *self.notes])

    @property
    def _outcome(self) -> str:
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
