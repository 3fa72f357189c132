"""What kinds share whose replicates are scatter matrices Σ x xᵀ, which cost the same at any number of rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, pairwise
from typing import Any, NamedTuple

import numpy as np

from causalrates.errors import InputError
from causalrates.models.linear import Intervention, Law
from causalrates.studies.kind import Cell, Replicates, SettingsT, StudyKind
from causalrates.studies.settings import to_config


@dataclass(frozen=True)
class Condition:
    """An entry of `conditions`. Without a target it is observation."""

    share: float = 1.0
    target: tuple[str, ...] = ()
    value: float | tuple[float, ...] | None = field(default=None, metadata={"one_for_each": "target"})
    spread: float | None = None

    @property
    def intervention(self) -> Intervention:
        return Intervention.from_spec(to_config(self))


def shares_of(conditions: Sequence[Condition]) -> np.ndarray:
    shares = np.array([condition.share for condition in conditions])
    return shares / shares.sum()


def split_rows(rows: int, conditions: Sequence[Condition]) -> list[int]:
    """Whole numbers of rows in the conditions' shares.

    >>> split_rows(10, [Condition(share=2), Condition()])
    [7, 3]
    """
    ends = np.rint(np.cumsum([0, *shares_of(conditions)]) * rows)
    return [int(stop - first) for first, stop in pairwise(ends)]


def check_variables(kind: str, variables: int, most: int) -> None:
    if not 2 <= variables <= most:
        raise InputError(f"A {kind} study takes 2 to {most} variables, not {variables}.")


class Source(NamedTuple):
    """The rows of one condition. Several laws make a mixture."""

    rows: int
    laws: tuple[Law, ...]
    shares: tuple[float, ...] = (1.0,)


@dataclass(frozen=True)
class ScatterCell(Cell):
    """Says which rows one replicate has, and from which laws they come."""

    sources: tuple[Source, ...]

    @cached_property
    def key(self) -> str:
        """Names the cell's random stream by what it simulates, so that other cells can come and go."""
        numbers = [
            [rows, *shares, *(value for law in laws for part in law for value in part.flat)]
            for rows, laws, shares in self.sources
        ]
        return ";".join(",".join(f"{value + 0.0:.13g}" for value in each) for each in numbers)

    @property
    def variables(self) -> int:
        return len(self.sources[0].laws[0].mean)

    @property
    def rows(self) -> np.ndarray:
        """In each condition."""
        return np.array([source.rows for source in self.sources], dtype=float)

    def scatters(self, packed: np.ndarray) -> np.ndarray:
        """Stored statistics as matrices, in the shape (replicates, conditions, d, d)."""
        from causalrates.models.sampling import unpack

        return np.stack([unpack(part) for part in np.split(packed, len(self.sources))], axis=1)

    @property
    def seconds_to_draw(self) -> float:
        entries = self.variables * (self.variables + 1) // 2
        return 3e-8 * entries * sum(len(source.laws) for source in self.sources)


class ScatterKind(StudyKind[SettingsT, ScatterCell]):
    """Stores the packed scatter matrix of each condition."""

    def columns(self, settings: SettingsT) -> list[str]:
        """`c1_0_2` is Σ x₀x₂ over the rows of condition 1."""
        cell = next(iter(self.cells(settings)))
        nodes = range(cell.variables)
        entries = [*zip(nodes, nodes, strict=True), *combinations(nodes, 2)]
        return [f"c{index}_{a}_{b}" for index in range(len(cell.sources)) for a, b in entries]

    def simulate(self, settings: SettingsT, cell: ScatterCell, block: Replicates) -> Any:
        from causalrates.models.sampling import draw_mixture

        rng = block.stream(cell.key)
        return np.concatenate(
            [draw_mixture(rng, laws, shares, rows, block.size) for rows, laws, shares in cell.sources]
        )
