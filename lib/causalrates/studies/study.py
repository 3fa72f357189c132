"""A study: a kind, its typed settings, and what names its random streams."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any

from causalrates.errors import InputError, suggestion
from causalrates.storage import user_code
from causalrates.studies.kind import Block, Cell, StudyKind
from causalrates.studies.settings import Config, from_config, to_config

DEFAULT_KIND = "bivariate"
MOST_CELLS = 20_000
_KINDS = Path(__file__).with_name("kinds")
_COMMON_KEYS = ("kind", "study", "seed", "replicates", "shards")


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
    """A whole study, or one of its parts. `name` is "paper/NAME" or "studies/NAME"."""

    kind_name: str
    name: str
    seed: int
    settings: Any
    replicates: int = 0  # not known to the job of one shard, whose result must not depend on it
    shards: int | None = None

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Study":
        """From an entry of the config with its `study` and `seed`, which is also what results store."""
        kind_name = record.get("kind", DEFAULT_KIND)
        own = {key: value for key, value in record.items() if key not in _COMMON_KEYS}
        settings = from_config(load_kind(kind_name).settings, own)
        replicates = int(record.get("replicates", 0))
        return cls(kind_name, record["study"], int(record["seed"]), settings, replicates, record.get("shards"))

    def _record(self, settings: Config) -> Config:
        return {"kind": self.kind_name, "study": self.name, "seed": self.seed, **settings}

    def simulation_record(self) -> Config:
        """All that the stored statistics of a replicate depend on."""
        return self._record(to_config(self.kind.design(self.settings), for_simulation=True))

    def evaluation_record(self) -> Config:
        """All that the outcomes of a replicate depend on."""
        return self._record(to_config(self.settings))

    def record(self) -> Config:
        """All that the tables depend on."""
        return self.evaluation_record() | {"replicates": self.replicates}

    @cached_property
    def kind(self) -> StudyKind[Any, Any]:
        return load_kind(self.kind_name)

    @cached_property
    def parts(self) -> dict[str, "Study"]:
        return {
            name: dataclasses.replace(self, settings=part.settings)
            for name, part in self.kind.parts(self.settings).items()
        }

    @cached_property
    def cells(self) -> list[Any]:
        """Of a part, as its kind makes them."""
        cells = list(islice(self.kind.cells(self.settings), MOST_CELLS + 1))
        if len(cells) > MOST_CELLS:
            raise InputError(f"A study may have up to {MOST_CELLS:,} cells. Use a coarser grid, or several studies.")
        return cells

    @cached_property
    def columns(self) -> list[str]:
        """The statistics that are stored of a replicate; none if its data are drawn again when needed."""
        return list(self.kind.columns(self.settings))

    def all_cells(self) -> list[Cell]:
        """Of all parts in turn, as the tables number them."""
        return [cell for part in self.parts.values() for cell in part.cells]

    def block(self, first: int, stop: int) -> Block:
        return Block(self.seed, self.name, first, stop - first)
