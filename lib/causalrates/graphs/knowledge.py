"""Background knowledge: required edges, forbidden edges and tiers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from causalrates.errors import InputError
from causalrates.graphs.dags import require_acyclic
from causalrates.graphs.packing import packed
from causalrates.names import locate

Pairs = Iterable[Sequence[str]]


def edge_matrix(pairs: Pairs, names: Sequence[str], where: str) -> np.ndarray:
    """Mark (cause, effect) pairs of names in a matrix."""
    matrix = np.zeros((len(names), len(names)), dtype=bool)
    for pair in pairs:
        if isinstance(pair, str) or len(pair) != 2:
            raise InputError(f"{pair!r} in {where} is not a (cause, effect) pair.")
        matrix[locate(pair[0], names, where), locate(pair[1], names, where)] = True
    return matrix


@dataclass(frozen=True)
class Knowledge:
    required: np.ndarray
    forbidden: np.ndarray

    @classmethod
    def of(cls, names: Sequence[str], required: Pairs = (), forbidden: Pairs = (), tiers: Pairs = ()) -> "Knowledge":
        """Check and combine. No variable is a direct cause of one in an earlier tier."""
        needed = edge_matrix(required, names, "the required edges")
        barred = edge_matrix(forbidden, names, "the forbidden edges")
        levels = [
            {locate(name, names, "the tiers") for name in ([tier] if isinstance(tier, str) else tier)} for tier in tiers
        ]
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
