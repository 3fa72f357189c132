"""A study: a kind, its typed settings, and what names its random streams."""

import dataclasses
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from itertools import accumulate, count, islice
from pathlib import Path
from typing import Any

from causalrates.errors import InputError, suggestion
from causalrates.storage import user_code
from causalrates.studies.grid import GridPoint, folded, unfolded
from causalrates.studies.kind import Part, Replicates, StudyKind
from causalrates.studies.settings import Config, from_config, to_config

DEFAULT_KIND = "bivariate"
MOST_CELLS = 20_000
_KINDS = Path(__file__).with_name("kinds")
_GRID = "$grid"
COMMON_KEYS = ("kind", "study", "seed", "replicates", "shards", _GRID)


def library_kinds() -> list[str]:
    return sorted(path.parent.name for path in _KINDS.glob("*/kind.py"))


def kind_file(name: str) -> Path:
    """Where a kind is defined. `name` is a folder of `kinds/`, or `file.py:NAME`."""
    if ".py" in name:
        return user_code.file_of(name)
    if name not in library_kinds():
        raise InputError(f"There is no kind of study called {name!r}. {suggestion(name, library_kinds())}")
    return _KINDS / name / "kind.py"


def load_kind(name: str) -> StudyKind[Any, Any]:
    kind_file(name)
    # By name, so that no kind is among the code that another's results depend on.
    kind = user_code.load(name) if ".py" in name else import_module(f"causalrates.studies.kinds.{name}.kind").KIND
    if isinstance(kind, type) or not isinstance(kind, StudyKind) or not dataclasses.is_dataclass(kind.settings):
        raise InputError(f"{name} must be an instance of a StudyKind, with a dataclass as its `settings`.")
    return kind


@dataclass(frozen=True)
class Study:
    """A whole study, one of its parts, or one point of its grid. `name` is "paper/NAME" or "studies/NAME".

    A study without lists has a grid of one point. Cells are numbered by part, and within a part by point.
    """

    kind_name: str
    name: str
    seed: int
    grid: tuple[GridPoint, ...]
    replicates: int = 0  # not known to the job of one shard, whose result must not depend on it
    shards: int | None = None

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Study":
        """From what `record` gives, or from an entry of the config without a grid, with its `study` and `seed`."""
        kind_name = record.get("kind", DEFAULT_KIND)
        settings_type = load_kind(kind_name).settings
        own = {key: value for key, value in record.items() if key not in COMMON_KEYS}
        layout = record.get(_GRID, {"points": 1, "columns": {}})
        grid = tuple(
            GridPoint(unfolded(layout["columns"], index), from_config(settings_type, unfolded(own, index)))
            for index in range(layout["points"])
        )
        replicates = int(record.get("replicates", 0))
        return cls(kind_name, record["study"], int(record["seed"]), grid, replicates, record.get("shards"))

    def _record(self, configs: Sequence[Config], labels: Sequence[Config]) -> Config:
        record = {"kind": self.kind_name, "study": self.name, "seed": self.seed, **folded(configs)}
        has_grid = len(configs) > 1 or labels[0]
        return record | ({_GRID: {"points": len(configs), "columns": folded(labels)}} if has_grid else {})

    def _design(self) -> Config:
        return to_config(self.kind.design(self.settings), for_simulation=True)

    def simulation_record(self) -> Config:
        """All that the stored statistics of a replicate depend on. Points that share them count once."""
        return self._record([self.points[first]._design() for first, *_ in self.same_data], [{}])

    def evaluation_record(self) -> Config:
        """All that the outcomes of a replicate depend on."""
        return self._record([to_config(point.settings) for point in self.grid], [point.label for point in self.grid])

    def record(self) -> Config:
        """All that the tables depend on."""
        return self.evaluation_record() | {"replicates": self.replicates}

    @cached_property
    def kind(self) -> StudyKind[Any, Any]:
        return load_kind(self.kind_name)

    @property
    def settings(self) -> Any:
        """At the first point."""
        return self.grid[0].settings

    @property
    def label(self) -> dict[str, Any]:
        """The values that the lists have at the first point."""
        return self.grid[0].label

    @cached_property
    def points(self) -> list["Study"]:
        return [self] if len(self.grid) == 1 else [dataclasses.replace(self, grid=(point,)) for point in self.grid]

    @cached_property
    def same_data(self) -> list[list[int]]:
        """The numbers of the points, in groups that differ only in how they evaluate the stored statistics."""
        groups: dict[str, list[int]] = {}
        for number, point in enumerate(self.points):
            groups.setdefault(json.dumps(point._design()), []).append(number)
        return list(groups.values())

    @cached_property
    def pieces(self) -> dict[str, list[tuple[Config, Part[Any]]]]:
        """For each part's name: the label of each point that has it, and what the kind says of it there."""
        pieces: dict[str, list[tuple[Config, Part[Any]]]] = {}
        for label, settings in self.grid:
            for name, part in self.kind.parts(settings).items():
                pieces.setdefault(name, []).append((label, part))
        return pieces

    @cached_property
    def parts(self) -> dict[str, "Study"]:
        return {
            name: dataclasses.replace(self, grid=tuple(GridPoint(label, part.settings) for label, part in pieces))
            for name, pieces in self.pieces.items()
        }

    @cached_property
    def cells(self) -> list[Any]:
        """Of a part, as its kind makes them."""
        if len(self.grid) == 1:
            made = self.kind.cells(self.settings)
        else:
            made = (cell for point in self.points for cell in point.cells)
        cells = list(islice(made, MOST_CELLS + 1))
        if len(cells) > MOST_CELLS:
            raise InputError(f"A study may have up to {MOST_CELLS:,} cells. Use a coarser grid, or several studies.")
        return cells

    @cached_property
    def first_cells(self) -> list[int]:
        """The number, within a part, of the first cell of each point."""
        return [0, *accumulate(len(point.cells) for point in self.points[:-1])]

    @cached_property
    def columns(self) -> list[str]:
        """The statistics that are stored of a replicate; none if its data are drawn again when needed."""
        return list(self.kind.columns(self.settings))

    def all_cells(self) -> list[Any]:
        """Of all parts in turn, as the tables number them."""
        return [cell for part in self.parts.values() for cell in part.cells]

    @cached_property
    def cell_numbers(self) -> list[list[int]]:
        """For each point: the numbers that its own `all_cells` have in the whole study."""
        numbers: dict[str, list[int]] = {json.dumps(point.label): [] for point in self.grid}
        counter = count()
        for part in self.parts.values():
            for point in part.points:
                numbers[json.dumps(point.label)] += islice(counter, len(point.cells))
        return list(numbers.values())

    def block(self, first: int, stop: int) -> Replicates:
        return Replicates(self.seed, self.name, first, stop - first)
