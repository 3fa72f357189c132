"""A table as the reduction sees it, whether it came from a DataFrame or from a file."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias, TypedDict

import numpy as np
import pandas as pd
import pyarrow as pa

from causalrates.errors import InputError

CHUNK_ROWS = 200_000
CHUNK_CELLS = 4_000_000
Column: TypeAlias = np.ndarray | pa.Array  # floats, or text that has yet to be read


class Chunk(NamedTuple):
    columns: Sequence[Column]
    rows: Any  # what the user calls each row; indexed by position
    comments: Sequence[int] = ()  # the lines among these rows that were skipped as comments

    def take(self, rows: np.ndarray) -> "Chunk":
        return Chunk([column.take(rows) for column in self.columns], self.rows[rows], self.comments)


class Notation(NamedTuple):
    """How a table writes its numbers."""

    decimal: str = "."
    settled: bool = False  # the decimal mark is proven or declared, so the other mark groups digits
    missing: Sequence[str] = ()  # the user's own codes for a missing cell


@dataclass(frozen=True)
class Table:
    source: str  # for messages
    header: Sequence[str]
    chunks: Callable[[], Iterator[Chunk]]  # may be called again and again
    notation: Notation = field(default_factory=Notation)
    targets: str = ""  # intervened on in all its rows, written as in a target cell
    factors: frozenset[int] = frozenset()  # columns whose type says that they hold levels
    annotations: frozenset[int] = frozenset()  # columns that are no variables unless they are chosen, such as an index
    unreadable: Mapping[int, str] = field(default_factory=dict)  # nested and binary columns, with their types
    unread: Sequence[str] = ()  # variables that the source has, but that are not among these columns
    notes: Sequence[str] = ()

    def place(self, column: int, row: object) -> str:
        return f"column {self.header[column]!r}, row {row} of {self.source}"


class CellError(InputError):
    """A cell that does not belong in its column. Its row may yet turn out to be a summary, and no data."""


class TableOptions(TypedDict, total=False):
    """The keywords of every function that takes a DataFrame or an AnnData.

    Attributes:
        columns: the variables to analyse. Default: all.
        ignore: columns to leave out.
        log: take logarithms of the variables.
        pseudocount: add this before the logarithm, for counts with zeros.
        rename: new names by old. All other options use the new ones.
        adjust: covariates. "factor(day)" or "numeric(dose)" says how to take a column of numbers.
        control: more labels that mean no target. `*` stands for any text.
        unmeasured: targets that have no column. `*` stands for any text.
        missing: one or more codes for a missing cell, such as -999.
        layer: the layer of an AnnData to read in place of X, or "raw".
        normalise: scale each cell of an AnnData to 10,000 counts, and take log(1 + x).

    >>> options: TableOptions = {"adjust": ["batch"], "missing": -999}
    >>> Selection("target", **options).missing
    ('-999',)
    """

    columns: Sequence[str] | None
    ignore: Sequence[str]
    log: bool
    pseudocount: float
    rename: Mapping[str, str]
    adjust: Sequence[str]
    control: Sequence[str]
    unmeasured: Sequence[str]
    missing: Any
    layer: str | None
    normalise: bool


@dataclass(frozen=True)
class Selection:
    """What the user says about the columns. `TableOptions` describes the fields."""

    target: str | None = None
    condition: str | None = None
    columns: Sequence[str] | None = None
    ignore: Sequence[str] = ()
    log: bool = False
    rename: Mapping[str, str] = field(default_factory=dict)
    adjust: Sequence[str] = ()
    control: Sequence[str] = ()
    unmeasured: Sequence[str] = ()
    missing: Any = ()
    pseudocount: float = 0.0
    layer: str | None = None
    normalise: bool = False

    def __post_init__(self) -> None:
        for key in ("columns", "ignore", "adjust", "control", "unmeasured", "missing"):
            given = getattr(self, key)
            if given is None:
                object.__setattr__(self, key, None if key == "columns" else ())
            else:
                several = isinstance(given, Iterable) and not isinstance(given, str)
                object.__setattr__(self, key, tuple(map(str, given if several else [given])))
        if not 0 <= self.pseudocount < math.inf:
            raise InputError(f"The pseudocount must be a positive number, not {self.pseudocount}.")
        if self.pseudocount and not self.log:
            raise InputError("A pseudocount is added before the logarithm, so it needs --log (log=True).")
        if self.normalise and self.log:
            raise InputError("--normalise (normalise=) takes the logarithm itself. Leave out --log (log=).")

    def original(self, name: str) -> str:
        """What the source calls a column that may have been renamed."""
        return next((old for old, new in self.rename.items() if new.casefold() == name.casefold()), name)


def chunk_rows(columns: int) -> int:
    return max(1, min(CHUNK_ROWS, CHUNK_CELLS // max(columns, 1)))


def joined_targets(cell: Any) -> Any:
    """Several targets may come as a list, or as the array that Parquet makes of one."""
    if isinstance(cell, list | tuple | set | frozenset | np.ndarray):
        return "+".join(map(str, cell))
    return cell.decode(errors="backslashreplace") if isinstance(cell, bytes) else cell


def series_column(series: pd.Series) -> Column:
    if series.dtype.kind in "fiub":
        return series.to_numpy(dtype=float, na_value=np.nan)
    if series.dtype == object or isinstance(series.dtype, pd.ArrowDtype):
        series = series.astype(object).map(joined_targets)
    text = pa.array(series.astype("string"), type=pa.string())
    return text.combine_chunks() if isinstance(text, pa.ChunkedArray) else text


def frame_table(frame: pd.DataFrame) -> Table:
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"The data must be a pandas DataFrame or an AnnData, not a {type(frame).__name__}.")
    dtypes = list(frame.dtypes)

    def chunks() -> Iterator[Chunk]:
        step = chunk_rows(len(dtypes))
        for start in range(0, len(frame), step):
            part = frame if len(frame) <= step else frame.iloc[start : start + step]
            if set(dtypes) == {np.dtype(float)}:
                yield Chunk(list(part.to_numpy().T), part.index)
            else:
                yield Chunk([series_column(series) for _, series in part.items()], part.index)

    factors = frozenset(index for index, dtype in enumerate(dtypes) if isinstance(dtype, pd.CategoricalDtype))
    return Table("the data", [str(name).strip() for name in frame.columns], chunks, factors=factors)
