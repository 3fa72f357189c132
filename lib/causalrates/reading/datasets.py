"""From the settings of an analysis to the data set in its files."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from causalrates.data.dataset import Dataset
from causalrates.data.reduction import SizeCheck, dataset_of, reduce_tables, refuse_screen_options
from causalrates.data.statistics import Statistics
from causalrates.data.tables import Chunk, Selection, Table, TableOptions
from causalrates.errors import InputError
from causalrates.names import locate
from causalrates.progress import Progress, silent
from causalrates.reading.covariances import is_triangle, looks_like_covariance, read_covariance, read_tetrad_covariance
from causalrates.reading.h5ad import h5ad_table
from causalrates.reading.headers import Layout
from causalrates.reading.tables import ANNDATA, is_text, open_table, require_file
from causalrates.reading.text import read_lines

SMALL_FILE, CELL_BYTES = 100_000, 40  # a file with more bytes than these allow is too long to be square


def _from_covariance(names: list[str], matrix: np.ndarray, rows: int, selection: Selection) -> Statistics:
    if selection.log or selection.target or selection.condition or selection.adjust:
        raise InputError("A covariance matrix has no rows, so it takes no logarithm, target, condition or covariate.")
    refuse_screen_options(selection)
    renamed = {locate(old, names, "the renaming"): new for old, new in selection.rename.items()}
    names = [renamed.get(node, name) for node, name in enumerate(names)]
    if len(set(names)) < len(names):
        raise InputError("The renaming gives two variables the same name.")
    chosen = [locate(name, names, "the chosen columns") for name in dict.fromkeys(selection.columns or names)]
    ignored = {locate(name, names, "the ignored columns") for name in selection.ignore}
    chosen = [node for node in chosen if node not in ignored]
    if len(chosen) < 2:
        raise InputError("At least two variables are needed.")
    return Statistics.from_covariance([names[node] for node in chosen], matrix[np.ix_(chosen, chosen)], rows)


def _reporting(table: Table, progress: Progress) -> Table:
    def chunks() -> Iterator[Chunk]:
        rows = 0
        for chunk in table.chunks():
            rows += len(chunk.rows)
            progress(f"Read {rows:,} rows of {table.source}", None)
            yield chunk

    return replace(table, chunks=chunks)


def _selection(spec: Mapping[str, Any]) -> Selection:
    options = {key: spec[key] for key in TableOptions.__annotations__ if key in spec}
    return Selection(spec.get("target_column"), spec.get("condition_column"), **options)


def _layout(spec: Mapping[str, Any], selection: Selection) -> Layout:
    if spec.get("no_header") and "header_row" in spec:
        raise InputError("Give either --no-header or --header-row.")
    labels = [selection.original(name) for name in (selection.target, selection.condition) if name]
    header_row = 0 if spec.get("no_header") else int(spec["header_row"]) if "header_row" in spec else None
    return Layout(spec.get("sheet"), spec.get("decimal"), header_row, labels)


def _covariance(path: Path, layout: Layout, rows: int | None) -> tuple[list[str], np.ndarray, int] | None:
    stored = read_tetrad_covariance(path, layout) if is_text(path) else None
    if stored is None:
        return None if rows is None else (*read_covariance(path, layout), int(rows))
    if rows not in (None, stored[2]):
        raise InputError(f"{path} says that it comes from {stored[2]} rows, and --covariance-rows says {rows}.")
    return stored


def _could_be_square(path: Path, width: int) -> bool:
    """Told without parsing, so that a long table is not parsed twice."""
    if path.stat().st_size > SMALL_FILE + CELL_BYTES * width**2:
        return False
    return not is_text(path) or sum(bool(line.strip(" \t\n,;")) for line in read_lines(path, width + 100)) < width + 50


def _table(path: Path, layout: Layout, selection: Selection) -> Table:
    if path.suffix.lower() == ANNDATA:
        return h5ad_table(path, selection)
    refuse_screen_options(selection)
    no_table = InputError(f"{path} looks like a covariance matrix. Give its sample size with --covariance-rows.")
    if is_text(path) and is_triangle(path, layout):
        raise no_table
    table = open_table(path, layout)
    if _could_be_square(path, len(table.header)) and looks_like_covariance(table):
        raise no_table
    return table


def names_in(path: Path, spec: Mapping[str, Any]) -> list[str]:
    """All the columns or genes of one of the files of `spec`, as the file calls them."""
    selection = _selection(spec)
    layout = _layout(spec, selection)
    if (covariance := _covariance(path, layout, spec.get("covariance_rows"))) is not None:
        return covariance[0]
    table = _table(path, layout, selection)
    return [*table.header, *table.unread]


def load_dataset(
    spec: Mapping[str, Any], check: SizeCheck, progress: Progress = silent, keep_gaps: bool = False
) -> Dataset:
    """`spec` has the keys of an analysis in the config."""
    files = [{"path": file} if isinstance(file, str) else file for file in spec["files"]]
    paths = [require_file(Path(file["path"])) for file in files]
    for index, path in enumerate(paths):
        if any(path.samefile(earlier) for earlier in paths[:index]):
            raise InputError(f"{path} is given twice, which would count its rows twice.")
    selection = _selection(spec)
    layout = _layout(spec, selection)

    if (covariance := _covariance(paths[0], layout, spec.get("covariance_rows"))) is not None:
        if len(files) > 1 or files[0].get("targets"):
            raise InputError("A covariance matrix must be the only file, and has no targets.")
        return dataset_of(_from_covariance(*covariance, selection), Selection(), check)

    tables = []
    for path, file in zip(paths, files, strict=True):
        table, targets = _table(path, layout, selection), file.get("targets", "")
        # Short names read better as labels of conditions, but must stay distinct.
        source = path.name if sum(other.name.casefold() == path.name.casefold() for other in paths) == 1 else str(path)
        table = replace(table, source=source, targets=targets if isinstance(targets, str) else "+".join(targets))
        tables.append(_reporting(table, progress))
    return reduce_tables(tables, selection, check, keep_gaps)
