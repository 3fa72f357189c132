"""A table as the reduction sees it, whether it came from a DataFrame or from a file."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias, TypedDict

import numpy as np
import pandas as pd
import pyarrow as pa

from causalrates.errors import InputError

CHUNK_ROWS = 200_000
Column: TypeAlias = np.ndarray | pa.Array  # floats, or text that has yet to be read


class Chunk(NamedTuple):
    columns: Sequence[Column]
    rows: Any  # what the user calls each row; indexed by position


@dataclass(frozen=True)
class Table:
    source: str  # for messages
    header: Sequence[str]
    chunks: Callable[[], Iterator[Chunk]]  # may be called twice
    decimal: str = "."
    targets: str = ""  # intervened on in all its rows, written as in a target cell
    factors: frozenset[int] = frozenset()  # columns whose type says that they hold levels

    def place(self, column: int, row: object) -> str:
        return f"column {self.header[column]!r}, row {row} of {self.source}"


class TableOptions(TypedDict, total=False):
    """The keywords of every function that takes a DataFrame. They are passed on to `Selection`."""

    columns: Sequence[str] | None
    ignore: Sequence[str]
    log: bool
    rename: Mapping[str, str]
    adjust: Sequence[str]
    control: Sequence[str]


@dataclass(frozen=True)
class Selection:
    """What the user says about the columns."""

    target: str | None = None
    condition: str | None = None
    columns: Sequence[str] | None = None
    ignore: Sequence[str] = ()
    log: bool = False
    rename: Mapping[str, str] = field(default_factory=dict)
    adjust: Sequence[str] = ()
    control: Sequence[str] = ()

    def __post_init__(self) -> None:
        for key in ("columns", "ignore", "adjust", "control"):
            names = getattr(self, key)
            if names is not None:
                object.__setattr__(self, key, (names,) if isinstance(names, str) else tuple(map(str, names)))


def _column(series: pd.Series) -> Column:
    if series.dtype.kind in "fiub":
        return series.to_numpy(dtype=float, na_value=np.nan)
    if series.dtype == object:  # several targets may come as a list
        series = series.map(lambda cell: "+".join(map(str, cell)) if isinstance(cell, list | tuple | set) else cell)
    text = pa.array(series.astype("string"), type=pa.string())
    return text.combine_chunks() if isinstance(text, pa.ChunkedArray) else text


def frame_table(frame: pd.DataFrame) -> Table:
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"The data must be a pandas DataFrame, not a {type(frame).__name__}.")

    def chunks() -> Iterator[Chunk]:
        for start in range(0, len(frame), CHUNK_ROWS):
            part = frame if len(frame) <= CHUNK_ROWS else frame.iloc[start : start + CHUNK_ROWS]
            if all(dtype == np.float64 for dtype in part.dtypes):
                yield Chunk(list(part.to_numpy().T), part.index)
            else:
                yield Chunk([_column(series) for _, series in part.items()], part.index)

    factors = frozenset(index for index, dtype in enumerate(frame.dtypes) if isinstance(dtype, pd.CategoricalDtype))
    return Table("the data", [str(name).strip() for name in frame.columns], chunks, factors=factors)
