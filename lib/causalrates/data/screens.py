"""An AnnData as a table: the chosen genes, and beside them the columns of `obs`."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np
import pandas as pd

from causalrates.data.stored_sparse import StoredSparse
from causalrates.data.tables import Chunk, Selection, Table, chunk_rows, series_column
from causalrates.errors import InputError, suggestion
from causalrates.names import find

TOTAL_COUNTS = 1e4  # of each cell, once it is normalised
SAMPLE_CELLS = 100


def is_screen(data: Any) -> bool:
    """Told without importing anndata, which is optional."""
    return any(kind.__name__ == "AnnData" for kind in type(data).__mro__)


def chosen_layer(layer: str | None, layers: Sequence[str], source: str) -> str:
    """`layers` includes "X" and "raw" where the source has them."""
    index = find(layer or "X", layers)
    if index is None:
        way_on = f"{suggestion(layer, layers)} Give it to --layer (layer=)." if layers else ""
        raise InputError(f"There is no layer {layer or 'X'!r} in {source}. {way_on}".strip())
    return layers[index]


def _chosen_genes(genes: list[str], obs: list[str], selection: Selection, source: str) -> list[int]:
    if selection.columns is None:
        chosen = list(range(len(genes)))
    else:
        chosen = []
        for name in map(selection.original, selection.columns):
            if (index := find(name, genes)) is not None:
                chosen.append(index)
            elif find(name, obs) is None:
                raise InputError(f"There is no gene {name!r} in {source}. {suggestion(name, genes)}")
    copies = Counter(genes)
    for gene in (genes[index] for index in chosen if copies[genes[index]] > 1):
        raise InputError(f"Two genes of {source} are called {gene!r}. Call var_names_make_unique() first.")
    if not chosen:
        raise InputError(f"No gene of {source} is among the chosen columns.")
    return sorted(set(chosen))


def _dense(block: Any) -> np.ndarray:
    return np.array(block.toarray() if hasattr(block, "toarray") else block, dtype=float)


def _are_counts(block: Any) -> bool:
    values = block.data if hasattr(block, "toarray") else np.asarray(block)
    return bool(((values >= 0) & (values == np.round(values))).all())


def _totals(block: Any, source: str) -> np.ndarray:
    """Each cell's counts over all the genes in the block."""
    if not _are_counts(block):
        raise InputError(
            f"The values in {source} are not counts, so they may be normalised already. Leave out --normalise "
            "(normalise=), or name the layer of counts with --layer (layer=)."
        )
    return np.asarray(block.astype(float).sum(axis=1)).ravel()


def _blocks(matrix: Any, genes: list[int], with_totals: bool, source: str) -> Iterator[tuple[Any, np.ndarray | None]]:
    """Some cells at a time: the chosen genes, and the totals over all genes. Only those genes are made dense."""
    cells, all_genes = matrix.shape
    if getattr(matrix, "format", None) != "csc":
        step = chunk_rows(all_genes)
        for start in range(0, cells, step):
            block = matrix[start : start + step]
            yield block[:, genes], _totals(block, source) if with_totals else None
        return
    # Stored gene by gene, so that a slice of cells would read the whole matrix each time.
    totals, step = np.zeros(cells), chunk_rows(cells)
    for start in range(0, all_genes if with_totals else 0, step):
        totals += _totals(matrix[:, start : start + step], source)
    chosen, step = matrix[:, genes].tocsr(), chunk_rows(len(genes))
    for start in range(0, cells, step):
        yield chosen[start : start + step], totals[start : start + step] if with_totals else None


def _gathered(blocks: Iterator[tuple[Any, np.ndarray | None]], least: int) -> Iterator[np.ndarray]:
    """Dense, normalised where there are totals, and joined to at least `least` cells, since each chunk has a cost."""
    parts: list[np.ndarray] = []
    for block, totals in blocks:
        values = _dense(block)
        if totals is not None:  # a cell without any count has no profile, and is missing
            values = np.log1p(values * (TOTAL_COUNTS / np.where(totals > 0, totals, np.nan))[:, None])
        parts.append(values)
        if sum(map(len, parts)) >= least:
            yield np.vstack(parts)
            parts = []
    if parts:
        yield np.vstack(parts)


def matrix_table(
    source: str,
    opened: Callable[[], AbstractContextManager[Any]],
    genes: Sequence[object],
    obs: pd.DataFrame,
    selection: Selection,
) -> Table:
    """`opened()` gives the matrix of cells by genes, dense or sparse, in memory or on disk."""
    names = [str(gene).strip() for gene in genes]
    taken = set(names)
    annotations = [f"obs:{name}" if name in taken else name for name in (str(name).strip() for name in obs.columns)]
    chosen = _chosen_genes(names, annotations, selection, source)

    def chunks() -> Iterator[Chunk]:
        start = 0
        with opened() as matrix:
            blocks = _blocks(matrix, chosen, selection.normalise, source)
            for values in _gathered(blocks, chunk_rows(len(chosen) + len(annotations))):
                part = obs.iloc[start : start + len(values)]
                start += len(values)
                yield Chunk([*values.T, *(series_column(series) for _, series in part.items())], part.index)

    notes = []
    if not (selection.normalise or selection.adjust):
        with opened() as matrix:
            by_gene = getattr(matrix, "format", None) == "csc"
            if _are_counts(matrix[:, chosen[:SAMPLE_CELLS]] if by_gene else matrix[:SAMPLE_CELLS]):
                notes.append(
                    f"The values in {source} are raw counts, which depth makes move together. See --normalise."
                )
    header = [*(names[index] for index in chosen), *annotations]
    levels = [index for index, dtype in enumerate(obs.dtypes) if isinstance(dtype, pd.CategoricalDtype)]
    return Table(
        source,
        header,
        chunks,
        factors=frozenset(len(chosen) + index for index in levels),
        annotations=frozenset(range(len(chosen), len(header))),
        unread=sorted(taken - set(header)),
        notes=notes,
    )


def screen_table(screen: Any, selection: Selection) -> Table:
    matrices = {name: matrix for name, matrix in screen.layers.items() if name is not None}
    matrices |= {name: part.X for name, part in (("X", screen), ("raw", screen.raw)) if part is not None}
    layer = chosen_layer(selection.layer, [name for name in matrices if matrices[name] is not None], "the data")
    genes = (screen.raw if layer == "raw" and screen.raw is not None else screen).var_names
    matrix = matrices[layer]
    if hasattr(matrix, "group"):  # sparse, and backed by a file
        matrix = StoredSparse(matrix.group)
    return matrix_table("the data", lambda: nullcontext(matrix), genes, screen.obs, selection)
