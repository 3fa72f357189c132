"""What the chain asks of a kind of study. The workflow imports kinds before any job, so they stay light."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Protocol, TypeVar, runtime_checkable

import numpy as np

from causalrates.numerics.streams import stream

if TYPE_CHECKING:
    import pandas as pd

    from causalrates.figures.style import Drawing
    from causalrates.studies.finished import FinishedStudy
    from causalrates.studies.fitting import StudyOutcomes


@dataclass(frozen=True)
class Cell:
    """One setting that is simulated many times. Its `label` gives the leading columns of its rows in the tables."""

    label: dict[str, Any]


SettingsT = TypeVar("SettingsT")
CellT = TypeVar("CellT", bound=Cell)


@dataclass(frozen=True)
class Replicates:
    """The replicates `first` to `first + size` of a study, which are always drawn together."""

    seed: int
    study: str
    first: int
    size: int

    def stream(self, *keys: int | str) -> np.random.Generator:
        """The block's random numbers. Cells that give the same keys see the same numbers, in any job.

        >>> block = Replicates(seed=1, study="studies/mine", first=0, size=1)
        >>> block.stream("rows", 100).random() == block.stream("rows", 100).random()
        True
        """
        return stream(self.seed, self.study, *keys, self.first)


class Outcome(NamedTuple):
    """One number, or one yes or no, for each replicate.

    `centre` and `scale` say roughly where the values lie, to place their histogram. They must be the same
    for all replicates of a cell.
    """

    values: Any
    centre: float = 0.0
    scale: float = 1.0


Evaluator = Callable[[Any], Mapping[str, Outcome]]


class Cost(NamedTuple):
    """Generous estimates: the seconds that one replicate of a cell takes on one core, and a job's peak memory."""

    seconds: float
    megabytes: int = 500


@dataclass(frozen=True)
class Part(Generic[SettingsT]):
    """A piece of a study with jobs of its own, which run again only if something here changes.

    Attributes:
        settings: The study's settings, narrowed to this piece.
        files: Users' files that it reads. Of a Python file the code counts, with the neighbours that it imports.
        modules: Modules of the library that the kind imports by name, for this piece alone.
        inputs: Files that another rule must make first.
    """

    settings: SettingsT
    files: tuple[str, ...] = ()
    modules: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ()


@runtime_checkable
class StudyKind(Protocol[SettingsT, CellT]):
    """A kind of study. Derive from this class to get the defaults; docs/architecture.md has a whole example.

    A kind that names `columns` stores what `simulate` returns, so that other settings can be tried on it,
    and keeps only summaries of the outcomes. Any other kind draws its data again whenever they are needed,
    and keeps the outcomes of every replicate.

    Every method but `grid_figure` sees one point of the grid: a list in place of a number is the chain's business.
    An edit to `figure`, `fit` or `outcomes`, or to a module that only they import, reruns no earlier step.

    Attributes:
        settings: A frozen dataclass with a field for each key of the config but `kind`, `replicates` and `shards`.
        schema: The JSON schema of those keys, or a YAML file with it. It may use the config's `$defs`.
        tables: The tables that `fit` returns. Each becomes NAME.csv.
        further_figures: Methods like `figure`, by name. Each becomes overview-NAME.pdf.
        block_size: The replicates in a `Replicates` of a kind that stores no data. A shard is a run of blocks.
    """

    settings: type[SettingsT]
    schema: Mapping[str, Any] | Path = MappingProxyType({})
    tables: tuple[str, ...] = ("rates",)
    further_figures: tuple[str, ...] = ()
    block_size: int = 1

    @abstractmethod
    def cells(self, settings: SettingsT) -> Iterable[CellT]:
        """The cells of one part. Raises `InputError` if the settings are impossible."""

    def parts(self, settings: SettingsT) -> Mapping[str, Part[SettingsT]]:
        """The pieces that run on their own, by the name of their folder. By default the study is one piece."""
        return {"": Part(settings)}

    def cost(self, settings: SettingsT, cell: CellT) -> Cost:
        """Sets the size of shards, and what a job asks of a scheduler."""
        return Cost(seconds=0.01)

    def columns(self, settings: SettingsT) -> Sequence[str]:
        """The names of the statistics that are stored of each replicate, if any."""
        return ()

    def design(self, settings: SettingsT) -> SettingsT:
        """The settings without what the stored statistics do not depend on, beyond `EVALUATION_ONLY` fields."""
        return settings

    @abstractmethod
    def simulate(self, settings: SettingsT, cell: CellT, block: Replicates) -> Any:
        """The data of a block. With `columns`, an array with a row for each and a column for each replicate."""

    @abstractmethod
    def outcomes(self, settings: SettingsT, cell: CellT) -> Evaluator:
        """A function from simulated data to outcomes by name.

        In a kind that stores no data, an outcome that is left out, or is NaN, is missing in that replicate.
        """

    @abstractmethod
    def fit(self, settings: SettingsT, measured: StudyOutcomes) -> Mapping[str, pd.DataFrame]:
        """Each of `tables`, by name. A further one called "cells" takes the place of `measured.cells`."""

    @abstractmethod
    def figure(self, study: FinishedStudy[SettingsT]) -> Drawing:
        """A Matplotlib figure, and the table of the numbers that it shows. `study` has one point of a grid."""

    def grid_figure(self, study: FinishedStudy[SettingsT]) -> Drawing | None:
        """A figure of all points of a grid. Without one, `figure` shows the first point and says so."""
        return None
