"""Background knowledge: required edges, forbidden edges and tiers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

import numpy as np

from causalrates.errors import InputError
from causalrates.graphs.dags import require_acyclic
from causalrates.graphs.notations import Pairs, checked_pair, edge_matrix
from causalrates.graphs.packing import packed
from causalrates.names import find, locate

__all__ = ["Knowledge", "Pairs", "about_variables", "edge_matrix"]


def about_variables(
    names: Sequence[str], columns: Iterable[object], required: Pairs = (), forbidden: Pairs = (), tiers: Pairs = ()
) -> tuple[dict[str, list[Any]], list[str]]:
    """The knowledge without what it says of `columns` that are not among the variables, and the names of those.

    >>> about_variables("ab", "abc", required=[("a", "c")], tiers=["a", ["b", "c"]])
    ({'required': [], 'forbidden': [], 'tiers': [['a'], ['b']]}, ['c'])
    """
    everything = list(dict.fromkeys([*names, *map(str, columns)]))
    left_out: dict[str, None] = {}

    def is_kept(name: str) -> bool:
        """An unknown name is kept, to be refused."""
        index = find(name, everything)
        if index is not None and index >= len(names) and (str(name) in everything or find(name, names) is None):
            left_out[everything[index]] = None
            return False
        return True

    kept: dict[str, list[Any]] = {}
    for key, given in (("required", required), ("forbidden", forbidden)):
        pairs = [checked_pair(pair, f"the {key} edges") for pair in given]
        kept[key] = [(cause, effect) for cause, effect in pairs if is_kept(cause) & is_kept(effect)]
    kept["tiers"] = [list(filter(is_kept, [tier] if isinstance(tier, str) else tier)) for tier in tiers]
    return kept, list(left_out)


@dataclass(frozen=True)
class Knowledge:
    required: np.ndarray
    forbidden: np.ndarray

    @classmethod
    def of(
        cls,
        names: Sequence[str],
        required: Pairs = (),
        forbidden: Pairs = (),
        tiers: Pairs = (),
        columns: Iterable[object] = (),
    ) -> "Knowledge":
        """Check and combine. No variable is a direct cause of one in an earlier tier.

        What is said of other `columns` of the data, which are not analysed, is passed over.
        """
        kept, _ = about_variables(names, columns, required, forbidden, tiers)
        needed = edge_matrix(kept["required"], names, "the required edges")
        barred = edge_matrix(kept["forbidden"], names, "the forbidden edges")
        levels = [{locate(name, names, "the tiers") for name in tier} for tier in kept["tiers"]]
        backwards = np.zeros_like(barred)
        for earlier, later in combinations(levels, 2):
            if twice := earlier & later:
                raise InputError(f"{names[min(twice)]} stands in two tiers.")
            for edge in product(later, earlier):
                backwards[edge] = True
        for clash, reason in ((barred, "is also forbidden"), (backwards, "runs from a later tier to an earlier")):
            for cause, effect in np.argwhere(needed & clash):
                raise InputError(f"The required edge {names[cause]} -> {names[effect]} {reason}.")
        require_acyclic(needed, names, "the required edges")
        return cls(needed, barred | backwards)

    @property
    def fixed_directions(self) -> np.ndarray:
        """Edges that cannot be reversed."""
        return self.required | self.forbidden.T

    def allows(self, dags: np.ndarray) -> np.ndarray:
        """For each of a stack of `packed` DAGs."""
        required, forbidden = packed(self.required), packed(self.forbidden)
        return (((dags & required) == required) & ((dags & forbidden) == 0)).all(axis=(1, 2))

    def select(self, variables: Sequence[int]) -> "Knowledge":
        """About these variables only, in this order."""
        pairs = np.ix_(variables, variables)
        return Knowledge(self.required[pairs], self.forbidden[pairs])

    def as_pairs(self, names: Sequence[str]) -> dict[str, list[tuple[str, str]]]:
        """The arguments `required` and `forbidden` that give this knowledge again."""
        matrices = {"required": self.required, "forbidden": self.forbidden}
        return {key: [(names[a], names[b]) for a, b in np.argwhere(matrix)] for key, matrix in matrices.items()}

    def __bool__(self) -> bool:
        return bool(self.required.any() or self.forbidden.any())
