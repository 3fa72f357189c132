"""The result of `statements`."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from causalrates.display import Displayed
from causalrates.errors import count, listed

SYMBOLS = {"adjacent": "–", "edge": "→", "ancestor": "⇝"}


@dataclass(frozen=True, eq=False, repr=False)
class Statements(Displayed):
    """What holds whenever the true DAG is retained. All of it holds at once, with probability at least `level`.

    Attributes:
        table: a row for each feature: `cause`, `effect` and `kind` ("adjacent", "edge" or "ancestor").
            It is `certain` if no retained DAG lacks it. Otherwise it holds unless the true DAG has at least
            `unless_edges` edges, the size of the sparsest that does; that is infinite for a certain one.
        adjacencies: for each pair `a` and `b`, a `p_value` against their not being adjacent, and Holm's
            `adjusted_p_value`. These are a guarantee of their own, apart from that of `table`.
        fewest_edges: the true DAG has at least so many. None if every DAG is rejected, and then nothing is stated.
        sparsest: the retained DAGs with that many edges, with their `statistic`, `df` and own `p_value`.
            What they share is not guaranteed.
        all_sparsest: whether that list is whole. It holds at most 200, and always the one that fits best.
        critical_values: a DAG with e edges is retained if its statistic is at most entry e.
        notes: what could not be tested.

    >>> from causalrates import statements
    >>> a, b, noise = np.random.default_rng(0).normal(size=(3, 200))
    >>> found = statements(pd.DataFrame({"a": a, "b": b, "c": a + b + noise}))
    >>> found.given(max_edges=2).query("kind == 'edge'")[["cause", "effect"]].to_numpy().tolist()
    [['a', 'c'], ['b', 'c']]
    """

    level: float
    model: str
    means: str
    table: pd.DataFrame
    adjacencies: pd.DataFrame
    fewest_edges: int | None
    sparsest: pd.DataFrame
    all_sparsest: bool
    critical_values: np.ndarray
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return " ".join([self.explanation, *self.notes])

    @property
    def certain(self) -> pd.DataFrame:
        """The rows of `table` that hold however many edges the true DAG has."""
        return self.table[self.table["certain"]]

    def given(self, max_edges: int) -> pd.DataFrame:
        """The rows of `table` that hold if the true DAG has at most `max_edges` edges.

        The bound must come from what you knew beforehand. One that is read off the data guarantees nothing.
        If it is below `fewest_edges` the data refute it, and no row is returned.
        """
        is_refuted = self.fewest_edges is None or max_edges < self.fewest_edges
        return self.table[(self.table["unless_edges"] > max_edges) & (not is_refuted)]

    def _certain_pairs(self, kind: str) -> list[tuple[str, str]]:
        rows = self.certain[self.certain["kind"] == kind]
        return list(zip(rows["cause"], rows["effect"], strict=True))

    @property
    def explanation(self) -> str:
        """The certain statements in words."""
        percent = f"{100 * self.level:g}%"
        if self.fewest_edges is None:
            return f"At {percent} confidence the data reject every DAG, so there is nothing to state."
        edges = self._certain_pairs("edge")
        directed = set(map(frozenset, edges))
        undirected = [pair for pair in self._certain_pairs("adjacent") if frozenset(pair) not in directed]
        paths = [pair for pair in self._certain_pairs("ancestor") if pair not in edges]
        claims = [f"has at least {count(self.fewest_edges, 'edge')}"] if self.fewest_edges else []
        for verb, kind, pairs in (("has", "edge", edges), ("joins", "adjacent", undirected)):
            claims += [f"{verb} {listed(f'{a} {SYMBOLS[kind]} {b}' for a, b in pairs)}"] if pairs else []
        claims += [f"has paths from {listed((f'{a} to {b}' for a, b in paths), most=6)}"] if paths else []
        if not claims:
            return f"At {percent} confidence the data do not rule out that there is no edge at all."
        return f"With {percent} confidence, the true DAG {'; it '.join(claims)}."
